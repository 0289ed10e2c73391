package style

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

// Each file of forms.txtar is a changelog. The lines that start with "+" are those that 1.1.0 adds.
func TestASectionTakesTheFormOfTheFile(t *testing.T) {
	forms, err := txtar.ParseFile(filepath.Join("testdata", "forms.txtar"))
	if err != nil || len(forms.Files) == 0 {
		t.Fatal(err)
	}
	for _, form := range forms.Files {
		var before, want string
		for line := range strings.Lines(strings.ReplaceAll(string(form.Data), "SITE", "https://git.example/acme/widgets")) {
			added, isNew := strings.CutPrefix(line, "+")
			want += added
			if !isNew {
				before += line
			}
		}
		s := learnt([]byte(before))
		r := release("1.1.0")
		for i, title := range []string{"feat(queue): add retries", "fix: keep the order", "docs: mend a typo"} {
			n := note.Reader{}.OfChange(title, "", nil, true)[0]
			n.Numbers = []int{7 + i}
			n.Authors = []string{"someone"}
			n.Commit = strings.Repeat("c", 40)
			if s.Lists(n) {
				r.Notes = append(r.Notes, n)
			}
		}
		got := write(t, s, []byte(before), r)
		if string(got) != want {
			t.Errorf("%s:\n%s", form.Name, got)
		}
		if again := write(t, learnt(got), got, r); !bytes.Equal(again, got) {
			t.Errorf("%s, a second time:\n%s", form.Name, again)
		}
	}
}

func TestNoNoteBringsLiveHTML(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"`", "``", "```", "~~~", "\n", "\n\n", "    ", " ", "- ", "> ", "\\", "|", "|-|-|", "a", "<b>", "</details>", "<!--", "[", "](", ")", "#"})
	page := goldmark.New(goldmark.WithExtensions(extension.Table))
	seeded.Check(t, func(t *rapid.T) {
		s, _ := Named(HashiCorp)
		r := release("1.1.0")
		for _, source := range []note.Source{note.FromFragment, note.FromTitle} {
			text := strings.TrimSpace(strings.Join(rapid.SliceOfN(pieces, 1, 12).Draw(t, "text"), ""))
			r.Notes = append(r.Notes, note.Note{Kind: note.Bug, Source: source, Text: text, Numbers: []int{7}})
		}
		section, err := s.Render(r)
		var html bytes.Buffer
		if err != nil || page.Convert([]byte(section), &html) != nil || strings.Contains(html.String(), "raw HTML omitted") {
			t.Fatalf("%v\n%s", err, section)
		}
	})
}
