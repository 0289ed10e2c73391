package guide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func codeList(names []string) string { return text.List(lists.Distinct(names, text.Code), "and") }

// name is what a change's sentence calls its place: in a section the whole path, and in a shared topic only its end.
func (c change) name(isShared bool) string {
	switch {
	case c.isWhole():
		return c.owner.Address()
	case c.Path == "":
		return c.Subject
	case isShared:
		return diff.Leaf(c.Path)
	case c.isAdrift || c.owner.Kind == "" && c.SubjectKind == schema.KindType:
		return c.Subject + "." + c.Path
	}
	return c.path()
}

// holder is the owner, or the field in it, that has the change's place.
func (c change) holder() string {
	if c.Path == "" || c.isAdrift {
		return c.owner.Address()
	}
	return strings.TrimSuffix(c.owner.Address()+"."+diff.Parent(c.path()), ".")
}

func (t topic) holders() []string { return lists.Distinct(t, change.holder) }

// whereabouts names every owner, but not every one of many paths in them.
func (t topic) whereabouts() string {
	const mostPaths = 6
	holders, owners := t.holders(), lists.Distinct(t.owners(), owner.Address)
	if len(holders) <= mostPaths || slices.Equal(holders, owners) {
		return codeList(holders)
	}
	return fmt.Sprintf("%d places of %s, such as %s", len(holders), codeList(owners), text.Code(holders[0]))
}

// sayings groups the changes that one sentence tells of. In a shared topic, each of its names is in each of its holders.
func (t topic) sayings() (sayings []topic) {
	isShared := len(t.owners()) > 1
	for _, alike := range lists.Groups(t, func(c change) [6]string {
		return [6]string{string(c.Severity), c.Wording.Change, c.Wording.Instead, c.remedy, c.Before, c.After}
	}) {
		byName := lists.Groups(alike, func(c change) string { return c.name(isShared) })
		for _, same := range lists.Groups(byName, func(named []change) string {
			if !isShared || named[0].isWhole() {
				return ""
			}
			return fmt.Sprint(slices.Sorted(slices.Values(topic(named).holders())))
		}) {
			sayings = append(sayings, slices.Concat(same...))
		}
	}
	return sayings
}

// items words a topic as a list. Where all of a shared topic's items have the same holders, lead names those.
func (t topic) items() (lead string, items []string) {
	isShared, sayings := len(t.owners()) > 1, t.sayings()
	namesHolders := isShared && !t[0].isWhole()
	if namesHolders && !slices.ContainsFunc(sayings, func(same topic) bool { return len(same.holders()) != len(t.holders()) }) {
		lead, namesHolders = "In "+t.whereabouts()+":", false
	}
	for _, same := range sayings {
		sentences := []string{"-"}
		if same[0].Severity != diff.Breaking {
			sentences = append(sentences, "*May affect you:*")
		}
		if sentences = append(sentences, same.sentence(isShared)); namesHolders {
			sentences = append(sentences, "This is in "+same.whereabouts()+".")
		}
		if same[0].remedy != "" {
			sentences = append(sentences, same[0].remedy)
		}
		if languages := diff.LanguagesOf(lists.Distinct(same, func(c change) *diff.Finding { return c.Finding })); languages != nil {
			sentences = append(sentences, "Only "+diff.LanguageNames(languages)+" programs are affected.")
		}
		item := strings.Join(sentences, " ")
		for _, edited := range [][2]string{{"Was", same[0].Before}, {"Now", same[0].After}} {
			if edited[1] != "" {
				item += "\n  - " + edited[0] + ": " + text.Code(text.Brief(strings.Join(strings.Fields(edited[1]), " "), 400))
			}
		}
		items = append(items, item)
	}
	return lead, items
}

func (t topic) sentence(isShared bool) string {
	words := t[0].Wording.ForUsers()
	words.Qualifier = ""
	predicate := strings.TrimSuffix(text.Prose(words.Predicate()), ".") + "."
	names := lists.Distinct(t, func(c change) string { return c.name(isShared) })
	switch {
	case len(names) > 1:
		return "Each of " + codeList(names) + " " + predicate
	case t[0].isWhole():
		names[0] = t[0].Subject // The noun tells its kind.
	case slices.ContainsFunc(t, func(c change) bool { return c.Wording.Noun != words.Noun }):
		words.Noun = "property"
	}
	return text.Capitalised(text.Prose(words.Noun)) + " " + text.Code(names[0]) + " " + predicate
}

// title heads a shared topic: its rule, with its field or else its first owner. It holds no count, so that it stays as later releases add to the topic.
func (t topic) title() string {
	title := text.Markdown(t[0].Rule.Row().Title)
	switch names := lists.Distinct(t, func(c change) string { return cmp.Or(diff.Leaf(c.Path), c.Subject) }); {
	case t[0].isWhole():
		return title
	case len(names) == 1:
		return title + ": " + text.Code(names[0])
	case len(t.owners()) == 2:
		return title + " in " + codeList(lists.Distinct(t.owners(), owner.Address))
	}
	return title + " in " + text.Code(t[0].owner.Address()) + " and others"
}
