package edit_test

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

func TestCombine(t *testing.T) {
	// Each letter is a line.
	file := func(letters string) *edit.File {
		parsed, err := edit.Parse([]byte(strings.Join(strings.Split(letters, ""), "\r\n") + "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	for name, c := range map[string]struct{ ours, theirs, want string }{
		"far apart":                      {"Abc", "abC", "AbC"},
		"a new line below a changed one": {"aBc", "abxc", "aBxc"},
		"a new line above a changed one": {"aBc", "axbc", "axBc"},
		"a new line below a deleted one": {"ac", "abxc", "axc"},
		"a new line among changed ones":  {"ABc", "axbc", "ABxc"},
		"both add in one place":          {"abxc", "abyc", "abxyc"},
		"one adds what the other has":    {"abxc", "abxyc", "abxyc"},
		"the same edit":                  {"aBc", "aBc", "aBc"},
		"one line, two ways":             {"aBc", "aXc", ""},
		"changed and deleted":            {"aBc", "ac", ""},
	} {
		got, ok := edit.Combine(file("abc"), file(c.ours), file(c.theirs))
		if ok != (c.want != "") || ok && string(got.Bytes()) != string(file(c.want).Bytes()) {
			t.Errorf("%s: got %+v, %v, want %q", name, got, ok, c.want)
		}
	}
}
