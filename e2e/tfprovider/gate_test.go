//go:build e2e

package tfprovider

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// helm 3.0.0 shipped a state upgrader that fails, and 3.0.1 mended it. Both break users on purpose, as a major release may.
func TestAMajorReleaseMayNotShipAnUpgraderThatFails(t *testing.T) {
	program, repo := harness.Build(t, "schemadiff"), gittest.New(t)
	build := func(version string) {
		const settings = "schemas: [{name: helm, path: 'tfprovider:terraform-provider-helm', command: 'cp \"%s\" terraform-provider-helm', probe: true}]\n"
		repo.Write(config.File, fmt.Sprintf(settings, binary(t, "helm", version)))
		repo.Commit("Build " + version)
	}
	build("2.17.0")
	repo.Git("tag", "v2.17.0")

	cache := t.TempDir()
	for _, c := range []struct {
		version, opening string
		status           int
	}{
		{"3.0.0", "v3.0.0 may not ship: it has 1 defect", 1},
		{"3.0.1", "v3.0.0 may ship.", 0},
	} {
		build(c.version)
		check := exec.CommandContext(t.Context(), program, "check", "--version", "v3.0.0")
		check.Dir = repo.Dir
		check.Env = append(gittest.Environment(), "PATH="+os.Getenv("PATH"), "SCHEMARELEASE_CACHE="+cache)
		out, err := check.Output()
		if !strings.HasPrefix(string(out), c.opening) || check.ProcessState.ExitCode() != c.status {
			t.Errorf("helm %s: %v\n%s", c.version, err, out)
		}
	}
}
