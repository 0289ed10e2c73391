package diff

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// walkRemovedAndAddedTypes reports the added, removed and renamed Pulumi types that no other finding explains. For
// example, when a property is removed along with its type, users are told only of the property. It must run after all
// resources and functions have been compared, since their findings decide which types are explained.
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

// walkTypesRenamedInFields compares each renamed Pulumi type with its successor. It uses the renames that the walkers
// recorded on seeing a field refer to a similar type under a new name, and adds them to p.renamed. A type that was
// split, so that different fields now refer to different new types, is compared with each of them.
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
	for _, rename := range lists.WithoutRepeats(furtherSuccessors) {
		key := schema.TypeKey(rename.old)
		p.renamed[key] = schema.TypeKey(rename.new)
		p.walkers = append(p.walkers, p.walkPair(key))
	}
}

// unexplainedRemovals returns the removed Pulumi types that need a separate finding. It leaves out those that were
// renamed, those that a finding on a resource, function or field already explains, and those that another removed type
// refers to.
func (p *pulumiComparison) unexplainedRemovals(removed []schema.Key) []schema.Key {
	var explained []schema.Key
	for _, w := range p.walkers {
		for _, name := range w.explainedTypes {
			explained = append(explained, schema.TypeKey(name))
		}
	}
	return outermostTypes(p.old, lists.Reject(removed, p.isRenamed), explained)
}

// unexplainedAdditions returns the added Pulumi types that need a separate finding. It leaves out those that are an old
// type under a new name, those that a resource, function or existing type refers to, and those that another added type
// refers to. changedOrAdded has the references of each changed or added entry.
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

// outermostTypes reduces a list of added or removed types to those worth reporting. It drops the explained ones, which
// other findings cover, and any type that another in the list refers to: if Policy refers to Rule, only Policy stays.
// Of types that refer to one another in a cycle, one stays.
func outermostTypes(side *schema.Schema, types, explained []schema.Key) []schema.Key {
	stays := setOf(types)

	// drop removes types and all that they refer to. It never removes spared, the type that a search started from,
	// which a cycle may lead back to. The zero key spares nothing.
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

// walkRemovedType returns a walker with the finding on a Pulumi type that only the old side has. The finding lists the
// resources and functions that used the type.
func (p *pulumiComparison) walkRemovedType(key schema.Key) *walker {
	w := p.walkRemoved(key)
	w.usedBy = p.oldUsage.usageOf(w, key).users
	return w
}
