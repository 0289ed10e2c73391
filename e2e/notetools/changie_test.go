//go:build e2e

package notetools

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// released has a setup's first release, made by changie, and its fragments for the second.
// The setup's first line gives that tag, and any flags that both tools take.
func released(t *testing.T, changie, file string) (r repo, flags []string) {
	t.Helper()
	setup, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	first, _, _ := strings.Cut(string(setup.Comment), "\n")
	words := strings.Fields(first)
	r, flags = repo{gittest.New(t), t}, words[1:]
	write := func(fragments bool) {
		for _, f := range setup.Files {
			if strings.Contains(f.Name, "/next/") == fragments {
				r.Write(f.Name, string(f.Data))
			}
		}
	}
	write(false)
	r.Write("notes/next/.gitkeep", "")
	r.run(changie, append([]string{"batch", filepath.Base(words[0])}, flags...)...)
	r.run(changie, "merge")
	r.Commit("Release")
	r.Git("tag", words[0])
	write(true)
	r.Commit("Work on queues (#7)")
	return r, flags
}

func TestWritingIsBatchAndMerge(t *testing.T) {
	changie, relbot := harness.Tool(t, "changie"), harness.Build(t, "relbot")
	setups, _ := filepath.Glob("testdata/changie/*.txtar")
	if len(setups) == 0 {
		t.Fatal("there are no setups")
	}
	for _, file := range setups {
		t.Run(filepath.Base(file), func(t *testing.T) {
			r, flags := released(t, changie, file)
			today := time.Now().UTC().YearDay()
			r.run(changie, append([]string{"batch", "auto"}, flags...)...)
			r.run(changie, "merge")
			want := r.state()
			r.Git("reset", "--quiet", "--hard")

			write := append([]string{"changelog", "--write"}, flags...)
			r.run(relbot, write...)
			if time.Now().UTC().YearDay() != today {
				want = r.state() // Midnight has changed the heading.
			}
			r.expectState(want, "relbot differs from changie")
			r.run(changie, "merge")
			r.expectState(want, "changie merge changed the files")
			r.run(relbot, write...)
			r.expectState(want, "a second run changed the files")
		})
	}
}

func TestWhatOnlyRelbotKnowsSurvivesChangie(t *testing.T) {
	changie, relbot := harness.Tool(t, "changie"), harness.Build(t, "relbot")
	r, _ := released(t, changie, "testdata/changie/provider.txtar")
	r.Write("schema.json", `{"name": "acme", "resources": {"acme:index:Queue": {}}}`)
	r.Commit("feat!: drop topics (#8)")
	r.run(relbot, "changelog", "new", "--type", "NOTES", "--body", "Made by relbot", "9")
	r.run(relbot, "changelog", "--write")
	written := r.state()
	r.run(changie, "merge")
	r.expectState(written, "changie merge changed the files")
	if latest := r.run(changie, "latest"); strings.TrimSpace(latest) != "2.0.0" {
		t.Errorf("changie's latest version is %s", latest)
	}

	r.Commit("Release 2.0.0")
	r.Git("tag", "v2.0.0")
	r.run(relbot, "changelog", "new", "--type", "BUG FIXES", "--body", "Batched by changie", "10")
	r.run(changie, "batch", "auto")
	r.run(changie, "merge")
	changelog, err := os.ReadFile(filepath.Join(r.Dir, "CHANGELOG.md"))
	for _, want := range []string{"## 2.0.1 ", "* Batched by changie ([#10]", "## 2.0.0 ", "* drop topics ([#8]", "`acme:index:Topic`", "* Made by relbot ([#9]"} {
		if !strings.Contains(string(changelog), want) {
			t.Errorf("the changelog lacks %q (%v):\n%s", want, err, changelog)
		}
	}
}
