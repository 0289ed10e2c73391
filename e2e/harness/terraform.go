//go:build e2e

package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/process"
)

// Terraform prepares a run of tofu or terraform in dir, with no network. providers has a binary for each address.
func Terraform(t testing.TB, program, dir string, providers map[string]string, args ...string) *exec.Cmd {
	t.Helper()
	overrides, err := "", process.Isolation()
	for address, binary := range providers {
		folder := t.TempDir()
		overrides += fmt.Sprintf("%q = %q\n", address, folder)
		err = errors.Join(err, os.Symlink(binary, filepath.Join(folder, "terraform-provider-"+path.Base(address))))
	}
	settings := "provider_installation {\ndev_overrides {\n" + overrides + "}\n}\n"
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "cli.tfrc"), []byte(settings), 0o600)); err != nil {
		t.Fatal(err)
	}
	cmd := process.Confined(t.Context(), Tool(t, program), dir, "TF_CLI_CONFIG_FILE=cli.tfrc", "TF_INPUT=0", "CHECKPOINT_DISABLE=1")
	// A test's own folder has too long a name for a socket.
	cmd.Env = append(cmd.Env, "TMPDIR="+os.TempDir())
	cmd.Args = append(append(cmd.Args, args...), "-no-color")
	return cmd
}
