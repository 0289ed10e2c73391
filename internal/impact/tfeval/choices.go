package tfeval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// tryOrConditional says which try, can, lookup, coalesce or conditional stands around an operation. It is logged with
// the operation, since it decides whether a failure there would fail a plan.
type tryOrConditional struct {
	// outermostChoice is the outermost of the calls and conditionals around the operation that pick one of several
	// values. Code that is written for two releases reads the old field and the new one within one choice.
	outermostChoice hclsyntax.Expression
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

// enterAlternatives notes that evaluation enters expr, which picks one of several values, as try(a, b) or a conditional
// does. If another such expression is around it, that one is kept, so that try(a, try(b, c)) counts as one set of three
// alternatives. It returns a copy of the earlier state, for the caller to restore when expr is done.
func (e *evaluation) enterAlternatives(expr hclsyntax.Expression) tryOrConditional {
	outer := e.tryOrConditional
	if e.outermostChoice == nil {
		e.outermostChoice = expr
	}
	return outer
}

// enterMembers notes that evaluation enters the members of a list, an object or a loop. It returns a copy of the
// earlier state, for the caller to restore when they are done.
func (e *evaluation) enterMembers() tryOrConditional {
	outer := e.tryOrConditional

	// Reads within one choice count as alternatives, of which one may make up for another's failure. In
	// coalesce([a, b], c) both a and b have to work, so the choice is forgotten. In try([a, b], c) it is kept, since c
	// does make up for them.
	isFailureFatal := outer.guard == unguarded
	if isFailureFatal {
		e.outermostChoice = nil
	}
	return outer
}

// restoreTryOrConditional puts back the record of which try, can or conditional encloses the code in hand, once an
// inner expression is done. Failures in the code after that expression would otherwise be logged as guarded by it.
func (e *evaluation) restoreTryOrConditional(outer tryOrConditional) { e.tryOrConditional = outer }

// attempt is how the evaluation of one alternative went.
type attempt struct {
	value     cty.Value
	hasFailed bool
	// isSureToWork says that it worked, and would work whatever the unknown values turn out to be.
	isSureToWork bool
}

// evaluateGuarded evaluates an argument of try, a branch of a conditional, or other code whose failure need not fail a
// plan. g says why not: the failure is caught, or a plan may skip the code. If the code fails, the returned attempt
// says so, and the expression around it does not count as failed.
func (e *evaluation) evaluateGuarded(g guard, alternative hclsyntax.Expression, ctx *hcl.EvalContext) attempt {
	return e.runGuarded(g, alternative, func() cty.Value { return e.value(alternative, ctx) })
}

// runGuarded runs evaluate for code whose failure need not fail a plan, and returns how it went. Its failures do not
// count for the whole expression. g says why the code is guarded, such as that try catches its failure, and alternative
// is the argument or branch that holds it. Both are logged with all that evaluate does.
func (e *evaluation) runGuarded(g guard, alternative hclsyntax.Expression, evaluate func() cty.Value) attempt {
	outer, failures, possibleFailures := e.tryOrConditional, e.failures, e.possibleFailures
	e.guard = max(e.guard, g) // The stronger guard holds.
	e.alternative = alternative

	value := evaluate()
	hasFailed := e.failures > failures
	result := attempt{value: value, hasFailed: hasFailed, isSureToWork: !hasFailed && e.possibleFailures == possibleFailures}

	e.tryOrConditional, e.failures, e.possibleFailures = outer, failures, possibleFailures
	return result
}

// firstThatWorks evaluates try(a, b, …), and logs the result, so that it can be compared with that under the other
// release. Terraform's own try is of no use here, since it gives up as soon as a value is not wholly known.
func (e *evaluation) firstThatWorks(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) cty.Value {
	// What the arguments read is logged as inside this call, so that one that works can excuse another that fails.
	outer := e.enterAlternatives(call)
	defer e.restoreTryOrConditional(outer)

	value := e.tryEach(call, ctx)
	e.log.addChoice(call, e.tryOrConditional, value)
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
	isInsideAnotherChoice := e.outermostChoice != nil
	outer := e.enterAlternatives(call)
	defer e.restoreTryOrConditional(outer)

	// Outside any conditional or try, the answer is for use elsewhere, as in "is_old = can(local.stats[0])". What x
	// reads is then logged as a test, which may be meant to fail under one release.
	e.isTest = !isInsideAnotherChoice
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
	defer e.restoreTryOrConditional(outer)

	table := e.value(call.Args[0], ctx)
	key := e.value(call.Args[1], ctx)
	tableID := e.cacheKeyOf(call.Args[0], ctx) // For an unknown key, a value for "any entry" is cached per table.
	s := step{id: call, key: key, at: call.Args[1].Range(), cacheKey: tableID}

	// The fallback makes up only for a missing key. Terraform refuses a list or null as the table even if there is one.
	hasFallback := len(call.Args) == 3
	isTable := isUntypedUnknown(table) || isMapOrObject(table.Type()) && !table.IsNull()
	if !hasFallback || !isTable {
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
	// Only a plan can tell whether the key is there, so the result represents both the entry and the fallback.
	return e.standInForAny(call, call.Range(), []cty.Value{found.value, fallback.value})
}

// conditional evaluates "condition ? a : b". Where two releases are compared and the condition is unknown, the result
// stands for either branch, so that a provider's fields can still be traced through it.
func (e *evaluation) conditional(expr *hclsyntax.ConditionalExpr, ctx *hcl.EvalContext) cty.Value {
	// What the branches read is logged as inside this conditional, so that one that works can excuse one that fails.
	outer := e.enterAlternatives(expr)
	defer e.restoreTryOrConditional(outer)

	condition := e.value(expr.Condition, ctx)
	if !isCertain(condition) {
		// Even a known condition may come from made-up values, such as a list with one element, and must pick no
		// branch.
		condition = cty.UnknownVal(condition.Type()).WithSameMarks(condition)
	}
	e.log.addChoice(expr, e.tryOrConditional, condition)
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
	return markedAsDependingOn(eitherBranch, condition) // A sensitive condition makes the result sensitive.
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
	e.noteMayFailInPlanUnless(result.isSureToWork)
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
		return candidates[0].Mark(mayDifferInPlan)
	}

	first := slices.IndexFunc(candidates, func(candidate cty.Value) bool { return len(providerFieldsIn(candidate)) > 0 })
	if first < 0 {
		// There is no field to trace, but the result is sensitive if anything that went into a candidate is.
		return markedAsMadeFrom(cty.DynamicVal, withContents, candidates...)
	}

	chosen := candidates[first].Mark(mayDifferInPlan)
	followed := providerFieldsIn(chosen)
	for i, other := range candidates {
		places := providerFieldsIn(other)
		switch {
		case i == first, isEmpty(other):
			// It adds nothing that could be read.
		case len(places) == 0:
			// It holds no field of the provider's, so --fix must not edit the code that reads from the result.
			chosen = markedAsPossiblyBeing(chosen, other)
		case maps.Equal(places, followed):
			// It holds the same fields, which are traced already. Only its other marks are added, such as the steps
			// that led to it.
			chosen = chosen.WithMarks(inheritableMarks(other))
		case other.Type().Equals(chosen.Type()) && len(originsOf(other)) > 0:
			// It is another field of the same type, so the result takes all its marks, and counts as both fields.
			chosen = chosen.WithSameMarks(other)
		default:
			// One value cannot have both types, so this candidate is traced no further.
			e.log.addUseOfWhole(id, at, e.tryOrConditional, other)
			chosen = markedAsPossiblyBeing(chosen, other)
		}
	}
	return chosen
}

// markedAsPossiblyBeing returns traced, a provider's value, with marks that say that a plan may have other in its
// place, as in "var.on ? queue.a : local.own". The first mark keeps --fix from renaming a later .name, which has to
// work on other too. The rest say that the result is sensitive if a field anywhere in other is.
func markedAsPossiblyBeing(traced, other cty.Value) cty.Value {
	madeFromOther := markedAsMadeFrom(cty.DynamicVal, withContents, other)
	return traced.Mark(mayBeAnotherValue).WithSameMarks(madeFromOther)
}

// isEmpty reports whether a value is null or has no elements, so that nothing can be read from it.
func isEmpty(value cty.Value) bool {
	bare, _ := value.Unmark()
	return value.IsNull() || hasElements(value) && bare.LengthInt() == 0
}
