package style

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

type fataler interface {
	Fatalf(format string, args ...any)
}

func write(t fataler, s Style, raw []byte, r changelog.Release) []byte {
	file, err := edit.Parse(raw)
	if err == nil {
		_, err = s.Write(file, r, true)
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	return file.Bytes()
}

// learnt is the form of a changelog whose sections are all released.
func learnt(raw []byte) Style {
	file, _ := edit.Parse(raw)
	base, _ := Named(KeepAChangelog)
	return Learn(file, base, isNoDraft)
}

func isNoDraft(edit.Section) bool { return false }

var linePattern = regexp.MustCompile(`[^\r\n]*(\r\n|\n|\r)|[^\r\n]+`)

// mustOnlyAddLines holds each old line, with its line end, against the new lines in order.
func mustOnlyAddLines(t fataler, before, after []byte) {
	const bom = "\uFEFF"
	if bytes.HasPrefix(before, []byte(bom)) != bytes.HasPrefix(after, []byte(bom)) {
		t.Fatalf("the byte order mark moved")
	}
	rest := linePattern.FindAllString(strings.TrimPrefix(string(after), bom), -1)
	for _, old := range linePattern.FindAllString(strings.TrimPrefix(string(before), bom), -1) {
		at := slices.IndexFunc(rest, func(line string) bool { return line == old || strings.TrimRight(line, "\r\n") == old })
		if at < 0 {
			t.Fatalf("the line %q is gone from:\n%s", old, after)
		}
		rest = rest[at+1:]
	}
}

func written(kind note.Kind, text string, numbers ...int) note.Note {
	n := note.New(kind, note.FromFragment, text)
	n.Numbers = numbers
	return n
}

func release(version string, notes ...note.Note) changelog.Release {
	return changelog.Release{Version: version, Tag: "v" + version, PreviousTag: "v1.0.0", Date: "2026-02-03", Repository: "https://git.example/acme/widgets", Notes: notes}
}

var (
	oldLines = rapid.SampledFrom([]string{
		"", "", " ", "# Changelog", "## Unreleased", "## [Unreleased]", "## 1.0.0 (Jan 2, 2025)", "## [1.1.0] - 2025-02-01", "## v2.0.0", "## 2.0.0-rc.1",
		"## Thanks", "BUG FIXES:", "IMPROVEMENTS:", "### Added", "### Fixed", "### Important", "### What's Changed", "* An entry [GH-1]", "- Another (#2)", "  goes on",
		"Prose, caf\xe9.", "```", "~~~", "<!--", "-->", "<!-- a remark -->", "-----", "1.1.0", "[1.0.0]: https://a.example", "**Full Changelog**: https://a.example",
	})
	noteTexts = rapid.SampledFrom([]string{
		"Fix it", "Fix it twice", "Bump a from 1.0 to 1.1", "Bump a from 1.1 to 1.2", "Bump b from 1 to 2", "Bump c from 1 to 2", "Remove `x`, see #2",
		"List:\n- a\n- b\n\nEnd", "- a\n- b", "## 9.9.9\nBUG FIXES:", "Sample:\n```\n## 1.1.0\n```", "Open\n```hcl", "<!-- @org/team </details>", "by @someone in", "...",
	})
	notes = rapid.Custom(func(t *rapid.T) note.Note {
		kinds := config.NoteKind("").Choices()
		n := written(note.Kind(rapid.SampledFrom(kinds[:len(kinds)-1]).Draw(t, "kind")), noteTexts.Draw(t, "text"))
		n.Source = rapid.SampledFrom([]note.Source{note.FromFragment, note.FromTitle}).Draw(t, "source")
		if number := rapid.IntRange(0, 6).Draw(t, "number"); number > 0 {
			n.Numbers, n.Authors = []int{number}, rapid.SampledFrom([][]string{nil, {"someone"}, {"updater[bot]"}}).Draw(t, "authors")
		} else if n.Source == note.FromTitle {
			n.Commits = []string{"0123abc0123abc"}
		}
		return n
	})
)

var someFindings = []finding.Finding{
	findingtest.Worded(findingtest.At(finding.PropertyRemoved, finding.Breaking, schema.KindResource, "acme_queue", "size"), "attribute", "was removed"),
	findingtest.Worded(findingtest.At(finding.ResourceAdded, finding.Safe, schema.KindResource, "acme_topic", ""), "resource", "was added"),
}

var opensBlock = regexp.MustCompile("```|~~~|<!--")

func TestWritesKeepEveryOldLine(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		old := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "bom")
		ends := rapid.SampledFrom([][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n", "\r"}}).Draw(t, "line ends")
		for _, line := range rapid.SliceOfN(oldLines, 0, 30).Draw(t, "lines") {
			old += line + rapid.SampledFrom(ends).Draw(t, "end")
		}
		old += rapid.SampledFrom([]string{"", "no final newline"}).Draw(t, "tail")
		s, _ := Named(config.ChangelogStyle(rapid.SampledFrom(HashiCorp.Choices()).Draw(t, "style")))
		if rapid.Bool().Draw(t, "learnt") {
			s = learnt([]byte(old))
		}
		r := release(rapid.SampledFrom([]string{"", "0.1.0", "1.0.1", "1.1.0", "2.0.0", "3.0.0"}).Draw(t, "version"), rapid.SliceOfN(notes, 0, 8).Draw(t, "notes")...)
		if rapid.Bool().Draw(t, "schema") {
			r.Verdict = new(policy.NewVerdict("", finding.Result{Findings: someFindings}))
			r.Notes = append(r.Notes, entry.Missing(someFindings, r.Notes)...)
		}

		file, _ := edit.Parse([]byte(old))
		if _, err := s.Write(file, r, true); errors.Is(err, errUnclosedBlock) && opensBlock.MatchString(old) {
			return
		}
		first := write(t, s, []byte(old), r)
		mustOnlyAddLines(t, []byte(old), first)
		if second := write(t, s, first, r); !bytes.Equal(first, second) {
			t.Fatalf("a second run turned\n%s\ninto\n%s", first, second)
		}
		r.Notes = append(r.Notes, written(note.Bug, "A late fix", 99))
		third := write(t, s, first, r)
		mustOnlyAddLines(t, first, third)
		if bytes.Count(third, []byte("A late fix")) != 1 {
			t.Fatalf("the late note is not once in\n%s", third)
		}
	})
}

func TestRealChangelogsOnlyGainLines(t *testing.T) {
	for name, wantHeading := range map[string]string{
		"pulumi-kubernetes":             " (February 3, 2026)",
		"terraform-provider-helm":       " (Feb 3, 2026)",
		"terraform-provider-kubernetes": " (Feb 3, 2026)",
	} {
		raw := corpus.Read(t, "changelogs/"+name+".CHANGELOG.md")
		for _, before := range [][]byte{raw, append([]byte("\uFEFF"), bytes.ReplaceAll(raw, []byte("\n"), []byte("\r\n"))...)} {
			s := learnt(before)
			// A new release, a backport, and one that the file has.
			for _, version := range []string{"9.0.0", "2.4.99", "3.0.0"} {
				r := release(version, written(note.Bug, "Fix it", 99991), written(note.Feature, "Add it", 99992))
				after := write(t, s, before, r)
				mustOnlyAddLines(t, before, after)
				reread, _ := edit.Parse(after)
				section, _ := reread.Section(r.SemVer())
				body := section.Body
				if !strings.Contains(body, "Fix it") || !strings.Contains(body, "Add it") || version != "3.0.0" && !bytes.Contains(after, []byte("## "+version+wantHeading)) {
					t.Errorf("%s: the section of %s is\n%s", name, version, body)
				}
				if !bytes.Equal(write(t, s, after, r), after) {
					t.Errorf("%s: a second run for %s changed the file", name, version)
				}
			}
		}
	}
}

func TestHandEditsSurvive(t *testing.T) {
	s, _ := Named(HashiCorp)
	r := release("1.1.0", written(note.Bug, "Fix a crash", 1), written(note.Bug, "Fix a leak", 1), written(note.Enhancement, "Go faster", 2))
	r.Repository, r.Verdict = "", new(policy.NewVerdict("", finding.Result{Findings: someFindings}))
	r.Notes = append(r.Notes, entry.Missing(someFindings, nil)...)
	const edited = "## 1.1.0 (Spring)\n\nA fine release.\n\nBREAKING CHANGES:\n\n- Queues lost their `size`.\n\n<!-- acme_topic is not ready -->\n\nIMPROVEMENTS:\n\n- No more crashes [GH-1]\n"
	const want = edited + "- Go faster [GH-2]\n\nBUG FIXES:\n\n* Fix a leak [GH-1]\n"
	if got := string(write(t, s, []byte(edited), r)); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestKeepAChangelogLinks(t *testing.T) {
	const site = "https://git.example/acme/widgets"
	const before = "## [Unreleased]\n\n### Fixed\n\n- By hand\n\n## [1.0.0] - 2025-01-01\n\n[unreleased]: " + site + "/compare/v1.0.0...HEAD\n[1.0.0]: " + site + "/commits/v1.0.0\n"
	const want = "## [Unreleased]\n\n## [1.1.0] - 2026-02-03\n\n### Added\n\n- New\n\n### Fixed\n\n- By hand\n\n## [1.0.0] - 2025-01-01\n\n" +
		"[unreleased]: " + site + "/compare/v1.1.0...HEAD\n[1.1.0]: " + site + "/compare/v1.0.0...v1.1.0\n[1.0.0]: " + site + "/commits/v1.0.0\n"
	s, _ := Named(KeepAChangelog)
	if got := string(write(t, s, []byte(before), release("1.1.0", written(note.Feature, "New")))); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestEachStyleIsLearntFromWhatItWrites(t *testing.T) {
	for _, name := range HashiCorp.Choices() {
		s, _ := Named(config.ChangelogStyle(name))
		first := write(t, s, nil, release("1.1.0", written(note.Bug, "Fix it", 1), written(note.Enhancement, "Speed it up", 2)))
		next := release("1.2.0", written(note.Breaking, "Change it", 3), written(note.Feature, "Add it", 4), written(note.Bug, "Mend it", 5))
		file, _ := edit.Parse(first)
		if got, want := write(t, Learn(file, s, isNoDraft), first, next), write(t, s, first, next); !bytes.Equal(got, want) {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}
