//go:build e2e

package notetools

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// withChloggenFragments has released v1.0.0 with a setup's files, and has gained its fragments since. The setup's first
// line gives the arguments with which chloggen makes the next release.
func withChloggenFragments(t *testing.T, file string) (r repo, arguments []string) {
	t.Helper()
	setup, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}

	r = repo{gittest.New(t), t}
	write := func(fragments bool) {
		for _, f := range setup.Files {
			if isFragment := strings.HasPrefix(filepath.Base(f.Name), "change-"); isFragment == fragments {
				r.Write(f.Name, string(f.Data))
			}
		}
	}
	write(false)
	r.Commit("Release")
	r.Git("tag", "v1.0.0")
	write(true)
	r.Commit("Work on queues (#7)")

	first, _, _ := strings.Cut(string(setup.Comment), "\n")
	return r, strings.Fields(first)
}

// expectSameAsChloggen fails the test unless "relbot prepare" leaves the files as chloggen does, and then leaves them alone.
func (r repo) expectSameAsChloggen(arguments []string) {
	r.t.Helper()
	chloggen, relbot := harness.Tool(r.t, "chloggen"), harness.Build(r.t, "relbot")
	r.run(chloggen, arguments...)
	want := r.state()
	r.Git("reset", "--quiet", "--hard")

	r.run(relbot, "prepare")
	r.expectState(want, "relbot differs from chloggen")
	r.run(relbot, "prepare")
	r.expectState(want, "a second run changed the files")
	r.Commit("Prepare the release (#8)")
	r.run(relbot, "prepare")
	r.expectState(want, "a run after the commit changed the files")
}

func TestPreparingIsChloggensUpdate(t *testing.T) {
	setups, _ := filepath.Glob("testdata/chloggen/*.txtar")
	if len(setups) == 0 {
		t.Fatal("there are no setups")
	}
	for _, file := range setups {
		t.Run(filepath.Base(file), func(t *testing.T) {
			r, arguments := withChloggenFragments(t, file)
			r.expectSameAsChloggen(arguments)
		})
	}
}

// chloggen's sort moves the entries of one component about once there are more than a dozen.
func TestManyFragmentsGetChloggensOrder(t *testing.T) {
	r, arguments := withChloggenFragments(t, "testdata/chloggen/defaults.txtar")
	for i := range 40 {
		fragment := fmt.Sprintf("change_type: bug_fix\ncomponent: part%d\nnote: Fix number %d.\nissues: [%d]\n", i*7%3, i, 100+i)
		r.Write(fmt.Sprintf(".chloggen/many-%d.yaml", i), fragment)
	}
	r.Commit("Fix many things (#9)")
	r.expectSameAsChloggen(arguments)
}

func TestChloggenAcceptsWhatRelbotDrafts(t *testing.T) {
	chloggen, relbot := harness.Tool(t, "chloggen"), harness.Build(t, "relbot")
	r, _ := withChloggenFragments(t, "testdata/chloggen/defaults.txtar")
	r.Write("schema.json", `{"name": "acme", "resources": {"acme:index:Queue": {}}}`)

	r.run(relbot, "changelog", "new", "--type", "bug", "--component", "agent", "--body", "`size`: keep it", "9")
	r.run(relbot, "changelog", "check")
	r.run(chloggen, "validate")

	preview := r.run(chloggen, "update", "--dry")
	for _, want := range []string{"- `agent`: `size`: keep it (#9)", "`acme:index:Topic`"} {
		if !strings.Contains(preview, want) {
			t.Errorf("chloggen's release lacks %q:\n%s", want, preview)
		}
	}
}
