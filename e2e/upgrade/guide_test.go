//go:build e2e

package upgrade

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
)

var (
	guideExample = regexp.MustCompile("(?s)Before:\n\n```hcl\n(.*?)```\n\nAfter:\n\n```hcl\n(.*?)```")
	stateCommand = regexp.MustCompile("`terraform ((?:state rm|import) [^`]*)`")
)

// releaseWithResource builds the test provider with one resource, which has a computed attribute and the given code.
func releaseWithResource(t *testing.T, name, code string) release {
	t.Helper()
	const block = "{attributes: {queue: {type: string, computed: true}}}"
	dump := acme.Dump("resource_schemas: {" + name + ": {block: " + block + ", code: " + code + "}}")
	return release{address: acme.Address, binary: acme.Build(t, dump)}
}

// runOnState runs a command such as "import", which would take an option after its addresses for another address.
func (r release) runOnState(t *testing.T, program, dir string, words []string) {
	t.Helper()
	cmd := r.command(t, program, dir)
	cmd.Args = append(cmd.Args[:1], words...)
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %s: %v\n%s", program, words, err, said)
	}
}

func TestFollowingTheGuideKeepsARenamedResource(t *testing.T) {
	oldRelease := releaseWithResource(t, "acme_deadletter", "{}")
	newReleases := map[string]release{
		"moved":    releaseWithResource(t, "acme_dead_letter", "{movesFrom: acme_deadletter}"),
		"imported": releaseWithResource(t, "acme_dead_letter", "{}"),
	}

	for name, newRelease := range newReleases {
		guide, err := exec.Command(harness.Build(t, "relbot"), "guide", "--old", oldRelease.source(), "--new", newRelease.source()).Output()
		must(t, err)
		example := guideExample.FindStringSubmatch(string(guide))
		if example == nil {
			t.Fatalf("there is no example in\n%s", guide)
		}

		for _, program := range []string{tofu, terraform} {
			t.Run(name+"/"+program, func(t *testing.T) {
				dir := files{versionsFile: requiredProviders, "main.tf": example[1]}.write(t)
				oldRelease.mustRun(t, program, dir, "apply", "-auto-approve")

				// The guide has its readers dump the new schema while their code and state still have the old type.
				newRelease.mustRun(t, program, dir, "providers", "schema", "-json")

				must(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(example[2]), 0o600))
				for _, command := range stateCommand.FindAllStringSubmatch(string(guide), -1) {
					newRelease.runOnState(t, program, dir, strings.Fields(command[1]))
				}

				described := newRelease.mustRun(t, program, dir, "plan", "-out=saved.tfplan")
				var plan tfjson.Plan
				must(t, json.Unmarshal(newRelease.mustRun(t, program, dir, "show", "-json", "saved.tfplan"), &plan))
				if len(plan.ResourceChanges) != 1 || !plan.ResourceChanges[0].Change.Actions.NoOp() {
					t.Errorf("after following\n%s\nthe plan is\n%s", guide, described)
				}
			})
		}
	}
}
