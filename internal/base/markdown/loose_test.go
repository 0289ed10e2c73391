package markdown

import "testing"

func TestLooseFencesOnALine(t *testing.T) {
	marker, rest, found := CutLeadingFence("\t    ````a ```")
	if marker != "````" || rest != "a ```" || !found {
		t.Errorf("the leading fence is %q, before %q", marker, rest)
	}
	before, found := CutTrailingFence("Fix `it` ```` ")
	if before != "Fix `it`" || !found {
		t.Errorf("the trailing fence follows %q", before)
	}

	_, _, hasLeading := CutLeadingFence("``a``")
	_, hasTrailing := CutTrailingFence("``a``")
	if hasLeading || hasTrailing {
		t.Error("two backticks were taken for a fence")
	}
}

func TestFindLooseBlock(t *testing.T) {
	for _, c := range []struct {
		source, content string
		offset          int
		found           bool
	}{
		{"```go\na\n```", "a\n", 0, true},
		{"See ```go a``` here", "a", 4, true},
		{"```gone\n```go\nb```", "b", 8, true},
		{"```go\nunclosed", "", 0, false},
		{"```go", "", 0, false},
	} {
		content, offset, found := FindLooseBlock(c.source, "go")
		if content != c.content || offset != c.offset || found != c.found {
			t.Errorf("%q: got %q at %d, %v", c.source, content, offset, found)
		}
	}
}
