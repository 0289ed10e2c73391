//go:build e2e

package refkube

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/refkube/schemagen"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const schemaPath = "cmd/pulumi-resource-refkube/schema.json"

func generate(t *testing.T, planes ...*controlplane.ControlPlane) string {
	t.Helper()
	var specs []*schema.Schema
	for _, plane := range planes {
		served, err := plane.Spec(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		spec, err := compare.Load(source.Set{Name: "spec", Files: []source.File{{Name: "spec", Data: served}}})
		if err != nil {
			t.Fatal(err)
		}
		specs = append(specs, spec)
	}
	generated, err := schemagen.Generate(specs...)
	if err != nil {
		t.Fatal(err)
	}
	return string(generated)
}

func committed(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(harness.Root(), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestTheCommittedSchemaMatchesTheServers(t *testing.T) {
	if generate(t, current, older) != committed(t, schemaPath) {
		t.Errorf("%s is stale; run make schema", schemaPath)
	}
}

// This is the walk in examples/refkube/README.md, under the repository's own config.
func TestANewKubernetesGoesThroughARelease(t *testing.T) {
	schemadiff, relbot := harness.Build(t, "schemadiff"), harness.Build(t, "relbot")
	repo := gittest.New(t)
	run := func(status int, program string, args ...string) string {
		t.Helper()
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = repo.Dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != status {
			t.Fatalf("%v: %v, want status %d\n%s", args, err, status, out)
		}
		return string(out)
	}
	repo.Write(".schemarelease.yaml", committed(t, ".schemarelease.yaml"))
	repo.Write(schemaPath, generate(t, older))
	repo.Commit("Generate from Kubernetes 1.24")
	repo.Git("tag", "v1.0.0")
	repo.Git("switch", "--quiet", "--create", "update")
	repo.Write(schemaPath, generate(t, current))
	repo.Commit("feat: generate from Kubernetes 1.34")

	diff := []string{"diff", "git:v1.0.0:" + schemaPath, schemaPath}
	says(t, run(1, schemadiff, diff...), "6 breaking changes, 1 risky",
		"resource refkube:batch/v1beta1:CronJob was removed", "refkube:core/v1:HostAlias: input ip is now required")
	says(t, run(1, relbot, "pr", "--dry-run", "--base", "main"), "needs a major version bump",
		"`refkube:batch/v1beta1:CronJob` was removed", "`podFailurePolicy` was added")
	says(t, run(0, relbot, "changelog", "--offline"), "2.0.0", "Use batch/v1 CronJob", "`clusterName` was removed")
	run(1, schemadiff, "check", "--version", "v1.1.0")
	run(0, schemadiff, "check", "--version", "v2.0.0")

	repo.Write(schemaPath, generate(t, current, older))
	says(t, run(1, schemadiff, diff...), "5 breaking changes")
}

func TestTheExampleIsProvisioned(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("go", "run", "-tags", "e2e", "./e2e/provision", "examples/refkube", pluginDir(t))
	cmd.Dir, cmd.Env = harness.Root(), append(os.Environ(), "KUBECONFIG="+older.Kubeconfig)
	out, err := cmd.CombinedOutput()
	says(t, string(out), "8 created", "8 unchanged", "8 deleted")
	omits(t, string(out), "warning")
	if err != nil {
		t.Fatal(err)
	}
}
