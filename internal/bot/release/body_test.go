package release

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
)

const awkwardNotes = "## Fixes\n\n- Größe one\n- two\n  ```yaml\n  a: 1\n  ```\n\n````\n```\nstill code\n````\n\n" +
	"<details><summary>More</summary>\n\n- folded\n\n</details>\n\n<!-- a\n\nremark -->\n\n~~~\ncode\n~~~\n\nA `<details>` tag, and then a long last paragraph, which is there so that every earlier cut is tried.\n"

func TestNotesCutAnywhereLeaveNothingOpen(t *testing.T) {
	for size := 100; size < len(awkwardNotes); size++ {
		cut := shorten(awkwardNotes, size)
		var page bytes.Buffer
		if err := goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(cut), &page); err != nil {
			t.Fatal(err)
		}
		if len(cut) > size || !strings.Contains(page.String(), "<p>These notes were shortened") || strings.Count(page.String(), "<details") != strings.Count(page.String(), "</details") {
			t.Fatalf("cut to %d bytes:\n%s", size, cut)
		}
	}
}

func FuzzMerge(f *testing.F) {
	f.Add("", awkwardNotes)
	f.Add("Theirs\n"+startMarker+"\nmore of theirs", endMarker+startMarker)
	f.Add(endMarker+"Theirs"+startMarker, strings.Repeat("é\n", 2000))
	f.Fuzz(func(t *testing.T, existing, notes string) {
		const limit = 2000
		content := Content{Notes: notes}
		body, fits := betweenMarkers(existing, limit, content.markdown)
		if !fits {
			return
		}
		if again, _ := betweenMarkers(body, limit, content.markdown); again != body || len(body) > limit {
			t.Errorf("%d bytes:\n%s\nand then:\n%s", len(body), body, again)
		}
		if utf8.ValidString(existing) && utf8.ValidString(notes) && !utf8.ValidString(body) {
			t.Errorf("a character was cut: %q", body)
		}
	})
}
