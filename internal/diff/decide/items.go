package decide

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// A list can have any number of items, and a problem has slots for only a few. That is enough for a proof, because those
// few need not be the first: they can be any, in any order. So when a rule asks whether some item is of a kind, the next
// free slot is reserved for such an item, if the list has one. The answer for the slots is then the answer for the whole
// list. When no slot is free, a stand-in answers for the other items. Maps are treated as lists of entries.

// collection is the part of a slot that only a list or a map has.
type collection struct {
	items []*slot
	// reserved has, for each purpose, the number of items up to and including the one that is reserved for it.
	reserved map[string]int
	// otherItems has slots that stand for items beyond those in items.
	otherItems map[string]*slot
}

// item is the part of a slot that only a list's item or a map's entry has.
type item struct {
	isItem bool
	// position is the index among the collection's items, or -1 for one of its other items.
	position int
	// key is that of a map's entry.
	key term
}

// sizeOf returns the number of items in a slot's list, of entries in its map, or of unknown fields in its object.
func (p *problem) sizeOf(s *slot) term {
	switch value := s.defaultValue.(type) {
	case []any:
		return constant{types.Int(len(value))}
	case map[string]any:
		if s.shape().Shape == schema.Map {
			return constant{types.Int(len(value))}
		}
	}
	if s.isDefault {
		return constant{types.IntZero}
	}

	if s.size == nil {
		s.size = p.newScalar(intSort)
		s.size.costPerItem = 1
		if items := s.shape().Elem; items != nil {
			s.size.costPerItem = weightOf(items)
		}
		if limit, hasLimit := validationOf(s.old).Bounds["maxItems"]; hasLimit {
			s.size.limitTo(0, limit)
		}
	}
	return leaf{s.size, intSort}
}

// hasMoreThan returns the formula for a slot's list or map having more than a number of items.
func (p *problem) hasMoreThan(s *slot, count int) formula {
	return p.satisfies(p.sizeOf(s), comparedWith(operators.Greater, types.Int(count)))
}

// itemsOf returns the slots for the items of a list, or the entries of a map.
func (p *problem) itemsOf(s *slot) []*slot {
	if s.items != nil {
		return s.items
	}
	if s.isDefault {
		s.items = p.itemsOfDefault(s)
		return s.items
	}

	p.hasItems = true
	for position := range p.items {
		s.items = append(s.items, p.newItem(s, position, p.hasMoreThan(s, position)))
	}
	return s.items
}

// itemsOfDefault makes a slot for each item or entry of a default.
func (p *problem) itemsOfDefault(s *slot) []*slot {
	var items []*slot
	add := func(value any, key term) {
		child := &slot{parent: s, old: elementOf(s.old), new: elementOf(s.new)}
		child.item = item{isItem: true, position: len(items), key: key}
		child.holdDefault(value, true)
		items = append(items, p.newSlot(child))
	}

	switch value := s.defaultValue.(type) {
	case []any:
		for _, member := range value {
			add(member, nil)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			add(value[name], constant{types.String(name)})
		}
	}
	return items
}

// newItem makes the slot for an item or an entry that is there under a condition.
func (p *problem) newItem(parent *slot, position int, isThere formula) *slot {
	s := &slot{parent: parent, old: elementOf(parent.old), new: elementOf(parent.new), isSet: isThere}
	s.item = item{isItem: true, position: position}
	if parent.shape().Shape == schema.Map {
		s.key = leaf{p.newScalar(stringSort), stringSort}
	}

	// The old CRD drops a map's null entry, which a proof cannot follow. See keepsNewNulls.
	if takesNull(s.old) || keepsNewNulls(parent) && !p.isProving {
		isNull := p.satisfies(leaf{p.newScalar(boolSort), boolSort}, isTrueCheck)
		s.isSet = p.And(isThere, logic.Not(isNull))
		s.isNull = p.And(isThere, isNull)
	}
	return p.newSlot(s)
}

// keepsNewNulls reports whether a slot's list or map has nulls under the new schema that the old one accepted, but dropped
// or replaced by a default. A rule that goes through it then sees items that no old rule saw.
func keepsNewNulls(s *slot) bool {
	wasAccepted := s.shape().Shape == schema.Map || validationOf(s.old).ElementDefault != ""
	return wasAccepted && validationOf(elementOf(s.new)).Nullable && !validationOf(elementOf(s.old)).Nullable
}

// isThere returns the formula for a collection having an item, be it null or not.
func (p *problem) isThere(item *slot) formula { return p.Or(item.isSet, item.isNull) }

// hasOtherItems returns the formula for a collection having more items than slots. It is false when an object is to be
// found, since any further items are then made like the last.
func (p *problem) hasOtherItems(s *slot) formula {
	if !p.isProving || s.isDefault {
		return logic.False
	}
	return p.hasMoreThan(s, p.items)
}

// otherItem returns a slot that stands for one of a collection's other items. The same purpose gives the same slot.
// It is no part of the unknown object, so nothing is demanded of it.
func (p *problem) otherItem(s *slot, purpose string) *slot {
	if known := s.otherItems[purpose]; known != nil {
		return known
	}

	other := p.newItem(s, -1, logic.True)
	other.exists = logic.False
	if s.otherItems == nil {
		s.otherItems = map[string]*slot{}
	}
	s.otherItems[purpose] = other
	return other
}

// reserve sets the next free item of a collection aside for a purpose, such as being an item that fails some test.
// It returns the number of items up to and including that one, or 0 if none can be reserved.
func (p *problem) reserve(s *slot, purpose string) int {
	// Which item fits the purpose may depend on the loop variables around it, so those have to be chosen already.
	isOpen := func(dependency *slot) bool { return !isSettledFor(dependency, s) }
	if p.isReservingStopped || slices.ContainsFunc(p.bound, isOpen) {
		return 0
	}

	if s.reserved == nil {
		s.reserved = map[string]int{}
	}
	if taken := len(s.reserved); s.reserved[purpose] == 0 && taken < p.items {
		s.reserved[purpose] = taken + 1
	}
	return s.reserved[purpose]
}

// isSettledFor reports whether it is settled which real item a slot lies in, by the time that the items of a collection
// are chosen. It is if that item has been reserved, or if the collection lies in it too.
//
// In "a.all(x, b.exists(y, y == x))", a slot of b can be set aside for "the item that equals x" only once x is one
// particular item of a. In "a.all(x, x.ports.exists(…))", each x has ports of its own, so any x will do.
func isSettledFor(s, collection *slot) bool {
	for at := s; at != nil; at = at.parent {
		if isInside(collection, at) {
			return true
		}
		isReserved := at.position >= 0 && at.isItem && at.position < len(at.parent.reserved)
		if at.isItem && !at.isDefault && !isReserved {
			return false
		}
	}
	return true
}

// isInside reports whether a slot is another, or lies in it.
func isInside(s, outer *slot) bool {
	for at := s; at != nil; at = at.parent {
		if at == outer {
			return true
		}
	}
	return false
}

// findItem returns the slots that may be the one item of a collection that passes a test, such as having a key.
// purpose has to be the same only for tests that mean the same.
func (p *problem) findItem(s *slot, purpose string, passes func(item *slot) formula) []occupant {
	var candidates []occupant
	isFound := logic.False
	for _, item := range p.itemsOf(s) {
		isMatch := p.And(p.isThere(item), passes(item), logic.Not(isFound))
		candidates = append(candidates, occupant{isMatch, item})
		isFound = p.Or(isFound, isMatch)
	}

	hasOthers := p.hasOtherItems(s)
	if hasOthers == logic.False || p.reserve(s, purpose) > 0 {
		return candidates
	}
	isElsewhere := p.And(hasOthers, logic.Not(isFound), p.forOtherItems(fmt.Sprint(s.id, purpose)))
	return append(candidates, occupant{isElsewhere, p.otherItem(s, purpose)})
}

// entriesAt returns the slots that may be a map's entry with a key.
func (p *problem) entriesAt(s *slot, key term) []occupant {
	if !isConstant(key) {
		defer p.stopReserving()() // The key may come from an item that is not settled.
	}
	return p.findItem(s, "key "+key.id(), func(entry *slot) formula { return p.equal(entry.key, key) })
}

// itemsAt returns the slots that may be a list's item at an index.
func (p *problem) itemsAt(s *slot, index term) []occupant {
	if !isConstant(index) {
		defer p.stopReserving()() // The index may come from an item that is not settled.
	}

	purpose := "index " + index.id()
	if p.hasOtherItems(s) == logic.False {
		return p.findItem(s, purpose, func(item *slot) formula { return p.equal(p.indexOf(item), index) })
	}

	// In a proof the slots are in no order, so any of them may be the one.
	candidates := p.findItem(s, purpose, func(item *slot) formula { return p.forOtherItems(fmt.Sprint(item.id, purpose)) })
	if known, isKnown := index.(constant); isKnown && sortOf(known) == intSort {
		position := int(known.Val.(types.Int))
		isInRange := p.And(logic.Constant(position >= 0), p.hasMoreThan(s, position))
		p.Require(p.Same(isInRange, p.anyOccupant(candidates)))
	}
	return candidates
}

// anyOccupant returns the formula for one of some slots supplying the value.
func (p *problem) anyOccupant(occupants []occupant) formula {
	isSupplied := logic.False
	for _, o := range occupants {
		isSupplied = p.Or(isSupplied, o.when)
	}
	return isSupplied
}

// bind records that the expression in translation depends on a slot, until the function that it returns is called.
func (p *problem) bind(s *slot) (release func()) {
	p.bound = append(p.bound, s)
	return func() { p.bound = p.bound[:len(p.bound)-1] }
}

// stopReserving keeps any item from being reserved, until the function that it returns is called.
func (p *problem) stopReserving() (resume func()) {
	wasStopped := p.isReservingStopped
	p.isReservingStopped = true
	return func() { p.isReservingStopped = wasStopped }
}
