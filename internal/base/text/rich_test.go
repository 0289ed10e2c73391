package text

import (
	"errors"
	"testing"
)

func TestRichTextKnowsItsCode(t *testing.T) {
	for _, c := range []struct {
		rich            Rich
		plain, markdown string
	}{
		{Richf("set `%s` to %s", "a_b", "c_d"), "set a_b to c_d", "set `a_b` to c\\_d"},
		{Richf("a %s", "`tick`"), "a `tick`", "a \\`tick\\`"},
		{Richf("in %s.", AsCode("x")), "in x.", "in `x`."},
		{Richf("failed: %v", errors.New("<b>")), "failed: <b>", "failed: &lt;b&gt;"},
		{AsCode("a") + AsCode("b"), "ab", "`a` `b`"},
		{AsCode(`"cut…`) + " instead of " + AsCode(`"old…`), `"cut… instead of "old…`, "`\"cut…` instead of `\"old…`"},
		{Plain("in C#, not a#1"), "in C#, not a#1", `in C#, not a\#&#8203;1`},
		{Plain("- no list"), "- no list", "\\- no list"},
		{Plain("not \xffcode\xff"), "not \uFFFDcode\uFFFD", "not \uFFFDcode\uFFFD"},
		{SomeAsCode([]string{"a", "b", "c", "d"}, 2), "a, b and 2 more", "`a`, `b` and 2 more"},
	} {
		if got := c.rich.String(); got != c.plain {
			t.Errorf("as plain text: got %q, want %q", got, c.plain)
		}
		if got := c.rich.Markdown(); got != c.markdown {
			t.Errorf("as Markdown: got %q, want %q", got, c.markdown)
		}
		if got := FromParts(c.rich.Parts()); got != c.rich {
			t.Errorf("from its parts: got %q, want %q", string(got), string(c.rich))
		}
	}
}

func TestCodeIsNeverCapitalised(t *testing.T) {
	if got := Marked("`size` was removed").Capitalised().String(); got != "size was removed" {
		t.Errorf("got %q", got)
	}
	if got := Marked("input `size`").Capitalised().String(); got != "Input size" {
		t.Errorf("got %q", got)
	}
}
