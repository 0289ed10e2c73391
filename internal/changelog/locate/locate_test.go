package locate

import (
	"maps"
	"slices"
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// files has the content of each of a repository's files, by its path.
type files map[string]string

// repository commits the files, and tags the releases 1.0.0 to 1.2.0 and 1.10.0.
func (f files) repository(t *testing.T) Repository {
	t.Helper()
	repo := gittest.New(t)
	var entries []git.Entry
	for _, name := range slices.Sorted(maps.Keys(f)) {
		repo.Write(name, f[name])
		entries = append(entries, git.Entry{Path: name})
	}
	repo.Commit("Start")
	for _, tag := range []string{"v1.0.0", "v1.1.0", "v1.2.0", "v1.10.0"} {
		repo.Git("tag", tag)
	}
	return Repository{Files: tree.Disk(repo.Dir), Entries: entries, Clone: git.Repo{Dir: repo.Dir}}
}

func TestTheChangelogIsFound(t *testing.T) {
	const old, current, index = "## 1.0.0\n", "## 1.2.0\n\n## 1.1.0\n\n## 1.0.0\n", "See [the notes](docs/changelog.md).\n"

	for _, c := range []struct {
		name  string
		files files
		want  Changelog
	}{
		{"none", files{"main.go": ""}, "CHANGELOG.md"},
		{"another name", files{"History.md": old}, "History.md"},
		{"another case, with dates for headings", files{"Changelog.md": "## March\n"}, "Changelog.md"},
		{"in the documentation", files{"website/docs/changelog.md": old}, "website/docs/changelog.md"},
		{"behind an index", files{"CHANGELOG.md": index, "docs/changelog.md": old}, "docs/changelog.md"},
		{"a copy", files{"CHANGELOG.md": current, "docs/changelog.md": current}, "CHANGELOG.md"},
		{"given up at the root", files{"CHANGELOG.md": old, "docs/release-notes.md": current}, "docs/release-notes.md"},
		{"a page written in advance", files{"CHANGELOG.md": old, "docs/release-notes/v2.0.md": ""}, "CHANGELOG.md"},
		{"a component's", files{"charts/acme/CHANGELOG.md": old, "vendor/x/CHANGELOG.md": old}, "CHANGELOG.md"},
		{"a theme's", files{"docs/themes/book/CHANGELOG.md": current}, "CHANGELOG.md"},
		{"a website's", files{"website/CHANGELOG.md": current, "website/package.json": "{}"}, "CHANGELOG.md"},
		{"of versions that were never tagged", files{"docs/changes.md": "## v3.0\n\n## v2.0\n"}, "CHANGELOG.md"},
		{"only unreleased changes", files{"CHANGELOG.md": "## Unreleased\n", "CHANGELOG-1.0.md": old}, "CHANGELOG.md"},
		{"an extension in capitals", files{"CHANGELOG.MD": old}, "CHANGELOG.MD"},
		{"a list of releases with their changes", files{"RELEASES.md": old + "### Fixes\n"}, "RELEASES.md"},
		{"a list of supported releases", files{"RELEASES.md": "## 1.0\n\nUntil May.\n"}, "CHANGELOG.md"},
		{"a file for each major version", files{"changelogs/CHANGELOG-v1.md": old}, "changelogs/CHANGELOG-v{major}.md"},
		{"how to write notes", files{"docs/release-notes.md": "# Writing notes\n"}, "CHANGELOG.md"},
		{"an archive", files{"CHANGELOG.md": current, "CHANGELOG-0.9.md": "## 0.9.0\n"}, "CHANGELOG.md"},
		{
			"a file for each line",
			files{"CHANGELOG/1.9-CHANGELOG.md": "", "CHANGELOG/1.10-CHANGELOG.md": "", "CHANGELOG/1.10-TEAM.md": ""},
			"CHANGELOG/{major}.{minor}-CHANGELOG.md",
		},
		{
			"a file for each version, and schedules",
			files{"notes/README.md": "", "changelogs/v1.0.0.md": "", "changelogs/v1.1.0-rc.1.md": "", "docs/releases/release-1.1.md": "## Changes\n"},
			"changelogs/v{version}.md",
		},
		{"only schedules", files{"docs/releases/release-1.1.md": "## Timeline\n"}, "CHANGELOG.md"},
		{"notes among the releases", files{"docs/releases/1.1.0.md": "## Bug fixes\n"}, "docs/releases/{version}.md"},
	} {
		if got := c.files.repository(t).FindChangelog(t.Context(), "."); got.Changelog != c.want || got.Unwritable != "" {
			t.Errorf("%s: found %+v, want %s", c.name, got, c.want)
		}
	}
}

func TestAProjectHasItsOwnNotes(t *testing.T) {
	repo := files{
		"CHANGELOG.md": "## 1.2.0\n", "changelog.d/3.fix.md": "",
		"sdk/docs/CHANGES.md": "## 1.0.0\n", "sdk/changelog.d/2.fix.md": "",
		"cli/.chloggen/4.yaml": "",
	}.repository(t)

	if got := repo.FindChangelog(t.Context(), "sdk"); got.Changelog != "sdk/docs/CHANGES.md" {
		t.Errorf("found %+v", got)
	}
	for folder, want := range map[string]Fragments{
		"sdk": {Dir: "sdk/changelog.d", Files: []string{"sdk/changelog.d/2.fix.md"}},
		"cli": {Dir: "changelog.d", Files: []string{"changelog.d/3.fix.md"}, Unread: []string{"cli/.chloggen"}},
	} {
		if diff := cmp.Diff(want, repo.FindFragments(folder, nil), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s", folder, diff)
		}
	}
}

func TestNotesInOtherFormsAreNamed(t *testing.T) {
	for want, notes := range map[string]files{
		"CHANGES.rst":                     {"CHANGES.rst": "1.0.0\n-----\n", "docs/changelog.md": `{% include "../CHANGES.rst" %}`},
		"docs/release-notes/1.0/1.0.0.md": {"docs/release-notes/1.0/1.0.0.md": ""},
	} {
		if got := notes.repository(t).FindChangelog(t.Context(), "."); got.Unwritable != want {
			t.Errorf("found %+v, want %s", got, want)
		}
	}

	repo := files{"changelogs/fragments/2-fix.yml": "", "releasenotes/notes/order.yaml": "", "releases/current/plan.md": ""}.repository(t)
	want := Fragments{Unread: []string{"changelogs/fragments", "releasenotes"}}
	if diff := cmp.Diff(want, repo.FindFragments(".", nil)); diff != "" {
		t.Error(diff)
	}
}

func TestAnIndexIsToldFromAChangelog(t *testing.T) {
	for content, want := range map[string]bool{
		"# Changelog\n\nThis has been moved to the CHANGELOG folder.\n":            true,
		"See https://git.example/acme/widgets/releases.\n":                         true,
		"* [1.1][1]\n\n[1]: changelogs/CHANGELOG-1.1.md\n":                         true,
		"# Changelog\n\nIt follows [a format](https://keepachangelog.com/en/).\n":  false,
		"Older ones are on https://git.example/acme/widgets/releases.\n\n## 1.0\n": false,
		"Older ones are [here](docs/changelog.md).\n\n## Unreleased\n":             false,
		"- [v1.1](notes/v1.1.md) - 2026-01-02\n":                                   true,
		"## [v1.1.0](docs/notes/v1.1.0.md)\n":                                      true,
		"Please see https://acme.example/whats-new\n":                              true,
		"## March\n\n- The config moved to /etc/acme.\n":                           false,
		"": false,
	} {
		if got := IsIndex([]byte(content)); got != want {
			t.Errorf("%q: got %v", content, got)
		}
	}
}

func TestASeriesNamesItsFiles(t *testing.T) {
	version := semver.MustParse("v1.10.2-rc.1")
	for series, want := range map[Changelog]string{
		"notes/v{version}.md":        "notes/v1.10.2-rc.1.md",
		"notes/{major}.{minor}.x.md": "notes/1.10.x.md",
		"notes/v{major}.md":          "notes/v1.md",
	} {
		got := series.FileFor(version)
		if got != want || !series.Holds(got) || series.Holds("notes/README.md") || series.Root() != "notes" {
			t.Errorf("%s gives %s, in %s", series, got, series.Root())
		}
	}
}
