package decide

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// hasUniqueItems returns the formula for the list at a node having no duplicates, where a type forbids them. Under
// uniqueItems or the list type set, those are equal items. Under the list type map, they are items with equal key
// fields.
func (p *problem) hasUniqueItems(n *node, t *schema.Type, side schemaSide) formula {
	keys := mapKeysOf(t)
	isSet := validationOf(t).Merge.ListType == "set" || validationOf(t).UniqueItems
	forbidsDuplicates := keys != nil || isSet
	if !forbidsDuplicates || n.shape().Shape != schema.List {
		return logic.True
	}

	areSame := func(a, b *node) formula {
		if keys != nil {
			return p.haveSameKeys(a, b, keys, side)
		}
		return p.areEqual(p.readItem(a, side), p.readItem(b, side))
	}

	areUnique := logic.True
	items := p.itemsOf(n)
	for i, a := range items {
		for _, b := range items[:i] {
			areUnique = p.And(areUnique, p.Implies(p.isThere(a), logic.Not(areSame(a, b))))
		}
	}

	// Only a few items have nodes, and a longer list may have its duplicates elsewhere. The search tries to break the new
	// schema's demand, so for that it sets two nodes aside for the pair. Otherwise a stand-in answers for the rest.
	purpose := fmt.Sprint("a duplicate by ", keys) // The same text always gets the same nodes, or the same stand-in.
	if side == underNew {
		hasNodesForPair := p.reservePair(n, purpose)
		if hasNodesForPair {
			return areUnique
		}
	}
	hasOtherDuplicate := p.And(p.hasOtherItems(n), p.booleanStandInForLongList(p.containerOf(n, side).id()+purpose))
	return p.And(areUnique, logic.Not(hasOtherDuplicate))
}

// reservePair sets two of a list's few modelled items aside to be a pair of duplicates, if the list has any, so that a
// proof can ignore the rest. It reports whether two were free. purpose names the pair, and the same purpose gets the
// same items.
func (p *problem) reservePair(n *node, purpose string) bool {
	hasFirst := p.reserve(n, purpose) > 0
	if !hasFirst {
		return false
	}
	return p.reserve(n, "the twin of "+purpose) > 0
}

// haveSameKeys returns the formula for two items of map lists having the same values in the key fields, or both none.
func (p *problem) haveSameKeys(a, b *node, keys []string, side schemaSide) formula {
	areSame := logic.True
	for _, key := range keys {
		areSame = p.And(areSame, p.haveSameField(p.containerOf(a, side), p.containerOf(b, side), key))
	}
	return areSame
}

// fitsInEnumSet returns the formula for a list being no longer than its old type implies: a set of the values of an
// enum, or a map list whose one key is an enum, cannot have more items than the enum has values. So a new maxItems of 3
// is safe for a set of three colours. A proof could not work that out from the few items that it models.
func (p *problem) fitsInEnumSet(n *node) formula {
	if n.old.Shape != schema.List {
		return logic.True
	}

	var distinct *schema.Type
	keys := mapKeysOf(n.old)
	switch {
	case validationOf(n.old).Merge.ListType == "set":
		distinct = n.old.Elem
	case len(keys) == 1:
		distinct = memberType(n.old.Elem, keys[0])
	}
	if distinct == nil || len(distinct.Enum) == 0 {
		return logic.True
	}
	return logic.Not(p.hasMoreThan(n, len(distinct.Enum)))
}
