package phrase

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Step is one item of an upgrade guide: a change that the findings share, and what to do about it.
type Step struct {
	// Findings have one key InGuide.
	Findings Group
	// Names are what the guide's readers call the findings' places.
	Names []string
	// Where, unless empty, lists in Markdown what holds those places. Remedy is Markdown too.
	Where, Remedy string
}

// Markdown is the step as an item of a list, with both sides of an edited text under it.
func (s Step) Markdown() string {
	first := s.Findings[0]

	sentences := []string{"-"}
	if first.Severity != finding.Breaking {
		sentences = append(sentences, "*May affect you:*")
	}
	sentences = append(sentences, s.sentence())
	if s.Where != "" {
		sentences = append(sentences, "This is in "+s.Where+".")
	}
	sentences = append(sentences, s.Remedy, OnlyLanguages(s.Findings))

	item := strings.Join(lists.Reject(sentences, func(sentence string) bool { return sentence == "" }), " ")
	return item + subitem("Was", first.Change.Before) + subitem("Now", first.Change.After)
}

// sentence says what changed, of the one name or of each of several.
func (s Step) sentence() string {
	words := s.Findings.words(InGuide)
	if len(s.Names) == 1 {
		return words.about(s.Names[0])
	}
	names := text.List(text.EachAsCode(s.Names), "and")
	return WithFullStop(text.Richf("Each of %s %s", names, words.Predicate()).Markdown())
}

// subitem is one side of an edited text on a line of its own, or "" for a side that has none.
func subitem(label, edited string) string {
	const longest = 400
	if edited == "" {
		return ""
	}
	return "\n  - " + label + ": " + text.Code(text.Brief(oneLine(edited), longest))
}
