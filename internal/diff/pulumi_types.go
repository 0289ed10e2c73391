package diff

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// walkRemovedAndAddedTypes reports the types whose coming or going no other finding accounts for. When a property goes, and
// with it its type and the types inside that, users read only of the property. It runs after all members have been walked.
func (p *pulumiComparison) walkRemovedAndAddedTypes(removed, added []schema.Key, changedOrAdded []referrer) {
	p.walkTypesRenamedInFields()
	removed = p.unexplainedRemovals(removed)

	// Nothing else decodes a type that came with its property, and a malformed one must not pass.
	p.walkEach(added, p.checkNewEntry)
	added = p.unexplainedAdditions(added, changedOrAdded)

	stillRemoved, stillAdded := p.findRenames(removed, added)
	p.walkEach(lists.Filter(removed, p.isRenamed), p.walkPair)
	p.walkEach(stillRemoved, p.walkRemovedType)
	p.walkEach(stillAdded, p.walkAdded)
}

// walkTypesRenamedInFields records the renames of types that walkers saw when a field came to refer to a new name, and compares
// each such type with its successor. One that was split, so that its fields refer to several new types, is compared with each.
func (p *pulumiComparison) walkTypesRenamedInFields() {
	var renamed []schema.Key
	var furtherSuccessors []namePair
	for _, w := range p.walkers {
		for _, rename := range w.typeRenames {
			key := schema.TypeKey(rename.old)
			switch {
			case !p.isRenamed(key):
				p.renamed[key] = schema.TypeKey(rename.new)
				renamed = append(renamed, key)
			case p.renamed[key].Name != rename.new:
				furtherSuccessors = append(furtherSuccessors, rename)
			}
		}
	}
	p.walkEach(renamed, p.walkPair)

	// A walker finds its counterpart in p.renamed, which holds one for each type. So these are walked one after another.
	for _, rename := range withoutRepeats(furtherSuccessors) {
		key := schema.TypeKey(rename.old)
		p.renamed[key] = schema.TypeKey(rename.new)
		p.walkers = append(p.walkers, p.walkPair(key))
	}
}

// unexplainedRemovals lists the removed types that need a finding of their own. It leaves out those that were renamed,
// those that a finding on a member or a field accounts for, and those that only went with another type.
func (p *pulumiComparison) unexplainedRemovals(removed []schema.Key) []schema.Key {
	var explained []schema.Key
	for _, w := range p.walkers {
		for _, name := range w.explainedTypes {
			explained = append(explained, schema.TypeKey(name))
		}
	}
	return outermostTypes(p.old, lists.Reject(removed, p.isRenamed), explained)
}

// unexplainedAdditions lists the added types that need a finding of their own. It leaves out those that are an old type
// under a new name, those that a member or an old type has come to use, and those that only came with another type.
func (p *pulumiComparison) unexplainedAdditions(added []schema.Key, changedOrAdded []referrer) []schema.Key {
	if len(added) == 0 {
		return nil
	}
	isNewName := setOf(slices.Collect(maps.Values(p.renamed)))

	var explained []schema.Key
	for _, r := range changedOrAdded {
		isNewType := isType(r.key) && p.old.Entries[r.key] == nil && !isNewName[r.key]
		if !isNewType {
			explained = append(explained, r.targets...)
		}
	}

	newTypes := lists.Reject(added, func(key schema.Key) bool { return isNewName[key] })
	return outermostTypes(p.new, newTypes, explained)
}

// outermostTypes takes types that came or went together, and lists those that stand for the rest. It drops the explained
// ones, and any that another of the types leads to: if Policy refers to Rule, only Policy stays. Of a cycle, one stays.
func outermostTypes(side *schema.Schema, types, explained []schema.Key) []schema.Key {
	stays := setOf(types)

	// drop removes some types and all that they lead to, but never the spared one, which a cycle may lead back to.
	var drop func(keys []schema.Key, spared schema.Key)
	drop = func(keys []schema.Key, spared schema.Key) {
		for _, key := range keys {
			if stays[key] && key != spared {
				stays[key] = false
				drop(side.Mentions(side.Entries[key]), spared)
			}
		}
	}

	drop(explained, schema.Key{})
	for _, key := range types {
		if stays[key] {
			drop(side.Mentions(side.Entries[key]), key)
		}
	}
	return lists.Filter(types, func(key schema.Key) bool { return stays[key] })
}

// walkRemovedType returns a walker that has noted a type which only the old side has, and names the members that used it.
func (p *pulumiComparison) walkRemovedType(key schema.Key) *walker {
	w := p.walkRemoved(key)
	w.usedBy = p.oldUsage.usageOf(w, key).users
	return w
}
