//go:build e2e

package upgrade

import (
	"encoding/json"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
)

func TestAFixedConfigurationPlansNoChange(t *testing.T) {
	oldRelease := acmeRelease(t, "stateful-old.yaml")
	newRelease := acmeRelease(t, "stateful-new.yaml")
	// Only the provider itself can say that it takes the move from one type of resource to another.
	impact := newImpactCommand(t, oldRelease.source(), newRelease.source())

	original := readArchive(t, "stateful.txtar")
	original[versionsFile] = requiredProviders
	original["team/"+versionsFile] = requiredProviders

	for _, program := range []string{tofu, terraform} {
		t.Run(program, func(t *testing.T) {
			dir := original.write(t)
			oldRelease.mustRun(t, program, dir, "get")
			// The state is kept elsewhere, as a backend would keep it. In dir, impact would read it too.
			stateFlag := "-state=" + t.TempDir() + "/terraform.tfstate"
			oldRelease.mustRun(t, program, dir, "apply", "-auto-approve", stateFlag)

			impact.mustFix(t, dir)
			t.Log(readFiles(t, dir).inNativeSyntax())

			described := newRelease.mustRun(t, program, dir, "plan", "-out=saved.tfplan", stateFlag)
			var plan tfjson.Plan
			must(t, json.Unmarshal(newRelease.mustRun(t, program, dir, "show", "-json", "saved.tfplan"), &plan))
			checkOnlyMoves(t, plan)
			if t.Failed() {
				t.Logf("%s", described)
			}
		})
	}
}

// checkOnlyMoves fails the test unless a plan for stateful.txtar moves each topic, and changes no resource or output.
// The exit status of a plan cannot tell that, since it counts a move as a change.
func checkOnlyMoves(t *testing.T, plan tfjson.Plan) {
	t.Helper()
	moves := 0
	for _, resource := range plan.ResourceChanges {
		if !resource.Change.Actions.NoOp() {
			t.Errorf("the plan would %v %s", resource.Change.Actions, resource.Address)
		}
		if resource.PreviousAddress != "" {
			moves++
		}
	}
	const topics = 5
	if moves != topics {
		t.Errorf("the plan moves %d of %d topics", moves, topics)
	}

	for name, output := range plan.OutputChanges {
		if !output.Actions.NoOp() {
			t.Errorf("the plan changes the output %s from %v to %v", name, output.Before, output.After)
		}
	}
}
