package guide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// nameInSection is what the section of the change's owner calls the changed place. That is its
// whole path in the owner, such as redrive.maxReceives, or its type's name and its own where no path is known.
func (c change) nameInSection() string {
	isInUnusedType := c.owner.isPackage() && c.Subject.Kind == schema.KindType
	switch {
	case c.Path.IsEmpty():
		return c.nameOfSubject()
	case c.lacksPath, isInUnusedType:
		return c.Address(finding.Bare)
	}
	return c.path().String()
}

// nameInSharedTopic is what a topic with several owners calls the changed place.
// That is only the last name of its path, since the rest differs from owner to owner.
func (c change) nameInSharedTopic() string {
	if c.Path.IsEmpty() {
		return c.nameOfSubject()
	}
	return c.Path.Leaf()
}

// nameOfSubject names the subject of a change that is not to a field: an owner as users write it, and a type by its token.
func (c change) nameOfSubject() string {
	if c.isToWholeOwner() {
		return c.owner.address()
	}
	return c.Subject.Name
}

// holder is the address of what has the changed field: acme_queue.retry for acme_queue.retry.count.
// It is the owner's address where no path to a field is known.
func (c change) holder() string {
	if c.Path.IsEmpty() || c.lacksPath {
		return c.owner.address()
	}
	return finding.Place{Subject: c.owner.Key, Path: c.path().Parent()}.Address(finding.AsInCode)
}

// whereabouts lists the owners of the topic's changes, and the objects in them that hold the changed fields.
func (t topic) whereabouts() phrase.Whereabouts {
	return phrase.Whereabouts{
		Holders: lists.Distinct(t, change.holder),
		Owners:  lists.Distinct(t.owners(), owner.address),
	}
}

// groupByWording groups the changes that differ only in their places, so that one item can name several.
func (t topic) groupByWording() [][]change {
	type wording struct {
		change                phrase.Key
		severity              finding.Severity
		remedy, before, after string
	}
	return lists.Groups(t, func(c change) wording {
		return wording{phrase.KeyOf(c.Finding, phrase.InGuide), c.Severity, c.remedy, c.Change.Before, c.Change.After}
	})
}

// stepsInSection makes the list items for an owner's own changes, one for all that are worded alike.
func (t topic) stepsInSection() []phrase.Step {
	var steps []phrase.Step
	for _, alike := range t.groupByWording() {
		byName := lists.Groups(alike, change.nameInSection)
		steps = append(steps, newStep(slices.Concat(byName...), change.nameInSection))
	}

	slices.SortStableFunc(steps, compareSteps)
	return steps
}

// compareSteps orders the items of a section by how much they hurt. Harm to state comes first even where it is
// only a risk, since users find the other breaks as soon as they try the upgrade, and can mend those by an edit.
func compareSteps(a, b phrase.Step) int {
	first := a.Findings[0]
	second := b.Findings[0]
	return cmp.Or(
		finding.TrueFirst(first.Rule.Is(finding.HarmsState), second.Rule.Is(finding.HarmsState)),
		finding.CompareHarm(first, second),
	)
}

// stepsInSharedTopic makes the list items for changes that several owners share. If all the items are
// in the same places, those are given once, as common. Otherwise common is empty, and each item has its own.
func (t topic) stepsInSharedTopic() (common phrase.Whereabouts, steps []phrase.Step) {
	var groups []topic
	for _, alike := range t.groupByWording() {
		groups = append(groups, splitByHolders(alike)...)
	}
	for _, group := range groups {
		steps = append(steps, newStep(group, change.nameInSharedTopic))
	}
	if t[0].isToWholeOwner() {
		// The items' names are those of the owners, so there is no more to say of where they are.
		return phrase.Whereabouts{}, steps
	}

	everywhere := t.whereabouts()
	own := lists.Map(groups, topic.whereabouts)
	if lists.All(own, func(where phrase.Whereabouts) bool { return len(where.Holders) == len(everywhere.Holders) }) {
		return everywhere, steps
	}
	for i := range steps {
		steps[i].Where = own[i]
	}
	return phrase.Whereabouts{}, steps
}

// splitByHolders divides like changes so that, in each group, every name is in every holder.
// An item that says "Each of a and b was removed. This is in x and y." is then true of all four places.
func splitByHolders(alike []change) []topic {
	holdersOfName := func(sameName []change) string {
		if sameName[0].isToWholeOwner() {
			return ""
		}
		holders := lists.Distinct(sameName, change.holder)
		slices.Sort(holders)
		return fmt.Sprint(holders)
	}

	var groups []topic
	byName := lists.Groups(alike, change.nameInSharedTopic)
	for _, sameHolders := range lists.Groups(byName, holdersOfName) {
		groups = append(groups, slices.Concat(sameHolders...))
	}
	return groups
}

// newStep makes one list item of changes that are worded alike, with their places named by nameOf.
func newStep(alike []change, nameOf func(change) string) phrase.Step {
	first := alike[0]
	names := lists.Distinct(alike, nameOf)
	if len(names) == 1 && first.isToWholeOwner() {
		// The sentence opens with the subject's kind, as in "Data source acme_queue", so the name needs no prefix.
		names[0] = first.Subject.Name
	}
	return phrase.Step{
		Findings: lists.Distinct(alike, func(c change) *finding.Finding { return c.Finding }),
		Names:    names,
		Remedy:   first.remedy,
	}
}

// title is the heading of a shared topic, in Markdown. It names the changed field if there is only one, and else the owners.
func (t topic) title() string {
	lead := t[0].Finding
	if t[0].isToWholeOwner() {
		return phrase.TitleOfRule(lead)
	}

	names := lists.Distinct(t, func(c change) string { return cmp.Or(c.Path.Leaf(), c.Subject.Name) })
	if len(names) == 1 {
		return phrase.TitleWithName(lead, names[0])
	}
	return phrase.TitleWithOwners(lead, lists.Map(t.owners(), owner.address))
}
