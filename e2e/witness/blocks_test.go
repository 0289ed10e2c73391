//go:build e2e

package witness

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
)

// Blocks are still read for a list of objects, unless the schema has an attribute with a nested type.
func TestImpactKnowsWhereTofuTakesBlocksForAnAttribute(t *testing.T) {
	const (
		program = "resource \"acme_queue\" \"jobs\" {\n  tag { key = \"a\" }\n}\n"
		nested  = "limits: {optional: true, nested_type: {nesting_mode: single, attributes: {age: {type: number, optional: true}}}}"
	)
	change := rulecase.Case{
		Archive: &txtar.Archive{Files: []txtar.File{{Name: "provider"}}},
		Before:  acme.Dump("resource_schemas: {acme_queue: {block: {block_types: {tag: {nesting_mode: list, block: {attributes: {key: {type: string, optional: true}}}}}}}}"),
	}
	for other, isRefused := range map[string]bool{"": false, nested: true} {
		change.After = acme.Dump("resource_schemas: {acme_queue: {block: {attributes: {tag: {type: [list, [object, {key: string}]], optional: true}, " + other + "}}}}")
		underOld, underNew := tofuTrial(t, nil)(t, rulecase.Witness{Case: change, Program: program})
		must(t, underOld)
		impact := exec.Command(harness.Build(t, "schemadiff"), "impact", "old.yaml", "new.yaml", "main.tf")
		impact.Dir = t.TempDir()
		for name, content := range map[string]string{"old.yaml": change.Before, "new.yaml": change.After, "main.tf": program} {
			write(t, filepath.Join(impact.Dir, name), content)
		}
		if foreseen := run(impact); (underNew != nil) != isRefused || (foreseen != nil) != isRefused {
			t.Errorf("beside %q, tofu says %v, and impact %v", other, underNew, foreseen)
		}
	}
}
