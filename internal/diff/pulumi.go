package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// pulumiComparison is the state of the driver for Pulumi package schemas.
// A member, here, is a resource, a function or the provider, as opposed to a type that those use.
type pulumiComparison struct {
	*comparison
	// oldUsers and oldUsage tell who uses the types of the old side: directly, and at any depth.
	oldUsers *typeUsers
	oldUsage *usageGraph
	// walkers holds all those that have finished.
	walkers []*walker
}

// comparePulumi is the driver for Pulumi package schemas. It compares the members and the types that stay, and
// reports the members that come and go. Only then does it turn to the types that come and go,
// since most of them do so with a member or a property, and need no finding of their own.
func (c *comparison) comparePulumi() error {
	changed, removed, added := c.partition()
	p := &pulumiComparison{comparison: c, oldUsers: newTypeUsers(c.old)}
	p.oldUsage = newUsageGraph(slices.Concat(changed, removed), p.oldUsers.parentsOf, p.oldUsers.directUsage)

	// The names in Go depend on nothing that follows, so they are worked out meanwhile.
	goNameWalkers := make(chan []*walker, 1)
	go func() { goNameWalkers <- c.walkGoNames(slices.Concat(removed, added)) }()

	changedOrAdded := c.referrers(slices.Concat(changed, added))
	unchanged := c.referrers(p.unchangedUsersOfRemovedTypes(changed, removed))
	isBroken := c.reportBrokenReferences(slices.Concat(changedOrAdded, unchanged))

	stillRemoved, stillAdded := c.findRespellings(removed, added)
	removedTypes, removedMembers := splitTypes(stillRemoved)
	addedTypes, addedMembers := splitTypes(stillAdded)
	removedMembers, addedMembers = c.findRenames(removedMembers, addedMembers)

	p.walkEach(slices.Concat(changed, sortedKeys(c.renamed)), p.walkPair)
	p.walkEach(removedMembers, p.walkRemovedMember)
	p.walkEach(addedMembers, p.walkAddedMember)

	removedTypes = lists.Reject(removedTypes, func(key schema.Key) bool { return isBroken[key] })
	p.walkRemovedAndAddedTypes(removedTypes, addedTypes, changedOrAdded)

	p.walkers = append(<-goNameWalkers, p.walkers...)
	p.sumUpFirstReplacementMarks()
	p.shareCausesOfPresence(p.walkers)
	if err := c.collect(p.walkers); err != nil {
		return err
	}

	p.reportPackageSettings()
	p.reportDependencies()
	return nil
}

// unchangedUsersOfRemovedTypes lists the entries that name a removed type and have not changed themselves.
// Nothing else looks at them, and their references are broken.
func (p *pulumiComparison) unchangedUsersOfRemovedTypes(changed, removed []schema.Key) []schema.Key {
	var users []schema.Key
	for _, key := range lists.Filter(removed, isType) {
		direct := p.oldUsers.of(key)
		users = append(users, direct.types...)
		users = append(users, direct.members...)
	}
	return lists.Without(users, slices.Concat(changed, removed))
}

// walkEach runs a walk for each key, on all cores, and keeps the finished walkers.
func (p *pulumiComparison) walkEach(keys []schema.Key, walk func(schema.Key) *walker) {
	p.walkers = append(p.walkers, inParallel(keys, walk)...)
}

// walkPair returns a walker that has compared a member or a type which both sides have, perhaps under different names.
// A type has no direction of its own, and takes that in which the old side's members use it.
func (p *pulumiComparison) walkPair(key schema.Key) *walker {
	w, before, after := p.beginPair(key)
	if w.err != nil {
		return w
	}
	w.compareOverlays(before.Overlay, after.Overlay)

	// The types of a subject are named after it, so a new name for it covers theirs.
	s := site{ignoresTypeNames: p.isRenamed(key) && !p.isRespelt(key)}
	switch key.Kind {
	case schema.KindType:
		found := p.oldUsage.usageOf(w, key)
		w.usedBy = found.users
		s.role = schema.Body
		s.use = found.use
		s.direction = found.use.direction()
		w.comparePart(s, before, after)
	case schema.KindFunction:
		w.comparePulumiFunction(s, before, after)
	default:
		w.comparePulumiResource(s, before, after)
	}
	return w
}

// walkRemovedMember returns a walker that has noted a resource or a function which only the old side has.
// The function behind a method that is gone gets no note, since the finding on the method tells of it.
func (p *pulumiComparison) walkRemovedMember(key schema.Key) *walker {
	w := p.walkRemoved(key)
	if w.isMethod(p.old, key) && !w.isMethod(p.new, key) {
		w.notes = nil
	}
	return w
}

// walkAddedMember returns a walker that has noted a resource or a function which only the new side has.
// The function behind a new method gets no note, since the finding on the method tells of it.
func (p *pulumiComparison) walkAddedMember(key schema.Key) *walker {
	w := p.walkAdded(key)
	if w.isMethod(p.new, key) && !w.isMethod(p.old, key) {
		w.notes = nil
	}
	return w
}

// sumUpFirstReplacementMarks deals with a schema that marked no property as willReplaceOnChanges, and now marks several.
// Its generator has then begun to tell what the provider always did, so one note on the package takes the place of
// those on the properties. A single mark is taken as a change that someone meant.
func (p *pulumiComparison) sumUpFirstReplacementMarks() {
	markCount := 0
	for _, w := range p.walkers {
		markCount += len(w.replacementMarks)
	}
	if markCount < 2 || p.old.Package.DeclaresReplacement() {
		return
	}

	for _, w := range p.walkers {
		w.notes = lists.Without(w.notes, w.replacementMarks)
	}
	summary := p.newPackageWalker()
	summary.note(site{}, finding.ReplacementDeclared).to(finding.Count(markCount))
	p.walkers = append(p.walkers, summary)
}
