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
	// Counterexample follows the details.
	Counterexample Counterexample
}

// ItemOptions say how much an item tells.
type ItemOptions struct {
	// All lists every place of the change, however many there are, and shows any refused object.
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

// ItemOf returns the headline and the detail lines that a report prints for a cause. The headline describes the lead's
// change. The details give its places, the cause's other changes, the affected SDKs, an edited text, an engine's evidence
// or a proof, and the reasons of waivers, where there are any.
func ItemOf(cause finding.Cause, options ItemOptions) Item {
	lead := cause.Lead()
	if lead.IsHit() {
		return itemOfHits(cause, options)
	}
	if lead.IsUpstream() {
		return upstreamItem(cause, options)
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
	if !hasCounterexample(lead) {
		item.add(labelled("Tried:  ", lead.Evidence.Input)...)
		item.add(labelled("Answer: ", lead.Evidence.Answer)...)
	}
	item.add(ProofLines(cause)...)
	item.add(waiverReasons(cause)...)
	item.Counterexample = CounterexampleOf(cause.Findings, options.All)
	return item
}

// add appends lines to the item's details.
func (item *Item) add(details ...text.Rich) { item.Details = append(item.Details, details...) }

// Summary is the sentence for a cause's main change, without its places.
func Summary(cause finding.Cause) text.Rich {
	if cause.Lead().IsUpstream() {
		return upstreamSummary(cause)
	}
	return groups(cause.Findings, InReport)[0].inReport()
}

// headline returns the first line of a cause in a report. main has the findings that share the lead's sentence. If the
// cause has several places, the line counts them, as in "input `size` was removed, in 3 of 5 places".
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
	return options.withSchemas(cause, line)
}

// withSchemas puts the names of a cause's schemas before its headline, if the report covers several.
func (o ItemOptions) withSchemas(cause finding.Cause, headline text.Rich) text.Rich {
	if !o.NamesSchemas {
		return headline
	}
	schemas := distinctTexts(cause, func(f *finding.Finding) string { return f.Schema })
	return text.Richf("(%s) %s", strings.Join(schemas, ", "), headline)
}

// otherChanges returns an "Also …" line for each group of a cause's findings that the headline does not describe, such as
// an output that changed along with its input. Without options.All, a long list is cut.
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
	return text.SomeAsCode(names, countThatFit(names, placesShown))
}

// inReport returns the one sentence with which a report describes a group of findings that have the same change. If the
// cause has a common statement, such as that a module moved, that is the sentence. Findings with different names give
// "`a` and `b`: each was removed". Fields with the same name in several places are called by that name, without a path.
func (g Group) inReport() text.Rich {
	words := g.words(InReport)
	names := lists.Distinct(g, func(f *finding.Finding) string { return cmp.Or(f.Path.Leaf(), SubjectAddress(f)) })

	switch {
	case len(g) > 1 && words.Common != "":
		return words.Common
	case words.Name == "":
		// A finding from one of the oldest saved reports has only a whole message.
		return words.Predicate()
	case len(names) > 1:
		return text.SomeAsCode(names, namesShown) + ": each " + words.Predicate()
	case len(g) > 1 && !g[0].Path.IsEmpty():
		words.Name = names[0]
	}
	return words.Sentence()
}

// inReportWithSubject returns a report's sentence for a group of findings. If the group is one finding about a field, the
// subject is put first, as in "`acme_queue`: attribute `size` was removed", since no list of places will follow.
func (g Group) inReportWithSubject() text.Rich {
	if len(g) == 1 && LeavesSubjectOut(g[0]) {
		return text.AsCode(SubjectAddress(g[0])) + ": " + g.inReport()
	}
	return g.inReport()
}

// namesItsPlaces reports whether a report's sentence for the group already names all its places, so that no list of them
// has to follow. It does if they are a few whole subjects, unless the sentence is a common one for the whole cause, such
// as that a module moved.
func (g Group) namesItsPlaces() bool {
	hasCommonSentence := len(g) > 1 && g[0].IsToldAsCommon()
	return !LeavesSubjectOut(g[0]) && !hasCommonSentence && len(g) <= namesShown
}

// places returns the addresses that a report lists under the sentence for a group of findings. If they are all the same
// top-level field, which the sentence names, the addresses are only those of the subjects.
func (g Group) places() []string {
	first := g[0]
	if len(g) > 1 && !first.IsToldAsCommon() && !first.Path.IsNested() && g.allAt(first.Path) {
		return lists.Distinct(g, SubjectAddress)
	}
	return lists.Distinct(g, func(f *finding.Finding) string { return f.Address(finding.AsInCode) })
}

// LeavesSubjectOut reports whether a finding's sentence does not name its subject, so that a report has to add it. The
// sentence for a field, such as "input size was removed", does not. Nor does a saved sentence that names something else.
func LeavesSubjectOut(f *finding.Finding) bool {
	return !f.Path.IsEmpty() || f.Saved != nil && f.Saved.Name != f.Subject.Name
}

// SubjectAddress is a finding's subject as reports write it.
func SubjectAddress(f *finding.Finding) string { return f.Whole().Address(finding.AsInCode) }

// Position returns a finding's "file:line" for a report, or "" if it has no file. It also returns "" for line 1 of a
// schema, since in minified JSON everything is there. A position in a user's own files is always given.
func Position(f *finding.Finding) string {
	if f.File == "" || f.Line <= 1 && !f.InUsersFile() {
		return ""
	}
	return FileLine(f.File, f.Line)
}

// FileLine writes a line of a file as "FILE:LINE". It names standard input, whose path is "-", as errors do.
func FileLine(file string, line int) string {
	if file == "-" {
		file = "standard input"
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// CommonChange returns words that describe all the findings whatever their places, such as "was removed", or "" if their
// changes differ. A suggested waiver uses them to say what it covers.
func CommonChange(findings []*finding.Finding) text.Rich {
	keyOf := func(f *finding.Finding) string { return cmp.Or(f.CommonKey(), f.ChangeKey()) }
	first := keyOf(findings[0])
	if slices.ContainsFunc(findings, func(f *finding.Finding) bool { return keyOf(f) != first }) {
		return ""
	}

	words := WordsOf(findings[0])
	return cmp.Or(words.Common, words.Change)
}
