package plan

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// tagged commits once for each argument, with the tags that it names, and once more without any.
func tagged(repo *gittest.Repo, commits ...string) *gittest.Repo {
	for _, names := range append(commits, "") {
		repo.Commit("Work on " + names)
		for name := range strings.FieldsSeq(names) {
			repo.Git("tag", "--annotate", "--message", name, name)
		}
	}
	return repo
}

func version(name string) versioning.Tag {
	tag, _ := versioning.ParseTag(name)
	return tag
}

func baselineOf(t *testing.T, dir string, query Query) string {
	t.Helper()
	baseline, err := FindBaseline(t.Context(), git.Repo{Dir: dir}, query)
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.Join(append([]string{baseline.Tag.Name, baseline.Reason}, baseline.Warnings...), "|")
}

func TestFindBaseline(t *testing.T) {
	repo := tagged(gittest.New(t), "v3.9.0 sdk/v3.9.0", "v3.9.1", "v3.10.0 nightly", "v4.0.0-rc.1", "v4.0.0 sdk/v4.0.0", "v4.1.0-rc.1")
	repo.Git("checkout", "--quiet", "-b", "release-3.9", "v3.9.1")
	tagged(repo, "v3.9.2")
	repo.Git("checkout", "--quiet", "main")
	for _, c := range []struct {
		query Query
		want  string
	}{
		{Query{}, "v4.0.0|the highest release reachable from HEAD"},
		{Query{Version: version("v4.1.0")}, "v4.0.0|the highest release before v4.1.0"},
		{Query{Version: version("v4.0.0"), Head: "v4.0.0"}, "v3.10.0|"},
		{Query{Version: version("v4.0.0-rc.2"), Head: "v4.0.0"}, "v3.10.0|"},
		{Query{Version: version("v3.9.3")}, "v3.9.1|the highest release before v3.9.3 that is reachable from HEAD|v3.9.2 is a later release"},
		{Query{Version: version("sdk/v4.0.0")}, "sdk/v3.9.0|"},
		{Query{TagPrefix: "sdk"}, "sdk/v4.0.0|"},
		{Query{TagPrefix: "sdk/v"}, "sdk/v4.0.0|"},
		{Query{Head: "release-3.9", Branch: "release-3.9"}, "v3.9.2|the last release of the 3.9 line"},
		{Query{Branch: "release/v3.10"}, "v3.10.0|the last release of the 3.10 line"},
		{Query{Branch: "release-4.1"}, "v4.0.0|the last release before the 4.1 line"},
		{Query{TagPrefix: "chart/", Version: version("v2.0.1")}, "error: no earlier release was found: the repository has no version tags that begin with chart/"},
		{Query{Head: "--output=x"}, `error: unknown ref "--output=x"`},
	} {
		if got := baselineOf(t, repo.Dir, c.query); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v:\n got %s\nwant %s", c.query, got, c.want)
		}
	}
}

func TestBaselinesOfYoungRepositories(t *testing.T) {
	for _, c := range []struct {
		tags  string
		query Query
		want  string
	}{
		{"", Query{}, "|this is the first release"},
		{"", Query{Version: version("v1.0.0-rc.1")}, "|this is the first release"},
		{"", Query{Version: version("v4.0.0")}, "error: no earlier release was found"},
		{"", Query{Branch: "release-3.9"}, "error: no earlier release was found"},
		{"", Query{Version: version("v4.0.0"), FirstRelease: true}, "|this is the first release"},
		{"v1.0.0-beta.1", Query{}, "v1.0.0-beta.1|the highest pre-release"},
		{"sdk/v1.0.0", Query{}, "sdk/v1.0.0|"},
		{"a/v1.0.0 b/v2.0.0", Query{}, "error: the version tags begin with a/ or b/; choose one"},
	} {
		if got := baselineOf(t, tagged(gittest.New(t), c.tags).Dir, c.query); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q, %+v:\n got %s\nwant %s", c.tags, c.query, got, c.want)
		}
	}
}

func TestIncompleteClonesAreToldWhatToFetch(t *testing.T) {
	origin := tagged(gittest.New(t), "v1.0.0", "v1.1.0")
	for option, fetch := range map[string]string{"--depth=1": "fetch --unshallow --tags origin", "--no-tags": "fetch --tags origin", "--depth=2": ""} {
		clone := t.TempDir()
		origin.Git("clone", "--quiet", option, "file://"+origin.Dir, clone)
		if fetch != "" {
			if got := baselineOf(t, clone, Query{}); !strings.Contains(got, `run "git `+fetch+`"`) {
				t.Errorf("%s: %s", option, got)
			}
			origin.Git(append([]string{"-C", clone}, strings.Fields(fetch)...)...)
		}
		if got := baselineOf(t, clone, Query{}); !strings.HasPrefix(got, "v1.1.0|") {
			t.Errorf("%s: %s", option, got)
		}
	}
}
