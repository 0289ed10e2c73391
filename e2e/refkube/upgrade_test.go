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

// promisedCommits are the releases whose stacks every later provider has to take as they are.
var promisedCommits = []string{
	"c7f3e728c00029e7464465079892239ba36b5b86",
	"4b29acbf85f9126ae81a8aa03062247efd3ef1e4",
}

// droppedLibrary is one that an earlier provider links, and that today's go.mod lacks.
const droppedLibrary = "github.com/getkin/kin-openapi/openapi3@v0.153.0"

// buildPromised builds the promised commit's provider from this repository's history, and gives its folder.
func buildPromised(t *testing.T, promised string) string {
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
		// With today's libraries, little more than the project's own packages has to be compiled.
		run(harness.Root(), "cp", "go.mod", "go.sum", dir),
		run(dir, "go", "get", droppedLibrary),
		run(dir, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "bin/", "./cmd/pulumi-resource-refkube"),
	)
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "bin")
}

func TestAStackOfThePromisedProviderHasNoChanges(t *testing.T) {
	t.Parallel()
	// The releases run side by side in one cluster, so each has its own namespaces.
	for _, commit := range promisedCommits {
		t.Run(commit[:7], func(t *testing.T) {
			t.Parallel()
			upgradeFrom(t, commit, "promised-"+commit[:7])
		})
	}
}

// upgradeFrom deploys a stack with the provider of a commit, and then manages it with today's.
func upgradeFrom(t *testing.T, commit, namespace string) {
	s := stackIn(t, current, namespace, buildPromised(t, commit))
	program := strings.Replace(everyKind, "lifecycle-extra", namespace+"-extra", 1) + `
  objects:
    type: refkube:index:Manifest
    properties: {yaml: "{apiVersion: v1, kind: Secret, metadata: {name: written}, stringData: {key: one}}"}
  app:
    type: refkube:index:HelmRelease
    properties: {chart: ./chart, values: {text: {"fn::secret": one}}}
  explicit:
    type: pulumi:providers:refkube
    properties: {kubeconfig: ` + current.Kubeconfig + `, namespace: ` + namespace + `}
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
