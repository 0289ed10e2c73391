package decide

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
)

// loop is a call of one of CEL's macros that bind variables, such as "all(x, x > 0)".
type loop struct {
	macro string
	// names has one variable, or two for an index or key and its value.
	names []string
	// condition and result are the macro's expressions. Either may be nil.
	condition, result ast.Expr
	variables         scope
}

// loopOf takes a call of one of CEL's looping macros apart, and reports whether the call is one. "self.all(x, x > 0)"
// has the name x and a condition, and "self.map(x, x > 0, x * 2)" also has a result. A macro that has no translation,
// such as sortBy, is returned without names.
func loopOf(call ast.CallExpr, variables scope) (loop, bool) {
	arguments := call.Args()
	if !call.IsMemberFunction() || len(arguments) < 2 {
		return loop{}, false
	}
	l := loop{macro: call.FunctionName(), variables: variables}
	last := len(arguments) - 1

	names := arguments[:last]
	switch l.macro {
	case operators.All, operators.Exists, operators.ExistsOne, "existsOne", operators.Filter:
		l.condition = arguments[last]
	case operators.Map, "optMap", "optFlatMap":
		names = arguments[:1]
		l.result = arguments[last]
		if last == 2 {
			l.condition = arguments[1]
		}
	case "transformList", "transformMap", "transformMapEntry", "sortBy":
		return l, true
	default:
		return loop{}, false
	}

	for _, name := range names {
		l.names = append(l.names, name.AsIdent())
	}
	return l, true
}

// scopeFor returns the variables of a loop's expressions for one element. A single variable takes a map's key.
func (l loop) scopeFor(e element, isMap bool) scope {
	switch {
	case len(l.names) > 1:
		return l.variables.with(l.names[0], always(e.key)).with(l.names[1], e.value)
	case isMap:
		return l.variables.with(l.names[0], always(e.key))
	}
	return l.variables.with(l.names[0], e.value)
}

// translateLoop returns the value of a CEL macro such as all, exists or filter, where over is the list, map or optional
// that it is called on. The result is unknown if the macro has no translation, or if the elements cannot be gone
// through.
func (p *problem) translateLoop(l loop, over term) value {
	if l.macro == "optMap" || l.macro == "optFlatMap" {
		return p.translateOptionalLoop(l, over)
	}
	list, isList := p.iterableOf(over)
	hasTranslation := l.names != nil // loopOf gives no variable names for a macro such as sortBy.
	if !isList || !hasTranslation {
		return p.unknownOrError(l.macro)
	}

	switch l.macro {
	case operators.All:
		return p.translateAll(l, list)
	case operators.Exists:
		return p.translateExists(l, list)
	case operators.Filter, operators.Map:
		return p.translateFilter(l, list)
	}

	// What is left is exists_one, which is true if filtering leaves exactly one element.
	one := always(constant{types.IntOne})
	filtered := p.translateFilter(l, list)
	return p.then(filtered, func(t term) value {
		matches := t.(iterable)
		count := p.count(matches)
		return boolean(p.areEqual(count, one))
	})
}

// conditionsOf returns a list in which each element's value is that of a loop's condition for it: "x > 0" for
// "self.all(x, x > 0)". isSought tells the element that decides the loop, such as a false one for all. A proof models
// only a few items, and lets one of them be that element if the list has any, so that the rest cannot matter.
func (p *problem) conditionsOf(l loop, list iterable, isSought func(element) formula) iterable {
	return p.transform(list, func(e element) element {
		e.value = p.translate(l.condition, l.scopeFor(e, list.isMap))
		return e
	}, isSought)
}

// translateAll translates a CEL loop such as "self.all(x, x > 0)". It is true if the condition is true of every
// element. One false element makes it false, even if the condition gives an error for another. Otherwise it fails.
func (p *problem) translateAll(l loop, list iterable) value {
	isNotTrue := func(e element) formula { return p.And(e.when, logic.Not(p.isTrue(e.value))) }
	conditions := p.conditionsOf(l, list, isNotTrue) // A proof has to model such an element, since it decides this loop.
	anyNotTrue := p.anyElement(conditions, isNotTrue)
	anyFalse := p.anyElement(conditions, func(e element) formula { return p.And(e.when, p.isFalse(e.value)) })

	isLoopTrue := logic.Not(anyNotTrue)
	// A false element is also not true, but in a proof the two formulas may rest on unrelated stand-ins. Asking for both
	// keeps the loop from being true and false at once.
	isLoopFalse := p.And(anyNotTrue, anyFalse)
	return truthValue(isLoopTrue, isLoopFalse)
}

// translateExists translates a CEL loop such as "self.exists(x, x > 0)". It is false if the condition is false of every
// element. One true element makes it true, even if the condition gives an error for another. Otherwise it fails.
func (p *problem) translateExists(l loop, list iterable) value {
	isTrue := func(e element) formula { return p.And(e.when, p.isTrue(e.value)) }
	conditions := p.conditionsOf(l, list, isTrue) // A true element is what decides this loop.
	anyTrue := p.anyElement(conditions, isTrue)
	anyNotFalse := p.anyElement(conditions, func(e element) formula { return p.And(e.when, logic.Not(p.isFalse(e.value))) })
	// In a proof the two may rest on unrelated stand-ins. Asking for both keeps the loop from being true and false at
	// once.
	return truthValue(p.And(anyNotFalse, anyTrue), logic.Not(anyNotFalse))
}

// translateFilter translates the macros filter and map, as in "self.filter(x, x > 0)" and "self.map(x, x * 2)". Each
// element stays in the resulting list only where the condition is true of it, and takes the result expression's value
// if there is one. The whole fails if an expression does for any element.
func (p *problem) translateFilter(l loop, list iterable) value {
	body := func(e element) element {
		variables := l.scopeFor(e, list.isMap)
		// filter keeps what its variable holds, which for a map is the key. Of two variables, the second has the value.
		variable := l.names[len(l.names)-1]
		e.value = variables[variable]
		e.fails = logic.False
		if l.condition != nil {
			condition := p.translate(l.condition, variables)
			e.fails = p.And(e.when, logic.Not(p.isDefined(condition)))
			e.when = p.And(e.when, p.isTrue(condition))
		}
		if l.result != nil {
			e.value = p.translate(l.result, variables)
			e.fails = p.Or(e.fails, p.And(e.when, logic.Not(p.isDefined(e.value))))
		}
		if l.condition != nil || list.isMap {
			e.key = p.newUnknownTerm(operators.Index) // The element has another index in the result.
		}
		return e
	}
	// This runs the body on each element. A proof models only a few, and isPresent tells it to include one that stays in
	// the result, if any does, since that decides whether the result is empty.
	result := p.transform(list, body, isPresent)

	result.isMap = false
	if l.condition != nil {
		result.size = nil // The size is no longer that of the original list, and has to be counted.
	}
	anyFails := p.anyElement(result, hasFailed)
	return value{{when: logic.Not(anyFails), term: result}}
}

// translateOptionalLoop translates optMap and optFlatMap, as in "self.?a.optMap(x, x + 1)". An empty optional stays
// empty. Otherwise the expression runs on the value that it holds, and optMap wraps the result in an optional again.
func (p *problem) translateOptionalLoop(l loop, over term) value {
	wrapped, isOptional := over.(optional)
	switch {
	case !isOptional:
		return p.unknownOrError(l.macro)
	case wrapped.isEmpty():
		return always(wrapped)
	}

	variables := l.variables.with(l.names[0], always(wrapped.term))
	result := p.translate(l.result, variables)
	if l.macro == "optFlatMap" {
		return result
	}
	return p.then(result, func(t term) value { return always(optional{t}) })
}
