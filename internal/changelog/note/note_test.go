package note

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// fences lets a test write ”' for three backticks.
func fences(s string) string { return strings.ReplaceAll(s, "'''", "```") }

func summarise(notes []Note, problems []Problem) string {
	var lines []string
	for _, n := range notes {
		lines = append(lines, fmt.Sprintf("%s: %s", n.Kind, n.Text))
	}
	for _, p := range problems {
		lines = append(lines, "! "+p.String())
	}
	return strings.Join(lines, "|")
}

var fragmentCases = []struct{ name, content, want string }{
	{"no final newline", "'''release-note:bug\nFix it\n'''", "bug: Fix it"},
	{"colon after the type", "'''release-note:enhancement:\nMore\n'''", "enhancement: More"},
	{"longer close", "'''release-note:bug\nFix it\n'''`\n", "bug: Fix it"},
	{"shorter close", "`'''release-note:bug\nFix it\n'''\n", "bug: Fix it"},
	{"close on the text's line", "'''release-note:bug\nFix `it` '''", "bug: Fix `it`"},
	{"leading bullet", "'''release-note:bug\n* Fix it\n'''", "bug: Fix it"},
	{"a list keeps its bullets", "'''release-note:note\n- a\n- b\n'''", "note: - a\n- b"},
	{"BOM and CRLF", "\uFEFF'''releasenote: Bug \r\nFix\r\nit\r\n'''\r\n", "bug: Fix\nit"},
	{"two blocks", "'''release-note:bug\nA\n'''\n'''release-note:new-data-source\nB\n'''", "bug: A|feature: B"},
	{"code sample", "'''release-note:note\nWrite\n'''hcl\na = 1\n'''\ninstead\n'''", "note: Write\n'''hcl\na = 1\n'''\ninstead"},
	{"code sample with no language", "'''release-note:note\nWrite\n'''\na = 1\n'''\n'''", "note: Write\n'''\na = 1\n'''"},
	{"none", "'''release-note:none\n'''", "none: "},
	{"none on one line", "'''release-note:none'''", "none: "},
	{"unknown type", "\n'''release-note:enhancment\nA\n'''", `note: A|! .changelog/7.txt:2: unknown note type "enhancment"; the nearest is "enhancement"`},
	{"unclosed", "'''release-note:bug\nA\n'''release-note:bug\nB\n'''", "bug: A|bug: B|! .changelog/7.txt:1: the block is not closed with '''"},
	{"no text", "'''release-note:bug\n'''", "! .changelog/7.txt:1: the block has no text"},
	{"no block", "Fix it\n", "note: Fix it|! .changelog/7.txt:1: this text is outside a block; put it between '''release-note:TYPE and '''"},
	{"empty", "", "! .changelog/7.txt: the fragment is empty; for a change that needs no entry, write a release-note:none block"},
	{"Latin-1", "'''release-note:bug\ncaf\xe9\n'''", "! .changelog/7.txt:2: this is not UTF-8 or UTF-16 text; save the file as UTF-8"},
}

func TestFragments(t *testing.T) {
	for _, c := range fragmentCases {
		got := summarise(Reader{}.Read(File{".changelog/7.txt", []byte(fences(c.content))}))
		if got != fences(c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, fences(c.want))
		}
	}
}

func TestFragmentInUTF16(t *testing.T) {
	data, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(Fragment("bug", "Fix é")))
	if got := summarise(Reader{}.Read(File{".changelog/7.txt", data})); got != "bug: Fix é" {
		t.Error(got)
	}
}

func TestNumberOf(t *testing.T) {
	for name, want := range map[string]int{"12.txt": 12, "12-2.txt": 12, "pr-12.txt": 12, "12-fix.txt": 12, "fix.txt": 0, "2026-01-15.txt": 0, "_12.txt": 0} {
		if got := NumberOf(".changelog/" + name); got != want {
			t.Errorf("%s: %d, want %d", name, got, want)
		}
	}
}

func TestBodies(t *testing.T) {
	for body, want := range map[string]string{
		"Write NONE if not needed.\r\n'''release-note\r\nFixed a crash\r\n'''":     "bug: Fixed a crash",
		"'''release-notes\nN/A.\n'''":                                              "none: N/A.",
		"'''release-note\n\n'''":                                                   "",
		"'''release-note\nACTION REQUIRED: set `x`\n'''":                           "breaking: set `x`",
		"<!--\n'''release-note:bug\nan example\n'''\n-->":                          "",
		"'''release-note:bug\nA\n'''\nTests:\n\n'''\nok\n'''":                      "bug: A",
		"'''release-note:bug\nA\n'''\n#### Links\n'''docs\nhttps://a.example\n'''": "bug: A",
	} {
		if got := summarise(Reader{}.ReadBody("body", fences(body))); got != want {
			t.Errorf("%q:\n got %q\nwant %q", body, got, want)
		}
	}
}

const changieConfig = `
changesDir: notes
kinds:
  - {label: Changed, auto: major}
  - {label: "Bug fixes", key: fix, auto: patch}
  - {label: Dependencies, skipBody: true, auto: none}
custom: [{key: Issue}]
`

func TestAnyErrorMakesAChangieFragmentUnreadable(t *testing.T) {
	want := Problem{File: "a.yaml", Message: "it broke", Unreadable: true}
	if got := unreadableYAML("a.yaml", errors.New("it broke")); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestChangie(t *testing.T) {
	config, err := changie.Parse(".changie.yaml", []byte(changieConfig), nil)
	if err != nil {
		t.Fatal(err)
	}
	reader := Reader{Changie: config}
	const path = "notes/unreleased/a.yaml"
	for content, want := range map[string]string{
		"kind: Changed\ncomponent: cli\nbody: Rename it": "breaking: cli: Rename it",
		"kind: Dependencies\ncustom: {Module: yaml}":     "dependency: Module: yaml",
		"kind: fixx\nbody: A":                            `note: A|! ` + path + `: unknown kind "fixx"; the nearest is "fix"`,
		"kind: fix":                                      "! " + path + ": the fragment has no body",
	} {
		if got := summarise(reader.Read(File{path, []byte(content)})); got != want {
			t.Errorf("%q:\n got %q\nwant %q", content, got, want)
		}
	}
	if _, problems := reader.Read(File{path, []byte("kind: fix\nbody: a: b: c\n")}); len(problems) != 1 || !problems[0].Unreadable || problems[0].Line != 2 {
		t.Errorf("bad YAML gave %+v", problems)
	}
	notes, _ := reader.Read(File{path, []byte("kind: fix\nbody: A\ncustom:\n  Issue: 12, 13\n")})
	want := []Note{{Kind: Bug, Type: "fix", Text: "A", Source: FromChangie, Bump: "patch", Numbers: []int{12, 13}, File: path, Consumed: true,
		Changie: &changie.Fragment{Kind: "fix", Body: "A", Custom: map[string]string{"Issue": "12, 13"}}}}
	if diff := cmp.Diff(want, notes); diff != "" {
		t.Error(diff)
	}
}

func TestTitlesAndConventionalCommits(t *testing.T) {
	for _, c := range []struct {
		title, body string
		labels      []string
		want        string
	}{
		{title: "feat(api): add x", want: "feature: api: add x"},
		{title: "FIX: y", want: "bug: y"},
		{title: "chore!: drop Go 1.20", want: "breaking: drop Go 1.20"},
		{title: "anything!: z", want: "breaking: anything: z"},
		{title: "fix: y", body: "Why.\n\nBREAKING-CHANGE: set a\nand b\nRefs: #3", want: "breaking: y\n\nset a\nand b"},
		{title: "fix: y", body: "breaking change: in lower case", want: "bug: y"},
		{title: "fix(deps): update x to v2.1.0", want: "dependency: update x to v2.1.0"},
		{title: "ci: cache modules", want: "none: cache modules"},
		{title: "acme_queue: Fix a crash", want: "bug: acme_queue: Fix a crash"},
		{title: "Add retries", want: "feature: Add retries"},
		{title: "Add smoke tests", want: "other: Add smoke tests"},
		{title: "Make a non-breaking change", want: "other: Make a non-breaking change"},
		{title: "Prepare release v1.2.0", want: "none: Prepare release v1.2.0"},
		{title: "Update CHANGELOG for 1.2.0", want: "none: Update CHANGELOG for 1.2.0"},
		{title: "Release/v1.0.1", want: "none: Release/v1.0.1"},
		{title: "Merge release 1.2 back to main", want: "none: Merge release 1.2 back to main"},
		{title: "Release the lock of v1.2 queues", want: "other: Release the lock of v1.2 queues"},
		{title: "[release/v1.8.x] Fix it", want: "bug: Fix it"},
		{title: "Backport of fix: y into release/1.8.x", want: "bug: y"},
		{title: "✨ feat!: drop x", want: "breaking: drop x"},
		{title: "[ACME-12] feat(api)!: drop x", want: "breaking: api: [ACME-12] drop x"},
		{title: "⚠️ Drop x", want: "breaking: Drop x"},
		{title: ":warning: Drop x", want: "breaking: Drop x"},
		{title: "🐛 Keep the order", want: "bug: Keep the order"},
		{title: "Rework x", body: "* fix: a\n\n* feat(api)!: drop b", want: "other: Rework x|breaking: api: drop b"},
		{title: "fix: y", body: "BREAKING CHANGE: none", want: "bug: y"},
		{title: "fix: y", body: "BREAKING CHANGE: none of the old flags work", want: "breaking: y\n\nnone of the old flags work"},
		{title: "fix: y", body: "<details>\n\nBREAKING CHANGE: theirs\n\n* feat!: theirs\n\n</details>", want: "bug: y"},
		{title: "fix: y", body: "> BREAKING CHANGE: theirs\n\n```\nBREAKING CHANGE: a sample\n* feat!: a sample\n```", want: "bug: y"},
		{title: "fix: y", body: "BEGIN_COMMIT_OVERRIDE\nfeat: a\n\nBREAKING CHANGE: set b\nfix: c\nEND_COMMIT_OVERRIDE", want: "breaking: a\n\nset b|bug: c"},
		{title: "fix!: y", body: "BEGIN_COMMIT_OVERRIDE\nfix: c\nEND_COMMIT_OVERRIDE", want: "bug: c|breaking: y"},
		{title: "feat(postgres): add version 16.1", want: "feature: postgres: add version 16.1"},
		{title: "fix(helm): bump version to 3.14.2", want: "bug: helm: bump version to 3.14.2"},
		{title: "chore: bump version to 3.14.2", want: "none: bump version to 3.14.2"},
		{title: "fix: y", body: "BREAKING CHANGE: none expected", want: "bug: y"},
		{title: "fix: y", body: "BREAKING CHANGE: false", want: "bug: y"},
		{title: "fix: y", body: "BREAKING CHANGE: nil, empty and zero are refused", want: "breaking: y\n\nnil, empty and zero are refused"},
		{title: "Rework x", body: "* 🐛 mend a\n\n* ⚠️ drop b", want: "other: Rework x|breaking: drop b"},
		{title: "Rework x", body: "Notes:\n\n* ⚠️ review the tests\n\nWow!: fast", want: "other: Rework x"},
		{title: "fix: y", body: "fix(x)!: drop b", want: "bug: y|breaking: x: drop b"},
		{title: "Add retries", labels: []string{"size/L", "kind/bug"}, want: "bug: Add retries"},
		{title: "feat: x", labels: []string{"skip-changelog", "breaking-change"}, want: "breaking: x"},
	} {
		if got := summarise(Reader{}.OfChange(c.title, c.body, c.labels, true), nil); got != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.title, got, c.want)
		}
	}
}

func TestOnlyWhatIsDeclaredNeedsAMinor(t *testing.T) {
	for title, want := range map[string]versioning.Bump{
		"Add retries": versioning.BumpPatch, "Deprecate topics": versioning.BumpPatch, "Improve the speed": versioning.BumpPatch,
		"feat: add retries": versioning.BumpMinor, "✨ Add retries": versioning.BumpMinor,
	} {
		if got := (Reader{}).OfChange(title, "", nil, true)[0].Bump; got != want {
			t.Errorf("%q needs a %s", title, got)
		}
	}
}

func TestMarkdownKeepsTextInert(t *testing.T) {
	for _, c := range []struct {
		source     Source
		text, want string
	}{
		{FromTitle, "Fix a_b_c in `x<y>` for #12", "Fix a_b_c in `x<y>` for #12"},
		{FromTitle, "Ask @org/team about <b> and *[x](y)*", `Ask @&#8203;org/team about &lt;b&gt; and \*\[x\](y)\*`},
		{FromFragment, "**Bold** List<T> <!-- `<ok>` <https://a.example>", "**Bold** List&lt;T> &lt;!-- `<ok>` <https://a.example>"},
		{FromTitle, "[queue] a & b >= c -> `d`. See [x] (y)", "[queue] a & b >= c -> `d`. See \\[x\\] (y)"},
		{FromFragment, "Accept `size =\n3` in <details> with `fifo`", "Accept `size =\n3` in &lt;details> with `fifo`"},
		{FromFragment, "Accept `map<string,\nint>`", "Accept `map<string,\nint>`"},
		{FromFragment, "Like this:\n\n    List<Queue> queues;", "Like this:\n\n    List<Queue> queues;"},
		{FromTitle, "Publish to gh-pages, for GH-12", "Publish to gh-pages, for GH&#8203;-12"},
		{FromFragment, "Accept `a\n<details>` too", "Accept `a <details>` too"},
		{FromConventional, "a\n    <b>", "a\n    &lt;b>"},
		{FromBody, "a\n::error::x\x1b", "a\n\\::error::x\\u001b"},
		{FromBody, "a\n```\n<open>", "a\n```\n<open>\n```"},
	} {
		if got := (Note{Source: c.source, Text: c.text}).Markdown(); got != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.text, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range fragmentCases {
		f.Add(fences(c.content))
	}
	f.Add("kind: Added\nbody: x\ncustom: {PR: 1}")
	f.Add("feat(a)!: b\n\nBREAKING CHANGE: c")
	f.Fuzz(func(t *testing.T, content string) {
		var all []Note
		for _, path := range []string{".changelog/1.txt", ".changes/unreleased/1.yaml"} {
			notes, problems := Reader{}.Read(File{path, []byte(content)})
			all = append(all, notes...)
			if len(notes)+len(problems) == 0 {
				t.Errorf("%s gave neither a note nor a problem", path)
			}
		}
		inBody, _ := Reader{}.ReadBody("body", content)
		title, body, _ := strings.Cut(content, "\n")
		for _, n := range append(append(all, inBody...), Reader{}.OfChange(title, body, nil, true)...) {
			if markdown := n.Markdown(); n.Kind.Rank() < 0 || strings.ContainsAny(markdown, "\x1b\r") || strings.Contains(markdown, "##[") {
				t.Errorf("%+v gave %q", n, markdown)
			}
		}
	})
}
