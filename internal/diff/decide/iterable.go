package decide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/traits"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// iterable is a list or a map as a rule goes through it. It may be one of the object's, one that the rule writes out,
// or what is left of either after filter or map.
type iterable struct {
	elements []element
	// unmodelled is nil if elements are all that there can be.
	unmodelled *otherElements
	// size is the number of all elements, or nil if they have to be counted.
	size  term
	isMap bool
}

// element is one member of an iterable.
type element struct {
	// when says that the iterable has the element, and fails that a loop's body gave an error for it.
	when, fails formula
	// key is the index in a list, or the key in a map.
	key   term
	value value
	// item is the node that the element comes from, or nil.
	item *node
}

// otherElements are those that an iterable may have beyond its nodes.
type otherElements struct {
	exist formula
	// typical stands for any of them. Two loops that give the same formula for it agree on all of them.
	typical element
	// source names the list that they come from, and collection is its node, or nil if it was calculated.
	source     string
	collection *node
}

// id returns a key that is equal for two lists only if they are the same for every object. It has each element's
// condition and value and, if the list may have more elements than are modelled, the list that those come from and the
// one element that stands for them.
func (l iterable) id() string {
	elements := l.elements
	source := ""
	if l.unmodelled != nil {
		elements = append(slices.Clone(elements), l.unmodelled.typical)
		source = l.unmodelled.source
	}

	ids := lists.Map(elements, func(e element) string { return fmt.Sprint("(", e.when, " ", e.value.id(), ")") })
	return source + "[" + strings.Join(ids, "") + "]"
}

// iterableOf returns the elements of a term, for a loop or for "in" to go through. It reports false unless the term is
// a list or a map of the unknown object, a list that the rule builds, or the result of split or findAll, which are
// known to give lists.
func (p *problem) iterableOf(t term) (iterable, bool) {
	switch t := t.(type) {
	case iterable:
		return t, true
	case container:
		return p.iterableOfNode(t.node, t.side), t.shape().Shape != schema.Object
	case constant:
		if known, isList := t.Val.(traits.Lister); isList {
			return iterableOfConstant(known), true
		}
	case calculation:
		if t.name == "split" || t.name == "findAll" {
			return p.iterableOfCalculation(t), true
		}
	}
	return iterable{}, false
}

// iterableOfNode returns the elements of the list or the map at a node of the unknown object, for a CEL loop to go
// through. There is one for each of the few items that are modelled. In a proof the list may be longer, so one more
// "typical" element stands for any of the rest.
func (p *problem) iterableOfNode(n *node, side schemaSide) iterable {
	if n.shape().Elem == nil {
		return iterable{}
	}

	asElement := func(item *node) element {
		e := element{when: p.isSetOrNull(item), key: item.key, value: p.readItem(item, side), item: item}
		if !validationOf(item.typeIn(side)).Nullable {
			e.when = item.isSet // A rule sees a null item only where the type is nullable.
		}
		if e.key == nil {
			e.key = p.indexOf(item)
		}
		return e
	}

	list := iterable{elements: lists.Map(p.itemsOf(n), asElement), size: p.sizeOf(n), isMap: n.shape().Shape == schema.Map}
	if exist := p.hasUnmodelledItems(n); exist != logic.False {
		// Each depth of nesting gets its own, since nested loops over one list must not take their variables for equal.
		typical := p.otherItem(n, fmt.Sprint("loop ", p.loopDepth))
		listID := fmt.Sprint(nodeIDPrefix, n.id) // This goes into the keys of the stand-ins for this list.
		list.unmodelled = &otherElements{exist: exist, typical: asElement(typical), source: listID, collection: n}
	}
	return list
}

// indexOf returns the term for the index of a list's item. That is its position, except in a proof: the few modelled
// items then stand for any of the list's items in any order, so the index is an unknown of its own.
func (p *problem) indexOf(item *node) term {
	// Only a proof allows for items beyond the modelled ones, and even then not in a default.
	areAllModelled := p.hasUnmodelledItems(item.parent) == logic.False
	if areAllModelled {
		return constant{types.Int(item.position)}
	}
	return calculation{name: operators.Index, key: fmt.Sprint("index of ", item.id)}
}

// iterableOfConstant returns the elements of a constant CEL list, each with its index, for a loop or for "in" to go
// through.
func iterableOfConstant(known traits.Lister) iterable {
	var list iterable
	for i := range known.Size().(types.Int) {
		list.elements = append(list.elements, element{when: logic.True, key: constant{i}, value: always(constant{known.Get(i)})})
	}
	return list
}

// iterableOfCalculation returns the elements of a list that a function returns, such as self.split("/"), for a loop to
// go through. They are t[0], t[1] and so on up to p.itemsPerList, each there if the list is long enough. In a proof the
// list may be longer, so one more "typical" element, at an unknown index, stands for any of the rest.
func (p *problem) iterableOfCalculation(t calculation) iterable {
	p.involvesLists = true // An attempt with more items may then do better.
	size := lengthOf(t)
	hasMoreThan := func(count int) formula { return p.satisfies(size, comparedWith(operators.Greater, types.Int(count))) }

	list := iterable{size: size}
	for i := range p.itemsPerList {
		index := constant{types.Int(i)}
		item := calculate(operators.Index, apiserver.Function{Name: operators.Index}.Call, t, index)
		list.elements = append(list.elements, element{when: hasMoreThan(i), key: index, value: always(item)})
	}

	if p.isProving {
		// Each depth of nesting gets its own index, so that nested loops do not take their variables for equal.
		index := calculation{name: operators.Index, key: fmt.Sprint("loop ", p.loopDepth)}
		// The item cannot be computed. It is named after the function, such as split, for a report to blame.
		item := calculate(t.name, nil, t, index)
		typical := element{when: logic.True, key: index, value: always(item)}
		list.unmodelled = &otherElements{exist: hasMoreThan(p.itemsPerList), typical: typical, source: t.key}
	}
	return list
}

// transform runs the body of a CEL loop, change, on each element of a list, and returns the results.
//
// A proof models only a few items, so it first runs the body on a "typical" element, which stands for any of the rest.
// isSought turns that result into a test for the element that decides the loop: for all(), one that is not true. The
// proof may choose which items it models, so it "reserves" one to be such an element, if the list has any. The rest
// then cannot change the loop's result. Only after that does the body run on the modelled items, since an inner loop
// can reserve items of its own only for an outer item that is reserved.
func (p *problem) transform(list iterable, change func(element) element, isSought func(element) formula) iterable {
	runBody := func(e element) element { return p.runLoopBody(list, e, change) }

	p.loopDepth++ // Each depth of nesting gets a typical element of its own.
	defer func() { p.loopDepth-- }()

	if list.unmodelled != nil {
		// A filtered list that is kept in a variable could be gone through inside a loop over itself. Both loops would
		// then have the same typical element, and a proof would wrongly take their variables for equal.
		typicalItem := list.unmodelled.typical.item
		isInLoopOverItself := typicalItem != nil && slices.Contains(p.nodesInScope, typicalItem)
		if isInLoopOverItself {
			p.giveUp()
		}
		others := *list.unmodelled
		others.typical = runBody(others.typical)
		list.unmodelled = &others
		p.reserveForSome(list, isSought(others.typical))
	}
	list.elements = lists.Map(list.elements, runBody)
	return list
}

// runLoopBody runs the body of a CEL loop, change, on one element of a list, and meanwhile records what the loop's
// variable holds.
//
// Loops inside the body need that record. A proof models only a few items of a list, and likes to assume that the item
// which decides a loop is among them (it "reserves" one). In "a.all(x, b.exists(y, y == x))" that item of b differs for
// each x, so the assumption holds only if x is one particular item.
func (p *problem) runLoopBody(list iterable, e element, change func(element) element) element {
	if e.when == logic.False {
		e.fails = logic.False // The list never has this element, so the body does not run and cannot fail.
		return e
	}

	isFromUnknownObject := e.item != nil
	mayHaveMoreElements := list.unmodelled != nil
	switch {
	case isFromUnknownObject:
		release := p.bind(e.item)
		defer release()
	case mayHaveMoreElements:
		// This is a function's result, such as that of split. No node tells which of its many elements the variable holds.
		resume := p.stopReserving()
		defer resume()
	}
	return change(e)
}

// isPresent returns the formula for an element being in its list, which depends on the list's length and on any filter.
// It is a function so that it can be passed as a test of elements.
func isPresent(e element) formula { return e.when }

// hasFailed returns the formula for a loop's body giving an error for an element.
func hasFailed(e element) formula { return e.fails }

// anyElement returns the formula for something holding of some element of a list.
//
// In a proof the list may have more items than the few that are modelled. The proof may choose which items those are,
// so it "reserves" one to be a matching element, if the list has any. That loses no case, and the rest can be ignored.
// If none can be reserved, a stand-in answers for the rest.
func (p *problem) anyElement(list iterable, holds func(element) formula) formula {
	matches := lists.Map(list.elements, holds)
	anyMatches := p.Or(matches...)
	if list.unmodelled == nil {
		return anyMatches
	}

	// The typical element stands for any of the rest. If the test is constant for it, then every element gives the same
	// result, and the modelled ones are enough.
	typical := holds(list.unmodelled.typical)
	if typical == logic.True || typical == logic.False {
		return anyMatches
	}

	position, isReserved := p.reserveForSome(list, typical)
	if isReserved {
		// The matching element may be one that an earlier test has already taken, and those have the earlier positions.
		matchesUpToReserved := p.Or(matches[:position+1]...)
		p.Require(p.Implies(anyMatches, matchesUpToReserved))
		return anyMatches
	}

	key := fmt.Sprint(list.unmodelled.source, " some ", typical) // The same test of the same list shares a stand-in.
	otherMatches := p.booleanStandInForLongList(key)
	return p.Or(anyMatches, p.And(list.unmodelled.exist, otherMatches))
}

// reserveForSome lets one of the few items that a proof models of a list be "an item that passes a test, if there is
// any". A proof may choose which items it models, and after this choice the others cannot change whether some item
// passes. typical is the test's formula for an arbitrary item, and so identifies the test.
//
// It returns the chosen item's position. It reports false if none can be chosen, or if the test gives the same for all
// items and so needs none.
func (p *problem) reserveForSome(list iterable, typical formula) (position int, isReserved bool) {
	if typical == logic.True || typical == logic.False {
		return 0, false
	}
	return p.reserveIn(list, fmt.Sprint("some ", typical))
}

// reserveIn lets one of the few items that a proof models of a list be the one that purpose describes, such as "one
// that is negative, if there is any". A proof may choose which items it models, and after this choice the others cannot
// change whether there is such an item. The same purpose gets the same item.
//
// It returns the item's position, or false if none can be chosen. list.unmodelled, which describes the other items,
// must not be nil.
func (p *problem) reserveIn(list iterable, purpose string) (position int, isReserved bool) {
	listNode := list.unmodelled.collection
	if listNode == nil {
		// The list is a function's result, such as that of split. Its items have fixed indexes, and cannot be chosen.
		return 0, false
	}
	return p.reserve(listNode, purpose)
}

// count returns the size of a list, as in "self.filter(x, x > 0).size()". Where the size is not known already, it has
// one possible result for each number of the modelled elements that may be present. In a proof there is one more, for a
// list that also has elements beyond those.
func (p *problem) count(list iterable) value {
	if list.size != nil {
		return always(list.size)
	}

	atLeast := p.AtLeast(lists.Map(list.elements, isPresent), len(list.elements)+1)
	var counts value
	for n := range len(list.elements) + 1 {
		isExactly := p.And(atLeast[n], logic.Not(atLeast[n+1]))
		counts = append(counts, alternative{isExactly, constant{types.Int(n)}})
	}
	if !list.mayHaveUnmodelled() {
		return p.withEqualResultsMerged(counts)
	}

	withOthers := p.countWithOthers(list, atLeast)
	exactCounts := p.onlyIf(logic.Not(withOthers.when), counts)
	return p.withEqualResultsMerged(append(exactCounts, withOthers))
}

// mayHaveUnmodelled reports whether a list may have elements beyond the few that are modelled, as it may in a proof.
// One "typical" element stands for all of those. If a filter always drops it, as "filter(x, false)" does, none is left.
func (l iterable) mayHaveUnmodelled() bool {
	return l.unmodelled != nil && isPresent(l.unmodelled.typical) != logic.False
}

// countWithOthers returns the size of a list such as "self.filter(x, x > 0)" in a proof, for the case that it has
// elements beyond the few that are modelled. That size is a stand-in, and this demands of it all that is known.
// atLeast[n] says that n or more of the modelled elements are in the list.
func (p *problem) countWithOthers(list iterable, atLeast []formula) alternative {
	// This is the filter's condition for an arbitrary item. Equal formulas print alike, so the same filter on the same
	// list gets the same key, and with it the same stand-ins.
	passesFilter := list.unmodelled.typical.when
	purpose := fmt.Sprint("count ", passesFilter)
	key := list.unmodelled.source + purpose
	anyUnmodelledPasses := p.booleanStandInForLongList(key)
	hasOthers := p.And(list.unmodelled.exist, anyUnmodelledPasses)
	total := typedScalar{p.standInFor(key, intSort, finding.Obstacle{Kind: finding.TooManyCases}), intSort}

	// The total is greater than the count of the modelled elements.
	for n := range atLeast {
		hasMore := p.And(hasOthers, atLeast[n])
		isGreater := p.satisfies(total, comparedWith(operators.Greater, types.Int(n)))
		p.Require(p.Implies(hasMore, isGreater))
	}

	// "filter(…).size() > 0" has to agree with "exists(…)", which may have a stand-in of its own.
	hasAnyElement := p.anyElement(list, isPresent)
	isCountPositive := p.Or(atLeast[1], hasOthers)
	p.Require(p.Same(hasAnyElement, isCountPositive))

	// Rules mostly ask for none, one or more. A proof may choose which items it models, and anyElement has "reserved" one
	// for an element that passes the filter. If a second is reserved too, unmodelled elements pass only if two modelled
	// ones do.
	isFiltered := passesFilter != logic.True
	if isFiltered {
		position, isReserved := p.reserveIn(list, "a second to "+purpose)
		hasTwoReserved := isReserved && position > 0 // Items are reserved in order, from position 0.
		if hasTwoReserved {
			p.Require(p.Implies(hasOthers, atLeast[2]))
		}
	}
	return alternative{hasOthers, total}
}
