package edit

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/text/encoding/unicode"
)

func rankOf(title string) int {
	return slices.Index([]string{"FEATURES", "BUG FIXES"}, strings.ToUpper(title))
}

func put(t testing.TB, raw, version, body string) string {
	t.Helper()
	f, err := Parse([]byte(raw))
	if err != nil {
		t.Fatal(err)
	}
	v := semver.MustParse(version)
	f.Open(Opening{Version: v, Head: "## " + version, Date: "today", TakeUnreleased: true})
	f.Merge(v, body, rankOf)
	return string(f.Bytes())
}

var placements = []struct{ name, before, version, after string }{
	{"empty", "", "1.0.0", "## 1.0.0\n\n* new\n"},
	{"only a title, with no final newline", "# Log", "1.0.0", "# Log\n\n## 1.0.0\n\n* new\n"},
	{"heading on line 1", "## 1.0.0\n* a", "1.1.0", "## 1.1.0\n\n* new\n\n## 1.0.0\n* a"},
	{"BOM and CRLF", "\uFEFF## 1.0.0\r\n", "1.1.0", "\uFEFF## 1.1.0\r\n\r\n* new\r\n\r\n## 1.0.0\r\n"},
	{"backport", "## 2.0.0\n## Thanks\n\n## v1.9.0\n", "1.9.1", "## 2.0.0\n## Thanks\n\n## 1.9.1\n\n* new\n\n## v1.9.0\n"},
	{"by number, not by spelling", "## 1.10.0\n\n## 1.2.0\n", "1.9.0", "## 1.10.0\n\n## 1.9.0\n\n* new\n\n## 1.2.0\n"},
	{"above its pre-release", "## 1.0.0-rc.1\n", "1.0.0", "## 1.0.0\n\n* new\n\n## 1.0.0-rc.1\n"},
	{"oldest, above the links", "## [2.0.0]\n\n[2.0.0]: x\n", "1.0.0", "## [2.0.0]\n\n## 1.0.0\n\n* new\n\n[2.0.0]: x\n"},
	{"oldest first", "## 1.0.0\n## 1.1.0\n## 1.2.0\n", "1.3.0", "## 1.0.0\n## 1.1.0\n## 1.2.0\n\n## 1.3.0\n\n* new\n"},
	{"takes the unreleased entries", "## Unreleased\n\n- old\n\n## 1.0.0\n", "1.1.0", "## Unreleased\n\n## 1.1.0\n\n- old\n- new\n\n## 1.0.0\n"},
	{"a backport leaves them", "## Unreleased\n- old\n## 2.0.0\n", "1.1.0", "## Unreleased\n- old\n## 2.0.0\n\n## 1.1.0\n\n* new\n"},
	{"dates an unreleased version", "## 1.1.0 (Unreleased)\n", "1.1.0", "## 1.1.0 (today)\n\n* new\n"},
	{"headings in samples and comments", "```\n## 1.1.0\n```\n<!--\n## 1.1.0\n-->\n", "1.1.0", "```\n## 1.1.0\n```\n<!--\n## 1.1.0\n-->\n\n## 1.1.0\n\n* new\n"},
	{"an unclosed sample hides nothing", "## 2.0.0\n```\n## 1.0.0\n", "1.0.0", "## 2.0.0\n```\n## 1.0.0\n\n* new\n"},
	{"underlined headings", "1.0.0\n-----\n", "1.1.0", "## 1.1.0\n\n* new\n\n1.0.0\n-----\n"},
	{"a subheading with a version", "## 2.0.0\n### 1.5.0 users\n## Upgrading from 1.5.0\n", "1.5.0", "## 2.0.0\n### 1.5.0 users\n## Upgrading from 1.5.0\n\n## 1.5.0\n\n* new\n"},
	{"above an anchor", "- a\n<a name=\"1\"></a>\n## 1.0.0\n", "1.1.0", "- a\n\n## 1.1.0\n\n* new\n\n<a name=\"1\"></a>\n## 1.0.0\n"},
	{"a package's name", "## acme-v1.2.0\n\n## 1.1.0\n", "1.3.0", "## 1.3.0\n\n* new\n\n## acme-v1.2.0\n\n## 1.1.0\n"},
	{"pending as Next", "## Next\n\n-\u00a0old\n\n## 1.0.0\n", "1.1.0", "## Next\n\n## 1.1.0\n\n-\u00a0old\n- new\n\n## 1.0.0\n"},
	{"pending as a placeholder", "## [X.Y.Z] - YYYY-MM-DD\n- old\n## 1.0.0\n", "1.1.0", "## [X.Y.Z] - YYYY-MM-DD\n\n## 1.1.0\n\n- old\n- new\n## 1.0.0\n"},
	{"Next below a release", "## 1.0.0\n## Next\n- plans\n", "1.1.0", "## 1.1.0\n\n* new\n\n## 1.0.0\n## Next\n- plans\n"},
	{"a date to be decided", "## 1.1.0 - TBD\n", "1.1.0", "## 1.1.0 - today\n\n* new\n"},
	{"commented out", "## 1.0.0\n<!-- * new -->\n", "1.0.0", "## 1.0.0\n<!-- * new -->\n"},
}

func TestPlacement(t *testing.T) {
	for _, c := range placements {
		got := put(t, c.before, c.version, "* new\n")
		if got != c.after {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.after)
		}
		if again := put(t, got, c.version, "* new\n"); again != got {
			t.Errorf("%s: a second run gave %q", c.name, again)
		}
	}
}

func TestMergeFillsGroupsInOrder(t *testing.T) {
	const before = "## 1.0.0\n\nProse.\n\nBUG FIXES:\n\n- a\n\n  more\n\nThanks.\n\n## 0.9.0\n"
	const want = "## 1.0.0\n\nProse.\n\nFEATURES:\n\n* f\n\nBUG FIXES:\n\n- a\n\n  more\n- b\n\nThanks.\n\n## 0.9.0\n"
	if got := put(t, before, "1.0.0", "FEATURES:\n\n* f\n\nBUG FIXES:\n\n* a\n\n  more\n* b\n"); got != want {
		t.Errorf("got %q", got)
	}
}

func TestMergeKeepsEntriesUnderTheirComponent(t *testing.T) {
	const before = "## 1.0.0\n\n### Queues\n\n#### Bug fixes\n\n* a\n\n### Topics\n\n#### Bug fixes\n\n* b\n"
	const added = "### Queues\n\n#### Notes\n\n* c\n\n### Topics\n\n#### Features\n\n* d\n\n#### Bug fixes\n\n* e\n\n### Zones\n\n#### Bug fixes\n\n* f\n"
	const want = "## 1.0.0\n\n### Queues\n\n#### Bug fixes\n\n* a\n\n#### Notes\n\n* c\n\n### Topics\n\n#### Features\n\n* d\n\n#### Bug fixes\n\n* b\n* e\n\n" +
		"### Zones\n\n#### Bug fixes\n\n* f\n"
	if got := put(t, before, "1.0.0", added); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestUTF16StaysUTF16(t *testing.T) {
	encoder := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder()
	before, _ := encoder.String("## 1.0.0\r\n")
	want, _ := encoder.String("## 1.1.0\r\n\r\n* é\r\n\r\n## 1.0.0\r\n")
	if got := put(t, before, "1.1.0", "* é\n"); got != want {
		t.Errorf("got %q", got)
	}
	if _, err := Parse([]byte(before + "x")); err == nil {
		t.Error("UTF-16 that is cut short was accepted")
	}
}

func TestUnified(t *testing.T) {
	const middle = "1\n2\n3\n4\n5\n6\n7\n8"
	before, _ := Parse([]byte(middle))
	after, _ := Parse([]byte("0\n" + middle + "\n9\n"))
	want := "--- a/log\n+++ b/log\n@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n@@ -5,4 +6,5 @@\n 5\n 6\n 7\n-8\n\\ No newline at end of file\n+8\n+9\n"
	if got := Unified("log", before, after); got != want {
		t.Errorf("got %q", got)
	}
	if got := Unified("log", before, before); got != "" {
		t.Errorf("no change gave %q", got)
	}
}

func FuzzEdit(f *testing.F) {
	for _, c := range placements {
		f.Add([]byte(c.before))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		old, err := Parse(raw)
		if err != nil {
			return
		}
		if !bytes.Equal(old.Bytes(), raw) {
			t.Fatal("reading and writing changed the file")
		}
		const body = "FEATURES:\n\n* new\n"
		written := put(t, string(raw), "1.2.3", body)
		edited, _ := Parse([]byte(written))
		rest := edited.lines
		for _, l := range old.lines {
			at := slices.IndexFunc(rest, func(kept line) bool { return kept.text == l.text && (kept.eol == l.eol || l.eol == "") })
			if at < 0 && !noDate.MatchString(l.text) {
				t.Fatalf("%q is gone from %q", l.text, written)
			}
			rest = rest[at+1:]
		}
		if again := put(t, written, "1.2.3", body); again != written {
			t.Fatalf("a second run turned %q into %q", written, again)
		}
	})
}
