package decide

import (
	"fmt"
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

// term is a result that may still depend on the unknown object. It has one of the types below, or is a listing.
type term interface {
	// id is equal for two terms only if they are the same for every object.
	id() string
}

type (
	// constant is a result that is known.
	constant struct{ ref.Val }
	// leaf is the value of a scalar, where it is known to have one sort.
	leaf struct {
		*scalar
		sort sort
	}
	// container is the object, list or map in a slot.
	container struct {
		*slot
		view view
		// isViewed says that the two schemas read it differently, so that the view is part of what it is.
		isViewed bool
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

func (c constant) id() string    { return c.Type().TypeName() + " " + types.Format(c.Val) }
func (l leaf) id() string        { return fmt.Sprint("scalar", l.scalar.id, "/", l.sort) }
func (c calculation) id() string { return c.key }

func (c container) id() string {
	return fmt.Sprint("slot", c.slot.id, c.isViewed && c.view == underNew)
}

func (v value) id() string {
	return strings.Join(lists.Map(v, func(a alternative) string { return fmt.Sprint(a.when, " ", a.term.id()) }), " ")
}

func (o optional) id() string {
	if o.term == nil {
		return "none"
	}
	return "some(" + o.term.id() + ")"
}

// calculate returns the term for a function applied to some terms. Calculations of one name have to be the same function.
func calculate(name string, apply func(...ref.Val) ref.Val, arguments ...term) calculation {
	key := name + "(" + strings.Join(lists.Map(arguments, term.id), ",") + ")"
	return calculation{name: name, apply: apply, arguments: arguments, key: key}
}

// unknowable returns a term of which nothing is known, for a part of CEL that has no translation.
func (p *problem) unknowable(name string) calculation {
	p.unknowables++
	return calculation{name: name, key: fmt.Sprint("unknowable", p.unknowables)}
}

// isConstant reports whether a term is known.
func isConstant(t term) bool {
	_, is := t.(constant)
	return is
}

// sortOf returns the sort of a term, or otherSort if that is not known.
func sortOf(t term) sort {
	switch t := t.(type) {
	case constant:
		return sortOfValue(t.Val)
	case leaf:
		return t.sort
	}
	return otherSort
}

// always returns the value that is one term for every object.
func always(t term) value { return value{{logic.True, t}} }

// truthValue returns the value that is true under one condition, false under another, and fails otherwise.
func truthValue(isTrue, isFalse formula) value {
	return value{{isTrue, constant{types.True}}, {isFalse, constant{types.False}}}
}

// boolean returns the value that is true if a formula holds, and false otherwise.
func boolean(holds formula) value { return truthValue(holds, logic.Not(holds)) }

// isDefined returns the formula for an expression not failing.
func (p *problem) isDefined(v value) formula {
	return p.forSome(v, func(term) formula { return logic.True })
}

// isTrue returns the formula for an expression giving true.
func (p *problem) isTrue(v value) formula {
	return p.forSome(v, func(t term) formula { return p.satisfies(t, isTrueCheck) })
}

// isFalse returns the formula for an expression giving false.
func (p *problem) isFalse(v value) formula {
	return p.forSome(v, func(t term) formula { return logic.Not(p.satisfies(t, isTrueCheck)) })
}

// forSome returns the formula for an expression giving a term of which something holds.
func (p *problem) forSome(v value, holds func(term) formula) formula {
	result := logic.False
	for _, a := range v {
		if a.when != logic.False {
			result = p.Or(result, p.And(a.when, holds(a.term)))
		}
	}
	return result
}

// onlyIf returns a value that fails unless a condition holds.
func (p *problem) onlyIf(condition formula, v value) value {
	return lists.Map(v, func(a alternative) alternative { return alternative{p.And(condition, a.when), a.term} })
}

// merged joins the alternatives that have the same term, and drops those that never apply.
func (p *problem) merged(v value) value {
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

// then returns the value of an expression that does something with the result of another.
func (p *problem) then(v value, next func(term) value) value {
	var result value
	for _, a := range v {
		if a.when != logic.False && !p.IsExhausted() {
			result = append(result, p.onlyIf(a.when, next(a.term))...)
		}
	}
	return p.collapsedIfLarge(p.merged(result))
}

// collapsedIfLarge replaces the alternatives of a value by one term of which nothing is known, if there are too many.
// A sum of sixteen sizes that may each be missing would otherwise have 65,536.
func (p *problem) collapsedIfLarge(v value) value {
	const maxCalculations = 16
	if lists.Count(v, func(a alternative) bool { return sortOf(a.term) == otherSort }) <= maxCalculations {
		return v
	}

	key := v.id()
	if _, isKnown := p.collapsed[key]; !isKnown {
		p.collapsed[key] = p.unknowable("")
	}
	return value{{p.isDefined(v), p.collapsed[key]}}
}

// thenAll is like then, for an expression that needs the results of several others.
func (p *problem) thenAll(values []value, next func([]term) value) value {
	var from func(chosen []term) value
	from = func(chosen []term) value {
		if len(chosen) == len(values) {
			const stepsPerCase = 20
			p.Spend(stepsPerCase)
			return next(chosen)
		}
		return p.then(values[len(chosen)], func(t term) value {
			return from(append(chosen[:len(chosen):len(chosen)], t))
		})
	}
	return from(nil)
}
