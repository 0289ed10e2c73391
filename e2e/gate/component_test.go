//go:build e2e && unix

package gate

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/e2e/pulumicli"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

func TestInitGetsAComponentsSchemaFromPulumi(t *testing.T) {
	harness.Tool(t, "pulumi")
	harness.Tool(t, "pulumi-language-yaml")
	repo := gittest.New(t)
	// The pinned YAML host looks for a program even in a plugin's folder.
	repo.Write("Main.yaml", "resources: {}\n")
	release := func(inputs, tag string) {
		repo.Write("PulumiPlugin.yaml", "name: acme\nruntime: yaml\ncomponents:\n  Queue:\n    inputs: {"+inputs+"}\n")
		repo.Commit("Release " + tag)
		repo.Git("tag", tag)
	}
	release("size: {type: string}, colour: {type: string}", "v1.0.0")
	release("size: {type: string}", "v1.1.0")

	schemadiff := newProgram(t, repo.Dir)
	schemadiff.run(t, 0, "init")
	check, stdout, stderr := schemadiff.command("check")
	workspace := pulumicli.Workspace{Dir: t.TempDir()}
	check.Env = append(check.Env, workspace.Command(t.Context()).Env...)
	if err := check.Run(); !strings.Contains(stdout.String(), "colour was removed") {
		t.Errorf("check ends with %v, and says:\n%s%s", err, stdout, stderr)
	}
}
