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

// nameInSection returns the name by which a resource's or kind's section of the guide refers to what changed. For a
// field, that is its full path in the resource, such as redrive.maxReceives. If the field is in a shared type to which
// no path is known, it is the type's name and the field's. A change that is not to a field gives the subject's name.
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

// nameInSharedTopic returns the name by which the guide refers to what changed, in a topic that affects several
// resources or kinds. For a field that is only the last name of its path, since the rest differs from one resource to
// the next.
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

// holder returns the address of the object that contains the changed field, by which the guide says where a change is:
// acme_queue.retry for acme_queue.retry.count. If the change is not to a field, or no path to it is known, that is the
// address of the resource or kind.
func (c change) holder() string {
	if c.Path.IsEmpty() || c.lacksPath {
		return c.owner.address()
	}
	return finding.Place{Subject: c.owner.Key, Path: c.path().Parent()}.Address(finding.AsInCode)
}

// whereabouts returns where a topic's changes are, for the guide's sentence "This is in …": the affected resources or
// kinds (Owners), and the objects in them that contain the changed fields (Holders), such as acme_queue.retry.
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
		ruleMessage           string
	}
	return lists.Groups(t, func(c change) wording {
		key := phrase.KeyOf(c.Finding, phrase.InGuide)
		return wording{key, c.Severity, c.remedy, c.Change.Before, c.Change.After, c.Change.RuleMessage}
	})
}

// stepsInSection returns the list items (steps) for the changes in one resource's or kind's section of the guide, the
// most harmful first. Changes that differ only in their field share one item, which names all those fields.
func (t topic) stepsInSection() []phrase.Step {
	var steps []phrase.Step
	for _, alike := range t.groupByWording() {
		byName := lists.Groups(alike, change.nameInSection)
		steps = append(steps, newStep(slices.Concat(byName...), change.nameInSection))
	}

	slices.SortStableFunc(steps, func(a, b phrase.Step) int { return compareByHarm(a.Findings[0], b.Findings[0]) })
	return steps
}

// compareByHarm orders the findings of a list in the guide with the most harmful first. Harm to stored state comes first
// even if it is only risky, since users notice the other breaks as soon as they try the upgrade, and can fix those by
// editing their code.
func compareByHarm(a, b *finding.Finding) int {
	return cmp.Or(
		lists.TrueFirst(a.HarmsState(), b.HarmsState()),
		finding.CompareHarm(a, b),
	)
}

// stepsInSharedTopic returns the list items (steps) for a topic that affects several resources or kinds, and says where
// the changes are. If every item applies to the same objects, those are returned as common, to be named once above the
// list. Otherwise common is empty, and each item names its own.
func (t topic) stepsInSharedTopic() (common phrase.Whereabouts, steps []phrase.Step) {
	var groups []topic
	for _, alike := range t.groupByWording() {
		groups = append(groups, splitByHolders(alike)...)
	}
	slices.SortStableFunc(groups, func(a, b topic) int { return compareByHarm(a[0].Finding, b[0].Finding) })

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

// splitByHolders divides changes with the same wording into groups that can each be one list item of the guide. Fields
// are grouped only if they changed in exactly the same containing objects (holders). An item that says "Each of a and b
// was removed. This is in x and y." is then true of all four combinations.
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

// newStep returns one list item of the guide (a step) for changes that have the same wording and advice. nameOf gives
// the name by which the item refers to each changed field or subject.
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

// title returns the Markdown heading for a topic that affects several resources or kinds. If they are affected as a
// whole, as by their removal, or by Kubernetes itself, it is just the title that a report has. Otherwise it also names
// the changed field if there is only one, or else the resources.
func (t topic) title() string {
	lead := t[0].Finding
	if t[0].isToWholeOwner() || t.isUpstream() {
		return phrase.TitleOfRule(lead)
	}

	names := lists.Distinct(t, func(c change) string { return cmp.Or(c.Path.Leaf(), c.Subject.Name) })
	if len(names) == 1 {
		return phrase.TitleWithName(lead, names[0])
	}
	return phrase.TitleWithOwners(lead, lists.Map(t.owners(), owner.address))
}
