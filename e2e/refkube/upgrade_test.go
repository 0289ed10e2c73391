//go:build e2e

package refkube

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
)

// promised is the commit whose stacks every later provider has to take as they are.
const promised = "c7f3e728c00029e7464465079892239ba36b5b86"

// buildPromised builds that commit's provider from this repository's history, and gives its folder.
func buildPromised(t *testing.T) string {
	dir := t.TempDir()
	run := func(in, program string, args ...string) error {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = in
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Logf("%s", out)
		}
		return err
	}
	if run(harness.Root(), "git", "cat-file", "-e", promised+"^{commit}") != nil {
		t.Skipf("this copy of the repository lacks commit %s; in a shallow clone, run git fetch --unshallow", promised)
	}
	archive := filepath.Join(dir, "source.tar")
	err := cmp.Or(
		run(harness.Root(), "git", "archive", "--output", archive, promised, "cmd/pulumi-resource-refkube", "internal"),
		run(dir, "tar", "-xf", archive),
		// With today's libraries, nothing is downloaded and only the project's own packages are compiled.
		run(harness.Root(), "cp", "go.mod", "go.sum", dir),
		run(dir, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "bin/", "./cmd/pulumi-resource-refkube"),
	)
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "bin")
}

func TestAStackOfThePromisedProviderHasNoChanges(t *testing.T) {
	t.Parallel()
	s := stackIn(t, current, "promised", buildPromised(t))
	program := strings.Replace(everyKind, "lifecycle-extra", "promised-extra", 1) + `
  objects:
    type: refkube:index:Manifest
    properties: {yaml: "{apiVersion: v1, kind: Secret, metadata: {name: written}, stringData: {key: one}}"}
  app:
    type: refkube:index:HelmRelease
    properties: {chart: ./chart, values: {text: {"fn::secret": one}}}
  explicit:
    type: pulumi:providers:refkube
    properties: {kubeconfig: ` + current.Kubeconfig + `, namespace: promised}
  apart:
    type: refkube:core/v1:ConfigMap
    options: {provider: "${explicit}"}
`
	s.setRelease(chartTemplate, "")
	s.SetProgram(program)
	says(t, s.Up(), "13 created")

	s.PluginDirs = []string{pluginDir(t)}
	says(t, s.Run("preview", "--expect-no-changes"), "13 unchanged", pluginDir(t))
	s.Run("preview", "--refresh", "--expect-no-changes")
	s.SetProgram(strings.NewReplacer("blue", "green", "key: one", "key: two", `secret": one`, `secret": two`).Replace(program))
	says(t, s.Run("up", "--yes"), "3 updated")
	says(t, s.destroy(), "13 deleted")
}
