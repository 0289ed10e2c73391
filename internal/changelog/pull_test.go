package changelog

import (
	"errors"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

// fragmentOf is the one fragment of a pull request, which has a note of some type about the removal of max_size.
func fragmentOf(noteType string) []note.File {
	return []note.File{{Path: ".changelog/7.txt", Data: []byte(note.Fragment(noteType, "Drop `max_size`"))}}
}

// titled is a pull request that has nothing but a title and labels.
func titled(title string, labels ...string) Pull {
	return Pull{Change: Change{Title: title, Labels: labels}}
}

// editing is a pull request that does nothing but edit the changelog, from one content to another.
func editing(t *testing.T, before, after string) Pull {
	t.Helper()
	oldFile, oldErr := ParseFile("CHANGELOG.md", []byte(before))
	newFile, newErr := ParseFile("CHANGELOG.md", []byte(after))
	if err := errors.Join(oldErr, newErr); err != nil {
		t.Fatal(err)
	}
	return Pull{ByHand: AddedByHand(oldFile, newFile)}
}

func TestAPullRequestNamesItsBreaks(t *testing.T) {
	waived := findingtest.Removal("resource", "acme_queue", "accepted")
	waived.Waiver = &finding.Waiver{}
	findings := []finding.Finding{findingtest.Removal("resource", "acme_queue", "max_size"), waived}

	const entry = "### Removed\n- `max_size`\n"
	for name, c := range map[string]struct {
		pull   Pull
		passes bool
	}{
		"no note":            {titled("Drop max_size"), false},
		"fragment":           {Pull{Fragments: fragmentOf("breaking-change")}, true},
		"the wrong type":     {Pull{Fragments: fragmentOf("enhancement")}, false},
		"body":               {Pull{Body: note.Fragment("breaking-change", "Drop `max_size`")}, true},
		"body beside a file": {Pull{Fragments: fragmentOf("bug"), Body: note.Fragment("breaking-change", "`max_size` is gone")}, true},
		"conventional title": {titled("feat!: drop max_size"), true},
		"label":              {titled("Drop max_size", "breaking-change"), true},
		"changelog":          {editing(t, "", "## Unreleased\n"+entry), true},
		"an old entry":       {editing(t, "## 1.0.0\n"+entry, "## 1.0.0\n"+entry), false},
	} {
		for _, reader := range []note.Reader{{}, {KeepsFragments: true}} {
			if result := c.pull.Check(reader, findings); result.Passed() != c.passes {
				t.Errorf("%s, %+v:\n%s", name, reader, result.Text())
			}
		}
	}
}

func TestAPullRequestNeedsANoteOrAnExcuse(t *testing.T) {
	excluded := config.Exclusions{
		Authors: []string{"renovate"},
		Titles:  []config.TitlePattern{"^wip"},
		Labels:  []string{"internal"},
		Paths:   []config.PathPattern{"docs", "*.md"},
	}
	touching := func(files ...string) Pull { return Pull{Change: Change{Title: "Explain it", Files: files}} }

	for name, c := range map[string]struct {
		pull Pull
		// The second answer is for a repository that keeps fragments, where a title or a description is no note.
		lacks, lacksWithFragments bool
	}{
		"a plain title":       {titled("Fix a crash", "bug"), true, true},
		"a typed title":       {titled("fix: a crash"), false, true},
		"a chore":             {titled("chore: tidy up"), false, true},
		"a block":             {Pull{Body: note.Fragment("bug", "Fix a crash")}, false, true},
		"a fragment":          {Pull{Fragments: fragmentOf("bug")}, false, false},
		"a fragment of none":  {Pull{Fragments: fragmentOf("none")}, false, false},
		"an entry":            {editing(t, "", "## Unreleased\n- Fix a crash\n"), false, false},
		"a skipping label":    {titled("Fix a crash", "skip-changelog"), false, false},
		"a release":           {titled("chore(main): release 1.2.0"), false, false},
		"an excluded label":   {titled("Fix a crash", "Internal"), false, false},
		"an excluded title":   {titled("WIP: a crash"), false, false},
		"an excluded author":  {Pull{Change: Change{Authors: []string{"renovate[bot]"}}}, false, false},
		"only excluded paths": {touching("docs/a/b.png", "sdk/README.md"), false, false},
		"another path too":    {touching("docs/a.md", "main.go"), true, true},
	} {
		if got := c.pull.LacksNote(note.Reader{}, excluded); got != c.lacks {
			t.Errorf("%s: got %v", name, got)
		}
		if got := c.pull.LacksNote(note.Reader{KeepsFragments: true}, excluded); got != c.lacksWithFragments {
			t.Errorf("%s, where fragments are kept: got %v", name, got)
		}
	}
}
