package decide

import (
	"slices"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// areEqual returns the formula for two expressions both succeeding, with equal results.
func (p *problem) areEqual(a, b value) formula {
	return p.forSome(a, func(first term) formula {
		return p.forSome(b, func(second term) formula { return p.equal(first, second) })
	})
}

// equal returns the formula for two terms being equal. In CEL, values of different types are simply not.
func (p *problem) equal(a, b term) formula {
	if isConstant(a) {
		a, b = b, a
	}
	if a.id() == b.id() {
		return logic.True
	}

	_, isCalculated := b.(calculation)
	switch first := a.(type) {
	case constant:
		return logic.Constant(first.Equal(b.(constant).Val) == types.True)
	case optional:
		if second, isOptional := b.(optional); isOptional {
			return p.equalOptionals(first, second)
		}
	case leaf:
		if !isCalculated {
			return p.equalToLeaf(first, b)
		}
	case container:
		if equal, isTranslated := p.equalToContainer(first, b); isTranslated {
			return equal
		}
	case calculation:
		if known, isKnown := b.(constant); isKnown && sortOf(known) != otherSort {
			return p.satisfies(first, comparedWith(operators.Equals, known.Val))
		}
	}

	equals := func(arguments ...ref.Val) ref.Val { return types.Equal(arguments[0], arguments[1]) }
	return p.isTrue(p.thenAll([]value{p.flattened(always(a)), p.flattened(always(b))}, func(terms []term) value {
		// A set equals a list of its items in any order, but that list does not equal the set. Only scalars can change sides.
		first, second := terms[0], terms[1]
		if sortOf(first) != otherSort || sortOf(second) != otherSort {
			first, second, _ = inFixedOrder(first, second)
		}
		return p.applied(calculate(operators.Equals, equals, first, second))
	}))
}

// inFixedOrder sorts two terms, so that "a == b" and "b == a" become the same calculation.
func inFixedOrder(a, b term) (first, second term, isSwapped bool) {
	if a.id() > b.id() {
		return b, a, true
	}
	return a, b, false
}

// equalOptionals returns the formula for two optional values being equal, given that they are not both empty.
func (p *problem) equalOptionals(a, b optional) formula {
	if a.term == nil || b.term == nil {
		return logic.False
	}
	return p.equal(a.term, b.term)
}

// equalToLeaf returns the formula for a scalar being equal to a term that is no calculation.
func (p *problem) equalToLeaf(a leaf, b term) formula {
	if known, isKnown := b.(constant); isKnown {
		if unsigned, isUnsigned := known.Val.(types.Uint); isUnsigned {
			known.Val = types.Int(unsigned)
		}
		return p.satisfies(a, comparedWith(operators.Equals, known.Val))
	}
	if !areComparable(a.sort, sortOf(b)) {
		return logic.False
	}

	areEqual := p.inOrder(operators.Equals, a, b)
	if p.isProving {
		p.equalScalars = lists.Union(p.equalScalars, scalarEquality{a.scalar, b.(leaf).scalar, areEqual})
	}
	return areEqual
}

// scalarEquality is the formula for two scalars being equal.
type scalarEquality struct {
	a, b  *scalar
	holds formula
}

// carryChecksAcrossEquals tells a proof that equal scalars compare alike with every constant. It would not know that,
// since a stand-in says whether they are equal.
func (p *problem) carryChecksAcrossEquals() {
	for _, equality := range p.equalScalars {
		for _, c := range slices.Concat(equality.a.checks, equality.b.checks) {
			if c.pivot != nil {
				p.Require(p.Implies(equality.holds, p.Same(p.test(equality.a, c), p.test(equality.b, c))))
			}
		}
	}
}

// areComparable reports whether values of two known sorts can be equal, or be put in order.
func areComparable(a, b sort) bool { return a == b || a.isNumeric() && b.isNumeric() }

// mirrored has the operator that means the same when the two sides are swapped.
var mirrored = map[string]string{
	operators.Equals:        operators.Equals,
	operators.Less:          operators.Greater,
	operators.LessEquals:    operators.GreaterEquals,
	operators.Greater:       operators.Less,
	operators.GreaterEquals: operators.LessEquals,
}

// order translates an operator such as "less than", and reports whether it could.
func (p *problem) order(operator string, a, b term) (value, bool) {
	if isConstant(a) {
		a, b, operator = b, a, mirrored[operator]
	}
	_, areBothKnown := a.(constant)
	known, isOneKnown := b.(constant)

	switch {
	case areBothKnown, mayBeOfOtherSort(a, b), mayBeOfOtherSort(b, a):
		return nil, false
	case sortOf(a) != otherSort && sortOf(b) != otherSort && !areComparable(sortOf(a), sortOf(b)):
		return nil, true
	case isOneKnown && (sortOf(b).isNumeric() || sortOf(b) == durationSort):
		return boolean(p.satisfies(a, comparedWith(operator, known.Val))), true
	}
	return boolean(p.inOrder(operator, a, b)), true
}

// mayBeOfOtherSort reports whether putting two terms in order may fail, since the first is an int-or-string, and the sort
// of the second is not known.
func mayBeOfOtherSort(a, b term) bool {
	either, isLeaf := a.(leaf)
	return isLeaf && len(either.sorts) > 1 && sortOf(b) == otherSort
}

// orderName names the calculation that compares two values.
const orderName = "comparison"

// inOrder returns the formula for an operator such as "less than" holding between two terms. All the operators share one
// calculation, which gives -1, 0 or 1, so that a proof knows "a < b" to imply "a <= b".
func (p *problem) inOrder(operator string, a, b term) formula {
	first, second, isSwapped := inFixedOrder(a, b)
	if isSwapped {
		operator = mirrored[operator]
	}

	var order term = constant{types.IntZero}
	if a.id() != b.id() {
		order = calculate(orderName, func(arguments ...ref.Val) ref.Val { return orderOf(arguments[0], arguments[1]) }, first, second)
	}
	return p.satisfies(order, comparedWith(operator, types.IntZero))
}

// equalToContainer translates the comparison of an object, a list or a map with a term, and reports whether it could.
func (p *problem) equalToContainer(a container, b term) (formula, bool) {
	isEmpty := func() formula { return logic.Not(p.hasMoreThan(a.slot, 0)) }

	switch b := b.(type) {
	case container:
		return p.postpone(a, b), true
	case listing:
		if len(b.elements) == 0 && b.others == nil && a.shape().Shape == schema.List {
			return isEmpty(), true
		}
	case constant:
		if b.Val == types.NullValue {
			return logic.False, true
		}
		entries, isMap := b.Val.(traits.Mapper)
		if isMap && entries.Size() == types.IntZero && a.shape().Shape == schema.Map {
			return isEmpty(), true
		}
	}
	return logic.False, false
}

// comparison is the question whether two objects, lists or maps are equal. A whole PodSpec has thousands of fields, so
// the question is spelt out one level at a time, and only once the search has had to answer it.
type comparison struct {
	a, b   container
	result *scalar
}

// postpone returns the formula for two containers being equal, which says nothing until it is spelt out.
func (p *problem) postpone(a, b container) formula {
	// The left side's list type decides whether order counts, so only two of one type can change sides.
	var first, second term = a, b
	if a.shape() == b.shape() {
		first, second, _ = inFixedOrder(a, b)
	}
	key := first.id() + " == " + second.id()
	if p.comparisons[key] == nil {
		p.comparisons[key] = p.newScalar(boolSort)
		p.postponed = append(p.postponed, comparison{a: a, b: b, result: p.comparisons[key]})
	}
	return p.test(p.comparisons[key], isTrueCheck)
}

// spellOut ties the result of a comparison to the fields or the items of its two sides.
func (p *problem) spellOut(c comparison) {
	areEqual := p.test(c.result, isTrueCheck)
	shape := c.a.shape().Shape
	if shape != c.b.shape().Shape {
		return
	}

	haveSameParts := logic.True
	if shape == schema.Object {
		for _, name := range lists.Union(c.a.fieldNames(), c.b.fieldNames()...) {
			haveSameParts = p.And(haveSameParts, p.haveSameField(c.a, c.b, name))
		}
	}

	// A proof cannot go through the items, since its slots are in no order, nor through the fields that no schema lists.
	hasUnlistedParts := shape != schema.Object || p.keepsUnknownFields(c.a.slot, underOld)
	if hasUnlistedParts {
		haveSameParts = p.And(haveSameParts, p.equal(p.sizeOf(c.a.slot), p.sizeOf(c.b.slot)))
	}
	if shape != schema.Object && !p.isProving {
		haveSameParts = p.And(haveSameParts, p.haveSameItems(c.a, c.b))
	}

	// The server also tells a field that is null from one that is left out.
	if p.isProving && (hasUnlistedParts || mayHaveNull(c.a.slot) || mayHaveNull(c.b.slot)) {
		p.standIns = append(p.standIns, standIn{c.result, casesUnknown(operators.Equals)})
		p.Require(p.Implies(areEqual, haveSameParts))
		return
	}
	p.Require(p.Same(areEqual, haveSameParts))
}

// mayHaveNull reports whether one of the fields of a slot's object can be null.
func mayHaveNull(object *slot) bool {
	for _, field := range object.fields {
		if field.isNull != logic.False {
			return true
		}
	}
	return false
}

// haveSameField returns the formula for two objects having equal values in a field, or both having none.
func (p *problem) haveSameField(a, b container, name string) formula {
	first, _ := p.members(a.slot, name, a.view)
	second, _ := p.members(b.slot, name, b.view)

	areSame := p.And(logic.Not(p.anyOccupant(first)), logic.Not(p.anyOccupant(second)))
	for _, x := range first {
		for _, y := range second {
			if areBothSet := p.And(x.when, y.when); areBothSet != logic.False {
				areSame = p.Or(areSame, p.And(areBothSet, p.areEqual(p.readWhole(x.slot, a.view), p.readWhole(y.slot, b.view))))
			}
		}
	}
	return areSame
}

// readWhole is like read, but also gives a value of no known type. A rule cannot look at one, but can compare its parent.
func (p *problem) readWhole(s *slot, v view) value {
	if s.shape().Shape == schema.Any {
		return p.then(p.scalarIn(s), func(t term) value {
			if p.isProving {
				return always(calculate(operators.Equals, nil, p.containerOf(s, v)))
			}
			return always(t)
		})
	}
	return p.read(s, v)
}

// haveSameItems returns the formula for two lists or maps having equal items at the positions that both have.
func (p *problem) haveSameItems(a, b container) formula {
	first, second := p.itemsOf(a.slot), p.itemsOf(b.slot)

	areSame := logic.True
	for i := range min(len(first), len(second)) {
		isSame := p.areEqual(p.readWhole(first[i], a.view), p.readWhole(second[i], b.view))
		if first[i].key != nil {
			isSame = p.And(isSame, p.equal(first[i].key, second[i].key))
		}
		areSame = p.And(areSame, p.Implies(p.And(first[i].isSet, second[i].isSet), isSame))
	}
	return areSame
}
