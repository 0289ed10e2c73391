package tfeval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// setting is what stands around an operation, and decides what its failure would mean.
type setting struct {
	// choice is the outermost of the calls and conditionals around the operation that pick one of several values.
	// Code that is written for two releases reads the old field and the new one within one choice.
	choice hclsyntax.Expression
	// alternative is the innermost argument or branch around the operation whose failure is caught.
	alternative hclsyntax.Expression
	guard       guard
	// isTest says that the operation is inside a call of can whose answer no choice around it takes up.
	isTest bool
}

// guard says how far an operation is kept from failing a plan. A greater guard keeps it further.
type guard uint8

const (
	unguarded guard = iota
	// caught is inside try, can or lookup, which turn a failure into another value.
	caught
	// perhapsUsed is in a branch or a fallback whose use depends on something unknown.
	perhapsUsed
	// unused is in a branch that is known not to be taken.
	unused
)

// inChoice enters an expression that picks one of several values, and returns the setting to restore afterwards.
func (e *evaluation) inChoice(expr hclsyntax.Expression) setting {
	outer := e.setting
	if e.choice == nil {
		e.choice = expr
	}
	return outer
}

// outsideChoice enters a list or an object, whose members are no alternatives to each other.
// It returns the setting to restore afterwards.
func (e *evaluation) outsideChoice() setting {
	outer := e.setting
	if e.guard == unguarded {
		e.choice = nil
	}
	return outer
}

// restore goes back to the setting of an enclosing operation.
func (e *evaluation) restore(outer setting) { e.setting = outer }

// attempt is how the evaluation of one alternative went.
type attempt struct {
	value     cty.Value
	hasFailed bool
	// isSure says that it worked, and would work whatever the unknown values turn out to be.
	isSure bool
}

// try evaluates one alternative under a guard. Its failures do not count as those of the whole expression.
func (e *evaluation) try(g guard, alternative hclsyntax.Expression, ctx *hcl.EvalContext) attempt {
	return e.tryFunc(g, alternative, func() cty.Value { return e.value(alternative, ctx) })
}

// tryFunc is try for an alternative that is no expression of its own, but a part of one.
func (e *evaluation) tryFunc(g guard, within hclsyntax.Expression, evaluate func() cty.Value) attempt {
	outer, failures, doubts := e.setting, e.failures, e.doubts
	e.guard = max(e.guard, g)
	e.alternative = within

	value := evaluate()
	hasFailed := e.failures > failures
	result := attempt{value: value, hasFailed: hasFailed, isSure: !hasFailed && e.doubts == doubts}

	e.setting, e.failures, e.doubts = outer, failures, doubts
	return result
}

// firstThatWorks evaluates a call of try. Terraform's own gives up as soon as a value is not wholly known.
func (e *evaluation) firstThatWorks(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	defer e.restore(e.inChoice(call))

	value := e.tryEach(call, ctx)
	e.log.chose(call, e.setting, value)
	return value
}

// tryEach evaluates the alternatives of try until one is sure to work.
func (e *evaluation) tryEach(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	var candidates []cty.Value
	for _, alternative := range call.Args {
		g := caught
		if len(candidates) > 0 {
			g = perhapsUsed
		}

		result := e.try(g, alternative, ctx)
		if result.isSure && len(candidates) == 0 {
			return result.value
		}
		if !result.hasFailed {
			candidates = append(candidates, result.value)
		}
		if result.isSure {
			return e.either(call, call.Range(), candidates)
		}
	}

	if len(candidates) == 0 {
		e.failures++
	}
	e.doubts++
	return e.either(call, call.Range(), candidates)
}

// canEvaluate evaluates a call of can.
func (e *evaluation) canEvaluate(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	defer e.restore(e.inChoice(call))

	e.isTest = e.choice == call
	result := e.try(caught, call.Args[0], ctx)
	if result.hasFailed || result.isSure {
		return cty.BoolVal(result.isSure)
	}
	return cty.UnknownVal(cty.Bool)
}

// lookup evaluates a call of lookup, as a step with a fallback. The library's function takes no null for the
// fallback, and goes through the whole table each time.
func (e *evaluation) lookup(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	defer e.restore(e.inChoice(call))

	table := e.value(call.Args[0], ctx)
	s := step{id: call, key: e.value(call.Args[1], ctx), at: call.Args[1].Range(), table: e.tableIn(call.Args[0], ctx)}
	isTable := isBlank(table) || isKeyed(table.Type()) && !table.IsNull()
	if len(call.Args) == 2 || !isTable {
		return e.take(table, s)
	}

	found := e.tryFunc(caught, call, func() cty.Value { return e.take(table, s) })
	if found.hasFailed {
		return e.value(call.Args[2], ctx)
	}

	fallback := e.try(perhapsUsed, call.Args[2], ctx)
	if found.isSure {
		return found.value
	}
	return e.either(call, call.Range(), []cty.Value{found.value, fallback.value})
}

// conditional evaluates "condition ? a : b".
func (e *evaluation) conditional(expr *hclsyntax.ConditionalExpr, ctx *hcl.EvalContext) cty.Value {
	defer e.restore(e.inChoice(expr))

	condition := e.value(expr.Condition, ctx)
	if !isCertain(condition) {
		condition = cty.UnknownVal(condition.Type()).WithSameMarks(condition)
	}
	e.log.chose(expr, e.setting, condition)
	whenTrue := e.branch(expr.TrueResult, ctx, condition, cty.True)
	whenFalse := e.branch(expr.FalseResult, ctx, condition, cty.False)

	// HCL checks that the branches' types agree. It would give the result the marks of both, so it gets none.
	bareCondition, _ := condition.Unmark()
	bareTrue, trueMarks := whenTrue.Unmark()
	bareFalse, falseMarks := whenFalse.Unmark()
	operation := &hclsyntax.ConditionalExpr{
		Condition: literal(bareCondition), TrueResult: literal(bareTrue), FalseResult: literal(bareFalse),
	}
	result := e.run(expr, operation, ctx, condition, whenTrue, whenFalse)

	switch {
	case !e.isSampling():
		return result
	case bareCondition.RawEquals(cty.True):
		return result.WithMarks(trueMarks)
	case bareCondition.RawEquals(cty.False):
		return result.WithMarks(falseMarks)
	}
	return e.either(expr, expr.Range(), []cty.Value{whenTrue, whenFalse}).WithMarks(asSources(condition.Marks(), false))
}

// branch evaluates the branch of a conditional that is taken when the condition has a certain value.
func (e *evaluation) branch(expr hclsyntax.Expression, ctx *hcl.EvalContext, condition, takenWhen cty.Value) cty.Value {
	bare, _ := condition.Unmark()
	if bare.RawEquals(takenWhen) {
		return e.value(expr, ctx)
	}

	if bare.RawEquals(takenWhen.Not()) {
		return e.try(unused, expr, ctx).value
	}
	result := e.try(perhapsUsed, expr, ctx)
	e.doubtUnless(result.isSure)
	return result.value
}

// either returns a value to go on with where one of several is meant, and it is not known which. That is the first that
// holds something of a provider's. Whatever else of a provider's the others hold is not followed, and so is logged as
// handed on. id and at say where in the code that happens.
func (e *evaluation) either(id any, at hcl.Range, candidates []cty.Value) cty.Value {
	if !e.isSampling() {
		return cty.DynamicVal
	}
	if len(candidates) == 1 {
		return candidates[0].Mark(sampled)
	}

	first := slices.IndexFunc(candidates, func(candidate cty.Value) bool { return len(placesIn(candidate)) > 0 })
	if first < 0 {
		return computedFrom(cty.DynamicVal, true, candidates...)
	}

	chosen := candidates[first].Mark(sampled)
	followed := placesIn(chosen)
	for i, other := range candidates {
		places := placesIn(other)
		switch {
		case i == first, isEmpty(other):
		case len(places) == 0:
			chosen = chosen.Mark(mixed).WithSameMarks(computedFrom(cty.DynamicVal, true, other))
		case maps.Equal(places, followed):
			chosen = chosen.WithMarks(withoutOrigins(other))
		case other.Type().Equals(chosen.Type()) && len(originsOf(other)) > 0:
			chosen = chosen.WithSameMarks(other)
		default:
			e.log.handedOn(id, at, e.setting, other)
			chosen = chosen.Mark(mixed).WithSameMarks(computedFrom(cty.DynamicVal, true, other))
		}
	}
	return chosen
}

// isEmpty reports whether a value is null or has no elements, so that nothing can be read from it.
func isEmpty(value cty.Value) bool {
	bare, _ := value.Unmark()
	return value.IsNull() || hasElements(value) && bare.LengthInt() == 0
}
