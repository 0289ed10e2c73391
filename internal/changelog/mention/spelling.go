package mention

import (
	"iter"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// spelling is the words of a text in lower case, however they were joined.
// keep_days, KeepDays and "keep days" all have the spelling {"keep", "days"}.
type spelling []string

// wordPattern matches a word, which ends where a capital follows, or else a single letter, or a number.
var wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\pL|\pN+`)

// spellingOf divides a text or a name into its words.
func spellingOf(text string) spelling {
	return lists.Map(wordPattern.FindAllString(text, -1), strings.ToLower)
}

// letters is the words with nothing between them: "keepdays".
func (s spelling) letters() string { return strings.Join(s, "") }

// runs yields the letters of each run of neighbouring words that is no longer than some bytes. For "set keep days"
// and a length of 8, those are "set", "setkeep", "keep", "keepdays" and "days".
func (s spelling) runs(longest int) iter.Seq[string] {
	return func(yield func(string) bool) {
		// Each run is a slice of this one string, so none has to be built.
		fromFirst := s.letters()
		for i, first := range s {
			length := 0
			for _, word := range s[i:] {
				length += len(word)
				if length > longest {
					break
				}
				if !yield(fromFirst[:length]) {
					return
				}
			}
			fromFirst = fromFirst[len(first):]
		}
	}
}

// holds reports whether some of the words in a row have the same letters and digits as a text. None hold an empty text.
func (s spelling) holds(text string) bool {
	wanted := spellingOf(text).letters()
	for letters := range s.runs(len(wanted)) {
		if letters == wanted {
			return true
		}
	}
	return false
}
