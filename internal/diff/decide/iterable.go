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
	// others is nil if elements are all that there can be.
	others *otherElements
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
	if l.others != nil {
		elements = append(slices.Clone(elements), l.others.typical)
		source = l.others.source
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
		e := element{when: p.isThere(item), key: item.key, value: p.readItem(item, side), item: item}
		if !validationOf(item.typeIn(side)).Nullable {
			e.when = item.isSet // A rule sees a null only where the type is nullable.
		}
		if e.key == nil {
			e.key = p.indexOf(item)
		}
		return e
	}

	list := iterable{elements: lists.Map(p.itemsOf(n), asElement), size: p.sizeOf(n), isMap: n.shape().Shape == schema.Map}
	if exist := p.hasOtherItems(n); exist != logic.False {
		// Nested loops over one list must not take their variables for the same item.
		typical := p.otherItem(n, fmt.Sprint("loop ", p.loops))
		list.others = &otherElements{exist: exist, typical: asElement(typical), source: fmt.Sprint("slot", n.id), collection: n}
	}
	return list
}

// indexOf returns the term for the index of a list's item. That is its position, except in a proof: the few modelled
// items then stand for any of the list's items in any order, so the index is an unknown of its own.
func (p *problem) indexOf(item *node) term {
	if p.hasOtherItems(item.parent) == logic.False {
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
// go through. They are t[0], t[1] and so on up to p.items, each there if the list is long enough. In a proof the list
// may be longer, so one more "typical" element, at an unknown index, stands for any of the rest.
func (p *problem) iterableOfCalculation(t calculation) iterable {
	p.hasItems = true
	size := lengthOf(t)
	hasMoreThan := func(count int) formula { return p.satisfies(size, comparedWith(operators.Greater, types.Int(count))) }

	list := iterable{size: size}
	for i := range p.items {
		index := constant{types.Int(i)}
		item := calculate(operators.Index, apiserver.Function{Name: operators.Index}.Call, t, index)
		list.elements = append(list.elements, element{when: hasMoreThan(i), key: index, value: always(item)})
	}

	if p.isProving {
		index := calculation{name: operators.Index, key: fmt.Sprint("loop ", p.loops)}
		typical := element{when: logic.True, key: index, value: always(calculate(t.name, nil, t, index))}
		list.others = &otherElements{exist: hasMoreThan(p.items), typical: typical, source: t.key}
	}
	return list
}

// transform runs the body of a CEL loop, change, on each element of a list, and returns the results. In a proof it also
// runs it on the "typical" element, which stands for the items beyond the few that are modelled.
//
// isSought tells, from a result, the element that decides the loop: for all(), one that is not true. One of the
// modelled items is reserved for that element before the body runs on them, so that loops inside the body can reserve
// items that depend on it.
func (p *problem) transform(list iterable, change func(element) element, isSought func(element) formula) iterable {
	changeBound := func(e element) element {
		if e.when == logic.False {
			e.fails = logic.False
			return e
		}

		switch {
		case e.item != nil:
			defer p.bind(e.item)()
		case list.others != nil:
			defer p.stopReserving()() // The element is calculated, and which items it depends on is not known.
		}
		return change(e)
	}

	p.loops++
	defer func() { p.loops-- }()

	if list.others != nil {
		// A filtered list that is kept in a variable could be gone through inside a loop over itself. Both loops would
		// then have the same typical element, and a proof would wrongly take their variables for equal.
		if typical := list.others.typical.item; typical != nil && slices.Contains(p.bound, typical) {
			p.giveUp()
		}
		others := *list.others
		others.typical = changeBound(others.typical)
		list.others = &others
		p.reserveForSome(list, isSought(others.typical))
	}
	list.elements = lists.Map(list.elements, changeBound)
	return list
}

// isPresent returns the formula for an element being in its list, which depends on the list's length and on any filter.
// It is a function so that it can be passed as a test of elements.
func isPresent(e element) formula { return e.when }

// fails returns the formula for a loop's body giving an error for an element.
func fails(e element) formula { return e.fails }

// anyElement returns the formula for something holding of some element of a list. In a proof the list may have more
// items than the few that are modelled. One of those few is then reserved for such an element, if the list has any, so
// that the rest cannot matter. If none is free, a stand-in answers for the rest.
func (p *problem) anyElement(list iterable, holds func(element) formula) formula {
	matches := lists.Map(list.elements, holds)
	anyMatches := p.Or(matches...)
	if list.others == nil {
		return anyMatches
	}

	// The typical element stands for any of the rest. A test that is constant for it is so for all, and the first tells.
	typical := holds(list.others.typical)
	if typical == logic.True || typical == logic.False {
		return anyMatches
	}

	count := p.reserveForSome(list, typical)
	if count > 0 {
		// If any element matches, then the reserved one does, or one that was reserved before it.
		p.Require(p.Implies(anyMatches, p.Or(matches[:count]...)))
		return anyMatches
	}

	otherMatches := p.forOtherItems(fmt.Sprint(list.others.source, " some ", typical))
	return p.Or(anyMatches, p.And(list.others.exist, otherMatches))
}

// reserveForSome sets one of a list's few modelled items aside for "an item that passes a test, if there is any", so
// that a proof can ignore the rest of the list. typical is the test's formula for an arbitrary item, and so identifies
// the test. It returns the number of items up to and including the reserved one, or 0 if none is free, or if the test
// is constant and needs none.
func (p *problem) reserveForSome(list iterable, typical formula) int {
	if typical == logic.True || typical == logic.False {
		return 0
	}
	return p.reserveIn(list, fmt.Sprint("some ", typical))
}

// reserveIn sets one of a list's few modelled items aside for a purpose, and returns the number of items up to and
// including that one. It returns 0 if none is free, or if the list is a function's result, whose items have fixed
// indexes. list.others must not be nil.
func (p *problem) reserveIn(list iterable, purpose string) int {
	if list.others.collection == nil {
		return 0
	}
	return p.reserve(list.others.collection, purpose)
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
	if list.others == nil || list.others.typical.when == logic.False {
		return p.merged(counts)
	}

	withOthers := p.countWithOthers(list, atLeast)
	return p.merged(append(p.onlyIf(logic.Not(withOthers.when), counts), withOthers))
}

// countWithOthers returns the size of a list such as "self.filter(x, x > 0)" in a proof, for the case that it has
// elements beyond the few that are modelled. That size is a stand-in, and this demands of it all that is known.
// atLeast[n] says that n or more of the modelled elements are in the list.
func (p *problem) countWithOthers(list iterable, atLeast []formula) alternative {
	purpose := fmt.Sprint("count ", list.others.typical.when)
	key := list.others.source + purpose
	hasOthers := p.And(list.others.exist, p.forOtherItems(key))
	total := typedScalar{p.standInFor(key, intSort, finding.Obstacle{Kind: finding.TooManyCases}), intSort}

	// The total is greater than the count of the modelled elements.
	for n := range atLeast {
		hasMore := p.And(hasOthers, atLeast[n])
		isGreater := p.satisfies(total, comparedWith(operators.Greater, types.Int(n)))
		p.Require(p.Implies(hasMore, isGreater))
	}

	// It is zero just when a rule that asks for some element finds none.
	p.Require(p.Same(p.anyElement(list, isPresent), p.Or(atLeast[1], hasOthers)))

	// Rules mostly ask for none, one or more. So a second element gets a node too, and the others come only after both.
	isFiltered := list.others.typical.when != logic.True
	if isFiltered && p.reserveIn(list, "a second to "+purpose) > 1 {
		p.Require(p.Implies(hasOthers, atLeast[2]))
	}
	return alternative{hasOthers, total}
}
