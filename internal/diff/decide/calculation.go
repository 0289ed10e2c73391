package decide

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// satisfies returns the formula for a term passing a check.
func (p *problem) satisfies(t term, c check) formula {
	switch t := t.(type) {
	case constant:
		return logic.Constant(c.holds(t.Val))
	case leaf:
		return p.test(t.scalar, c)
	case calculation:
		return p.resultSatisfies(t, c)
	}
	return logic.False
}

// lengthOf returns the term for the number of characters in a string.
func lengthOf(text term) term {
	size := apiserver.Function{Name: overloads.Size}
	if known, isKnown := text.(constant); isKnown {
		return constant{size.Call(known.Val)}
	}
	return calculate(size.Name, size.Call, text)
}

// resultSatisfies returns the formula for the result of a calculation passing a check.
func (p *problem) resultSatisfies(t calculation, c check) formula {
	// The cases of a string's length can be listed after all.
	if t.name == overloads.Size && len(t.arguments) == 1 && c.sort.isNumeric() && asFloat(c.pivot) <= maxExampleLength {
		if text, isLeaf := t.arguments[0].(leaf); isLeaf && text.sort == stringSort {
			return p.test(text.scalar, ofLength(c))
		}
	}
	// An integer compares as the double that it is converted to.
	if t.name == overloads.TypeConvertDouble && len(t.arguments) == 1 && c.sort.isNumeric() && sortOf(t.arguments[0]) == intSort {
		return p.satisfies(t.arguments[0], c)
	}
	if p.canCompute(t) {
		return p.computed(t, c)
	}

	// A calculation that is compared with an integer may well give a fraction.
	sort := c.sort
	if sort == intSort && t.name != overloads.Size {
		sort = doubleSort
	}
	obstacle := casesUnknown(t.name)
	if t.name == orderName {
		obstacle = casesUnknown(c.operator)
	}
	return p.test(p.standInFor(t.key, sort, obstacle), c)
}

// succeeds returns the formula for a calculation giving a result, and not an error.
func (p *problem) succeeds(t calculation) formula {
	if p.canCompute(t) {
		return p.computed(t, check{id: "succeeds", holds: func(ref.Val) bool { return true }})
	}
	return p.unknownTruth("succeeds "+t.key, casesUnknown(t.name))
}

// canCompute reports whether a calculation is left to the server's CEL. In a proof it is only if all its inputs can be tried.
func (p *problem) canCompute(t calculation) bool {
	var parts calculationParts
	parts.collect(t)
	return !parts.isIncomplete && (!p.isProving || lists.All(parts.inputs, (*scalar).isFinite))
}

// computed returns a formula that runs a calculation on the candidates that the search has chosen, and checks the result.
func (p *problem) computed(t calculation, c check) formula {
	key := t.key + c.id
	if atom, isKnown := p.computedAtoms[key]; isKnown {
		return atom
	}

	var parts calculationParts
	parts.collect(t)
	if c.pivot != nil && t.name != orderName {
		parts.hints = append(parts.hints, c.pivot)
	}
	if c.pattern != "" {
		parts.hints = append(parts.hints, p.matchesOf(c.pattern)...)
	}
	for _, input := range parts.inputs {
		input.suggest(parts.hints, parts.inputs)
	}

	holds := func() bool {
		result := p.compute(t)
		return !types.IsError(result) && c.holds(result)
	}
	variables := lists.Map(parts.inputs, func(s *scalar) *logic.Variable { return s.variable })
	p.computedAtoms[key] = p.Atom(holds, variables...)
	return p.computedAtoms[key]
}

// compute returns a term's result for the candidates that the search has chosen.
func (p *problem) compute(t term) ref.Val {
	switch t := t.(type) {
	case constant:
		return t.Val
	case leaf:
		return t.chosen()
	}

	const stepsPerCall = 50
	p.Spend(stepsPerCall)

	call := t.(calculation)
	arguments := make([]ref.Val, len(call.arguments))
	for i, argument := range call.arguments {
		arguments[i] = p.compute(argument)
		if types.IsError(arguments[i]) {
			return arguments[i]
		}
	}
	return call.apply(arguments...)
}

// calculationParts is what a calculation is made of.
type calculationParts struct {
	inputs []*scalar
	// hints are values that the inputs should be tried near.
	hints []ref.Val
	// isIncomplete says that some part cannot be computed from scalars.
	isIncomplete bool
}

// collect adds the parts of a term.
func (c *calculationParts) collect(t term) {
	switch t := t.(type) {
	case constant:
		c.hints = append(c.hints, t.Val)
	case leaf:
		c.inputs = lists.Union(c.inputs, t.scalar)
	case calculation:
		c.isIncomplete = c.isIncomplete || t.apply == nil
		for _, argument := range t.arguments {
			c.collect(argument)
		}
	default:
		c.isIncomplete = true
	}
}

// standIn is a scalar that takes the place of something whose cases cannot be listed. It may have any value.
type standIn struct {
	*scalar
	// obstacle is what to report if a proof fails because of it.
	obstacle finding.Obstacle
}

// isForFunction reports whether the stand-in takes the place of something that has a name, and not of an operator.
func (s standIn) isForFunction() bool {
	return strings.ContainsFunc(s.obstacle.Expression, unicode.IsLetter)
}

// casesUnknown is the obstacle that a function or a keyword puts in the way of a proof.
func casesUnknown(name string) finding.Obstacle {
	return finding.Obstacle{Kind: finding.CasesUnknown, Expression: asWritten(name)}
}

// standInFor returns the stand-in for whatever a key names. The same key gives the same stand-in, which is how a rule
// can be proved no tighter although a part of it, which has not changed, is not understood.
func (p *problem) standInFor(key string, sort sort, obstacle finding.Obstacle) *scalar {
	key = fmt.Sprint(sort, " ", key)
	if p.standInsByKey[key] == nil {
		p.standInsByKey[key] = p.newScalar(sort)
		p.standIns = append(p.standIns, standIn{p.standInsByKey[key], obstacle})
	}
	return p.standInsByKey[key]
}

// unknownTruth returns a formula that may be true or false, and is the same for the same key.
func (p *problem) unknownTruth(key string, obstacle finding.Obstacle) formula {
	return p.test(p.standInFor(key, boolSort, obstacle), isTrueCheck)
}

// forOtherItems is unknownTruth for something about the items of a list that have no slot.
func (p *problem) forOtherItems(key string) formula {
	return p.unknownTruth(key, finding.Obstacle{Kind: finding.TooManyCases})
}
