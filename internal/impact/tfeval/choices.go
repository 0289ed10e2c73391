package tfeval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// guardContext says which try, can or conditional stands around an operation. That decides what its failure would mean.
type guardContext struct {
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
	// failureCaught is inside try, can or lookup, which turn a failure into another value.
	failureCaught
	// inUncertainBranch is in a branch or a fallback whose use depends on something unknown.
	inUncertainBranch
	// inUntakenBranch is in a branch that is known not to be taken.
	inUntakenBranch
)

// mayBeSkipped reports whether code with this guard is in a branch or a fallback that a plan may not use.
func (g guard) mayBeSkipped() bool { return g == inUncertainBranch || g == inUntakenBranch }

// enterAlternatives notes that evaluation enters an expression that picks one of several values, such as try(a, b) or a
// conditional. Only the outermost is kept, so that nested ones count as one set of alternatives. It returns the context
// to restore afterwards.
func (e *evaluation) enterAlternatives(expr hclsyntax.Expression) guardContext {
	outer := e.guardContext
	if e.choice == nil {
		e.choice = expr
	}
	return outer
}

// enterMembers notes that evaluation enters the members of a list, an object or a loop. They are no alternatives to
// each other, even inside coalesce([a, b], …), so it forgets that enclosing call. It keeps a call or a conditional that
// guards them, as try([a, b], …) does, since another of its alternatives may make up for their failure. It returns the
// context to restore afterwards.
func (e *evaluation) enterMembers() guardContext {
	outer := e.guardContext
	if e.guard == unguarded {
		e.choice = nil
	}
	return outer
}

// restoreGuardContext puts back the record of which try, can or conditional encloses the code in hand, once an inner
// expression is done. Failures in the code after that expression would otherwise be logged as guarded by it.
func (e *evaluation) restoreGuardContext(outer guardContext) { e.guardContext = outer }

// attempt is how the evaluation of one alternative went.
type attempt struct {
	value     cty.Value
	hasFailed bool
	// isSureToWork says that it worked, and would work whatever the unknown values turn out to be.
	isSureToWork bool
}

// evaluateGuarded evaluates an expression whose failure need not fail a plan. g says why: the failure is caught, as in
// an argument of try, or the expression is in a branch that may not be taken, or is not. A failure is in the result,
// and does not count for the whole expression.
func (e *evaluation) evaluateGuarded(g guard, alternative hclsyntax.Expression, ctx *hcl.EvalContext) attempt {
	return e.runGuarded(g, alternative, func() cty.Value { return e.value(alternative, ctx) })
}

// runGuarded runs evaluate for code whose failure need not fail a plan, and returns how it went. Its failures do not
// count for the whole expression. g says why the code is guarded, such as that try catches its failure, and alternative
// is the argument or branch that holds it. Both are logged with all that evaluate does.
func (e *evaluation) runGuarded(g guard, alternative hclsyntax.Expression, evaluate func() cty.Value) attempt {
	outer, failures, possibleFailures := e.guardContext, e.failures, e.possibleFailures
	e.guardContext.guard = max(e.guardContext.guard, g) // The stronger guard holds.
	e.guardContext.alternative = alternative

	value := evaluate()
	hasFailed := e.failures > failures
	result := attempt{value: value, hasFailed: hasFailed, isSureToWork: !hasFailed && e.possibleFailures == possibleFailures}

	e.guardContext, e.failures, e.possibleFailures = outer, failures, possibleFailures
	return result
}

// firstThatWorks evaluates try(a, b, …), and logs the result, so that it can be compared with that under the other
// release. Terraform's own try is of no use here, since it gives up as soon as a value is not wholly known.
func (e *evaluation) firstThatWorks(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	outer := e.enterAlternatives(call)
	defer e.restoreGuardContext(outer)

	value := e.tryEach(call, ctx)
	e.log.addChoice(call, e.guardContext, value)
	return value
}

// tryEach evaluates the arguments of try(a, b, …) until one is sure to work, whatever the unknown values turn out to
// be. It returns a value that stands for any of those that might be the result. The call fails only if they all do.
func (e *evaluation) tryEach(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	var candidates []cty.Value
	for _, alternative := range call.Args {
		argumentGuard := failureCaught
		if len(candidates) > 0 {
			argumentGuard = inUncertainBranch // An earlier argument may work, and then this one is not used.
		}

		result := e.evaluateGuarded(argumentGuard, alternative, ctx)
		if result.isSureToWork && len(candidates) == 0 {
			return result.value
		}
		if !result.hasFailed {
			candidates = append(candidates, result.value)
		}
		if result.isSureToWork {
			return e.standInForAny(call, call.Range(), candidates)
		}
	}

	if len(candidates) == 0 {
		e.failures++
	}
	e.possibleFailures++ // No argument is sure to work, so the call as a whole may fail in a plan.
	return e.standInForAny(call, call.Range(), candidates)
}

// canEvaluate evaluates can(x). The result is false if x fails, true if it is sure to work, and otherwise unknown.
func (e *evaluation) canEvaluate(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	outer := e.enterAlternatives(call)
	defer e.restoreGuardContext(outer)

	// Outside any conditional or try, the answer is for use elsewhere, as in "is_old = can(local.stats[0])". What x
	// reads is then logged as a test, which may be meant to fail under one release.
	isOutermost := e.choice == call
	e.isTest = isOutermost
	result := e.evaluateGuarded(failureCaught, call.Args[0], ctx)
	if result.hasFailed || result.isSureToWork {
		return cty.BoolVal(result.isSureToWork)
	}
	return cty.UnknownVal(cty.Bool)
}

// lookup evaluates lookup(table, key, fallback) as if it were try(table[key], fallback), so that the key is logged like
// any attribute that is read. cty's own function takes no null for the fallback, and goes through the whole table each
// time.
func (e *evaluation) lookup(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	outer := e.enterAlternatives(call)
	defer e.restoreGuardContext(outer)

	table := e.value(call.Args[0], ctx)
	s := step{id: call, key: e.value(call.Args[1], ctx), at: call.Args[1].Range(), cacheKey: e.cacheKeyOf(call.Args[0], ctx)}
	isTable := isUntypedUnknown(table) || isMapOrObject(table.Type()) && !table.IsNull()
	if len(call.Args) == 2 || !isTable {
		return e.takeStep(table, s)
	}

	found := e.runGuarded(failureCaught, call, func() cty.Value { return e.takeStep(table, s) })
	if found.hasFailed {
		return e.value(call.Args[2], ctx)
	}

	// Terraform evaluates the fallback even if the key is found, so what it reads is logged in any case.
	fallback := e.evaluateGuarded(inUncertainBranch, call.Args[2], ctx)
	if found.isSureToWork {
		return found.value
	}
	return e.standInForAny(call, call.Range(), []cty.Value{found.value, fallback.value})
}

// conditional evaluates "condition ? a : b". Where two releases are compared and the condition is unknown, the result
// stands for either branch, so that a provider's fields can still be traced through it.
func (e *evaluation) conditional(expr *hclsyntax.ConditionalExpr, ctx *hcl.EvalContext) cty.Value {
	outer := e.enterAlternatives(expr)
	defer e.restoreGuardContext(outer)

	condition := e.value(expr.Condition, ctx)
	if !isCertain(condition) {
		condition = cty.UnknownVal(condition.Type()).WithSameMarks(condition)
	}
	e.log.addChoice(expr, e.guardContext, condition)
	whenTrue := e.branch(expr.TrueResult, ctx, condition, cty.True)
	whenFalse := e.branch(expr.FalseResult, ctx, condition, cty.False)

	// HCL checks that the branches' types agree. It would give the result the marks of both branches, so they are taken
	// off here. They serve only to trace fields when releases are compared, and the right ones are then put back.
	bareCondition, _ := condition.Unmark()
	bareTrue, trueMarks := whenTrue.Unmark()
	bareFalse, falseMarks := whenFalse.Unmark()
	operation := &hclsyntax.ConditionalExpr{
		Condition: literal(bareCondition), TrueResult: literal(bareTrue), FalseResult: literal(bareFalse),
	}
	result := e.runInHCL(expr, operation, ctx, condition, whenTrue, whenFalse)

	switch {
	case !e.isComparingReleases():
		return result
	case bareCondition.RawEquals(cty.True):
		return result.WithMarks(trueMarks)
	case bareCondition.RawEquals(cty.False):
		return result.WithMarks(falseMarks)
	}
	eitherBranch := e.standInForAny(expr, expr.Range(), []cty.Value{whenTrue, whenFalse})
	return eitherBranch.WithMarks(madeFromMarks(condition.Marks(), outermostLevel))
}

// branch evaluates the branch of a conditional that is taken when the condition is takenWhen. Its failure counts for
// the whole expression only if it is known to be taken. One that is known not to be is still evaluated, for its type.
func (e *evaluation) branch(expr hclsyntax.Expression, ctx *hcl.EvalContext, condition, takenWhen cty.Value) cty.Value {
	bare, _ := condition.Unmark()
	if bare.RawEquals(takenWhen) {
		return e.value(expr, ctx)
	}

	if bare.RawEquals(takenWhen.Not()) {
		return e.evaluateGuarded(inUntakenBranch, expr, ctx).value
	}
	result := e.evaluateGuarded(inUncertainBranch, expr, ctx)
	e.countPossibleFailureUnless(result.isSureToWork)
	return result.value
}

// standInForAny returns one value to stand for several candidates, where it is not known which a plan would have, as in
// "var.on ? queue.a : queue.b". It takes the first that holds any of a provider's fields, and adds the marks of the
// others, which say where they came from. Fields that cannot be traced that way are logged as used whole, under id and
// at, which identify the code. Unless two releases are compared, the result is just unknown.
func (e *evaluation) standInForAny(id any, at hcl.Range, candidates []cty.Value) cty.Value {
	if !e.isComparingReleases() {
		return cty.DynamicVal
	}
	if len(candidates) == 1 {
		return candidates[0].Mark(onlyASample)
	}

	first := slices.IndexFunc(candidates, func(candidate cty.Value) bool { return len(providerFieldsIn(candidate)) > 0 })
	if first < 0 {
		return markedAsMadeFrom(cty.DynamicVal, wholeValue, candidates...)
	}

	chosen := candidates[first].Mark(onlyASample)
	followed := providerFieldsIn(chosen)
	for i, other := range candidates {
		places := providerFieldsIn(other)
		switch {
		case i == first, isEmpty(other):
			// It adds nothing that could be read.
		case len(places) == 0:
			// It holds no field of the provider's.
			chosen = alsoStandingFor(chosen, other)
		case maps.Equal(places, followed):
			// It holds the same fields, which are traced already.
			chosen = chosen.WithMarks(inheritableMarks(other))
		case other.Type().Equals(chosen.Type()) && len(originsOf(other)) > 0:
			// It is another field of the same type, so one value can stand for both.
			chosen = chosen.WithSameMarks(other)
		default:
			e.log.addUseOfWhole(id, at, e.guardContext, other)
			chosen = alsoStandingFor(chosen, other)
		}
	}
	return chosen
}

// alsoStandingFor marks a provider's value as standing for another value too, which is not traced any further. Later
// steps on it then count as serving both, and it counts as made from all the provider's fields in the other.
func alsoStandingFor(traced, other cty.Value) cty.Value {
	madeFromOther := markedAsMadeFrom(cty.DynamicVal, wholeValue, other)
	return traced.Mark(standsForOthersToo).WithSameMarks(madeFromOther)
}

// isEmpty reports whether a value is null or has no elements, so that nothing can be read from it.
func isEmpty(value cty.Value) bool {
	bare, _ := value.Unmark()
	return value.IsNull() || hasElements(value) && bare.LengthInt() == 0
}
