package note

import (
	"fmt"
	"testing"
)

func TestPlainFragments(t *testing.T) {
	reader := Reader{Plain: &PlainFolder{Dir: "next"}}
	for _, c := range []struct{ name, content, want string }{
		{"12-octocat", "Add retries\r\n", "feature patch [12] [octocat] Add retries"},
		{"12-0x-cat-2", "- Keep the order\n", "other patch [12] [0x-cat] Keep the order"},
		{"12-octocat", "feat: add retries", "feature minor [12] [octocat] feat: add retries"},
		{"12-octocat", "**Breaking:** Drop topics", "breaking major [12] [octocat] **Breaking:** Drop topics"},
		{"12-octocat", "NONE", "none patch [12] [octocat] NONE"},
		{"12-octocat-minor.md", "Retry", "enhancement minor [12] [] Retry"},
		{"12-avoid-breaking.md", "Retry", "other patch [12] [] Retry"},
		{"12.bugfix.md", "Retry", "bug patch [12] [] Retry"},
		{"+order.removal", "Topics", "breaking major [] [] Topics"},
		{"breaking_changes/12-topics.md", "<!-- One change. -->\nTopics", "breaking major [12] [] Topics"},
		{"12.bugfix.1.md", "Keep `<!-- more -->` marks", "bug patch [12] [] Keep `<!-- more -->` marks"},
		{"20260102_order.md", "<!--\n### Added\n-->\n### Removed\n\n- Topics", "breaking major [] [] Topics"},
		{"12.md", "## Fix the order of queues\n\nIt was wrong.", "other patch [12] [] ## Fix the order of queues\n\nIt was wrong."},
		{"bug_fixes/12.md", "fix!: refuse empty names", "breaking major [12] [] fix!: refuse empty names"},
	} {
		notes, problems := reader.Read(File{"next/" + c.name, []byte(c.content)})
		if len(notes) != 1 || len(problems) > 0 {
			t.Fatalf("%s: got %+v and %+v", c.name, notes, problems)
		}
		n := notes[0]
		if got := fmt.Sprint(n.Kind, " ", n.Bump, " ", n.Numbers, " ", n.Authors, " ", n.Text); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestOnlyNotesArePlainFragments(t *testing.T) {
	reader := Reader{Plain: &PlainFolder{Dir: "next"}}
	for _, name := range []string{"12-sample-rate.md", "+template-cache.removal.md", "fix-template.md", "12", "12.bugfix"} {
		if !reader.IsFragment("next/" + name) {
			t.Errorf("%s is no fragment", name)
		}
	}
	for _, name := range []string{
		"minor-sample.md", "_template.rst", "README.md", "OWNERS", "Makefile", "scriv.ini", "towncrier.md.j2", "img/a.svg",
		"5.bugfix.md~", "5.bugfix.md.orig",
	} {
		if reader.IsFragment("next/" + name) {
			t.Errorf("%s is a fragment", name)
		}
	}
}

func TestADraftedPlainFragmentIsNamedLikeTheOthersAndKeepsItsKind(t *testing.T) {
	for _, c := range []struct {
		example string
		kind    Kind
		want    string
	}{
		{"next/3-hubot", Breaking, "next/12-octocat"},
		{"next/3-hubot-minor.md", Enhancement, "next/12-octocat-minor.md"},
		{"next/3-hubot-minor.md", Breaking, "next/12-octocat.md"},
		{"next/3.bugfix", Feature, "next/12.feature"},
		{"next/3.bugfix", Bug, "next/12.bugfix"},
		{"next/new_features/.gitkeep", Feature, "next/new_features/12.md"},
		{"next/new_features/3-retries.txt", Breaking, "next/12.txt"},
	} {
		reader := Reader{Plain: &PlainFolder{Dir: "next", Examples: []string{c.example}}}
		files, _, err := reader.OwnForm().Draft([]Note{New(c.kind, FromSchema, "Topics")}, Answers{Name: "12", Author: "octocat"})
		if err != nil {
			t.Fatal(err)
		}
		notes, _ := reader.Read(files[0])
		if files[0].Path != c.want || notes[0].Kind != c.kind {
			t.Errorf("beside %s, a %s note is %s, and reads as %s", c.example, c.kind, files[0].Path, notes[0].Kind)
		}
	}
}
