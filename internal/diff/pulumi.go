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

// comparePulumi is the driver for Pulumi package schemas. It first compares the subjects that both sides have, and
// reports the added and removed members, which are the resources and functions. Added and removed types come
// afterwards, since most of them come or go with a member or a property, and then need no separate finding. The
// package's own settings and dependencies come last.
func (c *comparison) comparePulumi() error {
	changed, removed, added := c.partition()
	p := &pulumiComparison{comparison: c, oldUsers: newTypeUsers(c.old)}
	p.oldUsage = newUsageGraph(slices.Concat(changed, removed), p.oldUsers.parentsOf, p.oldUsers.directUsage)

	// Changes to names in the Go SDK do not depend on the steps below, so they are found concurrently.
	goNameWalkers := make(chan []*walker, 1)
	go func() { goNameWalkers <- c.walkGoNames(slices.Concat(removed, added)) }()

	changedOrAdded := c.referrers(slices.Concat(changed, added))
	unchanged := c.referrers(p.unchangedUsersOfRemovedTypes(changed, removed))
	isBroken := c.reportBrokenReferences(slices.Concat(changedOrAdded, unchanged))

	// Pair the removed and added subjects that are really renames.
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

// unchangedUsersOfRemovedTypes returns the unchanged entries that refer to a removed type. Their references are broken
// in the new schema, and would otherwise be missed, because unchanged entries are not compared.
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
	p.walkers = append(p.walkers, lists.MapInParallel(keys, walk)...)
}

// walkPair compares a Pulumi resource, function or named type that both sides have, perhaps under different names, and
// returns the walker with the findings. key is its old name. A named type counts as an input, an output or both,
// according to how the old side's resources and functions use it.
func (p *pulumiComparison) walkPair(key schema.Key) *walker {
	w, before, after := p.beginPair(key)
	if w.err != nil {
		return w
	}
	w.compareOverlays(before.Overlay, after.Overlay)

	// A subject's types are named after it. If users see it renamed, the new names of those types need no findings.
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

// walkRemovedMember returns a walker with the finding on a Pulumi resource or function that only the old side has. A
// function that implemented a removed method gets no finding, since the resource already has one for the method.
func (p *pulumiComparison) walkRemovedMember(key schema.Key) *walker {
	w := p.walkRemoved(key)
	if w.isMethod(p.old, key) && !w.isMethod(p.new, key) {
		w.drafts = nil
	}
	return w
}

// walkAddedMember returns a walker with the finding on a Pulumi resource or function that only the new side has. A
// function that implements a new method gets no finding, since the resource already has one for the method.
func (p *pulumiComparison) walkAddedMember(key schema.Key) *walker {
	w := p.walkAdded(key)
	if w.isMethod(p.new, key) && !w.isMethod(p.old, key) {
		w.drafts = nil
	}
	return w
}

// sumUpFirstReplacementMarks replaces the findings on properties that gained willReplaceOnChanges with one finding on
// the package, if there are several and the old schema never used that keyword. It then most likely means that the
// schema's generator has started to document what the provider always did. A single new mark is taken as a real change,
// and keeps its finding.
func (p *pulumiComparison) sumUpFirstReplacementMarks() {
	markCount := 0
	for _, w := range p.walkers {
		markCount += len(w.replacementMarks)
	}
	if markCount < 2 || p.old.Package.DeclaresReplacement() {
		return
	}

	for _, w := range p.walkers {
		w.drafts = lists.Without(w.drafts, w.replacementMarks)
	}
	summary := p.newPackageWalker()
	summary.note(wholeSubject, finding.ReplacementDeclared).to(finding.Count(markCount))
	p.walkers = append(p.walkers, summary)
}
