package tfeval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// call evaluates the call of a function.
func (e *evaluation) call(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	name := strings.TrimPrefix(call.Name, "core::")
	count := len(call.Args)

	switch {
	case call.ExpandFinal:
	case name == "try":
		return e.firstThatWorks(call, ctx)
	case name == "can" && count == 1:
		return e.canEvaluate(call, ctx)
	case name == "lookup" && (count == 2 || count == 3):
		return e.lookup(call, ctx)
	case name == "length" && count == 1:
		return e.length(call, ctx)
	case name == "coalesce", name == "coalescelist":
		defer e.restore(e.inChoice(call))
	}

	arguments := e.values(call.Args, ctx)
	if e.isSampling() && !call.ExpandFinal {
		arguments = withSamples(name, call, arguments)
	}

	b, isBuiltin := builtins[name]
	result := cty.DynamicVal
	if isBuiltin {
		operation := &hclsyntax.FunctionCallExpr{Name: name, Args: literals(arguments), ExpandFinal: call.ExpandFinal}
		result = e.run(call, operation, ctx, arguments...)
	}
	e.doubtUnless(isCertain(result))

	if !e.isSampling() {
		return result
	}
	return e.follow(name, call, b.treatment, arguments, result)
}

// length evaluates a call of length.
func (e *evaluation) length(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	argument := e.value(call.Args[0], ctx)
	result, hasLength := lengthOf(argument)
	e.log.operated(call, e.setting, []cty.Value{argument}, !hasLength)
	if !hasLength {
		e.failures++
		return cty.DynamicVal
	}

	e.doubtUnless(isCertain(argument))
	e.log.measured(call, call.Range(), e.setting, argument)
	return computedFrom(result, false, argument)
}

// withSamples replaces the unknown arguments of concat and merge by samples. The result would otherwise be unknown,
// and nothing could be read from the other arguments through it.
func withSamples(name string, call *hclsyntax.FunctionCallExpr, arguments []cty.Value) []cty.Value {
	for i, argument := range arguments {
		switch {
		case argument.IsKnown():
		case name == "concat" && (isBlank(argument) || isSequence(argument.Type())):
			arguments[i] = Counted(cty.DynamicVal).WithSameMarks(argument)
		case name == "merge" && (isBlank(argument) || isKeyed(argument.Type())):
			arguments[i] = Keyed(cty.DynamicVal, call.Args[i].Range()).WithSameMarks(argument)
		}
	}
	return arguments
}

// follow returns the value to go on with after a call, while sampling. It logs the arguments that go no further.
func (e *evaluation) follow(
	name string, call *hclsyntax.FunctionCallExpr, treatment treatment, arguments []cty.Value, result cty.Value,
) cty.Value {
	if candidates, isPick := candidatesOf(name, call, arguments); isPick {
		picked := e.either(call, call.Range(), candidates)
		if name == "coalesce" {
			return picked.Mark(withFallback)
		}
		return picked
	}

	switch {
	case treatment == measures:
		e.log.measured(call, call.Range(), e.setting, arguments...)
		return computedFrom(result, false, arguments...)
	case treatment == passesOn && result.IsKnown():
		return result.WithMarks(sampledIfAnyIs(arguments))
	case treatment == passesOn && result.Type().IsCollectionType():
		// A function such as distinct knows only the type of its result, as long as the elements are unknown.
		_, marks := cty.TupleVal(arguments).UnmarkDeep()
		return sampleOf(result.Type(), marks)
	}

	e.log.handedOn(call, call.Range(), e.setting, arguments...)
	if name == "nonsensitive" || name == "issensitive" {
		return cty.DynamicVal
	}
	return computedFrom(result, true, arguments...)
}

// candidatesOf lists the values among which a function picks, where a sample or an unknown argument keeps it from
// picking. isPick is false for any other call.
func candidatesOf(name string, call *hclsyntax.FunctionCallExpr, arguments []cty.Value) (candidates []cty.Value, isPick bool) {
	isOpen := slices.ContainsFunc(arguments, func(argument cty.Value) bool { return !isCertain(argument) })
	if !isOpen || call.ExpandFinal {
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

// sampledIfAnyIs returns the mark of a sample if any of the values has it, and otherwise no marks.
func sampledIfAnyIs(values []cty.Value) cty.ValueMarks {
	if slices.ContainsFunc(values, func(value cty.Value) bool { return value.HasMark(sampled) }) {
		return cty.NewValueMarks(sampled)
	}
	return nil
}
