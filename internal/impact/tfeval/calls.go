package tfeval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// call evaluates a function call. try, can, lookup and length have code of their own, HCL runs the other builtins, and
// any other function gives an unknown value. When two releases are compared, that result is then replaced by one in
// which the provider's fields among the arguments can still be traced.
func (e *evaluation) call(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	name := strings.TrimPrefix(call.Name, "core::")
	count := len(call.Args)

	switch {
	case call.ExpandFinal:
		// In f(list...) the arguments are not written one by one, so none of the cases below applies.
	case name == "try":
		return e.firstThatWorks(call, ctx)
	case name == "can" && count == 1:
		return e.canEvaluate(call, ctx)
	case name == "lookup" && (count == 2 || count == 3):
		return e.lookup(call, ctx)
	case name == "length" && count == 1:
		return e.length(call, ctx)
	case name == "coalesce", name == "coalescelist":
		// Their arguments are alternatives, of which one may be written for each release.
		outer := e.enterAlternatives(call)
		defer e.restoreGuardContext(outer)
	}

	arguments := e.values(call.Args, ctx)
	if e.isComparingReleases() && !call.ExpandFinal {
		arguments = sampleUnknownArguments(name, call, arguments)
	}

	b, isBuiltin := builtins[name]
	result := cty.DynamicVal
	if isBuiltin {
		operation := &hclsyntax.FunctionCallExpr{Name: name, Args: literals(arguments), ExpandFinal: call.ExpandFinal}
		result = e.runInHCL(call, operation, ctx, arguments...)
	}
	e.countPossibleFailureUnless(isCertain(result))

	if !e.isComparingReleases() {
		return result
	}
	return e.traceThroughCall(name, call, b.treatment, arguments, result)
}

// length evaluates length(x). It logs both that the call may fail, and that its result depends on the shape of x: a
// list of one object that becomes that object still has a length, but another one.
func (e *evaluation) length(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	argument := e.value(call.Args[0], ctx)
	result, hasLength := lengthOf(argument)
	e.log.addOperation(call, e.guardContext, []cty.Value{argument}, !hasLength)
	if !hasLength {
		e.failures++
		return cty.DynamicVal
	}

	e.countPossibleFailureUnless(isCertain(argument))
	e.log.addUseOfShape(call, call.Range(), e.guardContext, argument)
	return markedAsMadeFrom(result, outermostLevel, argument)
}

// sampleUnknownArguments replaces each unknown argument of concat or merge, in place, by a sample: a list or a map with
// one unknown element. The result of concat(var.extra, queue.rules) would otherwise be unknown, and the rules could not
// be followed through it.
func sampleUnknownArguments(name string, call *hclsyntax.FunctionCallExpr, arguments []cty.Value) []cty.Value {
	for i, argument := range arguments {
		switch {
		case argument.IsKnown():
		case name == "concat" && (isUntypedUnknown(argument) || isSequence(argument.Type())):
			sampleList := Counted(cty.DynamicVal)
			arguments[i] = sampleList.WithSameMarks(argument)
		case name == "merge" && (isUntypedUnknown(argument) || isMapOrObject(argument.Type())):
			// The range makes the made-up key unique, so that merge does not overwrite one sample with another.
			sampleMap := Keyed(cty.DynamicVal, call.Args[i].Range())
			arguments[i] = sampleMap.WithSameMarks(argument)
		}
	}
	return arguments
}

// traceThroughCall returns the value that stands for a call's result when two releases are compared, so that a
// provider's fields can be traced through the call. treatment says what the function does with its arguments, and
// result is what HCL made of them. Where the fields cannot be traced further, as through jsonencode, it logs the
// arguments as used whole.
func (e *evaluation) traceThroughCall(
	name string, call *hclsyntax.FunctionCallExpr, treatment treatment, arguments []cty.Value, result cty.Value,
) cty.Value {
	// A function such as coalesce returns one of its arguments, and it may not be known which.
	if candidates, areListed := candidatesOf(name, call, arguments); areListed {
		picked := e.standInForAny(call, call.Range(), candidates)
		if name == "coalesce" {
			return picked.Mark(fromCoalesce)
		}
		return picked
	}

	switch {
	case treatment == dependsOnShape:
		e.log.addUseOfShape(call, call.Range(), e.guardContext, arguments...)
		return markedAsMadeFrom(result, outermostLevel, arguments...)
	case treatment == passesOn && result.IsKnown():
		return result.WithMarks(sampledIfAnyIs(arguments))
	case treatment == passesOn && result.Type().IsCollectionType():
		// A function such as distinct knows only the type of its result, as long as the elements are unknown.
		_, marks := cty.TupleVal(arguments).UnmarkDeep()
		return sampleOf(result.Type(), marks)
	}

	e.log.addUseOfWhole(call, call.Range(), e.guardContext, arguments...)
	// The results of these two are never sensitive, so they are not marked as made from their arguments.
	if name == "nonsensitive" || name == "issensitive" {
		return cty.DynamicVal
	}
	return markedAsMadeFrom(result, wholeValue, arguments...)
}

// candidatesOf lists the values that a call of coalesce, coalescelist, one or element might return, where it cannot be
// told which, since an argument is unknown or only a sample. areListed is false for any other call. It is also false
// where the candidates cannot be listed: in f(list...), and if one or element is given no known list.
func candidatesOf(name string, call *hclsyntax.FunctionCallExpr, arguments []cty.Value) (candidates []cty.Value, areListed bool) {
	hasUncertainArgument := slices.ContainsFunc(arguments, func(argument cty.Value) bool { return !isCertain(argument) })
	if !hasUncertainArgument || call.ExpandFinal {
		return nil, false
	}

	switch name {
	case "coalesce", "coalescelist":
		return arguments, true
	case "one", "element":
		if hasElements(arguments[0]) && isSequence(arguments[0].Type()) {
			return elementsOf(arguments[0]), true
		}
	}
	return nil, false
}

// sampledIfAnyIs returns the marks that say that a function's result is only a sample of what a plan could have, if any
// of its arguments is one. Otherwise it returns none.
func sampledIfAnyIs(values []cty.Value) cty.ValueMarks {
	if slices.ContainsFunc(values, func(value cty.Value) bool { return value.HasMark(onlyASample) }) {
		return cty.NewValueMarks(onlyASample)
	}
	return nil
}
