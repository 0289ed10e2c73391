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

// learnEntries learns how a changelog writes a list item: its bullet, its scope and its links and, once there are
// enough releases to tell, its capital, its full stop and whether the items are sorted.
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

// bullets returns the bullet of each of a section's list items, such as "-" or "*".
func (s sample) bullets() []string {
	items := lists.Filter(s.parts, isItem)
	return lists.Map(items, func(item edit.Part) string { return strings.TrimSpace(item.Bullet) })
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

// learnLinks learns how a changelog's entries link to pull requests, commits and authors. If at least a fifth of them
// name a pull request, only those vote, and otherwise all do.
//
// A changelog with few releases does not show what it leaves out. It keeps the style's links if it has none, and names
// the commit of a change that had no pull request.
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
