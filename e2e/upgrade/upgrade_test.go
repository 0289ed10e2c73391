//go:build e2e

// Package upgrade holds `schemadiff impact` and its --fix to what tofu and terraform make of a configuration before
// and after a provider's upgrade.
package upgrade

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
)

// These are the two programs that judge a configuration.
const (
	tofu      = "tofu"
	terraform = "terraform-1.15.5"
)

func TestMain(m *testing.M) {
	acme.Serve()
	m.Run()
}

// release is one release of a provider.
type release struct {
	address, binary string
}

// acmeRelease builds the test provider with the schemas in a file of testdata.
func acmeRelease(t *testing.T, file string) release {
	t.Helper()
	schemas, err := os.ReadFile(filepath.Join("testdata", file))
	must(t, err)
	return release{address: acme.Address, binary: acme.Build(t, acme.Dump(string(schemas)))}
}

// source returns the release as a source for schemadiff.
func (r release) source() string {
	return "tfprovider:" + r.binary
}

// command prepares a run of tofu or terraform in dir, with this release and no network.
func (r release) command(t *testing.T, program, dir string, args ...string) *exec.Cmd {
	t.Helper()
	return harness.Terraform(t, program, dir, map[string]string{r.address: r.binary}, args...)
}

// mustRun runs tofu or terraform and returns its standard output. It ends the test if the run fails.
func (r release) mustRun(t *testing.T, program, dir string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := r.command(t, program, dir, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", program, strings.Join(args, " "), err, stdout, &stderr)
	}
	return stdout
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
