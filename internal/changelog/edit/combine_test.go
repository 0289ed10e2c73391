package edit_test

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

func TestCombine(t *testing.T) {
	// A capital is a heading, a small letter an entry, and a space a blank line.
	file := func(letters string) *edit.File {
		text := ""
		for letter := range strings.SplitSeq(letters, "") {
			switch {
			case letter == " ":
			case letter == strings.ToUpper(letter):
				text += "### " + letter
			default:
				text += "- " + letter
			}
			text += "\r\n"
		}
		parsed, err := edit.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	const base, conflict = "A ab B c Z", ""
	for name, c := range map[string]struct{ first, second, want string }{
		"far apart":                        {"A xb B c Z", "A ab B y Z", "A xb B y Z"},
		"an entry below a reworded one":    {"A ax B c Z", "A aby B c Z", "A axy B c Z"},
		"an entry above a reworded one":    {"A ax B c Z", "A ayb B c Z", "A ayx B c Z"},
		"an entry below a deleted one":     {"A a B c Z", "A aby B c Z", "A ay B c Z"},
		"an entry among reworded ones":     {"A wx B c Z", "A ayb B c Z", "A wxy B c Z"},
		"an entry under a renamed heading": {"A ab X c Z", "A ab B cy Z", "A ab X cy Z"},
		"two entries in one place":         {"A abx B c Z", "A aby B c Z", "A abxy B c Z"},
		"two groups in one place":          {"A ab B c X x Z", "A ab B c Y y Z", "A ab B c X x Y y Z"},
		"a group and an entry":             {"A ab B c X x Z", "A ab B cy Z", "A ab B cy X x Z"},
		"one adds what the other has":      {"A abx B c Z", "A abxy B c Z", "A abxy B c Z"},
		"the same edit":                    {"A ax B c Z", "A ax B c Z", "A ax B c Z"},
		"one line, two ways":               {"A ax B c Z", "A ay B c Z", conflict},
		"reworded and deleted":             {"A ax B c Z", "A a B c Z", conflict},
		"one new group, two ways":          {"A ab B c X x Z", "A ab B c X y Z", conflict},
		"an entry under a deleted heading": {"A ab Z", "A ab B cy Z", conflict},
	} {
		got, ok := edit.Combine(file(base), file(c.first), file(c.second))
		if ok != (c.want != conflict) {
			t.Errorf("%s: combined is %v", name, ok)
		} else if ok && string(got.Bytes()) != string(file(c.want).Bytes()) {
			t.Errorf("%s: got\n%s", name, got.Text())
		}
	}
}
