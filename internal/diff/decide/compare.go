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
	return p.anyResult(a, func(first term) formula {
		return p.anyResult(b, func(second term) formula { return p.equal(first, second) })
	})
}

// equal returns the formula for CEL's "a == b", where each side is a constant or depends on the unknown object. In CEL,
// values of different types are simply not equal. The pairs that the switch has no exact translation for become a
// calculation, which the server's CEL computes or a stand-in answers.
func (p *problem) equal(a, b term) formula {
	// From here on, a is a constant only if both are.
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
	case typedScalar:
		if !isCalculated {
			return p.equalToScalar(first, b)
		}
	case container:
		if equal, isTranslated := p.equalToContainer(first, b); isTranslated {
			return equal
		}
	case calculation:
		if known, isKnown := b.(constant); isKnown && sortOf(known) != noScalarSort {
			return p.satisfies(first, comparedWith(operators.Equals, known.Val))
		}
	}

	return p.calculatedEquality(a, b)
}

// calculatedEquality returns the formula for "a == b" as a call of CEL's own operator, which the server's CEL computes
// from samples, or a stand-in answers in a proof.
func (p *problem) calculatedEquality(a, b term) formula {
	equals := func(arguments ...ref.Val) ref.Val { return types.Equal(arguments[0], arguments[1]) }
	// CEL cannot be given a list of unknown length, so such an operand is split into cases such as [], [x] and [x, y].
	// Any other operand is a single case. Each pair of cases is then compared.
	leftCases := p.asCELArgument(always(a))
	rightCases := p.asCELArgument(always(b))

	result := p.thenAll([]value{leftCases, rightCases}, func(terms []term) value {
		// Sorting the operands lets "a == b" and "b == a" share a stand-in. That is wrong if both may be lists: a set
		// equals a list of its items in any order, but that list does not equal the set.
		first, second := terms[0], terms[1]
		isEitherScalar := sortOf(first) != noScalarSort || sortOf(second) != noScalarSort
		if isEitherScalar {
			first, second, _ = sortedByID(first, second)
		}
		call := calculate(operators.Equals, equals, first, second)
		return p.evaluatedIfConstant(call)
	})
	return p.isTrue(result)
}

// sortedByID sorts two terms, so that "a == b" and "b == a" become the same calculation.
func sortedByID(a, b term) (first, second term, isSwapped bool) {
	if a.id() > b.id() {
		return b, a, true
	}
	return a, b, false
}

// equalOptionals returns the formula for two of CEL's optional values being equal, which they are if both hold equal
// values. The caller has already dealt with two empty ones.
func (p *problem) equalOptionals(a, b optional) formula {
	if a.term == nil || b.term == nil {
		return logic.False
	}
	return p.equal(a.term, b.term)
}

// equalToScalar returns the formula for an unknown scalar being equal to a term that is no calculation. Against a
// constant, as in "self.a == 5", that is a check of the scalar. Against another scalar, as in "self.a == self.b", it
// uses the same comparison as < and >, so that a proof knows "a == b" to rule out "a < b". A proof has only a stand-in
// for that comparison, so it records the pair, to demand later that equal scalars pass the same checks.
func (p *problem) equalToScalar(a typedScalar, b term) formula {
	if known, isKnown := b.(constant); isKnown {
		if unsigned, isUnsigned := known.Val.(types.Uint); isUnsigned {
			known.Val = types.Int(unsigned) // Candidates are chosen around ints and doubles, and not around 5u.
		}
		return p.satisfies(a, comparedWith(operators.Equals, known.Val))
	}
	if !areComparable(a.sort, sortOf(b)) {
		return logic.False
	}

	areEqual := p.inOrder(operators.Equals, a, b)
	if p.isProving {
		other := b.(typedScalar) // Apart from constants, only these have a scalar type to compare.
		p.equalScalars = lists.Union(p.equalScalars, scalarEquality{a: a.scalar, b: other.scalar, holds: areEqual})
	}
	return areEqual
}

// scalarEquality is the formula for two scalars being equal.
type scalarEquality struct {
	a, b  *scalar
	holds formula
}

// requireEqualScalarsToCheckAlike tells a proof that equal scalars compare alike with every constant: if a == b and a >
// 5, then b > 5. It would not know that, since a stand-in says whether they are equal.
func (p *problem) requireEqualScalarsToCheckAlike() {
	for _, equality := range p.equalScalars {
		for _, c := range slices.Concat(equality.a.checks, equality.b.checks) {
			comparesWithConstant := c.operand != nil
			if !comparesWithConstant {
				continue
			}
			aPasses := p.scalarPasses(equality.a, c)
			bPasses := p.scalarPasses(equality.b, c)
			checkAlike := p.Same(aPasses, bPasses)
			p.Require(p.Implies(equality.holds, checkAlike))
		}
	}
}

// areComparable reports whether CEL can compare values of two scalar types, for equality or order: they have to be the
// same type, or both numbers.
func areComparable(a, b sort) bool { return a == b || a.isNumeric() && b.isNumeric() }

// mirrored has the operator that means the same when the two sides are swapped.
var mirrored = map[string]string{
	operators.Equals:        operators.Equals,
	operators.Less:          operators.Greater,
	operators.LessEquals:    operators.GreaterEquals,
	operators.Greater:       operators.Less,
	operators.GreaterEquals: operators.LessEquals,
}

// order translates CEL's <, <=, > or >= between two terms. It reports false to leave the comparison to the server's
// CEL, which it does for two constants, and for an int-or-string against a value of unknown type.
func (p *problem) order(operator string, a, b term) (value, bool) {
	// From here on, a is a constant only if both are.
	if isConstant(a) {
		a, b, operator = b, a, mirrored[operator]
	}
	areBothKnown := isConstant(a)
	known, isOneKnown := b.(constant)
	areBothScalars := sortOf(a) != noScalarSort && sortOf(b) != noScalarSort

	switch {
	case areBothKnown, mayBeOfOtherSort(a, b), mayBeOfOtherSort(b, a):
		return nil, false
	case areBothScalars && !areComparable(sortOf(a), sortOf(b)):
		return nil, true // The comparison always fails, as that of a string with a number does.
	case isOneKnown && (sortOf(b).isNumeric() || sortOf(b) == durationSort):
		// For "a < 5", a few candidates such as 4, 5 and 6 cover every case. A string's candidates take no account of
		// alphabetical order, so "a < 'm'" is left to the general comparison below.
		return boolean(p.satisfies(a, comparedWith(operator, known.Val))), true
	}
	return boolean(p.inOrder(operator, a, b)), true
}

// mayBeOfOtherSort reports whether it is unknown if a comparison such as "a < b" fails for mismatched types. That is so
// if a can have several types, as an int-or-string can, and the type of b is not known, as for a function's result.
// Where the type of b is known, the caller sees any mismatch itself, since it gets a separate term for each type of a.
func mayBeOfOtherSort(a, b term) bool {
	either, isScalar := a.(typedScalar)
	return isScalar && len(either.sorts) > 1 && sortOf(b) == noScalarSort
}

// threeWayComparison names the calculation that gives -1, 0 or 1 as one value is less than, equal to or greater than
// another.
const threeWayComparison = "comparison"

// inOrder returns the formula for an operator such as "less than" holding between two terms. All the operators share
// one calculation, which gives -1, 0 or 1, so that a proof knows "a < b" to imply "a <= b".
func (p *problem) inOrder(operator string, a, b term) formula {
	// Sorting the operands makes "a < b" and "b > a" the same formula.
	first, second, isSwapped := sortedByID(a, b)
	if isSwapped {
		operator = mirrored[operator]
	}

	var order term = constant{types.IntZero}
	if a.id() != b.id() {
		compare := func(arguments ...ref.Val) ref.Val { return orderOf(arguments[0], arguments[1]) }
		order = calculate(threeWayComparison, compare, first, second)
	}
	return p.satisfies(order, comparedWith(operator, types.IntZero))
}

// equalToContainer translates "a == b" where a is an object, a list or a map in the unknown object. It handles another
// such value, null, and the empty [] and {}, which only ask for a size of zero. For any other b it reports false.
func (p *problem) equalToContainer(a container, b term) (formula, bool) {
	isEmpty := func() formula { return logic.Not(p.hasMoreThan(a.node, 0)) }

	switch b := b.(type) {
	case container:
		// Their fields and items are compared only once the search relies on the answer.
		return p.postponedEquality(a, b), true
	case iterable:
		isEmptyList := len(b.elements) == 0 && b.unmodelled == nil
		if isEmptyList && a.shape().Shape == schema.List {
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

// postponedEquality returns the formula for two objects, lists or maps being equal, as in "self == oldSelf". For now
// that is a boolean which the search may choose freely, since comparing thousands of fields is costly. If the search
// comes to rely on it, spellOut gives it its meaning.
func (p *problem) postponedEquality(a, b container) formula {
	// Sorting the operands lets "a == b" and "b == a" share a result. The left operand's list type decides whether order
	// counts, so that is safe only if both have the very same schema.
	var first, second term = a, b
	haveSameSchema := a.shape() == b.shape()
	if haveSameSchema {
		first, second, _ = sortedByID(a, b)
	}
	key := first.id() + " == " + second.id()
	if p.comparisons[key] == nil {
		p.comparisons[key] = p.newScalar(boolSort)
		p.postponed = append(p.postponed, comparison{a: a, b: b, result: p.comparisons[key]})
	}
	return p.scalarPasses(p.comparisons[key], isTrueCheck)
}

// spellOut defines the result of a comparison of two objects, lists or maps, such as "self == oldSelf". To save work,
// that result starts as a boolean which the search may choose freely. This ties it to the parts, one level deep: the
// two are equal just when their fields, or their sizes and items, are.
//
// Where a proof cannot compare all the parts, it demands only that equal values have equal parts, and the result counts
// as a stand-in. For two shapes, such as a list and a map, the result stays free.
func (p *problem) spellOut(c comparison) {
	areEqual := p.scalarPasses(c.result, isTrueCheck)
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

	// Some parts may have no node, and are then known only by their number. Any list or map may be longer than its few
	// nodes. An object may have undeclared fields if the old schema, which accepted it, keeps them. Only the first
	// operand is asked, on the assumption that both have the same type, as in "self == oldSelf".
	hasUnlistedParts := shape != schema.Object || p.keepsUnknownFields(c.a.node, underOld)
	if hasUnlistedParts {
		// An object's size is its number of undeclared fields.
		haveSameSize := p.equal(p.sizeOf(c.a.node), p.sizeOf(c.b.node))
		haveSameParts = p.And(haveSameParts, haveSameSize)
	}
	// In a proof a list's nodes stand for items at any indexes, so those of two lists cannot be paired.
	if shape != schema.Object && !p.isProving {
		haveSameParts = p.And(haveSameParts, p.haveSameItems(c.a, c.b))
	}

	// The formula takes a null field for one that is left out, but to the server {"a": null} differs from {}.
	mayMissDifference := hasUnlistedParts || mayHaveNull(c.a.node) || mayHaveNull(c.b.node)
	if p.isProving && mayMissDifference {
		obstacle := obstacleBlaming(operators.Equals) // If this spoils the proof, the report names "==" as the reason.
		p.standIns = append(p.standIns, standIn{c.result, obstacle})
		p.Require(p.Implies(areEqual, haveSameParts))
		return
	}
	p.Require(p.Same(areEqual, haveSameParts))
}

// mayHaveNull reports whether the object at a node can have null in one of the fields that are modelled so far.
// Comparing such objects field by field is not exact, since that takes null for a field that is left out.
func mayHaveNull(object *node) bool {
	for _, field := range object.fields {
		if field.isNull != logic.False {
			return true
		}
	}
	return false
}

// haveSameField returns the formula for two objects having equal values in a field, or both having none. Each object's
// value may be written or a default, so every pair of those is compared.
func (p *problem) haveSameField(a, b container, name string) formula {
	first := p.nodesOfMember(a.node, name, a.side)
	second := p.nodesOfMember(b.node, name, b.side)

	areSame := p.And(logic.Not(p.anyFound(first)), logic.Not(p.anyFound(second)))
	for _, x := range first {
		for _, y := range second {
			areBothSet := p.And(x.when, y.when)
			if areBothSet == logic.False {
				continue
			}
			areEqual := p.areEqual(p.readWhole(x.node, a.side), p.readWhole(y.node, b.side))
			areSame = p.Or(areSame, p.And(areBothSet, areEqual))
		}
	}
	return areSame
}

// readWhole returns the value of a field or an item, for a comparison of the object or list around it. Unlike read, it
// also gives a value that the schema has no type for: a rule cannot look at one, but it counts in "self == oldSelf". In
// a proof such a value is opaque, and is known only to equal itself.
func (p *problem) readWhole(n *node, side schemaSide) value {
	if n.shape().Shape == schema.Any {
		return p.then(p.scalarIn(n), func(t term) value {
			if p.isProving {
				// A calculation with no function cannot be computed, and is identified by its argument, which is this node. Its
				// name, "==", is only what a report blames.
				opaque := calculate(operators.Equals, nil, p.asContainer(n, side))
				return always(opaque)
			}
			return always(t)
		})
	}
	return p.read(n, side)
}

// haveSameItems returns the formula for two lists or maps having equal items, and keys, at each position that is
// modelled and set in both. The caller compares their sizes. It serves only to find an example, since a proof's items
// are in no order.
func (p *problem) haveSameItems(a, b container) formula {
	first, second := p.itemsOf(a.node), p.itemsOf(b.node)

	areSame := logic.True
	for i := range min(len(first), len(second)) {
		isSame := p.areEqual(p.readWhole(first[i], a.side), p.readWhole(second[i], b.side))
		if first[i].key != nil {
			isSame = p.And(isSame, p.equal(first[i].key, second[i].key))
		}
		areSame = p.And(areSame, p.Implies(p.And(first[i].isSet, second[i].isSet), isSame))
	}
	return areSame
}
