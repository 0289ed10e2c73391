package phrase

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// hitsShown is how many places in a user's files are listed for one change.
const hitsShown = 50

// itemOfHits returns a report's item for a cause whose findings are hits in a user's files. The headline says what
// changed in the schema, and the details have a line for each hit.
func itemOfHits(cause finding.Cause, options ItemOptions) Item {
	var changes []text.Rich
	for _, hits := range groups(cause.Findings, InReport) {
		// Several hits may be about the same place in the schema, which the headline should name only once.
		places := slices.CompactFunc(hits, func(a, b *finding.Finding) bool { return a.Place == b.Place })
		changes = append(changes, places.inReportWithSubject())
	}
	item := Item{Headline: text.JoinRich(changes, "; ")}

	item.add(hitLines(cause.Findings, options)...)
	if warning := cause.Lead().Change.Deprecation; warning != "" {
		item.add("Its deprecation says: " + text.Plain(text.SingleSpaced(warning)))
	}
	item.add(editedText(cause.Lead().Change)...)
	item.add(waiverReasons(cause)...)
	return item
}

// hitLines returns a line for each hit, such as "main.tf:12: helm_release.web sets it", sorted by file and line. If the
// hits are about different fields, each line names its field in place of "it". Without options.All, a long list is cut.
func hitLines(hits []*finding.Finding, options ItemOptions) []text.Rich {
	hits = slices.SortedStableFunc(slices.Values(hits), func(a, b *finding.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	fields := lists.Distinct(hits, func(hit *finding.Finding) string { return hit.Path.Leaf() })

	var lines []text.Rich
	for i, hit := range hits {
		if i == hitsShown && !options.All {
			return append(lines, text.Richf("And %d more places, which `--all` lists", len(hits)-i))
		}

		what := text.Rich("it")
		if len(fields) > 1 && !hit.Path.IsEmpty() {
			what = text.AsCode(hit.Path.String())
		}
		lines = append(lines, text.AsCode(Position(hit))+": "+hitSentence(hit, what))
	}
	return lines
}

// Fixes has a line for each change whose hits "impact --fix" has mended, with the first few of their places.
func Fixes(fixed []finding.Finding) []text.Rich {
	const placesShown = 3

	return lists.Map(finding.Causes(fixed), func(cause finding.Cause) text.Rich {
		places := lists.Distinct(cause.Findings, Position)
		return itemOfHits(cause, ItemOptions{}).Headline + " (" + text.SomeAsCode(places, placesShown) + ")"
	})
}

// Hit says what a user's object does with the thing that has changed: "helm_release.web sets it".
func Hit(hit *finding.Finding) text.Rich { return hitSentence(hit, "it") }

var usePhrases = map[finding.Use]string{
	finding.Declares: "uses %s",
	finding.Sets:     "sets %s",
	finding.Omits:    "leaves %s out",
	finding.Reads:    "reads %s",
	finding.Stores:   "has %s in state",
	finding.Refused:  "is refused for %s",
	finding.Dropped:  "loses %s",
}

// hitSentence returns what a user's object does with a changed field, as in "helm_release.web sets it", where what is
// "it" or the field's name. An engine's answer and the reason for any doubt follow.
func hitSentence(f *finding.Finding, what text.Rich) text.Rich {
	sentence := text.AsCode(f.Hit.Address)
	if f.Hit.Via != "" {
		sentence += " (in " + f.Hit.Via + ")"
	}

	// A report that a later release saved may have a Use that is unknown here.
	use := cmp.Or(usePhrases[f.Hit.Use], usePhrases[finding.Declares])
	sentence += " " + text.Richf(use, what)

	if f.Evidence.Answer != "" {
		sentence += ": " + text.AsCode(f.Evidence.Answer)
	}
	if f.Hit.IsUncertain() {
		sentence += " (uncertain: " + f.Hit.Doubt + ")"
	}
	return sentence
}
