package plan

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/testkit/crdtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const widgetsPath = "provider/cmd/pulumi-resource-widgets/schema.json"

// widgets is a Pulumi schema whose one resource has the given inputs.
func widgets(inputs ...string) string {
	var properties []string
	for _, name := range inputs {
		properties = append(properties, fmt.Sprintf(`%q: {"type": "string"}`, name))
	}
	return `{"name": "widgets", "resources": {"widgets:index:Widget": {"inputProperties": {` + strings.Join(properties, ",") + "}}}}\n"
}

type files map[string]string

// apply writes files. Empty content deletes one, and "-> target" makes a symbolic link.
func (f files) apply(t *testing.T, repo *gittest.Repo) {
	t.Helper()
	for name, content := range f {
		path := filepath.Join(repo.Dir, name)
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(target, path)); err != nil {
				t.Fatal(err)
			}
		} else if content != "" {
			repo.Write(name, content)
		}
	}
}

// edited is a repository with before committed as v1.0.0, and edits in its working tree.
func edited(t *testing.T, before, edits files) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	before.apply(t, repo)
	repo.Commit("Release")
	repo.Git("tag", "v1.0.0")
	edits.apply(t, repo)
	return repo
}

func trees(t *testing.T, repo *gittest.Repo) (before, after *tree.Tree) {
	t.Helper()
	after, err := tree.Working(t.Context(), git.Repo{Dir: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return tree.At(git.Repo{Dir: repo.Dir}, repo.Git("rev-parse", "v1.0.0"), "v1.0.0"), after
}

// outcome compares v1.0.0 with the working tree, and sums the result up on one line.
func outcome(t *testing.T, repo *gittest.Repo, options Options) string {
	t.Helper()
	before, after := trees(t, repo)
	return outcomeOf(t, repo, before, after, options)
}

func outcomeOf(t *testing.T, repo *gittest.Repo, before, after *tree.Tree, options Options) string {
	t.Helper()
	cfg, err := config.Load(t.Context(), after, "")
	if err != nil {
		t.Fatal(err)
	}
	options.Config = cfg
	options.Finder = discover.NewFinder(git.Repo{Dir: repo.Dir})
	comparison, err := Compare(t.Context(), before, after, options)
	if err != nil {
		return "error: " + err.Error()
	}
	parts := text.Strings(comparison.Skipped)
	for _, f := range comparison.Findings {
		parts = append(parts, strings.TrimSpace(fmt.Sprint(f.Schema, " ", f.Rule, " ", f.Path)))
	}
	return strings.Join(parts, "; ")
}

func listingOf(entries string) string { return "schemas: [" + entries + "]\n" }

func TestSchemasAreFoundAndPaired(t *testing.T) {
	const cfg, removed = config.File, "widgets property-removed size"
	both, one := widgets("colour", "size"), widgets("colour")
	for name, c := range map[string]struct {
		before, edits files
		want          string
	}{
		"the usual place":                 {files{widgetsPath: both}, files{widgetsPath: one}, removed},
		"at the root":                     {files{"schema.yaml": both}, files{"schema.yaml": one}, removed},
		"another schema.json at the root": {files{widgetsPath: both, "schema.json": `{"type": "object"}`}, nil, ""},
		"several":                         {files{widgetsPath: both, "package/crds/a.yaml": crdtest.YAML("A"), "package/crds/b.yaml": crdtest.YAML("B")}, files{widgetsPath: one, "package/crds/b.yaml": ""}, "crds crd-removed; " + removed},
		"new and untracked":               {files{widgetsPath: both}, files{"config/crd/bases/a.yaml": crdtest.YAML("A")}, "crd-bases schema-added"},
		"deleted":                         {files{widgetsPath: both}, files{widgetsPath: ""}, "widgets schema-removed"},
		"moved":                           {files{"schema.yaml": both}, files{"schema.yaml": "", widgetsPath: one}, removed},
		"moved to another name":           {files{"config/crd/bases/a.yaml": crdtest.YAML("A")}, files{"config": "", "package/crds/a.yaml": crdtest.YAML("A")}, ""},
		"listed only now":                 {files{"api/w.json": both}, files{"api/w.json": one, cfg: listingOf("{name: widgets, path: api/w.json}")}, removed},
		"listed and found":                {files{widgetsPath: both}, files{widgetsPath: one, cfg: listingOf("{name: own, path: " + widgetsPath + "}")}, "own property-removed size"},
		"listed under a usual name": {
			files{"deploy/a.yaml": crdtest.YAML("A"), "package/crds/b.yaml": crdtest.YAML("B")}, files{"package": "", cfg: listingOf("{name: crds, path: deploy}")}, "crds schema-removed",
		},
		"deleted with its entry": {files{"w.json": both, cfg: listingOf("{name: widgets, path: w.json}")}, files{"w.json": "", cfg: ""}, "widgets schema-removed"},
		"taken off the list":     {files{"w.json": both, cfg: listingOf("{name: widgets, path: w.json}")}, files{"w.json": one, cfg: ""}, removed},
		"ignored": {
			files{widgetsPath: both, "package/crds/a.yaml": crdtest.YAML("A")}, files{widgetsPath: one, "package": "", cfg: listingOf("{path: package/crds, ignore: true}")}, removed,
		},
		"behind a link":          {files{widgetsPath: "-> ../../../w.json", "w.json": both}, files{"w.json": one}, removed},
		"behind a linked parent": {files{"package": "-> real", "real/crds/a.yaml": crdtest.YAML("A"), "real/crds/b.yaml": crdtest.YAML("B")}, files{"real/crds/b.yaml": ""}, "crds crd-removed"},
	} {
		if got := outcome(t, edited(t, c.before, c.edits), Options{}); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestWhatCannotBeReadIsAnError(t *testing.T) {
	good := widgets("size")
	for want, c := range map[string]struct{ before, edits files }{
		"error: " + widgetsPath + ":1:":       {files{widgetsPath: good}, files{widgetsPath: good[:30]}},
		"error: v1.0.0:" + widgetsPath + ":1": {files{widgetsPath: good[:30]}, files{widgetsPath: good}},
		"error: schema.yaml:1":                {files{"schema.yaml": good}, files{"schema.yaml": "{}"}},
		"the schema w is not at typo.json":    {files{widgetsPath: good}, files{config.File: listingOf("{name: w, path: typo.json}")}},
		"leads out of the repository":         {files{widgetsPath: good}, files{widgetsPath: "-> ../../../../w.json"}},
		"part of a loop":                      {files{widgetsPath: good}, files{widgetsPath: "-> schema.json"}},
		"which is not in the repository":      {files{widgetsPath: good}, files{widgetsPath: "-> gone.json"}},
		"different formats":                   {files{widgetsPath: good}, files{widgetsPath: crdtest.YAML("A")}},
	} {
		if got := outcome(t, edited(t, c.before, c.edits), Options{}); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestASparseCheckoutRemovesNothing(t *testing.T) {
	repo := edited(t, files{widgetsPath: widgets("size"), "docs/a.md": "text"}, nil)
	repo.Git("sparse-checkout", "set", "docs")
	if got := outcome(t, repo, Options{}); got != "" {
		t.Fatal(got)
	}
}

func TestUntrustedCodeIsNeitherRunNorFollowed(t *testing.T) {
	marker := filepath.Join(t.TempDir(), "ran")
	repo := edited(t, files{widgetsPath: widgets("size"), "package/crds/a.yaml": crdtest.YAML("A")}, files{
		config.File: listingOf("{name: built, path: 'tfprovider:bin/p', command: 'touch " + marker + "'}"),
		"w.json":    widgets("size"), widgetsPath: "-> ../../../w.json", "package/crds/b.yaml": crdtest.YAML("B"),
	})
	want := "The schema built was not compared: a command generates it, and commands are not run on untrusted code.; " +
		"The schema widgets was not compared: " + widgetsPath + " is a symbolic link, which is not followed in untrusted code.; crds kind-added"
	before, after := trees(t, repo)
	if got := outcomeOf(t, repo, before.Distrusted(), after.Distrusted(), Options{}); got != want {
		t.Errorf("got %s", got)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("the command ran")
	}
}

type recordingStore struct {
	tree.Store
	read []string
}

func (r *recordingStore) Read(ctx context.Context, entries []git.Entry) ([][]byte, error) {
	for _, entry := range entries {
		r.read = append(r.read, entry.Path)
	}
	return r.Store.Read(ctx, entries)
}

func TestOnlyTheOldBlobsThatDifferAreRead(t *testing.T) {
	repo := edited(t, files{widgetsPath: widgets("size"), "package/crds/a.yaml": crdtest.YAML("A"), "package/crds/b.yaml": crdtest.YAML("B")}, files{"package/crds/b.yaml": crdtest.YAML("C")})
	before, after := trees(t, repo)
	recording := &recordingStore{Store: before.Store}
	before.Store = recording
	if _, err := Compare(t.Context(), before, after, Options{Finder: discover.NewFinder(git.Repo{Dir: repo.Dir})}); err != nil || !slices.Equal(recording.read, []string{"package/crds/b.yaml"}) {
		t.Fatalf("read %q, %v", recording.read, err)
	}
}
