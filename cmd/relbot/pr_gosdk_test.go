package main

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
)

// withGoSDK returns the files of a provider with these inputs, whose schema has a Go import path in a module.
func withGoSDK(module string, inputs ...string) actionstest.Files {
	language := `{"language": {"go": {"importBasePath": "` + module + `/go/acme"}},`
	return actionstest.Files{
		actionstest.SchemaPath: strings.Replace(actionstest.Schema(inputs...), "{", language, 1),
		"sdk/go.mod":           "module " + module + "\n",
		".schemarelease.yaml":  "release: {next: v2.0.0}\n",
	}
}

func TestAPullRequestNeedNotMoveTheGoModuleButMayNotMoveHalfOfIt(t *testing.T) {
	t.Parallel()
	const first, second = "example.com/acme/sdk", "example.com/acme/sdk/v2"
	stage := actionstest.New(t, withGoSDK(first, "name", "fifo"))

	stage.Push(actionstest.Files{"sdk/go.mod": "module " + second + "\n"})
	runPR(t, stage.PullRequest()).Expect(t, 1)
	onlyComment(t, stage, "rule: go-module-mismatched")

	stage.Push(withGoSDK(first, "name"))
	runPR(t, stage.PullRequest()).Expect(t, 0)
	onlyComment(t, stage, "Before v2.0.0 is released, `sdk/go.mod` has to declare")

	stage.Push(withGoSDK(second, "name"))
	runPR(t, stage.PullRequest()).Expect(t, 0)
}
