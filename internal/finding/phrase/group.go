package phrase

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Medium is the sort of text that a sentence is for.
type Medium int

// The media.
const (
	// InReport is for maintainers, who are told where they removed something without a warning.
	InReport Medium = iota
	// InChangelog is for users, who can do nothing about that.
	InChangelog
	// InGuide is for users too. They need each change spelt out, and not what its cause has in common.
	InGuide
)

// Key is the same for the findings that one sentence can tell of.
type Key struct {
	// common is set, and the rest is not, for findings that are told by what their cause has in common.
	common string

	change, instead string
	isUnannounced   bool
}

// KeyOf returns a key that is equal for findings that can share one sentence in a report, a changelog or a guide
// (the medium). Normally those have the same change and the same replacement. Findings with a common statement for
// their whole cause, such as that a module moved, share that, except in a guide, which spells each change out.
// Only reports mention a missing deprecation.
func KeyOf(f *finding.Finding, medium Medium) Key {
	if f.IsToldAsCommon() && medium != InGuide {
		return Key{common: f.CommonKey()}
	}
	return Key{
		change:        f.ChangeKey(),
		instead:       f.Instead(),
		isUnannounced: f.Change.Unannounced && medium == InReport,
	}
}

// Group is the findings that one sentence tells of: the same change, in one place or in many.
type Group []*finding.Finding

// groups divides findings into groups that can each be described by one sentence in a report, a changelog or a guide (the
// medium). It keeps their order.
func groups(findings []*finding.Finding, medium Medium) []Group {
	byKey := lists.Groups(findings, func(f *finding.Finding) Key { return KeyOf(f, medium) })
	return lists.Map(byKey, func(same []*finding.Finding) Group { return same })
}

// words returns the parts of one sentence that describes all the findings in the group. It starts from the first
// finding's words, drops a qualifier such as "(alpha)" that not all share, and uses a general noun such as "property" if
// their nouns differ. Only reports, which are for maintainers, keep the remark that a removal had not been deprecated.
func (g Group) words(medium Medium) Words {
	first := g[0]
	words := WordsOf(first)
	if medium != InReport {
		words.Unannounced = false
	}
	if !first.IsToldAsCommon() {
		words.Common = ""
	}

	// A guide has a section for each version and provider, which says all that a qualifier would.
	sameQualifier := lists.All(g, func(f *finding.Finding) bool { return f.QualifierKey() == first.QualifierKey() })
	if !sameQualifier || medium == InGuide {
		words.Qualifier = ""
	}

	sameNoun := lists.All(g, func(f *finding.Finding) bool { return Noun(f) == words.Noun })
	if !sameNoun && !first.Path.IsEmpty() {
		words.Noun = termsOf(g).field
	}
	return words
}

// allAt reports whether every finding has this path, each in its own subject.
func (g Group) allAt(path finding.Path) bool {
	return lists.All(g, func(f *finding.Finding) bool { return f.Path == path })
}

// countThatFit returns how many of the first names to list before the rest are only counted. That is as many as
// fit in about two lines, since long paths would bury the text after them. It never exceeds most, and length alone
// never cuts the list below two.
func countThatFit(names []string, most int) int {
	const fewest, room = 2, 200

	length := 0
	for i, name := range names[:min(most, len(names))] {
		length += len(name)
		if length > room && i >= fewest {
			return i
		}
	}
	return min(most, len(names))
}
