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

// satisfies returns the formula for a term (a result of a CEL expression) passing a check, such as "> 5" or a pattern.
// Checks are on scalars, so an object, a list, a map or an optional value passes none.
func (p *problem) satisfies(t term, c check) formula {
	switch t := t.(type) {
	case constant:
		return logic.Constant(c.holds(t.Val))
	case typedScalar:
		return p.scalarPasses(t.scalar, c)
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

// resultSatisfies returns the formula for the result of a function passing a check, as in
// "duration(self) > duration('1s')". Where it can, it turns that into a check of the function's argument, or has the
// server's CEL compute it. Otherwise it checks a stand-in for the result.
func (p *problem) resultSatisfies(t calculation, c check) formula {
	comparesWithNumber := len(t.arguments) == 1 && c.sort.isNumeric()

	// "size(self) > 5" is a check of the string itself, as long as a candidate of that length can be written out.
	if t.name == overloads.Size && comparesWithNumber && asFloat(c.operand) <= maxExampleLength {
		if text, isScalar := t.arguments[0].(typedScalar); isScalar && text.sort == stringSort {
			return p.scalarPasses(text.scalar, ofLength(c))
		}
	}
	// An integer compares as the double that it is converted to.
	if t.name == overloads.TypeConvertDouble && comparesWithNumber && sortOf(t.arguments[0]) == intSort {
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
	obstacle := obstacleBlaming(t.name) // This is what a report blames if the stand-in spoils a proof.
	if t.name == threeWayComparison {
		// "a < b" is modelled as "compare(a, b) < 0". A report should name the "<" that the user wrote.
		obstacle = obstacleBlaming(c.operator)
	}
	result := p.standInFor(t.key, sort, obstacle)
	return p.scalarPasses(result, c)
}

// succeeds returns the formula for a calculation giving a result, and not an error. Where the server's CEL cannot
// compute that, a stand-in leaves it to the search.
func (p *problem) succeeds(t calculation) formula {
	if p.canCompute(t) {
		// An error fails every check, so one that takes any value tests just for success.
		anyValue := check{id: "succeeds", holds: func(ref.Val) bool { return true }}
		return p.computed(t, anyValue)
	}
	return p.booleanStandIn("succeeds "+t.key, obstacleBlaming(t.name))
}

// canCompute reports whether the server's CEL can work out a calculation from the candidates of its inputs, so that it
// needs no stand-in. It has to be made of known functions, constants and scalars. For a proof, each input also has to
// have so few values that all are tried, as an enum has.
func (p *problem) canCompute(t calculation) bool {
	var parts calculationParts
	parts.collect(t)
	return !parts.isIncomplete && (!p.isProving || lists.All(parts.inputs, (*scalar).isFinite))
}

// computed returns a formula that runs a calculation on the candidates that the search has chosen, and checks the
// result. It also gives the inputs samples near the constants involved, so that for "self * 2 > 10" the search tries
// numbers around 2 and 10.
func (p *problem) computed(t calculation, c check) formula {
	key := t.key + c.id // The same check of the same calculation gives the same formula.
	if atom, isKnown := p.computedAtoms[key]; isKnown {
		return atom
	}

	var parts calculationParts
	parts.collect(t)
	// The check's constant, such as the 10 above, is worth trying too, and so is a string that matches its pattern. The
	// exception is "a < b", which is modelled as "compare(a, b) < 0": that 0 says nothing of a or b.
	if c.operand != nil && t.name != threeWayComparison {
		parts.hints = append(parts.hints, c.operand)
	}
	if c.pattern != "" {
		parts.hints = append(parts.hints, p.stringsMatching(c.pattern)...)
	}
	for _, input := range parts.inputs {
		input.suggest(parts.hints, parts.inputs) // An input may have to equal another, so it is told of them all.
	}

	holds := func() bool {
		result := p.compute(t)
		return !types.IsError(result) && c.holds(result)
	}
	variables := lists.Map(parts.inputs, func(s *scalar) *logic.Variable { return s.variable })
	p.computedAtoms[key] = p.Atom(holds, variables...)
	return p.computedAtoms[key]
}

// compute returns the CEL value of a constant, an unknown scalar or a calculation on those, for the candidates that the
// search has chosen. As in CEL, an error in an argument is the result of the whole call.
func (p *problem) compute(t term) ref.Val {
	switch t := t.(type) {
	case constant:
		return t.Val
	case typedScalar:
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

// collect walks a calculation and gathers its parts. The unknown scalars become inputs, which the search chooses values
// for. The constants become hints, near which those values are tried. For "self.a + 3" they are self.a and 3. A
// function that cannot be run, or an argument such as a whole object, makes the calculation incomplete: it cannot be
// computed, and needs a stand-in.
func (c *calculationParts) collect(t term) {
	switch t := t.(type) {
	case constant:
		c.hints = append(c.hints, t.Val)
	case typedScalar:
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

// isForFunction reports whether the stand-in takes the place of something that has a name, such as duration, and not of
// an operator such as "==". A report on a failed proof blames those first, since they tell the user more.
func (s standIn) isForFunction() bool {
	return strings.ContainsFunc(s.obstacle.Expression, unicode.IsLetter)
}

// These are names for a report to blame when a proof fails.
const (
	// nothingToBlame is for a cause that has no name which a user would know.
	nothingToBlame = ""
	// blameOptionalSyntax is for the question mark in [?a] or {?key: a}.
	blameOptionalSyntax = "?"
)

// obstacleBlaming returns the reason to report when a proof fails because the possible results of a function, an
// operator or a keyword cannot be listed. name may be nothingToBlame.
func obstacleBlaming(name string) finding.Obstacle {
	return finding.Obstacle{Kind: finding.CasesUnknown, Expression: asWritten(name)}
}

// standInFor returns the stand-in, an unknown scalar of the given CEL type, for whatever a key names. The same key
// gives the same stand-in, which is how a rule can be proved no tighter although a part of it, which has not changed,
// is not understood. obstacle is what to report if a proof fails because of it.
func (p *problem) standInFor(key string, sort sort, obstacle finding.Obstacle) *scalar {
	key = fmt.Sprint(sort, " ", key)
	if p.standInsByKey[key] == nil {
		p.standInsByKey[key] = p.newScalar(sort)
		p.standIns = append(p.standIns, standIn{p.standInsByKey[key], obstacle})
	}
	return p.standInsByKey[key]
}

// booleanStandIn returns a boolean stand-in for something that cannot be worked out: a formula that the search may make
// true or false, and that is the same for the same key. obstacle is what to report if a proof fails because of it.
func (p *problem) booleanStandIn(key string, obstacle finding.Obstacle) formula {
	return p.scalarPasses(p.standInFor(key, boolSort, obstacle), isTrueCheck)
}

// booleanStandInForLongList returns a boolean stand-in for a statement about a long list, such as "one of the items
// beyond the few that are modelled is negative". The search may make it true or false, and the same key gives the same
// stand-in.
func (p *problem) booleanStandInForLongList(key string) formula {
	return p.booleanStandIn(key, finding.Obstacle{Kind: finding.TooManyCases})
}
