package mention

import (
	"iter"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// spelling is the words of a text in lower case, however they were joined.
// keep_days, KeepDays and "keep days" all have the spelling {"keep", "days"}.
type spelling []string

// wordPattern matches a word, which ends where a capital follows, or else a single letter, or a number.
var wordPattern = lazyregexp.New(`\p{Lu}?\p{Ll}+|\pL|\pN+`)

// spellingOf splits a text or an identifier into lower-case words, so that names can be compared however they are
// written: keep_days, KeepDays and "keep days" all give {"keep", "days"}.
func spellingOf(text string) spelling {
	return lists.Map(wordPattern.FindAllString(text, -1), strings.ToLower)
}

// letters joins the words with nothing between them, as in "keepdays". That is the form in which differently written
// names are compared.
func (s spelling) letters() string { return strings.Join(s, "") }

// runs yields every sequence of consecutive words, joined together, that is at most longest bytes long. It is used to
// search prose for a name that may be written as several words. For "set keep days" and a limit of 8, it yields "set",
// "setkeep", "keep", "keepdays" and "days".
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

// holds reports whether the words contain a phrase, ignoring case, spacing and punctuation: "It now defaults to `3`."
// holds "now defaults to 3". The match must start and end at word boundaries. It is false for an empty phrase.
func (s spelling) holds(text string) bool {
	wanted := spellingOf(text).letters()
	for letters := range s.runs(len(wanted)) {
		if letters == wanted {
			return true
		}
	}
	return false
}
