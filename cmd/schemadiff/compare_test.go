package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const schemaToolsAllClear = "Looking good! No breaking changes found."

func TestCompareTakesTheCommandLinesOfWorkflows(t *testing.T) {
	const path = "provider/cmd/pulumi-resource-acme/schema.json"
	repo := gittest.New(t)
	repo.Write(path, demoSchema(t, "released"))
	repo.Commit("Add the schema")
	repo.Write(path, demoSchema(t, "changed"))
	call := commandtest.Call{Dir: repo.Dir}
	for _, args := range [][]string{
		{"compare", "-r", "file:.", "-p", "acme", "-o", "HEAD", "-n", "--local-path=" + path},
		{"compare", "-rfile:.", "-pacme", "-oHEAD", "-m-1", "-n--local-path=" + path},
		{"compare", "-repository", "file:.", "-p=acme", "-old-commit=HEAD", "-new-path", path},
		{"compare", "--provider=acme", "--old-commit=HEAD", "--repository=file:.", "--new-commit=--local-path=" + path},
	} {
		got := call.Run(t, newApp, args...).Expect(t, 0, "#### Resources\n\n- `acme:index:Queue`: input `fifo` was removed", "#### Types")
		if !strings.HasPrefix(got.Stdout, "### Does the PR have any schema changes?\n\nFound 2 breaking changes:\n") ||
			!strings.HasSuffix(got.Stdout, "\nNo new resources/functions.\n") {
			t.Errorf("got:\n%s", got.Stdout)
		}
	}
}

func TestCompareOutputsAndStatuses(t *testing.T) {
	call := besideTheDemo(t, map[string]string{"more.json": strings.Replace(demoSchema(t, "released"), `"resources": {`, `"resources": {"acme:mq/topic:Topic": {},`, 1)})
	run := func(after string, flags ...string) commandtest.Outcome {
		return call.Run(t, newApp, append([]string{"compare", "-p", "acme", "--old-path", "old.json", "--new-path", after}, flags...)...)
	}
	run("more.json").Expect(t, 0, schemaToolsAllClear, "#### New resources:\n\n- `mq/topic.Topic`\n")
	run("new.json", "-m1").Expect(t, 0, "Found 2 breaking changes:", "Showing 1 of 2 breaking changes.")
	if cut, whole := run("new.json", "--json", "-m", "1"), run("new.json", "--json"); cut.Stdout != whole.Stdout {
		t.Errorf("--max-changes cut the JSON to:\n%s", cut.Stdout)
	}
	run("new.json", "--summary").Expect(t, 0, "- missing-input: 1\n- optional-to-required: 1\n")
	run("new.json", "--json").Expect(t, 0, `"category": "missing-input"`, `"scope": "resource"`, `"location": "inputs"`, `"breaking": true`,
		`"grouped": {`, `"new_resources": []`, `"new_functions": []`)
	run("absent.json").Expect(t, 1, "absent.json")
	run("new.json", "--unknown").Expect(t, 1)
	call.Run(t, newApp, "compare", "-n", "x").Expect(t, 1, "--provider")
	call.Run(t, newApp, "compare", "-p", "acme", "-n", "x", "-r", "svn://x").Expect(t, 1, "--repository")
}

func TestCompareFitsACommentAndCannotBeMadeToLookClear(t *testing.T) {
	inputs := []string{fmt.Sprintf(`"%s": {"type": "string"}`, schemaToolsAllClear), `"\nEOF\n": {"type": "string"}`}
	for i := range 5000 {
		inputs = append(inputs, fmt.Sprintf(`"input%d": {"type": "string"}`, i))
	}
	call := besideTheDemo(t, map[string]string{
		"old.json": `{"name": "acme", "resources": {"acme:index:Queue": {"inputProperties": {` + strings.Join(inputs, ",") + `}}}}`,
		"new.json": `{"name": "acme", "resources": {"acme:index:Queue": {}}}`,
	})
	got := call.Run(t, newApp, "compare", "-p", "acme", "--old-path", "old.json", "--new-path", "new.json", "-m", "-1").
		Expect(t, 0, "Found 5002 breaking changes:", " of 5002 breaking changes.").Stdout
	if len(got) >= 60_000 || strings.Contains(got, schemaToolsAllClear) || strings.Contains(got, "\nEOF\n") {
		t.Errorf("got %d bytes:\n%.600s", len(got), got)
	}
}
