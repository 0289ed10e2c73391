package changelog

import (
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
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

// holds reports whether a run of the words spells the other, however each joins them: keep_days, keepDays, "keep days".
func (s spelling) holds(other spelling) bool {
	letters := strings.Join(other, "")
	for i := range s {
		rest, goesOn := letters, true
		for j := i; goesOn && j < len(s); j++ {
			if rest, goesOn = strings.CutPrefix(rest, s[j]); goesOn && rest == "" {
				return true
			}
		}
	}
	return false
}

// longTerraformName captures a name of several words, without its provider and its version.
var longTerraformName = regexp.MustCompile(`^[a-z0-9]+_(\w+?_\w+?)(?:_v\d+(?:(?:alpha|beta)\d+)?)?$`)

// spellingOfNew is what tells of an addition in any spelling: an input's name, or "endpoint slice" for kubernetes_endpoint_slice_v1.
// One word of a subject's name is too common for that, and gives nil.
func spellingOfNew(f *diff.Finding) spelling {
	if f.Path != "" {
		return spellingOf(diff.Leaf(f.Path))
	}
	if match := longTerraformName.FindStringSubmatch(f.Subject); match != nil {
		return spellingOf(match[1])
	}
	return nil
}
