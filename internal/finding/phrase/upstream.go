package phrase

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// This file words the changes that Kubernetes itself made to the types which a CRD embeds, such as a PodSpec.
// They reach the CRD with an update of a library, and are told as that one event.

// wordsOnKubernetesRelease returns the words "follows Kubernetes 1.31" for the findings of one update of the Kubernetes
// types that a CRD embeds. It prefers the statement that their cause has in common, which names the newest release of
// the update, since a single finding may come from an earlier release.
func wordsOnKubernetesRelease(findings []*finding.Finding) text.Rich {
	for _, f := range findings {
		hasCommonStatement := f.CommonKey() != ""
		if hasCommonStatement {
			return WordsOf(f).Common
		}
	}
	// Findings that were read from a saved report may lack that statement, but still have their own release.
	return text.Richf("follows Kubernetes %s", findings[0].Upstream)
}

// upstreamSummary returns a report's sentence for a cause that Kubernetes itself made, by changing types that CRDs
// embed. It names the kinds that embed them, as in "`acme.io/v1/Queue` follows Kubernetes 1.31".
func upstreamSummary(cause finding.Cause) text.Rich {
	kinds := lists.Distinct(cause.Findings, SubjectAddress)
	if len(kinds) == 1 {
		return text.AsCode(kinds[0]) + " " + wordsOnKubernetesRelease(cause.Findings)
	}
	return text.SomeAsCode(kinds, namesShown) + ": each " + wordsOnKubernetesRelease(cause.Findings)
}

// upstreamItem returns a report's item for an update of embedded types, with a line for each distinct change.
// The paths are long and alike, so a line gives only one of them, unless options.All is set.
func upstreamItem(cause finding.Cause, options ItemOptions) Item {
	headline := text.Richf("%s, in %s", upstreamSummary(cause), text.Count(len(cause.Findings), "place"))
	item := Item{Headline: options.withSchemas(cause, headline)}

	// The headline has named the kind, so where there is only one, its name is left out of the places.
	isOneKind := len(lists.Distinct(cause.Findings, SubjectAddress)) == 1
	placeOf := func(f *finding.Finding) string {
		if isOneKind {
			return f.Name()
		}
		return f.Address(finding.AsInCode)
	}

	changes := groups(cause.Findings, InReport)
	for i, change := range changes {
		if i == placesShown && !options.All {
			item.add(text.Richf("And %d more like these", len(changes)-i))
			break
		}

		places := lists.Distinct(change, placeOf)
		switch {
		case len(change) == 1 && isOneKind:
			item.add(change.inReport())
		case len(change) == 1:
			item.add(change.inReportWithSubject())
		case options.All:
			item.add(change.inReport() + ": " + options.list(places))
		default:
			item.add(text.Richf("%s, in %d places such as `%s`", change.inReport(), len(change), places[0]))
		}
	}
	item.add(waiverReasons(cause)...)
	return item
}

// UpstreamLead is the sentence, in Markdown, with which a changelog or a guide opens an update of the Kubernetes types
// that CRDs embed: "`Queue` follows Kubernetes 1.31 in the types that it embeds."
func UpstreamLead(findings []*finding.Finding) string {
	kinds := lists.Distinct(findings, SubjectAddress)
	names := entryList(kinds, "other") // A long list ends like "and 4 others".
	followsRelease := wordsOnKubernetesRelease(findings).Markdown()
	sentence := names + " " + followsRelease + " in the types that it embeds."
	if len(kinds) > 1 {
		return "Each of " + sentence
	}
	return sentence
}

// AsUpstream returns the text of the one changelog entry for an update of embedded types. It names the kinds, and then
// the first few changes by their fields' own names.
func (e Entry) AsUpstream() string {
	const changesShown = 3

	sentences := UpstreamLead(e.Findings)
	changes := groups(e.Findings, InChangelog)
	for _, change := range changes[:min(changesShown, len(changes))] {
		sentences += " " + WithFullStop(change.withFieldNames().Capitalised().Markdown())
	}
	if rest := len(changes) - changesShown; rest > 0 {
		sentences += " The update brings " + text.Count(rest, "more change") + "."
	}
	return sentences
}

// withFieldNames returns a changelog's sentence for some findings that have the same change. It calls each field by its
// last name alone, as in "each of `a` and `b` was removed", since the paths in embedded Kubernetes types are long.
func (g Group) withFieldNames() text.Rich {
	words := g.words(InChangelog)
	names := lists.Distinct(g, func(f *finding.Finding) string { return cmp.Or(f.Path.Leaf(), f.Subject.Name) })
	if len(names) > 1 {
		return "each of " + text.SomeAsCode(names, itemsShown) + " " + words.Predicate()
	}
	words.Name = names[0]
	return words.Sentence()
}
