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

// enterChoice notes that evaluation enters an expression that picks one of several values, such as try(a, b) or a
// conditional. Only the outermost is kept, so that nested ones count as one set of alternatives. It returns the setting
// to restore afterwards.
func (e *evaluation) enterChoice(expr hclsyntax.Expression) setting {
	outer := e.setting
	if e.choice == nil {
		e.choice = expr
	}
	return outer
}

// leaveChoice notes that evaluation enters a list, an object or a loop, whose members are no alternatives to each
// other, even inside coalesce([a, b], …). So it forgets the enclosing choice, unless that guards them against failure,
// as try does. It returns the setting to restore afterwards.
func (e *evaluation) leaveChoice() setting {
	outer := e.setting
	if e.guard == unguarded {
		e.choice = nil
	}
	return outer
}

// restore puts back what was known of the surrounding try, can or conditional, once an inner expression is done.
func (e *evaluation) restore(outer setting) { e.setting = outer }

// attempt is how the evaluation of one alternative went.
type attempt struct {
	value     cty.Value
	hasFailed bool
	// isSure says that it worked, and would work whatever the unknown values turn out to be.
	isSure bool
}

// try evaluates an expression whose failure need not fail a plan, such as an argument of try or a branch that may not
// be taken. g says how far it is guarded. A failure is in the result, and does not count for the whole expression.
func (e *evaluation) try(g guard, alternative hclsyntax.Expression, ctx *hcl.EvalContext) attempt {
	return e.tryFunc(g, alternative, func() cty.Value { return e.value(alternative, ctx) })
}

// tryFunc runs evaluate with its failures caught, and returns how it went. They do not count for the whole expression.
// g says how far the code is guarded, and within is the expression that the log names as the alternative that it is in.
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

// firstThatWorks evaluates try(a, b, …), and logs the result, so that it can be compared with that under the other
// release. Terraform's own try is of no use here, since it gives up as soon as a value is not wholly known.
func (e *evaluation) firstThatWorks(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	outer := e.enterChoice(call)
	defer e.restore(outer)

	value := e.tryEach(call, ctx)
	e.log.chose(call, e.setting, value)
	return value
}

// tryEach evaluates the arguments of try(a, b, …) until one is sure to work, whatever the unknown values turn out to
// be. It returns a value that stands for any of those that might be the result. The call fails only if they all do.
func (e *evaluation) tryEach(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	var candidates []cty.Value
	for _, alternative := range call.Args {
		g := caught
		if len(candidates) > 0 {
			g = perhapsUsed // An earlier argument may work, and then this one is not used.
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

// canEvaluate evaluates can(x). The result is false if x fails, true if it is sure to work, and otherwise unknown.
func (e *evaluation) canEvaluate(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	outer := e.enterChoice(call)
	defer e.restore(outer)

	// Outside any conditional or try, the answer is for use elsewhere, as in "is_old = can(local.stats[0])".
	e.isTest = e.choice == call
	result := e.try(caught, call.Args[0], ctx)
	if result.hasFailed || result.isSure {
		return cty.BoolVal(result.isSure)
	}
	return cty.UnknownVal(cty.Bool)
}

// lookup evaluates lookup(table, key, fallback) as if it were try(table[key], fallback), so that the key is logged like
// any attribute that is read. cty's own function takes no null for the fallback, and goes through the whole table each
// time.
func (e *evaluation) lookup(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	outer := e.enterChoice(call)
	defer e.restore(outer)

	table := e.value(call.Args[0], ctx)
	s := step{id: call, key: e.value(call.Args[1], ctx), at: call.Args[1].Range(), table: e.tableIn(call.Args[0], ctx)}
	isTable := isUntypedUnknown(table) || isKeyed(table.Type()) && !table.IsNull()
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

// conditional evaluates "condition ? a : b". Where two releases are compared and the condition is unknown, the result
// stands for either branch, so that a provider's fields can still be traced through it.
func (e *evaluation) conditional(expr *hclsyntax.ConditionalExpr, ctx *hcl.EvalContext) cty.Value {
	outer := e.enterChoice(expr)
	defer e.restore(outer)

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
	eitherBranch := e.either(expr, expr.Range(), []cty.Value{whenTrue, whenFalse})
	return eitherBranch.WithMarks(derivedMarks(condition.Marks(), false))
}

// branch evaluates the branch of a conditional that is taken when the condition is takenWhen. Its failure counts for
// the whole expression only if it is known to be taken. One that is known not to be is still evaluated, for its type.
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

// either returns one value to stand for several candidates, where it is not known which a plan would have, as in
// "var.on ? queue.a : queue.b". It takes the first that holds any of a provider's fields, and adds the marks of the
// others, which say where they came from. Fields that cannot be traced that way are logged as used whole, under id and
// at, which identify the code. Unless two releases are compared, the result is just unknown.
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
			// It adds nothing that could be read.
		case len(places) == 0:
			// It is not the provider's, so later steps serve other values too.
			chosen = chosen.Mark(mixed).WithSameMarks(computedFrom(cty.DynamicVal, true, other))
		case maps.Equal(places, followed):
			// It holds the same fields, which are traced already.
			chosen = chosen.WithMarks(withoutOrigins(other))
		case other.Type().Equals(chosen.Type()) && len(originsOf(other)) > 0:
			// It is another field of the same type, so one value can stand for both.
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
