package mention

import (
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// span is a stretch of a text, by the offsets of its bytes.
type span struct{ start, end int }

// submatch is the span of a group in a match that a regexp's Index methods gave. Group 0 is the whole match.
func submatch(match []int, group int) span { return span{match[2*group], match[2*group+1]} }

// exists reports whether a regexp group took part in its match. The regexp package gives the offset -1 to one that did
// not.
func (s span) exists() bool { return s.start >= 0 }

// in is the part of a text that the span covers.
func (s span) in(text string) string { return text[s.start:s.end] }

// possibleAside matches text in brackets, or a comma, a word in lower case and the rest of the sentence. It captures that word.
var possibleAside = lazyregexp.New(` \([^()]*\)|, (\p{Ll}+) (?:[^.;\n]|[.;]\S)*`)

// asidesIn guesses which parts of a note are asides, meaning side remarks and not what the note announces: text in
// brackets, and the rest of a sentence after a comma. Names in an aside count for less when a note is matched with
// findings. "Remove acme_old, replaced by newThing" is about acme_old, and not about a field newThing in it.
func asidesIn(text string) []span {
	var asides []span
	for _, match := range possibleAside.FindAllStringSubmatchIndex(text, -1) {
		whole, wordAfterComma := submatch(match, 0), submatch(match, 1)
		isInBrackets := !wordAfterComma.exists()
		if isInBrackets || commaOpensAside(text[:whole.start], wordAfterComma.in(text)) {
			asides = append(asides, whole)
		}
	}
	return asides
}

// openingPhrase matches a text that ends in a sentence's opening "In …", "On …" or "For …", before any comma.
var openingPhrase = lazyregexp.New(`(?i)(?:^|[.;:\n])\W*(?:in|on|for) [^,]*$`)

// commaOpensAside reports whether a comma in a note starts a side remark, as in "Remove acme_old, replaced by acme_new".
// It is given the text before the comma and the word after it. The comma starts none if it continues a list, as in
// "a, b, and c", or if the sentence's point is still to come, as in "In acme_old, remove size".
func commaOpensAside(before, nextWord string) bool {
	if nextWord == "and" || nextWord == "or" {
		return false
	}
	return !openingPhrase.MatchString(sinceLastComma(before))
}

// sinceLastComma shortens a text before it is matched with openingPhrase, so that a note with many commas does not take
// quadratic time. It returns the text from the last letter or digit before its last comma, or all of it if there is no
// such comma. The answer stays the same, since the pattern looks for a phrase such as "In acme_old" that ends the text
// and holds no comma.
func sinceLastComma(text string) string {
	comma := max(strings.LastIndexByte(text, ','), 0)
	isLetterOrDigit := func(r rune) bool { return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	start := max(strings.LastIndexFunc(text[:comma], isLetterOrDigit), 0)
	return text[start:]
}
