package phrase

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Item is a cause as a report tells it.
type Item struct {
	// Headline says what changed, and each of the details is a further line about it.
	Headline text.Rich
	Details  []text.Rich
}

// ItemOptions say how much an item tells.
type ItemOptions struct {
	// All lists every place of the change, however many there are.
	All bool
	// NamesSchemas is for a report whose findings are in several schemas.
	NamesSchemas bool
}

const (
	// placesShown is how many places of one change, or users of a shared type, are listed.
	placesShown = 5
	// namesShown is how many names stand in the sentence of a change that is made to several.
	namesShown = 3
)

// ItemOf words a cause for a report.
func ItemOf(cause finding.Cause, options ItemOptions) Item {
	lead := cause.Lead()
	if lead.IsHit() {
		return itemOfHits(cause, options)
	}

	changes := groups(cause.Findings, InReport)
	item := Item{Headline: headline(cause, changes[0], options)}

	switch {
	case len(cause.Findings) == 1 && len(lead.UsedBy) > 0:
		item.add("Used by " + options.list(lead.UsedBy))
	case len(cause.Findings) > 1 && !changes[0].namesItsPlaces():
		item.add("In " + options.list(changes[0].places()))
	}
	item.add(otherChanges(changes[1:], options)...)

	if languages := finding.LanguagesOf(cause.Findings); languages != nil {
		item.add(text.Richf("Affects %s", LanguageNames(languages)))
	}
	if lead.Hit.IsUncertain() {
		item.add("Uncertain: " + lead.Hit.Doubt)
	}
	item.add(editedText(lead.Change)...)
	item.add(labelled("Tried:  ", lead.Evidence.Input)...)
	item.add(labelled("Answer: ", lead.Evidence.Answer)...)
	item.add(waiverReasons(cause)...)
	return item
}

// add appends lines to the item's details.
func (item *Item) add(details ...text.Rich) { item.Details = append(item.Details, details...) }

// Summary is the sentence for a cause's main change, without its places.
func Summary(cause finding.Cause) text.Rich {
	return groups(cause.Findings, InReport)[0].inReport()
}

// headline tells of a cause's main change, which is its lead's, and counts the places that have it.
func headline(cause finding.Cause, main Group, options ItemOptions) text.Rich {
	var line text.Rich
	switch places := len(cause.Findings); {
	case places == 1:
		line = main.inReportWithSubject()
	case places == len(main):
		line = text.Richf("%s, in %d places", main.inReport(), places)
	default:
		line = text.Richf("%s, in %d of %d places", main.inReport(), len(main), places)
	}

	if options.NamesSchemas {
		schemas := distinctTexts(cause, func(f *finding.Finding) string { return f.Schema })
		line = text.Richf("(%s) %s", strings.Join(schemas, ", "), line)
	}
	return line
}

// otherChanges has a line for each further way in which a cause shows, such as an output that changed with its input.
func otherChanges(others []Group, options ItemOptions) []text.Rich {
	var lines []text.Rich
	for i, other := range others {
		if i == placesShown && !options.All {
			return append(lines, text.Richf("And %d more like these", len(others)-i))
		}

		line := "Also " + other.inReportWithSubject()
		if len(other) > 1 && !other.namesItsPlaces() {
			line += ": " + options.list(other.places())
		}
		lines = append(lines, line)
	}
	return lines
}

// labelled is a line with a label and a piece of code, or no line for no code.
func labelled(label text.Rich, code string) []text.Rich {
	if code == "" {
		return nil
	}
	return []text.Rich{label + text.AsCode(code)}
}

// waiverReasons has a line for each reason that a cause's findings are waived for.
func waiverReasons(cause finding.Cause) []text.Rich {
	reasons := distinctTexts(cause, (*finding.Finding).WaiverReason)
	return lists.Map(reasons, func(reason string) text.Rich { return "Reason: " + text.Plain(reason) })
}

// distinctTexts lists the texts that a cause's findings have in one field, each once, but for the empty one.
func distinctTexts(cause finding.Cause, field func(*finding.Finding) string) []string {
	return lists.Without(lists.Map(cause.Findings, field), []string{""})
}

// list is names as code: all of them, or the first few and a count of the rest.
func (o ItemOptions) list(names []string) text.Rich {
	if o.All {
		return text.SomeAsCode(names, len(names))
	}
	return text.SomeAsCode(names, fitting(names, placesShown))
}

// inReport is the group's sentence. A change to fields of one name gives that name and not their paths,
// and one to several names lists the first of those.
func (g Group) inReport() text.Rich {
	words := g.words(InReport)
	names := lists.Distinct(g, func(f *finding.Finding) string { return cmp.Or(f.Path.Leaf(), SubjectAddress(f)) })

	switch {
	case len(g) > 1 && words.Common != "":
		return words.Common
	case words.Name == "":
		return words.Predicate()
	case len(names) > 1:
		return text.SomeAsCode(names, namesShown) + ": each " + words.Predicate()
	case len(g) > 1 && !g[0].Path.IsEmpty():
		words.Name = names[0]
	}
	return words.Sentence()
}

// inReportWithSubject is inReport. For a single finding it begins with the subject, where the sentence would not name that.
func (g Group) inReportWithSubject() text.Rich {
	if len(g) == 1 && LeavesSubjectOut(g[0]) {
		return text.AsCode(SubjectAddress(g[0])) + ": " + g.inReport()
	}
	return g.inReport()
}

// namesItsPlaces reports whether the group's sentence lists all its places, which are then a few whole subjects.
func (g Group) namesItsPlaces() bool {
	isToldAsCommon := len(g) > 1 && g[0].CommonKey() != ""
	return !LeavesSubjectOut(g[0]) && !isToldAsCommon && len(g) <= namesShown
}

// places lists the addresses at which a group's change is. Where the sentence gives the field, only its subjects are left to name.
func (g Group) places() []string {
	first := g[0]
	if len(g) > 1 && first.CommonKey() == "" && !first.Path.IsNested() && g.allAt(first.Path) {
		return lists.Distinct(g, SubjectAddress)
	}
	return lists.Distinct(g, func(f *finding.Finding) string { return f.Address(finding.AsInCode) })
}

// LeavesSubjectOut reports whether a finding's sentence does not name its subject, as that for a field does not.
func LeavesSubjectOut(f *finding.Finding) bool {
	return !f.Path.IsEmpty() || f.Saved != nil && f.Saved.Name != f.Subject.Name
}

// SubjectAddress is a finding's subject as reports write it.
func SubjectAddress(f *finding.Finding) string { return f.Whole().Address(finding.AsInCode) }

// Position is a finding's "file:line", or "" where that would not help: line 1 is where everything is in minified JSON.
func Position(f *finding.Finding) string {
	if f.File == "" || f.Line <= 1 && !f.InUsersFile() {
		return ""
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// CommonChange is the words that tell of every one of some findings, whatever their places, or "" if there are none such.
func CommonChange(findings []*finding.Finding) text.Rich {
	keyOf := func(f *finding.Finding) string { return cmp.Or(f.CommonKey(), f.ChangeKey()) }
	first := keyOf(findings[0])
	if slices.ContainsFunc(findings, func(f *finding.Finding) bool { return keyOf(f) != first }) {
		return ""
	}

	words := WordsOf(findings[0])
	return cmp.Or(words.Common, words.Change)
}
