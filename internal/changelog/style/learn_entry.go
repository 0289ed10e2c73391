package style

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

// learnEntries sets the style's list items to look like those of a changelog's sampled sections: their bullet, their
// scope prefix such as "**queue:**", and their links. If the changelog has enough releases to judge by (established),
// it also learns whether entries start with a capital, end in a full stop, and are sorted.
func (s *Style) learnEntries(samples []sample) {
	s.entry.bullet = vote(samples, s.entry.bullet, sample.bullets)
	s.entry.scope = vote(samples, "", perEntry(func(entry parsedEntry) (pattern, bool) {
		return entry.scope, entry.scope != ""
	}))
	s.repository = vote(samples, "", perEntry(func(entry parsedEntry) (string, bool) {
		return entry.repository, entry.repository != ""
	}))
	s.learnLinks(samples)
	if !s.established {
		return
	}

	// Titles stay as they are unless nearly all entries agree.
	s.entry.capital = nearlyAlways(samples, perEntry(func(entry parsedEntry) (isCapital, shown bool) {
		first, _ := utf8.DecodeRuneInString(entry.words)
		return unicode.IsUpper(first), unicode.IsLetter(first)
	}))
	s.entry.fullStop = nearlyAlways(samples, perEntry(func(entry parsedEntry) (hasFullStop, shown bool) {
		return strings.HasSuffix(entry.words, "."), true
	}))
	s.entry.sorted = nearlyAlways(samples, sample.listsAreSorted)
}

// bullets returns the bullet of each of a section's list items, such as "-" or "*", with its indentation.
func (s sample) bullets() []string {
	items := lists.Filter(s.parts, isItem)
	return lists.Map(items, func(item edit.Part) string { return item.Bullet })
}

// listsAreSorted says for each of a section's lists whether it is in alphabetical order. It skips the short ones, which
// may be so by chance.
func (s sample) listsAreSorted() []bool {
	const fewestEntries = 4

	var answers []bool
	for _, list := range s.lists {
		if len(list.texts) >= fewestEntries {
			answers = append(answers, slices.IsSorted(lists.Map(list.texts, changelog.BareText)))
		}
	}
	return answers
}

// learnLinks sets how the style's entries link to pull requests, commits and authors, to the form that is most common
// in a changelog's recent sections. If at least a fifth of the entries link to a pull request, the others are ignored,
// since they probably had none to link to.
//
// A changelog with few releases (not established) is no proof that links are unwanted. So if it has no links, the style
// keeps its default ones. If it links only to pull requests, a change without one gets a link to its commit.
func (s *Style) learnLinks(samples []sample) {
	namesPull := poll(samples, perEntry(func(entry parsedEntry) (bool, bool) { return entry.has(numberReference), true }))
	linksPulls := 4*namesPull.weights[true] >= namesPull.weights[false]

	form := vote(samples, linkForm{}, perEntry(func(entry parsedEntry) (linkForm, bool) {
		return entry.linkForm, !linksPulls || entry.has(numberReference)
	}))
	if form == (linkForm{}) && !s.established {
		return
	}

	s.entry.leading = usedReferences(form.leading)
	s.entry.trailing = usedReferences(form.trailing)
	if linksPulls && !form.has(commitReference) && !s.established {
		s.entry.trailing = append(s.entry.trailing, commitInParentheses)
	}
}
