package locate

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// files has the content of each of a repository's files, by its path.
type files map[string]string

// find writes the files to disk, and looks for the notes of the project in a folder.
func (f files) find(t *testing.T, folder string) Found {
	t.Helper()
	root := t.TempDir()
	var entries []git.Entry
	for _, name := range slices.Sorted(maps.Keys(f)) {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(f[name]), 0o644); err != nil {
			t.Fatal(err)
		}
		entries = append(entries, git.Entry{Path: name})
	}

	found, err := Find(t.Context(), tree.Disk(root), entries, folder)
	if err != nil {
		t.Fatal(err)
	}
	return found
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
		{"how to write notes", files{"docs/release-notes.md": "# Writing notes\n"}, "CHANGELOG.md"},
		{"an archive", files{"CHANGELOG.md": current, "CHANGELOG-0.9.md": "## 0.9.0\n"}, "CHANGELOG.md"},
		{
			"a file for each line",
			files{"CHANGELOG/1.9-CHANGELOG.md": "", "CHANGELOG/1.10-CHANGELOG.md": "", "CHANGELOG/1.10-TEAM.md": ""},
			"CHANGELOG/{major}.{minor}-CHANGELOG.md",
		},
		{
			"a file for each version, and schedules",
			files{"notes/README.md": "", "changelogs/v1.0.0-rc.1.md": "", "docs/releases/release-1.1.md": "## Changes\n"},
			"changelogs/v{version}.md",
		},
		{"only schedules", files{"docs/releases/release-1.1.md": "## Timeline\n"}, "CHANGELOG.md"},
		{"notes among the releases", files{"docs/releases/1.1.0.md": "## Bug fixes\n"}, "docs/releases/{version}.md"},
	} {
		if got := c.files.find(t, "."); got.Changelog != c.want || got.Unwritable != "" {
			t.Errorf("%s: found %+v, want %s", c.name, got, c.want)
		}
	}
}

func TestAProjectHasItsOwnNotes(t *testing.T) {
	got := files{"CHANGELOG.md": "## 3.0.0\n", "sdk/docs/CHANGES.md": "## 1.0.0\n", "sdk/changelog.d/2.fix.md": ""}.find(t, "sdk")

	want := Found{Changelog: "sdk/docs/CHANGES.md", Fragments: Folder{"sdk/changelog.d", []string{"sdk/changelog.d/2.fix.md"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNotesInOtherFormsAreNamed(t *testing.T) {
	got := files{
		"CHANGES.rst":                    "1.0.0\n-----\n",
		"changelogs/fragments/2-fix.yml": "",
		"releasenotes/notes/order.yaml":  "",
	}.find(t, ".")

	want := Found{Changelog: UsualName, Unwritable: "CHANGES.rst", Unread: []string{"changelogs/fragments", "releasenotes"}}
	if diff := cmp.Diff(want, got); diff != "" {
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
