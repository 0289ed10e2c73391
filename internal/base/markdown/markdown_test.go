package markdown

import (
	"fmt"
	"strings"
	"testing"
)

// ticks lets a test write ' for a backtick.
func ticks(s string) string { return strings.ReplaceAll(s, "'", "`") }

var codeCases = map[string]string{
	"a 'b' c":                    "A 'b' C",
	"a 'b\nc' d 'e'":             "A 'b\nc' D 'e'",
	"a '' b ' c '' d ' e":        "A '' b ' c '' D ' E",
	`a \'b' c`:                   `A \'B' C`,
	"a\n\n    b\n\nc":            "A\n\n    b\n\nC",
	"a\n    b":                   "A\n    B",
	"a\n~~~x\nb\n~~~\nc":         "A\n~~~x\nb\n~~~\nC",
	"- a\n  '''\n  b\nc":         "- A\n  '''\n  b\nC",
	"<div>\n'a'":                 "<DIV>\n'a'",
	"a | b\n--|--\n'c|d' | 'e'x": "A | B\n--|--\n'C|D' | 'E'X",
}

func TestOutsideCode(t *testing.T) {
	for source, want := range codeCases {
		if got := OutsideCode(ticks(source), strings.ToUpper); got != ticks(want) {
			t.Errorf("%q gave %q", source, got)
		}
	}
}

func TestUnquoted(t *testing.T) {
	for source, want := range map[string]string{
		"a\n> b\nc":                  "a\n\nc",
		"a <!-- b\nc --> d":          "a \n d",
		"<!--\n'''\n-->\na":          "\n\n\na",
		"a '<details>' b </details>": "a '<details>' b </details>",
		"<details>\na":               "<details>\na",
		"<details open>\n<details>a</details>\nb\n</details>\nc": "\n\n\n\nc",
	} {
		if got := Unquoted(ticks(source)); got != ticks(want) {
			t.Errorf("%q gave %q", source, got)
		}
	}
}

func TestBlocks(t *testing.T) {
	for source, want := range map[string][]Block{
		"<a name=x/>\n## a\n\n- b\n\n  c\n-\u00a0d\n\n[e]: f\n": {{Paragraph, 0, 1}, {Heading, 1, 2}, {Item, 3, 6}, {Item, 6, 7}, {Definition, 8, 9}},
		"a\n===\n<!--\n# b\n-->\n'''\n# c\n'''":                 {{Heading, 0, 2}, {Comment, 2, 5}, {Other, 5, 8}},
		"'''\n# a\n<!--\n# b":                                   {{Paragraph, 0, 1}, {Heading, 1, 2}, {Paragraph, 2, 3}, {Heading, 3, 4}},
	} {
		if got := Blocks(strings.Split(ticks(source), "\n")); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q gave %v", source, got)
		}
	}
}

func FuzzNothingIsLost(f *testing.F) {
	for source := range codeCases {
		f.Add(ticks(source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		lines := strings.Split(source, "\n")
		if got := OutsideCode(source, func(s string) string { return s }); got != source {
			t.Errorf("a rewrite that changes nothing gave %q", got)
		}
		if strings.Count(Unquoted(source), "\n") != len(lines)-1 || len(CodeLines(source)) != len(lines) || LeadLines(source) > len(lines) {
			t.Error("the lines are not the text's")
		}
		end := 0
		for _, b := range Blocks(lines) {
			if b.Start < end || b.End <= b.Start || b.End > len(lines) {
				t.Errorf("%v follows line %d", b, end)
			}
			end = b.End
		}
	})
}
