package tfeval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// call evaluates a function call. try, can, lookup and length have code of their own. HCL runs the other functions in
// builtins, and any other gives an unknown value. When two releases are compared, the result is then replaced by one in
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
		defer e.restoreTryOrConditional(outer)
	}

	arguments := e.values(call.Args, ctx)
	if e.isComparingReleases() && !call.ExpandFinal {
		arguments = sampleUnknownArguments(name, call, arguments)
	}

	// b.treatment says whether the function passes its arguments on. For a function that is not in the table it is the
	// zero value, which says that it computes something new from all that they hold.
	b, isBuiltin := builtins[name]
	result := cty.DynamicVal
	if isBuiltin {
		operation := &hclsyntax.FunctionCallExpr{Name: name, Args: literals(arguments), ExpandFinal: call.ExpandFinal}
		result = e.runInHCL(call, operation, ctx, arguments...)
	}
	// The call may still fail on the real values, so a try around it has to consider its next argument too.
	e.noteMayFailInPlanUnless(isCertain(result))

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
	e.log.addOperation(call, e.tryOrConditional, []cty.Value{argument}, !hasLength)
	if !hasLength {
		e.failures++
		return cty.DynamicVal
	}

	// The real argument may be null, so a try around the call has to consider its next argument too.
	e.noteMayFailInPlanUnless(isCertain(argument))
	e.log.addUseOfShape(call, call.Range(), e.tryOrConditional, argument)
	// The length is sensitive if x itself is, but not if only something inside x is.
	return markedAsMadeFrom(result, withoutContents, argument)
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
			// coalesce passes over null, so later code is safe even if the picked field becomes null.
			return picked.Mark(fromCoalesce)
		}
		return picked
	}

	switch {
	case treatment == dependsOnShape:
		e.log.addUseOfShape(call, call.Range(), e.tryOrConditional, arguments...)
		return markedAsMadeFrom(result, withoutContents, arguments...)
	case treatment == passesOn && result.IsKnown():
		// The elements have kept their own marks. If an argument is made up, the result may differ in a plan too.
		return result.WithMarks(uncertaintyMarksOf(arguments))
	case treatment == passesOn && result.Type().IsCollectionType():
		// A function such as distinct knows only the type of its result, as long as the elements are unknown.
		_, marks := cty.TupleVal(arguments).UnmarkDeep()
		return sampleOf(result.Type(), marks)
	}

	e.log.addUseOfWhole(call, call.Range(), e.tryOrConditional, arguments...)
	// The "made from" marks serve to tell that a result becomes sensitive when a field does. The results of these two
	// functions never do, so they get none.
	if name == "nonsensitive" || name == "issensitive" {
		return cty.DynamicVal
	}
	return markedAsMadeFrom(result, withContents, arguments...)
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

// uncertaintyMarksOf returns the marks that say that a function's result is only a sample of what a plan could have, if
// any of its arguments is one. Otherwise it returns none.
func uncertaintyMarksOf(values []cty.Value) cty.ValueMarks {
	if slices.ContainsFunc(values, func(value cty.Value) bool { return value.HasMark(mayDifferInPlan) }) {
		return cty.NewValueMarks(mayDifferInPlan)
	}
	return nil
}
