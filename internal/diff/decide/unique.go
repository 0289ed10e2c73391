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
			areUnique = p.And(areUnique, p.Implies(p.isSetOrNull(a), logic.Not(areSame(a, b))))
		}
	}

	// Only a few items have nodes, and a longer list may have its duplicates elsewhere. Under the new schema the search
	// wants duplicates, and one pair is enough. It may choose which items the nodes stand for, so it reserves two for
	// that pair, and ignores the rest. Otherwise a stand-in says whether the rest has duplicates.
	purpose := fmt.Sprint("a duplicate by ", keys) // The same text always gets the same nodes, or the same stand-in.
	if side == underNew {
		hasNodesForPair := p.reservePair(n, purpose)
		if hasNodesForPair {
			return areUnique
		}
	}
	isLonger := p.hasUnmodelledItems(n)
	key := p.asContainer(n, side).id() + purpose
	restHasDuplicate := p.booleanStandInForLongList(key)
	hasOtherDuplicate := p.And(isLonger, restHasDuplicate)
	return p.And(areUnique, logic.Not(hasOtherDuplicate))
}

// reservePair lets two of the few items that a proof models of a list be a pair of duplicates, if the list has any. A
// proof may choose which items it models, and after this choice the others cannot change whether the list is unique. It
// reports whether two were free. purpose names the pair, and the same purpose gets the same items.
func (p *problem) reservePair(n *node, purpose string) bool {
	_, hasFirst := p.reserve(n, purpose)
	if !hasFirst {
		return false
	}
	_, hasSecond := p.reserve(n, "the twin of "+purpose)
	return hasSecond
}

// haveSameKeys returns the formula for two items having the same key, in lists whose list type is map. keys names the
// key fields. Each has to be equal in both items, or left out of both.
func (p *problem) haveSameKeys(a, b *node, keys []string, side schemaSide) formula {
	areSame := logic.True
	for _, key := range keys {
		first, second := p.asContainer(a, side), p.asContainer(b, side)
		areSame = p.And(areSame, p.haveSameField(first, second, key))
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
