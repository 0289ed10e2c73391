package diff

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func isType(key schema.Key) bool { return key.Kind == schema.KindType }

// splitTypes parts the keys of named types from the others.
func splitTypes(keys []schema.Key) (types, others []schema.Key) {
	for _, key := range keys {
		if isType(key) {
			types = append(types, key)
		} else {
			others = append(others, key)
		}
	}
	return types, others
}

// pulumiComparison adds what only Pulumi needs: the uses of each type, and a record of the walks.
type pulumiComparison struct {
	*comparison
	uses    *reaches
	walkers []*walker
}

func (c *comparison) comparePulumi() error {
	changed, removed, added := c.partition()
	uses := newTypeUses(c.old)
	p := &pulumiComparison{comparison: c, uses: newReaches(slices.Concat(changed, removed), uses.above, uses.own)}
	goNames := make(chan []*walker, 1)
	go func(cameOrWent []schema.Key) { goNames <- c.goNames(cameOrWent) }(slices.Concat(removed, added))
	touched := c.referrers(slices.Concat(changed, added))
	// A type that was removed may still be named by an entry that did not change.
	var untouched []schema.Key
	for _, key := range removed {
		if isType(key) {
			untouched = append(untouched, uses.namers(key)...)
		}
	}
	untouched = lists.Without(untouched, slices.Concat(changed, removed))
	broken := c.brokenReferences(slices.Concat(touched, c.referrers(untouched)))

	stillRemoved, stillAdded := c.findRespellings(removed, added)
	removedTypes, removedMembers := splitTypes(stillRemoved)
	addedTypes, addedMembers := splitTypes(stillAdded)
	removedMembers, addedMembers = c.findRenames(removedMembers, addedMembers)
	p.walk(slices.Concat(changed, slices.SortedFunc(maps.Keys(c.renamed), schema.Key.Compare)), p.pair)
	p.walk(removedMembers, p.memberRemoved)
	p.walk(addedMembers, p.memberAdded)
	p.typesGoneAndNew(slices.DeleteFunc(removedTypes, func(key schema.Key) bool { return broken[key] }), addedTypes, touched)
	p.walkers = append(<-goNames, p.walkers...)
	p.firstReplacementMarks()
	p.followInputs(p.walkers)
	if err := c.collect(p.walkers...); err != nil {
		return err
	}
	p.comparePackages()
	return nil
}

func (p *pulumiComparison) walk(keys []schema.Key, walk func(schema.Key) *walker) {
	p.walkers = append(p.walkers, inParallel(keys, walk)...)
}

func (p *pulumiComparison) pair(key schema.Key) *walker {
	return p.walkPair(key, p.subjectPair)
}

func (p *pulumiComparison) subjectPair(w *walker, before, after *schema.Subject, renamed bool) {
	key := w.subject
	w.overlays(before.Overlay, after.Overlay)
	switch key.Kind {
	case schema.KindType:
		found := p.uses.of(w, key)
		w.usedBy = found.users
		w.part(site{role: schema.Body, direction: found.use.direction(), use: found.use, absorbing: renamed}, before, after)
	case schema.KindFunction:
		w.pulumiFunction(site{absorbing: renamed}, before, after)
	default:
		w.pulumiResource(site{absorbing: renamed}, before, after)
	}
}

// firstReplacementMarks turns the marks of a schema that had none into one notice: its generator
// has begun to tell what the provider always did. A single mark is taken as meant.
func (p *pulumiComparison) firstReplacementMarks() {
	marks := 0
	for _, w := range p.walkers {
		marks += len(w.declared)
	}
	if marks < 2 || p.old.Package.DeclaresReplacement() {
		return
	}
	for _, w := range p.walkers {
		w.notes = lists.Without(w.notes, w.declared)
	}
	w := p.packageWalker()
	w.note(site{}, finding.ReplacementDeclared).to(finding.Count(marks))
	p.walkers = append(p.walkers, w)
}

// memberRemoved reports a resource or a function. A method's function goes with the method.
func (p *pulumiComparison) memberRemoved(key schema.Key) *walker {
	w := p.subjectRemoved(key)
	if w.isMethod(p.old, key) && !w.isMethod(p.new, key) {
		w.notes = nil
	}
	return w
}

func (p *pulumiComparison) memberAdded(key schema.Key) *walker {
	w := p.subjectAdded(key)
	if w.isMethod(p.new, key) && !w.isMethod(p.old, key) {
		w.notes = nil
	}
	return w
}

// typesGoneAndNew reports the types whose coming or going no other finding accounts for.
func (p *pulumiComparison) typesGoneAndNew(removed, added []schema.Key, touched []referrer) {
	p.followTypeRenames()
	taken := map[schema.Key]bool{}
	for _, key := range p.renamed {
		taken[key] = true
	}
	var explained []schema.Key
	for _, w := range p.walkers {
		for _, name := range w.explained {
			explained = append(explained, schema.TypeKey(name))
		}
	}
	removed = outermost(p.old, slices.DeleteFunc(removed, p.isRenamed), explained)

	var introduced []schema.Key
	if len(added) > 0 {
		for _, r := range touched {
			if !isType(r.key) || p.old.Entries[r.key] != nil || taken[r.key] {
				introduced = append(introduced, r.targets...)
			}
		}
	}
	// Nothing else opens a type that came with its property, and a malformed one must not pass.
	p.walk(added, func(key schema.Key) *walker {
		w := p.newWalker(key, p.new.Entries[key])
		w.decodeOnce(w.entry)
		return w
	})
	added = outermost(p.new, slices.DeleteFunc(added, func(key schema.Key) bool { return taken[key] }), introduced)

	unpaired := slices.Clone(removed)
	removed, added = p.findRenames(removed, added)
	p.walk(lists.Without(unpaired, removed), p.pair)
	p.walk(removed, func(key schema.Key) *walker {
		w := p.subjectRemoved(key)
		w.usedBy = p.uses.of(w, key).users
		return w
	})
	p.walk(added, p.subjectAdded)
}

// followTypeRenames compares each type that fields now refer to by a new name with its successors.
func (p *pulumiComparison) followTypeRenames() {
	var keys []schema.Key
	var splits []typePair
	for _, w := range p.walkers {
		for _, pair := range w.typeRenames {
			switch key := schema.TypeKey(pair.old); {
			case !p.isRenamed(key):
				p.renamed[key], keys = schema.TypeKey(pair.new), append(keys, key)
			case p.renamed[key].Name != pair.new:
				splits = append(splits, pair)
			}
		}
	}
	p.walk(keys, p.pair)
	for _, split := range lists.Without(splits, nil) {
		p.renamed[schema.TypeKey(split.old)] = schema.TypeKey(split.new)
		p.walkers = append(p.walkers, p.pair(schema.TypeKey(split.old)))
	}
}

// outermost drops the types that covered leads to, and then those that the remaining ones lead to.
func outermost(side *schema.Schema, types, covered []schema.Key) []schema.Key {
	open := make(map[schema.Key]bool, len(types))
	for _, key := range types {
		open[key] = true
	}
	var cover func(keys []schema.Key, except schema.Key)
	cover = func(keys []schema.Key, except schema.Key) {
		for _, key := range keys {
			if open[key] && key != except {
				open[key] = false
				cover(side.Mentions(side.Entries[key]), except)
			}
		}
	}
	cover(covered, schema.Key{})
	for _, key := range types {
		if open[key] {
			cover(side.Mentions(side.Entries[key]), key)
		}
	}
	return slices.DeleteFunc(types, func(key schema.Key) bool { return !open[key] })
}
