package changelog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// What an entry counts where it stops listing. The check reads these counts back.
const (
	morePlace = "more place"
	moreInput = "more input"
)

// describe is a topic's entry, as Markdown.
func (c *changes) describe(t topic) string {
	lead, places := t.findings[0], lists.Distinct(t.findings, c.current)
	if t.kind == note.Feature && lead.Path == "" && !c.isNewVersion(lead) {
		nouns := lists.Distinct(t.findings, func(f *diff.Finding) string { return text.TitleCase(text.Markdown(f.Words().Noun)) })
		return "**New " + text.List(nouns, "and") + ":** " + some(lists.Distinct(places, func(p place) string { return p.name }), morePlace)
	}
	scope := scopeOf(places)
	var sentences []string
	if scope != "" {
		sentences = append(sentences, text.Code(scope)+":")
	}
	const sayingsShown = 3
	sayings := sayingsOf(t.findings)
	for _, same := range sayings[:min(sayingsShown, len(sayings))] {
		sentences = append(sentences, c.say(same, scope))
	}
	if len(sayings) > sayingsShown {
		sentences = append(sentences, "Similar changes apply to "+some(c.addresses(slices.Concat(sayings[sayingsShown:]...), scope), morePlace)+".")
	}
	if len(places) == 1 && len(lead.UsedBy) > 0 {
		sentences = append(sentences, "This affects "+some(lead.UsedBy, "other")+".")
	}
	if languages := diff.LanguagesOf(t.findings); languages != nil && t.kind == note.Notice {
		sentences = append(sentences, "Only "+diff.LanguageNames(languages)+" programs are affected.")
	}
	return strings.TrimSpace(strings.Join(append(sentences, c.remedy(t)), " "))
}

// scopeOf is what an entry opens with: the one subject of its fields, or the one API version of its kinds.
func scopeOf(places []place) string {
	scopes := lists.Distinct(places, func(p place) string {
		switch {
		case p.path != "":
			return p.address()
		case len(places) > 1:
			return p.apiVersion()
		}
		return ""
	})
	if len(scopes) > 1 {
		return ""
	}
	return scopes[0]
}

// addresses lists the places of findings, as seen from an entry's scope.
func (c *changes) addresses(findings []*diff.Finding, scope string) []string {
	return lists.Distinct(findings, func(f *diff.Finding) string {
		switch p := c.current(f); {
		case scope != "":
			return cmp.Or(p.path, p.short())
		case p.path != "":
			return p.address() + "." + p.path
		default:
			return p.address()
		}
	})
}

// sayingsOf groups the findings that the same words tell of.
func sayingsOf(findings []*diff.Finding) [][]*diff.Finding {
	return lists.Groups(findings, func(f *diff.Finding) string { return cmp.Or(f.Wording.Common, f.Words().Change+f.Wording.Instead) })
}

// say words one change in all of its places.
func (c *changes) say(same []*diff.Finding, scope string) string {
	first, places := same[0], c.addresses(same, scope)
	words := first.Words().ForUsers()
	if slices.ContainsFunc(same, func(f *diff.Finding) bool { return f.Wording.Qualifier != words.Qualifier }) {
		words.Qualifier = ""
	}
	if first.Path != "" && slices.ContainsFunc(same, func(f *diff.Finding) bool { return f.Wording.Noun != words.Noun }) {
		words.Noun = "property"
	}
	noun, what, field := text.Capitalised(text.Prose(words.Noun)), sentence(text.Prose(words.Predicate())), diff.Leaf(first.Path)
	switch {
	case noun == "":
		// A saved report may hold only the message.
		return what + " This applies to " + some(places, morePlace) + "."
	case len(places) > 1 && words.Common != "":
		return sentence(text.Capitalised(text.Prose(words.Common))) + " This applies to " + some(places, morePlace) + "."
	case len(places) > 1 && scope == "" && field != "" && !slices.ContainsFunc(same, func(f *diff.Finding) bool { return diff.Leaf(f.Path) != field }):
		if !slices.ContainsFunc(same, func(f *diff.Finding) bool { return f.Path != field }) {
			places = lists.Distinct(same, func(f *diff.Finding) string { return c.current(f).address() })
		}
		return noun + " " + text.Code(field) + " " + what + " This applies to " + some(places, morePlace) + "."
	case field == "" && scope == "":
		// The noun tells the subject's kind.
		places[0] = first.Subject
	}
	said := noun + " " + text.Code(places[0]) + " " + what
	if len(places) > 1 {
		said += " The same goes for " + some(places[1:], morePlace) + "."
	}
	return said
}

// newInputs lists the inputs that the same subjects have gained.
func (c *changes) newInputs(t topic) string {
	var names []string
	for _, same := range lists.Groups(t.findings, func(f *diff.Finding) string { return f.Cause }) {
		name := same[0].Path
		if slices.ContainsFunc(same, func(f *diff.Finding) bool { return f.Path != name }) {
			name = diff.Leaf(name)
		}
		names = append(names, name)
	}
	added := "Added the input "
	if len(names) > 1 {
		added = "Added the inputs "
	}
	added += some(names, moreInput)
	subjects := lists.Distinct(t.findings, func(f *diff.Finding) string { return c.current(f).address() })
	if len(subjects) == 1 {
		return text.Code(subjects[0]) + ": " + added + "."
	}
	return added + " to " + some(subjects, "other") + "."
}

// scatteredInputs lists the new inputs of unrelated subjects.
func (c *changes) scatteredInputs(findings []*diff.Finding) string {
	return "Added the inputs " + some(c.addresses(oneOfEachCause(findings), ""), moreInput) + "."
}

// remedy is what users should do about a topic, as Markdown, unless its sentences have said so.
func (c *changes) remedy(t topic) string {
	f := t.findings[0]
	advice := f.Rule.Row().RemedyFor(f)
	warning := note.Plain(strings.Join(strings.Fields(f.Deprecation), " "))
	switch namesake := c.namesakeOf(f); {
	case t.kind == note.Feature, f.Replacement != "", f.Status && !f.Rule.Is(diff.Removal):
		return ""
	case t.kind == note.Deprecation && warning == "":
		return ""
	case t.kind == note.Deprecation:
		return sentence(warning)
	case warning != "":
		// It speaks of a removal that is still to come.
		return "Its deprecation said: " + sentence(warning)
	case namesake != "":
		return "The new " + text.Code(namesake) + " may take its place."
	case advice == "":
		return text.Prose(f.Rule.Row().Effect)
	}
	if f.Waived && f.Severity == diff.Breaking {
		// The release does not count as breaking, so it cannot ask something of everyone.
		return "If this affects you, " + strings.ToLower(advice[:1]) + advice[1:]
	}
	return advice
}

// namesakeOf is what the release adds under the name of something that it removes: in another module, group or block, or shortened.
func (c *changes) namesakeOf(f *diff.Finding) string {
	if !f.Rule.Is(diff.Gone) {
		return ""
	}
	s := subjectOf(f)
	for _, added := range c.added[placeAt(f).lastName()] {
		sameKind := added.SubjectKind == s.kind || added.SubjectKind == schema.KindKind && s.kind == schema.KindCRD
		switch {
		case f.Path == "" && sameKind && s.isCalled(subjectOf(added).short()):
			return added.Subject
		case f.Path != "" && added.Path != f.Path:
			return added.Path
		}
	}
	// A sibling may have the name without its first words: name for queue_name.
	for _, rest, more := strings.Cut(diff.Leaf(f.Path), "_"); more; _, rest, more = strings.Cut(rest, "_") {
		shortened := diff.Child(diff.Parent(f.Path), rest)
		if slices.ContainsFunc(c.added[place{s, rest}], func(added *diff.Finding) bool { return added.Path == shortened }) {
			return shortened
		}
	}
	return ""
}

// isNewVersion reports whether a kind that is now served has another version that changed, and so is not new itself.
func (c *changes) isNewVersion(added *diff.Finding) bool {
	return added.SubjectKind == schema.KindKind && c.changedKinds[subjectOf(added).short()]
}

// some lists the names that fit in about two lines as code, and counts the rest.
func some(names []string, rest string) string {
	const fewest, most, room = 2, 8, 200
	shown := min(most, len(names))
	for shown > fewest && len(strings.Join(names[:shown], "")) > room {
		shown--
	}
	if shown == len(names)-1 {
		shown++
	}
	var items []string
	for _, name := range names[:shown] {
		items = append(items, text.Code(name))
	}
	if shown < len(names) {
		items = append(items, text.Count(len(names)-shown, rest))
	}
	return text.List(items, "and")
}

func sentence(s string) string {
	if strings.HasSuffix(s, ".") {
		return s
	}
	return s + "."
}
