//go:build e2e

// Package upgrade holds `schemadiff impact` and its --fix to what tofu and terraform make of a configuration before
// and after a provider's upgrade.
package upgrade

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
)

var programFlag = flag.String("schemadiff", "", "the absolute path of a schemadiff to test, in place of a fresh build")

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

// impactCommand runs `schemadiff impact` on one pair of sources.
type impactCommand struct {
	program, oldSource, newSource string
}

func newImpactCommand(t *testing.T, oldSource, newSource string) impactCommand {
	t.Helper()
	program := *programFlag
	if program == "" {
		program = harness.Build(t, "schemadiff")
	}
	return impactCommand{program: program, oldSource: oldSource, newSource: newSource}
}

// outcome is how a run of impact ended.
type outcome struct {
	status int
	Hits   []hit `json:"findings"`
}

// hit has the fields of a hit in the JSON report that these tests look at.
type hit struct {
	Severity  finding.Severity
	Message   string
	File      string
	Line      int
	Uncertain bool
	Fixed     bool
}

// String lists the exit status and the hits, for a failure's message.
func (o outcome) String() string {
	lines := []string{fmt.Sprintf("impact exited %d with %d hits", o.status, len(o.Hits))}
	for _, h := range o.Hits {
		const format = "  %s:%d: %v: %s (uncertain: %t, fixed: %t)"
		lines = append(lines, fmt.Sprintf(format, h.File, h.Line, h.Severity, h.Message, h.Uncertain, h.Fixed))
	}
	return strings.Join(lines, "\n")
}

// run runs impact on dir. It ends the test unless impact gives a whole report, which it does with the status 0 or 1.
func (c impactCommand) run(t *testing.T, dir string, flags ...string) outcome {
	t.Helper()
	args := append([]string{"impact", c.oldSource, c.newSource, ".", "--format", "json"}, flags...)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), c.program, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()

	result := outcome{status: cmd.ProcessState.ExitCode()}
	if result.status != 0 && result.status != 1 {
		t.Fatalf("impact %v: %v\n%s%s\n%s", flags, err, stdout, &stderr, readFiles(t, dir))
	}
	must(t, json.Unmarshal(stdout, &result))
	return result
}

// mustStayFixed fails the test if another --fix changes a file in dir, or finds something to fail on.
func (c impactCommand) mustStayFixed(t *testing.T, dir string) {
	t.Helper()
	once := readFiles(t, dir)
	again := c.run(t, dir, "--fix")
	twice := readFiles(t, dir)
	if again.status != 0 || !maps.Equal(once, twice) {
		t.Errorf("a second --fix has work to do: %s\nAfter the first:\n%s\nAfter the second:\n%s", again, once, twice)
	}
}

// files has the content of each file of a configuration, by its path in the root module's folder.
type files map[string]string

// String gives the files in the txtar format.
func (f files) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(&text, "-- %s --\n%s", name, f[name])
	}
	return text.String()
}

// write writes the files to a new temporary folder, and returns its path.
func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

// readFiles reads every file in dir and below it.
func readFiles(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		found[strings.TrimPrefix(path, dir+"/")] = string(content)
		return err
	}))
	return found
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
