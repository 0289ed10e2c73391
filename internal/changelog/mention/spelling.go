package mention

import (
	"iter"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// spelling is the words of a text or of a name, in lower case.
type spelling []string

var wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\pL|\pN+`)

func spellingOf(text string) spelling {
	words := wordPattern.FindAllString(text, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func (s spelling) letters() string { return strings.Join(s, "") }

// runs yields the letters of each run of the words, up to a length.
func (s spelling) runs(longest int) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := s.letters()
		for i, first := range s {
			for end, j := 0, i; j < len(s) && end+len(s[j]) <= longest; j++ {
				if end += len(s[j]); !yield(rest[:end]) {
					return
				}
			}
			rest = rest[len(first):]
		}
	}
}

// holds reports whether a run of the words spells the other, however each joins them: keep_days, keepDays, "keep days".
func (s spelling) holds(other spelling) bool {
	wanted := other.letters()
	for letters := range s.runs(len(wanted)) {
		if letters == wanted {
			return true
		}
	}
	return false
}

// longTerraformName captures a name of several words, without its provider and its version.
var longTerraformName = regexp.MustCompile(`^[a-z0-9]+_(\w+?_\w+?)(?:_v\d+(?:(?:alpha|beta)\d+)?)?$`)

// lettersOfNew is what tells of an addition in any spelling: an input's name, or "endpoint slice" for kubernetes_endpoint_slice_v1.
// It is empty for other changes, and for one word of a subject's name, which is too common.
func (t Topic) lettersOfNew(f *finding.Finding) string {
	if t.Kind != note.Feature && t.Kind != note.Enhancement {
		return ""
	}
	if !f.Path.IsEmpty() {
		return spellingOf(f.Path.Leaf()).letters()
	}
	if match := longTerraformName.FindStringSubmatch(f.Subject.Name); match != nil {
		return spellingOf(match[1]).letters()
	}
	return ""
}
