//go:build e2e

package upgrade

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
)

// batchSize is how many configurations share a run of tofu or terraform. Starting either takes longer than checking a
// configuration, but their work grows faster than their input.
const batchSize = 50

// writeBatch writes configurations to one folder, as one root module, and returns its path. They share no name, so
// none can affect another. As child modules they would be judged less strictly: those may output a sensitive value.
func writeBatch(t *testing.T, program string, r release, batch []configuration) string {
	t.Helper()
	all := files{}
	for _, c := range batch {
		maps.Copy(all, c.files)
	}
	dir := all.write(t)
	// This installs the local modules. It fails on a file that cannot be parsed, which validate then reports by name.
	_ = r.command(t, program, dir, "get").Run()
	return dir
}

// refusals validates configurations under a release, with both tofu and terraform. For each one that either refuses,
// it gives an error under the configuration's id.
func refusals(t *testing.T, r release, configurations []configuration) map[string]string {
	t.Helper()
	refused := map[string]string{}
	// Terraform goes first since it is the stricter, which leaves less for tofu.
	for _, program := range []string{terraform, tofu} {
		for batch := range slices.Chunk(without(configurations, refused), batchSize) {
			// One error can hide another, so what is left is validated again. Only a run without errors accepts anything.
			for len(batch) > 0 {
				found := validateBatch(t, program, r, batch)
				if len(found) == 0 {
					break
				}
				maps.Copy(refused, found)
				batch = without(batch, found)
			}
		}
	}
	return refused
}

// without returns the configurations that have not been refused.
func without(configurations []configuration, refused map[string]string) []configuration {
	return slices.DeleteFunc(slices.Clone(configurations), func(c configuration) bool { return refused[c.id] != "" })
}

// validateBatch runs validate once, and gives an error for each configuration whose files have any.
func validateBatch(t *testing.T, program string, r release, batch []configuration) map[string]string {
	t.Helper()
	dir := writeBatch(t, program, r, batch)
	printed, runErr := r.command(t, program, dir, "validate", "-json").Output()
	var result tfjson.ValidateOutput
	err := json.Unmarshal(printed, &result)
	if err != nil {
		t.Fatalf("%s validate: %v, %v\n%s", program, runErr, err, printed)
	}

	found := map[string]string{}
	for _, d := range result.Diagnostics {
		if d.Severity != tfjson.DiagnosticSeverityError {
			continue
		}
		if d.Range == nil {
			t.Fatalf("%s validate gives an error without a place: %s: %s", program, d.Summary, d.Detail)
		}
		found[idIn(d.Range.Filename)] = fmt.Sprintf("%s: %s:%d: %s: %s", program, d.Range.Filename, d.Range.Start.Line, d.Summary, d.Detail)
	}
	if len(without(batch, found)) != len(batch)-len(found) || result.Valid != (len(found) == 0) {
		t.Fatalf("%s validate refuses something that is no configuration's:\n%s", program, printed)
	}
	return found
}

// idIn returns the id of the configuration that has a file or an output of this name.
func idIn(name string) string {
	id, _, _ := strings.Cut(name, "_")
	return id
}

// outputValues has the value of each output of a configuration, by its name.
type outputValues map[string]any

// plannedOutputs plans configurations with tofu under a release, and returns their outputs.
// It ends the test if a plan fails, and prints the configurations that the errors name.
func plannedOutputs(t *testing.T, r release, configurations []configuration) map[string]outputValues {
	t.Helper()
	byID := map[string]outputValues{}
	for _, c := range configurations {
		byID[c.id] = outputValues{}
	}

	for batch := range slices.Chunk(configurations, batchSize) {
		dir := writeBatch(t, tofu, r, batch)
		var stderr strings.Builder
		cmd := r.command(t, tofu, dir, "plan", "-out=saved.tfplan")
		cmd.Stderr = &stderr
		err := cmd.Run()
		if err != nil {
			for _, c := range batch {
				if strings.Contains(stderr.String(), c.id) {
					t.Log(c.files)
				}
			}
			t.Fatalf("tofu plan: %v\n%s", err, &stderr)
		}

		var plan tfjson.Plan
		must(t, json.Unmarshal(r.mustRun(t, tofu, dir, "show", "-json", "saved.tfplan"), &plan))
		for name, change := range plan.OutputChanges {
			byID[idIn(name)][name] = change.After
		}
	}
	return byID
}
