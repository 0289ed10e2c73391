//go:build e2e

package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/process"
)

// Terraform prepares a run of tofu or terraform in dir, with no network. The providers map source addresses
// to local binaries, which are set up as development overrides, so that no `init` is needed.
func Terraform(t testing.TB, program, dir string, providers map[string]string, args ...string) *exec.Cmd {
	t.Helper()
	if err := process.Isolation(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "cli.tfrc"), []byte(devOverrides(t, providers)), 0o600); err != nil {
		t.Fatal(err)
	}

	cmd := process.Confined(t.Context(), Tool(t, program), dir,
		"TF_CLI_CONFIG_FILE=cli.tfrc", "TF_INPUT=0", "CHECKPOINT_DISABLE=1")
	// A test's own folder has too long a name for the socket that a provider makes in TMPDIR.
	cmd.Env = append(cmd.Env, "TMPDIR="+os.TempDir())
	cmd.Args = append(cmd.Args, args...)
	cmd.Args = append(cmd.Args, "-no-color")
	return cmd
}

// devOverrides returns a Terraform CLI configuration that takes each provider address from a local binary.
// It links each binary into a temporary folder, under the name that Terraform looks for.
func devOverrides(t testing.TB, providers map[string]string) string {
	t.Helper()
	var overrides strings.Builder
	for address, binary := range providers {
		folder := t.TempDir()
		if err := os.Symlink(binary, filepath.Join(folder, "terraform-provider-"+path.Base(address))); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&overrides, "%q = %q\n", address, folder)
	}
	return "provider_installation {\ndev_overrides {\n" + overrides.String() + "}\n}\n"
}
