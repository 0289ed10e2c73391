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

// listing is a list or a map as a rule goes through it. It may be one of the object's, one that the rule writes out,
// or what is left of either after filter or map.
type listing struct {
	elements []element
	// others is nil if elements are all that there can be.
	others *otherElements
	// size is the number of all elements, or nil if they have to be counted.
	size  term
	isMap bool
}

// element is one member of a listing.
type element struct {
	// when says that the listing has the element, and fails that a loop's body gave an error for it.
	when, fails formula
	// key is the index in a list, or the key in a map.
	key   term
	value value
	// item is the slot that the element comes from, or nil.
	item *slot
}

// otherElements are those that a listing may have beyond its slots.
type otherElements struct {
	exist formula
	// typical stands for any of them. Two loops that give the same formula for it agree on all of them.
	typical element
	// source names the list that they come from, and collection is its slot, or nil if it was calculated.
	source     string
	collection *slot
}

func (l listing) id() string {
	elements := l.elements
	source := ""
	if l.others != nil {
		elements = append(slices.Clone(elements), l.others.typical)
		source = l.others.source
	}

	ids := lists.Map(elements, func(e element) string { return fmt.Sprint("(", e.when, " ", e.value.id(), ")") })
	return source + "[" + strings.Join(ids, "") + "]"
}

// listingOf returns a term as a listing, and reports whether it is a list or a map whose elements can be named.
func (p *problem) listingOf(t term) (listing, bool) {
	switch t := t.(type) {
	case listing:
		return t, true
	case container:
		return p.listingOfSlot(t.slot, t.view), t.shape().Shape != schema.Object
	case constant:
		if known, isList := t.Val.(traits.Lister); isList {
			return listingOfConstant(known), true
		}
	case calculation:
		if t.name == "split" || t.name == "findAll" {
			return p.listingOfCalculation(t), true
		}
	}
	return listing{}, false
}

// listingOfSlot returns the listing of the list or the map in a slot.
func (p *problem) listingOfSlot(s *slot, v view) listing {
	if s.shape().Elem == nil {
		return listing{}
	}

	asElement := func(item *slot) element {
		e := element{when: p.isThere(item), key: item.key, value: p.readItem(item, v), item: item}
		if !validationOf(item.typeIn(v)).Nullable {
			e.when = item.isSet
		}
		if e.key == nil {
			e.key = p.indexOf(item)
		}
		return e
	}

	list := listing{elements: lists.Map(p.itemsOf(s), asElement), size: p.sizeOf(s), isMap: s.shape().Shape == schema.Map}
	if exist := p.hasOtherItems(s); exist != logic.False {
		// Nested loops over one list must not take their variables for the same item.
		typical := p.otherItem(s, fmt.Sprint("loop ", p.loops))
		list.others = &otherElements{exist: exist, typical: asElement(typical), source: fmt.Sprint("slot", s.id), collection: s}
	}
	return list
}

// indexOf returns the term for the index of a list's item. A proof does not know it, since its slots are in no order.
func (p *problem) indexOf(item *slot) term {
	if p.hasOtherItems(item.parent) == logic.False {
		return constant{types.Int(item.position)}
	}
	return calculation{name: operators.Index, key: fmt.Sprint("index of ", item.id)}
}

// listingOfConstant returns the listing of a list that is known.
func listingOfConstant(known traits.Lister) listing {
	var list listing
	for i := range known.Size().(types.Int) {
		list.elements = append(list.elements, element{when: logic.True, key: constant{i}, value: always(constant{known.Get(i)})})
	}
	return list
}

// listingOfCalculation returns the listing of a list that a function returns, such as the parts of a split string.
func (p *problem) listingOfCalculation(t calculation) listing {
	p.hasItems = true
	size := lengthOf(t)
	hasMoreThan := func(count int) formula { return p.satisfies(size, comparedWith(operators.Greater, types.Int(count))) }

	list := listing{size: size}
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

// transform returns a listing in which each element has been changed by the body of a loop. isSought tells the
// element that decides the loop. A slot is reserved for it first, so that loops inside the body can reserve theirs for it.
func (p *problem) transform(list listing, change func(element) element, isSought func(element) formula) listing {
	changeBound := func(e element) element {
		if e.when == logic.False {
			e.fails = logic.False
			return e
		}

		switch {
		case e.item != nil:
			defer p.bind(e.item)()
		case list.others != nil:
			defer p.stopReserving()() // The element is calculated, perhaps from an item that is not settled.
		}
		return change(e)
	}

	p.loops++
	defer func() { p.loops-- }()

	if list.others != nil {
		// A filtered list that is kept in a variable could be gone through inside a loop over itself.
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

// isListed returns the formula for a listing having an element.
func isListed(e element) formula { return e.when }

// fails returns the formula for a loop's body giving an error for an element.
func fails(e element) formula { return e.fails }

// anyElement returns the formula for something holding of some element of a listing, be it one of the others.
func (p *problem) anyElement(list listing, holds func(element) formula) formula {
	matches := lists.Map(list.elements, holds)
	anyMatches := p.Or(matches...)
	if list.others == nil {
		return anyMatches
	}

	// What holds of every element, or of none, shows in the first.
	typical := holds(list.others.typical)
	if typical == logic.True || typical == logic.False {
		return anyMatches
	}

	count := p.reserveForSome(list, typical)
	if count > 0 {
		p.Require(p.Implies(anyMatches, p.Or(matches[:count]...)))
		return anyMatches
	}
	return p.Or(anyMatches, p.And(list.others.exist, p.forOtherItems(fmt.Sprint(list.others.source, " some ", typical))))
}

// reserveForSome reserves a slot for an element of which something holds, given the formula for that of the typical one.
func (p *problem) reserveForSome(list listing, typical formula) int {
	if typical == logic.True || typical == logic.False {
		return 0
	}
	return p.reserveIn(list, fmt.Sprint("some ", typical))
}

// reserveIn is reserve for a listing that has other elements.
func (p *problem) reserveIn(list listing, purpose string) int {
	if list.others.collection == nil {
		return 0
	}
	return p.reserve(list.others.collection, purpose)
}

// count returns the number of a listing's elements.
func (p *problem) count(list listing) value {
	if list.size != nil {
		return always(list.size)
	}

	atLeast := p.AtLeast(lists.Map(list.elements, isListed), len(list.elements)+1)
	var counts value
	for n := range len(list.elements) + 1 {
		counts = append(counts, alternative{p.And(atLeast[n], logic.Not(atLeast[n+1])), constant{types.Int(n)}})
	}
	if list.others == nil || list.others.typical.when == logic.False {
		return p.merged(counts)
	}

	withOthers := p.countWithOthers(list, atLeast)
	return p.merged(append(p.onlyIf(logic.Not(withOthers.when), counts), withOthers))
}

// countWithOthers returns the number of a listing's elements for the case that some of them have no slot. That number is a
// stand-in, and this demands of it all that is known. atLeast counts the elements that do have a slot.
func (p *problem) countWithOthers(list listing, atLeast []formula) alternative {
	purpose := fmt.Sprint("count ", list.others.typical.when)
	key := list.others.source + purpose
	hasOthers := p.And(list.others.exist, p.forOtherItems(key))
	total := leaf{p.standInFor(key, intSort, finding.Obstacle{Kind: finding.TooManyCases}), intSort}

	// The total is greater than the count of the slots.
	for n := range atLeast {
		p.Require(p.Implies(p.And(hasOthers, atLeast[n]), p.satisfies(total, comparedWith(operators.Greater, types.Int(n)))))
	}

	// It is zero just when a rule that asks for some element finds none.
	p.Require(p.Same(p.anyElement(list, isListed), p.Or(atLeast[1], hasOthers)))

	// Rules mostly ask for none, one or more. So a second element gets a slot too, and the others come only after both.
	if list.others.typical.when != logic.True && p.reserveIn(list, "a second to "+purpose) > 1 {
		p.Require(p.Implies(hasOthers, atLeast[2]))
	}
	return alternative{hasOthers, total}
}
