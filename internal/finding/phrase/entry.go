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

// RestNouns returns the phrases with which a changelog entry counts the places that it does not list, as in
// "and 3 more places". The changelog check looks for them, so that such an entry also covers the unlisted findings.
func RestNouns() []string { return []string{MorePlace, "more input", "more argument", "more field"} }

// Scope returns the name that a changelog entry starts with, as in "resource/acme_queue: …". That is the subject,
// if all the findings are fields of one subject, or the API version, if they are several Kubernetes kinds of one
// version. Otherwise it is "".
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

// AsChanges returns the text of a changelog entry that describes changes, in Markdown. It starts with the subject or API
// version that all the findings share, if any. The first few distinct changes get a sentence or two each, and the places
// of the rest are only listed. For one place in a shared type, it ends with the subjects that use the type.
func (e Entry) AsChanges() string {
	var sentences []string
	scope := e.Scope()
	if scope != "" {
		sentences = append(sentences, text.Code(scope)+":")
	}
	sentences = append(sentences, e.changes(scope))

	if users := e.Findings[0].UsedBy; len(users) > 0 && len(e.places()) == 1 {
		sentences = append(sentences, "This affects "+entryList(users, "other")+".")
	}
	return strings.Join(sentences, " ")
}

// changes returns the sentences for the entry's first few changes, and one that lists the places of the rest.
// scope is the subject or API version that the entry has already named, or "".
func (e Entry) changes(scope string) string {
	const changesShown = 3

	var sentences []string
	changes := groups(e.Findings, InChangelog)
	for _, change := range changes[:min(changesShown, len(changes))] {
		sentences = append(sentences, e.change(change, scope))
	}
	if len(changes) > changesShown {
		rest := e.addresses(slices.Concat(changes[changesShown:]...), scope)
		sentences = append(sentences, "Similar changes apply to "+entryList(rest, MorePlace)+".")
	}
	return strings.Join(sentences, " ")
}

// Demand returns the sentence of a changelog entry, in Markdown, that says what a new or edited rule or pattern demands.
// It quotes the rule's message, or else its source. It is "" for other changes, and for an entry with several causes.
func (e Entry) Demand() string {
	const longestSource = 200

	lead := e.Findings[0]
	source := text.SingleSpaced(lead.Change.After)
	isPattern := lead.Rule == finding.PatternChanged || lead.Change.Form == finding.PatternAdded
	switch {
	case !lists.All(e.Findings, func(f *finding.Finding) bool { return f.Cause == lead.Cause }):
		return ""
	case lead.Change.RuleMessage != "":
		return quoteRuleMessage(lead)
	case source == "" || len(source) > longestSource:
		return ""
	case isPattern:
		return "The new pattern is " + text.Code(lead.Change.After) + "."
	case isAboutCELRule(lead):
		return "The new rule is " + text.Code(source) + "."
	}
	return ""
}

// change returns the Markdown sentences of a changelog entry for one change, which the findings in g have in one or more
// places. scope is the subject or API version that the entry has already named and that the places omit, or "".
func (e Entry) change(g Group, scope string) string {
	first := g[0]
	words := g.words(InChangelog)
	places := e.addresses(g, scope)
	field := first.Path.Leaf()
	isOneFieldName := field != "" && lists.All(g, func(f *finding.Finding) bool { return f.Path.Leaf() == field })

	switch {
	case words.Noun == "":
		// A finding from one of the oldest saved reports has only a whole message, with no name to replace.
		return WithFullStop(words.Predicate().Markdown()) + appliesTo(places)
	case len(places) > 1 && words.Common != "":
		// One sentence describes the whole cause, such as that a module moved.
		return WithFullStop(words.Common.Capitalised().Markdown()) + appliesTo(places)
	case len(places) > 1 && scope == "" && isOneFieldName:
		// Several subjects have a field of this name. If it is at the top level of each, naming the subjects is enough.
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

// about returns a finding's sentence in Markdown, with a capital and a full stop, and with name as the name of its place:
// "Input `name` was removed." Changelogs and guides name places differently than reports do.
func (w Words) about(name string) string {
	w.Name = name
	return WithFullStop(w.Sentence().Capitalised().Markdown())
}

// appliesTo is the sentence that lists the places of a change, to follow one that named none.
func appliesTo(places []string) string {
	return " This applies to " + entryList(places, MorePlace) + "."
}

// addresses returns the distinct places of some findings, as a changelog entry writes them. If scope is not empty, the
// entry has already named their subject or API version, so only the field's path or the kind's short name is given.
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

// AsNewInputs returns the text of a changelog entry for new inputs that the same subjects have all gained, such as "Added
// the inputs `a` and `b` to `acme:index:Bus` and `acme:index:Queue`." Each cause is one input. It is named by its path if
// that is the same in every subject, and otherwise by its last name.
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

// AsScatteredInputs returns the text of one changelog entry for new inputs that belong to different subjects. Each input
// is named in full, with its subject.
func (e Entry) AsScatteredInputs() string {
	return e.addedInputs(e.addresses(e.Findings, "")) + "."
}

// addedInputs returns the start of a changelog entry for new inputs, such as "Added the arguments `a` and `b`". The noun
// is the one that the schema's format uses: input, argument or field.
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
	shown := countThatFit(names, itemsShown)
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

// JoinSentences puts a space between those sentences that are not empty.
func JoinSentences(sentences ...string) string {
	return strings.Join(lists.Reject(sentences, func(sentence string) bool { return sentence == "" }), " ")
}
