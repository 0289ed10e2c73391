package versioning

import (
	"cmp"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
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

func version(name string) Tag {
	tag, _ := ParseTag(name)
	return tag
}

// question is a Query before its head is resolved and its tags are read.
type question struct {
	Head, Branch, TagPrefix string
	Version                 Tag
	FirstRelease            bool
}

func baselineOf(t *testing.T, dir string, q question) string {
	t.Helper()
	history, name := History{Repo: git.Repo{Dir: dir}}, cmp.Or(q.Head, "HEAD")
	head, err := history.Repo.Resolve(t.Context(), name)
	if err != nil {
		return "error: " + err.Error()
	}
	releases, err := history.Releases(t.Context(), cmp.Or(q.Version.Prefix, q.TagPrefix), true)
	if err != nil {
		return "error: " + err.Error()
	}
	baseline, err := releases.Before(t.Context(), Query{Head: head, HeadName: name, Version: q.Version, Branch: q.Branch, FirstRelease: q.FirstRelease})
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.Join(append([]string{baseline.Name, baseline.Reason}, baseline.Warnings...), "|")
}

func TestFindBaseline(t *testing.T) {
	repo := tagged(gittest.New(t), "v3.9.0 sdk/v3.9.0", "v3.9.1", "v3.10.0 nightly", "v4.0.0-rc.1", "v4.0.0 sdk/v4.0.0", "v4.1.0-rc.1")
	repo.Git("checkout", "--quiet", "-b", "release-3.9", "v3.9.1")
	tagged(repo, "v3.9.2")
	repo.Git("checkout", "--quiet", "main")
	for _, c := range []struct {
		query question
		want  string
	}{
		{question{}, "v4.0.0|the highest release reachable from HEAD"},
		{question{Version: version("v4.1.0")}, "v4.0.0|the highest release before v4.1.0"},
		{question{Version: version("v4.0.0"), Head: "v4.0.0"}, "v3.10.0|"},
		{question{Version: version("v4.0.0-rc.2"), Head: "v4.0.0"}, "v3.10.0|"},
		{question{Version: version("v3.9.3")}, "v3.9.1|the highest release before v3.9.3 that is reachable from HEAD|v3.9.2 is a later release"},
		{question{Version: version("sdk/v4.0.0")}, "sdk/v3.9.0|"},
		{question{TagPrefix: "sdk"}, "sdk/v4.0.0|"},
		{question{TagPrefix: "sdk/v"}, "sdk/v4.0.0|"},
		{question{Head: "release-3.9", Branch: "release-3.9"}, "v3.9.2|the last release of the 3.9 line"},
		{question{Branch: "release/v3.10"}, "v3.10.0|the last release of the 3.10 line"},
		{question{Branch: "release-4.1"}, "v4.0.0|the last release before the 4.1 line"},
		{question{TagPrefix: "chart/", Version: version("v2.0.1")}, "error: no earlier release was found: the repository has no version tags that begin with chart/"},
		{question{Head: "--output=x"}, `error: unknown ref "--output=x"`},
	} {
		if got := baselineOf(t, repo.Dir, c.query); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v:\n got %s\nwant %s", c.query, got, c.want)
		}
	}
}

func TestBaselinesOfYoungRepositories(t *testing.T) {
	for _, c := range []struct {
		tags  string
		query question
		want  string
	}{
		{"", question{}, "|this is the first release"},
		{"", question{Version: version("v1.0.0-rc.1")}, "|this is the first release"},
		{"", question{Version: version("v4.0.0")}, "error: no earlier release was found"},
		{"", question{Branch: "release-3.9"}, "error: no earlier release was found"},
		{"", question{Version: version("v4.0.0"), FirstRelease: true}, "|this is the first release"},
		{"v1.0.0-beta.1", question{}, "v1.0.0-beta.1|the highest pre-release"},
		{"sdk/v1.0.0", question{}, "sdk/v1.0.0|"},
		{"a/v1.0.0 b/v2.0.0", question{}, "error: the version tags begin with a/ or b/; choose one"},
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
			if got := baselineOf(t, clone, question{}); !strings.Contains(got, `run "git `+fetch+`"`) {
				t.Errorf("%s: %s", option, got)
			}
			origin.Git(append([]string{"-C", clone}, strings.Fields(fetch)...)...)
		}
		if got := baselineOf(t, clone, question{}); !strings.HasPrefix(got, "v1.1.0|") {
			t.Errorf("%s: %s", option, got)
		}
	}
}
