package phrase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Entry is the findings that one entry of a changelog tells of. Its sentences are Markdown.
type Entry struct {
	Findings []*finding.Finding
	// PlaceOf is where users will find a finding's place: a field of a renamed subject is under the new name.
	PlaceOf func(*finding.Finding) finding.Place
}

// MorePlace is the noun with which an entry counts the places that it does not list: "and 3 more places".
const MorePlace = "more place"

// RestNouns lists all the nouns of such counts. People write them too, and the changelog check credits them.
func RestNouns() []string { return []string{MorePlace, "more input", "more argument", "more field"} }

// Scope is what the entry opens with: the one subject of its fields, or the one API version of its kinds. It is "" if there is none such.
func (e Entry) Scope() string {
	places := e.places()
	scopes := lists.Distinct(places, func(p finding.Place) string {
		switch {
		case !p.Path.IsEmpty():
			return p.Whole().Address(finding.AsInChangelog)
		case len(places) > 1:
			return p.Subject.APIVersion()
		}
		return ""
	})
	if len(scopes) > 1 {
		return ""
	}
	return scopes[0]
}

// places lists where users will find the entry's findings, each place once.
func (e Entry) places() []finding.Place { return lists.Distinct(e.Findings, e.PlaceOf) }

// AsNewSubjects announces resources, functions or kinds: "**New Resource:** `acme_queue`".
func (e Entry) AsNewSubjects() string {
	nouns := lists.Distinct(e.Findings, func(f *finding.Finding) string { return text.TitleCase(text.Markdown(Noun(f))) })
	names := lists.Distinct(e.places(), func(p finding.Place) string { return p.Subject.Name })
	return "**New " + text.List(nouns, "and") + ":** " + entryList(names, MorePlace)
}

// AsChanges says what changed and where, with a sentence or two for each of the first few changes.
func (e Entry) AsChanges() string {
	const changesShown = 3

	var sentences []string
	scope := e.Scope()
	if scope != "" {
		sentences = append(sentences, text.Code(scope)+":")
	}

	changes := groups(e.Findings, InChangelog)
	for _, change := range changes[:min(changesShown, len(changes))] {
		sentences = append(sentences, e.change(change, scope))
	}
	if len(changes) > changesShown {
		rest := e.addresses(slices.Concat(changes[changesShown:]...), scope)
		sentences = append(sentences, "Similar changes apply to "+entryList(rest, MorePlace)+".")
	}

	if users := e.Findings[0].UsedBy; len(users) > 0 && len(e.places()) == 1 {
		sentences = append(sentences, "This affects "+entryList(users, "other")+".")
	}
	return strings.Join(sentences, " ")
}

// change words one change in all of its places, which are written as seen from the entry's scope.
func (e Entry) change(g Group, scope string) string {
	first := g[0]
	words := g.words(InChangelog)
	places := e.addresses(g, scope)
	field := first.Path.Leaf()
	isOneFieldName := field != "" && lists.All(g, func(f *finding.Finding) bool { return f.Path.Leaf() == field })

	switch {
	case words.Noun == "":
		// A saved report may hold only the message.
		return WithFullStop(words.Predicate().Markdown()) + appliesTo(places)
	case len(places) > 1 && words.Common != "":
		return WithFullStop(words.Common.Capitalised().Markdown()) + appliesTo(places)
	case len(places) > 1 && scope == "" && isOneFieldName:
		if g.allAt(finding.PathOf(field)) {
			places = e.subjects(g)
		}
		return words.about(field) + appliesTo(places)
	case field == "" && scope == "":
		// The noun tells the subject's kind, so its name needs no prefix.
		places[0] = first.Subject.Name
	}

	sentences := words.about(places[0])
	if len(places) > 1 {
		sentences += " The same goes for " + entryList(places[1:], MorePlace) + "."
	}
	return sentences
}

// about is the words as a whole sentence of Markdown, with another name for the place.
func (w Words) about(name string) string {
	w.Name = name
	return WithFullStop(w.Sentence().Capitalised().Markdown())
}

// appliesTo is the sentence that lists the places of a change, to follow one that named none.
func appliesTo(places []string) string {
	return " This applies to " + entryList(places, MorePlace) + "."
}

// addresses lists the places of findings. Inside a scope, each leaves out what the scope has said.
func (e Entry) addresses(findings []*finding.Finding, scope string) []string {
	return lists.Distinct(findings, func(f *finding.Finding) string {
		place := e.PlaceOf(f)
		if scope != "" {
			return cmp.Or(place.Path.String(), place.Subject.ShortName())
		}
		return place.Address(finding.AsInChangelog)
	})
}

// subjects lists the addresses of the findings' subjects.
func (e Entry) subjects(findings []*finding.Finding) []string {
	return lists.Distinct(findings, func(f *finding.Finding) string { return e.PlaceOf(f).Whole().Address(finding.AsInChangelog) })
}

// AsNewInputs lists the inputs that the same subjects have all gained. Each cause is one input.
func (e Entry) AsNewInputs() string {
	var names []string
	for _, same := range lists.Groups(e.Findings, func(f *finding.Finding) string { return f.Cause }) {
		if path := same[0].Path; Group(same).allAt(path) {
			names = append(names, path.String())
		} else {
			names = append(names, path.Leaf())
		}
	}

	added := e.addedInputs(names)
	subjects := e.subjects(e.Findings)
	if len(subjects) == 1 {
		return text.Code(subjects[0]) + ": " + added + "."
	}
	return added + " to " + entryList(subjects, "other") + "."
}

// AsScatteredInputs lists new inputs of unrelated subjects, each by its address.
func (e Entry) AsScatteredInputs() string {
	return e.addedInputs(e.addresses(e.Findings, "")) + "."
}

// addedInputs begins the sentence for new inputs.
func (e Entry) addedInputs(names []string) string {
	noun := termsOf(e.Findings).input
	list := entryList(names, "more "+noun)
	if len(names) > 1 {
		noun += "s"
	}
	return "Added the " + noun + " " + list
}

// entryList lists the names that fit in about two lines as code, and counts the rest with a noun.
func entryList(names []string, rest string) string {
	shown := fitting(names, itemsShown)
	if shown == len(names)-1 {
		// To count one more would take as much room as to name it.
		shown++
	}

	items := lists.Map(names[:shown], text.Code)
	if shown < len(names) {
		items = append(items, text.Count(len(names)-shown, rest))
	}
	return text.List(items, "and")
}

// WithFullStop is s, ending in a full stop.
func WithFullStop(s string) string { return strings.TrimSuffix(s, ".") + "." }
