package decide

import (
	"maps"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// scope has the values of a CEL expression's variables by name.
type scope map[string]value

// with returns a copy of the scope that has one more variable.
func (s scope) with(name string, v value) scope {
	inner := maps.Clone(s)
	inner[name] = v
	return inner
}

// typeNames has the names that a rule can compare the result of type() with.
var typeNames = map[string]ref.Val{
	"string": types.StringType, "int": types.IntType, "double": types.DoubleType, "bool": types.BoolType,
}

// translate returns what a CEL expression gives for the unknown object: its possible results, each with the formula for
// when it is the result. For "self.a > 5" those are true where a is set and above 5, and false where it is set and is
// not. Where no formula holds, the expression fails.
func (p *problem) translate(e ast.Expr, variables scope) value {
	const stepsPerExpression = 20
	p.Spend(stepsPerExpression)
	if p.IsExhausted() {
		return nil // The search will give up, so the value no longer matters.
	}

	switch e.Kind() {
	case ast.LiteralKind:
		return always(constant{e.AsLiteral()})
	case ast.IdentKind:
		return p.translateName(e.AsIdent(), variables)
	case ast.SelectKind:
		operand := p.translate(e.AsSelect().Operand(), variables)
		return p.then(operand, func(t term) value { return p.selectField(t, e.AsSelect().FieldName()) })
	case ast.ListKind:
		return p.translateList(e.AsList(), variables)
	case ast.MapKind:
		return p.translateMap(e.AsMap(), variables)
	case ast.CallKind:
		return p.translateCall(e.AsCall(), variables)
	}
	return p.unknownOrError(nothingToBlame) // Other syntax, such as a message literal, has no translation.
}

// translateName returns the value of a name in a CEL rule: a variable such as self, or a type such as int. Any other
// name has no translation, so its value may be anything, or an error.
func (p *problem) translateName(name string, variables scope) value {
	if v, isVariable := variables[name]; isVariable {
		return v
	}
	if celType, isType := typeNames[name]; isType {
		return always(constant{celType})
	}
	return p.unknownOrError(name)
}

// translateList returns the value of a list literal in a CEL rule, such as [self.a, 1]. It fails if one of its items
// does. A list with an optional item, as in [?self.?a], has no translation, and so an unknown result.
func (p *problem) translateList(list ast.ListExpr, variables scope) value {
	if len(list.OptionalIndices()) > 0 {
		return p.unknownOrError(blameOptionalSyntax)
	}

	var written iterable
	isDefined := logic.True
	for i, item := range list.Elements() {
		v := p.translate(item, variables)
		isDefined = p.And(isDefined, p.isDefined(v))
		written.elements = append(written.elements, element{when: logic.True, key: constant{types.Int(i)}, value: v})
	}
	return value{{isDefined, written}}
}

// translateMap returns the value of a map literal in a CEL rule, such as {"a": self.b}. That is a calculation, which
// builds the map from its keys and values in turn. A map with an optional entry has no translation, and so an unknown
// result.
func (p *problem) translateMap(written ast.MapExpr, variables scope) value {
	var keysAndValues []value
	for _, entry := range written.Entries() {
		pair := entry.AsMapEntry()
		if pair.IsOptional() {
			return p.unknownOrError(blameOptionalSyntax)
		}
		keysAndValues = append(keysAndValues, p.translate(pair.Key(), variables), p.translate(pair.Value(), variables))
	}

	makeMap := func(arguments ...ref.Val) ref.Val {
		entries := map[ref.Val]ref.Val{}
		for i := 0; i < len(arguments); i += 2 {
			if sortOfValue(arguments[i]) == noScalarSort {
				return types.NoSuchOverloadErr() // Only a scalar can be a key.
			}
			entries[arguments[i]] = arguments[i+1]
		}
		return types.NewRefValMap(types.DefaultTypeAdapter, entries)
	}
	arguments := lists.Map(keysAndValues, p.asCELArgument)
	return p.thenAll(arguments, func(terms []term) value {
		literal := calculate("{}", makeMap, terms...)
		return p.evaluatedIfConstant(literal)
	})
}

// translateCall returns what a CEL operator, macro or function gives for the unknown object. Most fail if any argument
// does. The logical operators and a few others do not, as "false && self.missing" is false, so they are translated
// first.
func (p *problem) translateCall(call ast.CallExpr, variables scope) value {
	name, arguments := call.FunctionName(), call.Args()
	argument := func(i int) value { return p.translate(arguments[i], variables) }

	// These do not need all of their arguments to succeed.
	switch {
	case name == operators.LogicalAnd:
		a, b := argument(0), argument(1)
		return truthValue(p.And(p.isTrue(a), p.isTrue(b)), p.Or(p.isFalse(a), p.isFalse(b)))
	case name == operators.LogicalOr:
		a, b := argument(0), argument(1)
		return truthValue(p.Or(p.isTrue(a), p.isTrue(b)), p.And(p.isFalse(a), p.isFalse(b)))
	case name == operators.LogicalNot:
		a := argument(0)
		return truthValue(p.isFalse(a), p.isTrue(a))
	case name == operators.Conditional:
		condition := argument(0)
		ifTrue := p.onlyIf(p.isTrue(condition), argument(1))
		ifFalse := p.onlyIf(p.isFalse(condition), argument(2))
		return p.withEqualResultsMerged(append(ifTrue, ifFalse...))
	case name == operators.Has && len(arguments) == 1 && arguments[0].Kind() == ast.SelectKind:
		return p.translateHas(arguments[0].AsSelect(), variables)
	case call.IsMemberFunction() && (name == "or" || name == "orValue") && len(arguments) == 1:
		return p.translateOr(name, p.translate(call.Target(), variables), argument(0))
	}
	if loop, isLoop := loopOf(call, variables); isLoop {
		return p.then(p.translate(call.Target(), variables), func(t term) value { return p.translateLoop(loop, t) })
	}

	function := apiserver.Function{Name: name}
	if namespace, hasNamespace := namespaceOf(call, variables); hasNamespace {
		function.Name = namespace + "." + name
	} else if call.IsMemberFunction() {
		function.IsMethod = true
		arguments = append([]ast.Expr{call.Target()}, arguments...)
	}

	values := lists.Map(arguments, func(e ast.Expr) value { return p.translate(e, variables) })
	return p.thenAll(values, func(terms []term) value { return p.translateFunction(function, terms) })
}

// namespaceOf returns "sets" for a call of sets.contains, which the parser takes for a method of a variable.
func namespaceOf(call ast.CallExpr, variables scope) (string, bool) {
	if !call.IsMemberFunction() || call.Target().Kind() != ast.IdentKind {
		return "", false
	}
	name := call.Target().AsIdent()
	_, isVariable := variables[name]
	return name, !isVariable
}

// translateHas returns the value of CEL's has(a.b), which tells whether a has the field or the key b. It gives an error
// if a does, and is false if a is an empty optional. What the server does if a is null is not modelled, so the result
// is then unknown.
func (p *problem) translateHas(selection ast.SelectExpr, variables scope) value {
	return p.then(p.translate(selection.Operand(), variables), func(t term) value {
		if wrapped, isOptional := t.(optional); isOptional {
			t = wrapped.term
		}
		if t == nil {
			return boolean(logic.False)
		}
		if known, isKnown := t.(constant); isKnown && known.Val == types.NullValue {
			return p.unknownOrError(operators.Has)
		}

		isRead := p.isDefined(p.selectField(t, selection.FieldName()))
		// The server reads a field to test it, so has() fails if the field is set but cannot be converted, as a bad
		// duration cannot. That case is modelled only for an object. For anything else, a failed read counts as a missing
		// key.
		if object, isContainer := t.(container); isContainer && object.shape().Shape == schema.Object {
			possible := p.nodesOfMember(object.node, apiserver.FieldName(selection.FieldName()), object.side)
			isSet := p.anyFound(possible)
			isLeftOut := p.And(logic.Not(isRead), logic.Not(isSet))
			return truthValue(isRead, isLeftOut) // It is true if read, false if left out, and otherwise an error.
		}
		return boolean(isRead)
	})
}

// translateOr returns the value of "a.or(b)" or "a.orValue(b)", which need b only if a holds nothing.
func (p *problem) translateOr(name string, a, b value) value {
	return p.then(a, func(t term) value {
		wrapped, isOptional := t.(optional)
		switch {
		case !isOptional:
			return p.unknownOrError(name)
		case wrapped.isEmpty():
			return b
		case name == "or":
			return always(wrapped)
		}
		return always(wrapped.term)
	})
}
