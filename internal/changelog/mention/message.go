package mention

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// fewestKeyWords is how many key words a CEL rule's message needs for a note to be known by them.
// Any note might hold the words of "Value is immutable".
const fewestKeyWords = 3

// fillerWords are those that a paraphrase of a message is free to drop or replace.
var fillerWords = strings.Fields(`
	a an the this that it its is are be been being has have having with when if while of for to in on at as by from and or
	not no cannot can t may must should shall only set specified used provided allowed supported field value`)

// keyWordsOf returns the stems of the words that carry a text's meaning: "stream", "widget" and "buffer" for
// "a streaming widget cannot have a buffer".
func keyWordsOf(text spelling) []string {
	return lists.Distinct(lists.Reject(text, func(word string) bool { return slices.Contains(fillerWords, word) }), stemOf)
}

// stemOf drops the ending that tells a word from its other forms, so that "streams" and "streaming" are one.
func stemOf(word string) string {
	const shortestStem = 3
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if stem, found := strings.CutSuffix(word, ending); found && len(stem) >= shortestStem {
			return stem
		}
	}
	return word
}

// keyWordsOfMessage returns the stems of the meaningful words in the error message of a finding's CEL rule. A release
// note that has them all can count as announcing that rule. It returns nil if there are too few to tell one message
// from another, as in "Value is immutable".
func keyWordsOfMessage(f *finding.Finding) []string {
	// Advice is dropped from notes, so a note that quotes the message is left without it too.
	message := withoutAddressesAndAdvice(f.Change.RuleMessage)
	words := keyWordsOf(spellingOf(message))
	if len(words) < fewestKeyWords {
		return nil
	}
	return words
}

// restatesMessageOf reports whether a passage of a note quotes or paraphrases the message of a finding's CEL rule, and
// is not about some other subject. It has to hold all of the message's key words, in any order and any form.
func (p *passage) restatesMessageOf(t target) bool {
	holdsAll := lists.All(t.messageWords, func(word string) bool { return p.messageWords[word] })
	return len(t.messageWords) > 0 && holdsAll && p.isAboutOwnerOf(t)
}

// candidatesByMessage narrows the search for a note that restates the error message of a finding's CEL rule (t). It
// returns the passages, or parts of notes, that are worth checking. A match has to hold all of the message's key words,
// so it is enough to return those that hold the rarest.
func (x *index) candidatesByMessage(t target) []*passage {
	if len(t.messageWords) == 0 {
		return nil
	}
	rarest := slices.MinFunc(t.messageWords, func(a, b string) int { return len(x.byMessageWord[a]) - len(x.byMessageWord[b]) })
	return x.byMessageWord[rarest]
}
