package decide

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// hasUniqueItems returns the formula for the list in a slot having no two items that a type takes for the same one.
func (p *problem) hasUniqueItems(s *slot, t *schema.Type, v view) formula {
	keys := mapKeysOf(t)
	isSet := validationOf(t).Merge.ListType == "set" || validationOf(t).UniqueItems
	if keys == nil && !isSet || s.shape().Shape != schema.List {
		return logic.True
	}

	areSame := func(a, b *slot) formula {
		if keys != nil {
			return p.haveSameKeys(a, b, keys, v)
		}
		return p.areEqual(p.readItem(a, v), p.readItem(b, v))
	}

	areUnique := logic.True
	items := p.itemsOf(s)
	for i, a := range items {
		for _, b := range items[:i] {
			areUnique = p.And(areUnique, p.Implies(p.isThere(a), logic.Not(areSame(a, b))))
		}
	}

	// If two items are the same, they may as well be among the slots. Only the new schema's demand is ever negated.
	purpose := fmt.Sprint("a duplicate by ", keys)
	if v == underNew && p.reserve(s, purpose) > 0 && p.reserve(s, "the twin of "+purpose) > 0 {
		return areUnique
	}
	hasOtherDuplicate := p.And(p.hasOtherItems(s), p.forOtherItems(p.containerOf(s, v).id()+purpose))
	return p.And(areUnique, logic.Not(hasOtherDuplicate))
}

// haveSameKeys returns the formula for two items of map lists having the same values in the key fields, or both none.
func (p *problem) haveSameKeys(a, b *slot, keys []string, v view) formula {
	areSame := logic.True
	for _, key := range keys {
		areSame = p.And(areSame, p.haveSameField(p.containerOf(a, v), p.containerOf(b, v), key))
	}
	return areSame
}

// fitsInEnumSet returns the formula for a list not being longer than its old type allows by its keys: a set of the
// values of an enum cannot have more items than there are values. No few items could show that.
func (p *problem) fitsInEnumSet(s *slot) formula {
	if s.old.Shape != schema.List {
		return logic.True
	}

	var distinct *schema.Type
	keys := mapKeysOf(s.old)
	switch {
	case validationOf(s.old).Merge.ListType == "set":
		distinct = s.old.Elem
	case len(keys) == 1:
		distinct = memberType(s.old.Elem, keys[0])
	}
	if distinct == nil || len(distinct.Enum) == 0 {
		return logic.True
	}
	return logic.Not(p.hasMoreThan(s, len(distinct.Enum)))
}
