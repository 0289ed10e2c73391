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

// A list can have any number of items, and a problem has nodes for only a few. That is enough for a proof, because
// those few need not be the first: they can be any, in any order. So when a rule asks whether some item is of a kind,
// the next free node is reserved for such an item, if the list has one. The answer for the nodes is then the answer for
// the whole list. When no node is free, a stand-in answers for the other items. Maps are treated as lists of entries.

// collection is the part of a node that only a list or a map has.
type collection struct {
	items []*node
	// reserved has, for each purpose, the position of the item that is reserved for it.
	reserved map[string]int
	// otherItems has nodes that stand for items beyond those in items.
	otherItems map[string]*node
}

// item is the part of a node that only a list's item or a map's entry has.
type item struct {
	isItem bool
	// position is the index among the collection's items, or -1 for one of its other items.
	position int
	// key is that of a map's entry.
	key term
}

// sizeOf returns the term for the number of items in the list at a node, of entries in its map, or of undeclared fields
// in its object. That is a constant for a default. Otherwise it is an unknown integer, made on first use, which costs
// the search more the larger it is.
func (p *problem) sizeOf(n *node) term {
	switch value := n.defaultValue.(type) {
	case []any:
		return constant{types.Int(len(value))}
	case map[string]any:
		if n.shape().Shape == schema.Map {
			return constant{types.Int(len(value))}
		}
	}
	if n.isDefault {
		return constant{types.IntZero} // An object that is a default is taken to have only declared fields.
	}

	if n.size == nil {
		n.size = p.newScalar(intSort)
		n.size.costPerItem = 1
		if items := n.shape().Elem; items != nil {
			n.size.costPerItem = fewestLinesOf(items)
		}
		// This only lets a proof try each size of a short list in a calculation. The limits themselves, maxProperties too,
		// are demanded with the old schema's other keywords.
		if limit, hasLimit := validationOf(n.old).Bounds["maxItems"]; hasLimit {
			n.size.limitTo(0, limit)
		}
	}
	return typedScalar{n.size, intSort}
}

// hasMoreThan returns the formula for the list or map at a node having more than a number of items.
func (p *problem) hasMoreThan(n *node, count int) formula {
	return p.satisfies(p.sizeOf(n), comparedWith(operators.Greater, types.Int(count)))
}

// itemsOf returns the nodes for the items of a list, or the entries of a map, and makes them on first use. A list of
// the unknown object may have any length, but only p.itemsPerList of its items get a node. The node at position i is
// there if the list is longer than i.
func (p *problem) itemsOf(n *node) []*node {
	if n.items != nil {
		return n.items
	}
	// A schema's default is a fixed value, so each of its items gets a node, however many there are.
	if n.isDefault {
		n.items = p.itemsOfDefault(n)
		return n.items
	}

	p.involvesLists = true // If this attempt settles nothing, one with more items for each list may.
	for position := range p.itemsPerList {
		n.items = append(n.items, p.newItem(n, position, p.hasMoreThan(n, position)))
	}
	return n.items
}

// itemsOfDefault makes a node for each item of the list, or entry of the map, that a schema gives as a default. Unlike
// those of the rest of the unknown object, their number and their values are fixed.
func (p *problem) itemsOfDefault(n *node) []*node {
	var items []*node
	add := func(value any, key term) {
		child := &node{parent: n, old: elementOf(n.old), new: elementOf(n.new)}
		child.item = item{isItem: true, position: len(items), key: key}
		child.holdDefault(value)
		items = append(items, p.newNode(child))
	}

	switch value := n.defaultValue.(type) {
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

// newItem makes the node for an item of a list, or an entry of a map, in the unknown object. isThere is the condition
// under which the parent has it. An entry gets an unknown key, and the search may make the item null where that is
// accepted.
func (p *problem) newItem(parent *node, position int, isThere formula) *node {
	n := &node{parent: parent, old: elementOf(parent.old), new: elementOf(parent.new), isSet: isThere}
	n.item = item{isItem: true, position: position}
	if parent.shape().Shape == schema.Map {
		n.key = typedScalar{p.newScalar(stringSort), stringSort}
	}

	// The old CRD also accepts a null that it drops or replaces by a default. If the new one keeps that null, it may make
	// a good example. A proof does not model it, and treats the whole collection as unknown instead.
	triesNewlyKeptNull := keepsNewNulls(parent) && !p.isProving
	if takesNull(n.old) || triesNewlyKeptNull {
		choice := p.newScalar(boolSort)
		isNull := p.scalarPasses(choice, isTrueCheck)
		n.isSet = p.And(isThere, logic.Not(isNull))
		n.isNull = p.And(isThere, isNull)
	}
	return p.newNode(n)
}

// keepsNewNulls reports whether the items of the list or map at a node have become nullable, where the old schema
// accepted a null but dropped it or replaced it by a default. A rule then sees {"a": null} where it used to see {}.
func keepsNewNulls(n *node) bool {
	wasAccepted := n.shape().Shape == schema.Map || validationOf(n.old).ElementDefault != ""
	return wasAccepted && validationOf(elementOf(n.new)).Nullable && !validationOf(elementOf(n.old)).Nullable
}

// isSetOrNull returns the formula for a list or a map having an item, be it null or not.
func (p *problem) isSetOrNull(item *node) formula { return p.Or(item.isSet, item.isNull) }

// hasUnmodelledItems returns the formula for a list or a map having more items than the few (p.itemsPerList) that have
// a node in the unknown object. Only a proof has to allow for those. A search for an example fills a longer list with
// copies of the last node, and a default has a node for every item.
func (p *problem) hasUnmodelledItems(n *node) formula {
	if !p.isProving || n.isDefault {
		return logic.False
	}
	return p.hasMoreThan(n, p.itemsPerList)
}

// otherItem returns a node that stands for an item of a long list or map, beyond the few items that the unknown object
// has nodes for. A proof uses it to speak of such an item, about which it assumes nothing. purpose names the item, such
// as "the one with key x", and the same purpose gives the same node.
func (p *problem) otherItem(n *node, purpose string) *node {
	if known := n.otherItems[purpose]; known != nil {
		return known
	}

	const noPosition = -1
	// Formulas read the item as being in its list, and the caller adds the condition under which it is.
	isThere := logic.True
	other := p.newItem(n, noPosition, isThere)
	// The old schema's demands are added only for nodes that "exist", so this keeps the item free of assumptions.
	other.exists = logic.False
	if n.otherItems == nil {
		n.otherItems = map[string]*node{}
	}
	n.otherItems[purpose] = other
	return other
}

// reserve lets a proof cover a list or a map of any length with its few item nodes. Those need not stand for the first
// items, so the proof may choose which they stand for. For "self.all(x, x > 0)", it lets one node be "an item that is
// not positive, if there is any". The items without a node then cannot change the result.
//
// purpose describes such an item. This gives it the next free node of n, or the one that it already has, and returns
// that node's position. Callers need no more, since their formulas cover all the nodes anyway. It reports false if no
// node is free, or if one node could not serve.
func (p *problem) reserve(n *node, purpose string) (position int, isReserved bool) {
	// In "a.all(x, b.exists(y, y == x))", the item of b that is sought differs for each x, and one node cannot serve them
	// all. So each variable in scope has to stand for one particular value. Where that cannot be told from the variables'
	// nodes, as in a loop over a function's result, a caller has set isReservingStopped.
	mayVary := func(variable *node) bool { return !hasOneValueFor(variable, n) }
	if p.isReservingStopped || slices.ContainsFunc(p.nodesInScope, mayVary) {
		return 0, false
	}

	if n.reserved == nil {
		n.reserved = map[string]int{}
	}
	position, isReserved = n.reserved[purpose]
	nextFree := len(n.reserved)
	if !isReserved && nextFree < p.itemsPerList {
		n.reserved[purpose] = nextFree
		return nextFree, true
	}
	return position, isReserved
}

// hasOneValueFor reports whether a CEL variable (self or a loop's), whose node is n, has just one value for a given
// list or map, the collection. It has many if it lies in an arbitrary item of some list, unless the collection lies in
// that item too.
//
// A proof needs this before it "reserves" a node, which is to let it stand for the item that a rule seeks. In "a.all(x,
// b.exists(y, y == x))", one node of b can be "the item that equals x" only if x is one particular item of a. In
// "a.all(x, x.ports.exists(…))", each x has ports of its own, so any x will do.
func hasOneValueFor(n, collection *node) bool {
	for at := n; at != nil; at = at.parent {
		if isInside(collection, at) {
			return true
		}
		// Nodes are reserved in order from the first. One that stands for the rest of a long list has position -1.
		isReserved := at.isItem && at.position >= 0 && at.position < len(at.parent.reserved)
		// An item of a default is a constant, and a reserved one is the particular item that some rule seeks.
		isArbitraryItem := at.isItem && !at.isDefault && !isReserved
		if isArbitraryItem {
			return false
		}
	}
	return true
}

// isInside reports whether a node of the unknown object is outer itself, or a field or an item at any depth inside it.
func isInside(n, outer *node) bool {
	for at := n; at != nil; at = at.parent {
		if at == outer {
			return true
		}
	}
	return false
}

// findItem looks for the first item of a list or a map that passes a test, such as having a key. It returns the nodes
// that may be that item, each with the condition under which it is. purpose names the test, and has to be the same only
// for tests that mean the same.
func (p *problem) findItem(n *node, purpose string, passes func(item *node) formula) []possibleNode {
	var candidates []possibleNode
	isFound := logic.False
	for _, item := range p.itemsOf(n) {
		isMatch := p.And(p.isSetOrNull(item), passes(item), logic.Not(isFound))
		candidates = append(candidates, possibleNode{isMatch, item})
		isFound = p.Or(isFound, isMatch)
	}

	hasOthers := p.hasUnmodelledItems(n)
	if hasOthers == logic.False {
		return candidates
	}

	// The list may be longer than its few nodes. A proof is free to choose which items those stand for, so it reserves
	// one for the item that passes, if there is any.
	_, isReserved := p.reserve(n, purpose)
	if isReserved {
		return candidates
	}

	// No node could be reserved. So a stand-in says whether a further item passes, and an extra node stands for that.
	anotherPasses := p.booleanStandInForLongList(fmt.Sprint(n.id, purpose))
	isElsewhere := p.And(hasOthers, logic.Not(isFound), anotherPasses)
	return append(candidates, possibleNode{isElsewhere, p.otherItem(n, purpose)})
}

// entriesAt translates the lookup in "m[key]". The keys of a map in the unknown object are unknown too, so it returns
// each entry's node with the condition under which that entry has the key.
func (p *problem) entriesAt(n *node, key term) []possibleNode {
	if !isConstant(key) {
		// A proof models only a few items, and normally assumes that the entry sought is among them ("reserves" one). This
		// key may differ for each turn of a loop, so that would be wrong. findItem then adds a node for an unmodelled
		// entry.
		resume := p.stopReserving()
		defer resume()
	}

	purpose := "key " + key.id() // Lookups with the same purpose find the same entry.
	return p.findItem(n, purpose, func(entry *node) formula { return p.equal(entry.key, key) })
}

// itemsAt translates the lookup in "list[index]". It returns the nodes of the list's items, each with the condition
// under which it is the item at that index.
func (p *problem) itemsAt(n *node, index term) []possibleNode {
	if !isConstant(index) {
		// A proof models only a few items, and normally assumes that the item sought is among them ("reserves" one). This
		// index may differ for each turn of a loop, so that would be wrong. findItem then adds a node for an unmodelled
		// item.
		resume := p.stopReserving()
		defer resume()
	}

	purpose := "index " + index.id() // Lookups with the same purpose find the same item.
	// Outside a proof, and in a default, no item is unmodelled, and a node's position is its index.
	if p.hasUnmodelledItems(n) == logic.False {
		return p.findItem(n, purpose, func(item *node) formula { return p.equal(p.indexOf(item), index) })
	}

	// Otherwise the few nodes stand for items at any indexes, so a stand-in says whether each is the one.
	isAtIndex := func(item *node) formula { return p.booleanStandInForLongList(fmt.Sprint(item.id, purpose)) }
	candidates := p.findItem(n, purpose, isAtIndex)

	// For a constant index, this much is known: there is such an item just when the list is long enough.
	if known, isKnown := index.(constant); isKnown && sortOf(known) == intSort {
		position := int(known.Val.(types.Int))
		isInRange := p.And(logic.Constant(position >= 0), p.hasMoreThan(n, position))
		p.Require(p.Same(isInRange, p.anyFound(candidates)))
	}
	return candidates
}

// anyFound returns the formula for a lookup of a field, a key or an index finding something, given the nodes that it
// may find and the condition for each.
func (p *problem) anyFound(possible []possibleNode) formula {
	isSupplied := logic.False
	for _, source := range possible {
		isSupplied = p.Or(isSupplied, source.when)
	}
	return isSupplied
}

// bind records that a node is the value of self or of a loop's variable, until the function that it returns is called.
//
// A proof covers a long list by letting one node stand for the item that a rule seeks (see reserve). In "a.all(x,
// b.exists(y, y == x))" that item of b depends on x. Without this record, one node would be taken to serve for every x,
// and the proof could be wrong.
func (p *problem) bind(n *node) (release func()) {
	p.nodesInScope = append(p.nodesInScope, n)
	return func() { p.nodesInScope = p.nodesInScope[:len(p.nodesInScope)-1] }
}

// stopReserving turns off a shortcut of proofs, until the function that it returns is called. The shortcut is to let
// one node be "the item that the rule seeks, if the list has one", and to ignore the rest of the list. It is wrong
// where the item sought may differ for each turn of a loop, as in "m[x]" or in a loop over "self.split(',')". A
// stand-in then answers for the rest of the list, which proves less but is sound.
func (p *problem) stopReserving() (resume func()) {
	wasStopped := p.isReservingStopped
	p.isReservingStopped = true
	return func() { p.isReservingStopped = wasStopped }
}
