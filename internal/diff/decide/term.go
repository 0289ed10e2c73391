package decide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
)

// value is what a CEL expression gives for the unknown object: one of several terms, each under a condition.
// The conditions exclude one another. If none holds, the expression fails, as reading a field that is left out does.
type value []alternative

// alternative is one of the terms that an expression can give.
type alternative struct {
	when formula
	term term
}

// term is a result that may still depend on the unknown object. It has one of the types below, or is an iterable.
type term interface {
	// id is equal for two terms only if they are the same for every object.
	id() string
}

type (
	// constant is a result that is known.
	constant struct{ ref.Val }
	// typedScalar is the value of a scalar, where it is known to have one sort.
	typedScalar struct {
		*scalar
		sort sort
	}
	// container is the object, list or map at a node.
	container struct {
		*node
		side schemaSide
		// dependsOnSide says that the two schemas read it differently, so that the side is part of what it is.
		dependsOnSide bool
	}
	// calculation is the result of a function whose cases cannot be listed.
	calculation struct {
		// name is the function or the keyword as users write it.
		name string
		// apply is nil if the result cannot be computed at all.
		apply     func(...ref.Val) ref.Val
		arguments []term
		key       string
	}
	// optional is CEL's optional value. It holds nothing if term is nil.
	optional struct{ term term }
)

// id identifies a constant by its CEL type and its value, as in "int 5".
func (c constant) id() string { return c.Type().TypeName() + " " + types.Format(c.Val) }

// id identifies an unknown scalar by its number and its sort, since an int-or-string is one term as an integer and
// another as a string.
func (l typedScalar) id() string { return fmt.Sprint("scalar", l.scalar.id, "/", l.sort) }

// id identifies a calculation by its function and its arguments, which calculate has put in its key.
func (c calculation) id() string { return c.key }

// nodeIDPrefix marks the number in an ID as that of a node. Operands are sorted by ID, so its spelling affects
// searches.
const nodeIDPrefix = "slot"

// id identifies an object, a list or a map by its node in the unknown object. The side counts only if the two schemas
// read it differently, so that an unchanged rule otherwise gives the same formula under both.
func (c container) id() string {
	differsFromOld := c.dependsOnSide && c.side == underNew
	return fmt.Sprint(nodeIDPrefix, c.node.id, differsFromOld)
}

// id returns a key that is equal for two expressions only if they give the same terms under the same conditions.
func (v value) id() string {
	return strings.Join(lists.Map(v, func(a alternative) string { return fmt.Sprint(a.when, " ", a.term.id()) }), " ")
}

// isEmpty reports whether an optional value holds nothing, as optional.none() does.
func (o optional) isEmpty() bool { return o.term == nil }

// id identifies an optional value by what it holds. Terms with equal IDs are the same for every object.
func (o optional) id() string {
	if o.term == nil {
		return "none"
	}
	return "some(" + o.term.id() + ")"
}

// calculate returns the term for a call such as duration(self), whose arguments may not be known yet. apply computes
// the result once they are, and is nil if nothing can. Calls with the same name and arguments count as the same term,
// so a name must always mean the same function.
func calculate(name string, apply func(...ref.Val) ref.Val, arguments ...term) calculation {
	key := name + "(" + strings.Join(lists.Map(arguments, term.id), ",") + ")"
	return calculation{name: name, apply: apply, arguments: arguments, key: key}
}

// newUnknownTerm returns a term of which nothing is known, for a part of CEL that has no translation. Each call gives a
// new one, unrelated to any other. name is the function or keyword that a report blames if a proof fails for it, or "".
func (p *problem) newUnknownTerm(name string) calculation {
	p.unknowables++
	return calculation{name: name, key: fmt.Sprint("unknowable", p.unknowables)}
}

// isConstant reports whether a term (a result of a CEL expression) is a constant, and so the same for every object.
func isConstant(t term) bool {
	_, is := t.(constant)
	return is
}

// sortOf returns the scalar CEL type of a term, such as string or int. It returns noScalarSort for an object, a list, a
// map or an optional value, and for a calculation, whose type is not known.
func sortOf(t term) sort {
	switch t := t.(type) {
	case constant:
		return sortOfValue(t.Val)
	case typedScalar:
		return t.sort
	}
	return noScalarSort
}

// always returns the value of a CEL expression that cannot fail, and gives the same term whatever the unknown object
// is.
func always(t term) value { return value{{logic.True, t}} }

// truthValue returns the value of a CEL expression that is true under one condition and false under another. If neither
// holds, the expression fails, as "self.a > 0" does where a is left out.
func truthValue(isTrue, isFalse formula) value {
	return value{{isTrue, constant{types.True}}, {isFalse, constant{types.False}}}
}

// boolean returns the value of a CEL expression that cannot fail: it is true if a formula holds, and false otherwise.
func boolean(holds formula) value { return truthValue(holds, logic.Not(holds)) }

// isDefined returns the formula for an expression not failing.
func (p *problem) isDefined(v value) formula {
	return p.anyResult(v, func(term) formula { return logic.True })
}

// isTrue returns the formula for an expression giving true.
func (p *problem) isTrue(v value) formula {
	return p.anyResult(v, func(t term) formula { return p.satisfies(t, isTrueCheck) })
}

// isFalse returns the formula for an expression giving false. It takes any result other than true for false, since
// CEL's type checker allows only booleans where this is asked. An expression that fails has no result, and is neither.
func (p *problem) isFalse(v value) formula {
	return p.anyResult(v, func(t term) formula { return logic.Not(p.satisfies(t, isTrueCheck)) })
}

// anyResult returns the formula for a CEL expression succeeding with a result of which something holds. v lists the
// expression's possible results, each under a condition, so this is "the first condition and holds(the first result),
// or the second condition and holds(the second result)", and so on.
func (p *problem) anyResult(v value, holds func(term) formula) formula {
	result := logic.False
	for _, a := range v {
		if a.when != logic.False {
			result = p.Or(result, p.And(a.when, holds(a.term)))
		}
	}
	return result
}

// onlyIf returns the value of a CEL expression that gives v where a condition holds, and fails elsewhere. It adds that
// condition to each of v's possible results.
func (p *problem) onlyIf(condition formula, v value) value {
	return lists.Map(v, func(a alternative) alternative { return alternative{p.And(condition, a.when), a.term} })
}

// withEqualResultsMerged shortens the list of a CEL expression's possible results, and keeps its meaning. Results that
// are the same term become one, under either condition, and those whose condition is false are dropped.
func (p *problem) withEqualResultsMerged(v value) value {
	var result value
	positions := map[string]int{}
	for _, a := range v {
		if a.when == logic.False {
			continue
		}
		p.Spend(1)

		id := a.term.id()
		if at, isKnown := positions[id]; isKnown {
			result[at].when = p.Or(result[at].when, a.when)
		} else {
			positions[id] = len(result)
			result = append(result, a)
		}
	}
	return result
}

// then returns the value of a CEL expression that does something with the result of another, as size(x) does with x. It
// applies next to each possible result in v, under that result's condition. The whole fails where v or next does.
func (p *problem) then(v value, next func(term) value) value {
	var result value
	for _, a := range v {
		// Once the steps have run out, the search gives up, so missing results do no harm.
		if a.when != logic.False && !p.IsExhausted() {
			result = append(result, p.onlyIf(a.when, next(a.term))...)
		}
	}
	result = p.withEqualResultsMerged(result)
	// Too many possible results become one of which nothing is known. That proves less, but keeps the work small.
	return p.collapsedIfLarge(result)
}

// collapsedIfLarge replaces the possible results of a CEL expression by one term of which nothing is known, if too many
// of them are calculations or other terms of no scalar type. A sum of sixteen sizes that may each be missing would
// otherwise have 65,536. Equal values get the same term, so that an unchanged expression still equals itself.
func (p *problem) collapsedIfLarge(v value) value {
	const maxCalculations = 16
	// A calculation, such as a sum, has no known type even if it gives a number.
	calculations := lists.Count(v, func(a alternative) bool { return sortOf(a.term) == noScalarSort })
	if calculations <= maxCalculations {
		return v
	}

	key := v.id()
	if _, isKnown := p.collapsed[key]; !isKnown {
		p.collapsed[key] = p.newUnknownTerm(nothingToBlame) // If it spoils a proof, the report has no function to name.
	}
	return value{{when: p.isDefined(v), term: p.collapsed[key]}}
}

// thenAll returns the value of a CEL expression that needs the results of several others, as a + b does. It calls next
// for each combination of their possible results, under the conditions of all of them. The whole fails if any one does.
func (p *problem) thenAll(values []value, next func([]term) value) value {
	var from func(chosen []term) value
	from = func(chosen []term) value {
		if len(chosen) == len(values) {
			const stepsPerCase = 20
			p.Spend(stepsPerCase)
			return next(chosen)
		}
		return p.then(values[len(chosen)], func(t term) value {
			// Clipping makes append copy, so that the combinations share no memory.
			return from(append(slices.Clip(chosen), t))
		})
	}
	return from(nil)
}
