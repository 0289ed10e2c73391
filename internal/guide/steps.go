package guide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func codeList(names []string) string { return text.List(lists.Distinct(names, text.Code), "and") }

// name is what a change's sentence calls its place: in a section the whole path, and in a shared topic only its end.
func (c change) name(isShared bool) string {
	switch {
	case c.isWhole():
		return c.owner.address()
	case c.Path.IsEmpty():
		return c.Subject.Name
	case isShared:
		return c.Path.Leaf()
	case c.isAdrift || c.owner.Kind == "" && c.Subject.Kind == schema.KindType:
		return c.Address(finding.Bare)
	}
	return c.path().String()
}

// holder is the owner, or the field in it, that has the change's place.
func (c change) holder() string {
	if c.Path.IsEmpty() || c.isAdrift {
		return c.owner.address()
	}
	return finding.Place{Subject: c.owner.Key, Path: c.path().Parent()}.Address(finding.AsInCode)
}

func (t topic) holders() []string { return lists.Distinct(t, change.holder) }

// whereabouts names every owner, but not every one of many paths in them.
func (t topic) whereabouts() string {
	const mostPaths = 6
	holders, owners := t.holders(), lists.Distinct(t.owners(), owner.address)
	if len(holders) <= mostPaths || slices.Equal(holders, owners) {
		return codeList(holders)
	}
	return fmt.Sprintf("%d places of %s, such as %s", len(holders), codeList(owners), text.Code(holders[0]))
}

// sayings groups the changes that one sentence tells of. In a shared topic, each of its names is in each of its holders.
func (t topic) sayings() (sayings []topic) {
	isShared := len(t.owners()) > 1
	type identity struct {
		change                phrase.Key
		severity              finding.Severity
		remedy, before, after string
	}
	for _, alike := range lists.Groups(t, func(c change) identity {
		return identity{phrase.KeyOf(c.Finding, phrase.InGuide), c.Severity, c.remedy, c.Change.Before, c.Change.After}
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
		step := phrase.Step{
			Findings: lists.Distinct(same, func(c change) *finding.Finding { return c.Finding }),
			Names:    lists.Distinct(same, func(c change) string { return c.name(isShared) }),
			Remedy:   same[0].remedy,
		}
		if len(step.Names) == 1 && same[0].isWhole() {
			// The sentence's noun tells the subject's kind, so its name needs no prefix.
			step.Names[0] = same[0].Subject.Name
		}
		if namesHolders {
			step.Where = same.whereabouts()
		}
		items = append(items, step.Markdown())
	}
	return lead, items
}

// title heads a shared topic: its rule, with its field or else its first owner. It holds no count, so that it stays as later releases add to the topic.
func (t topic) title() string {
	title := text.Markdown(phrase.Explain(t[0].Finding).Title)
	switch names := lists.Distinct(t, func(c change) string { return cmp.Or(c.Path.Leaf(), c.Subject.Name) }); {
	case t[0].isWhole():
		return title
	case len(names) == 1:
		return title + ": " + text.Code(names[0])
	case len(t.owners()) == 2:
		return title + " in " + codeList(lists.Distinct(t.owners(), owner.address))
	}
	return title + " in " + text.Code(t[0].owner.address()) + " and others"
}
