package tfeval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Names says what a reference begins with, such as local.queues in local.queues.jobs.arn.
type Names func(reference hcl.Traversal) Named

// Named is a variable, a local, a resource or another thing that a reference can begin with.
type Named struct {
	Values
	// Length is how many steps of the reference make up the name: two for local.queues.
	Length int
	// IsResource says that Terraform checks the rest of the reference against the schema, wherever it stands.
	IsResource bool
	// ID, unless nil, is the same each time that this very variable or local is named. It has to be comparable.
	ID any
}

// Value returns what an expression comes to whichever release is used. It is unknown where it depends on something
// unknown, on a function that this package lacks, or on an operation that fails.
func Value(expr hclsyntax.Expression, names Names) cty.Value {
	e := &evaluation{resolveName: names}
	value := e.value(expr, rootContext)
	if e.failures > 0 {
		return cty.DynamicVal
	}
	return value
}

// evaluation is one run of HCL's evaluator over one expression.
type evaluation struct {
	resolveName Names
	// isNew says that the names have their values under the new release.
	isNew bool
	// log records what is done with the provider's values. Where it is nil, nothing is sampled either.
	log *log

	// failures counts the operations that have failed, other than those that try, can or a conditional has caught.
	failures int
	// possibleFailures counts the operations that did not fail here, but might once their operands are known.
	possibleFailures int
	// tryOrConditional is what stands around the operation in hand.
	tryOrConditional
}

// rootContext has no variables, since references are resolved here. HCL adds those of for expressions below it.
var rootContext = &hcl.EvalContext{Functions: functionsForHCL()}

// value evaluates an expression. A failure is counted and logged where it happens, and gives an unknown value,
// so HCL never passes an operand's error on as that of the operation.
func (e *evaluation) value(expr hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.value(expr.Expression, ctx)
	case *hclsyntax.TemplateWrapExpr:
		return e.value(expr.Wrapped, ctx)
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(expr.Traversal, ctx)
	case *hclsyntax.RelativeTraversalExpr:
		return e.traverse(e.value(expr.Source, ctx), expr.Traversal)
	case *hclsyntax.IndexExpr:
		collection := e.value(expr.Collection, ctx)
		key := e.value(expr.Key, ctx)
		collectionID := e.cacheKeyOf(expr.Collection, ctx) // For an unknown key, a value for "any element" is cached.
		index := step{id: expr, key: key, at: expr.BracketRange, cacheKey: collectionID}
		return e.takeStep(collection, index)
	case *hclsyntax.SplatExpr:
		return e.splat(expr, ctx)
	case *hclsyntax.ForExpr:
		return e.loop(expr, ctx)
	case *hclsyntax.ConditionalExpr:
		return e.conditional(expr, ctx)
	case *hclsyntax.FunctionCallExpr:
		return e.call(expr, ctx)
	case *hclsyntax.TupleConsExpr:
		// In coalesce([a, b], c) both a and b have to work, so they must not be logged as alternatives of that call.
		outer := e.enterMembers()
		defer e.restoreTryOrConditional(outer)
		return cty.TupleVal(e.values(expr.Exprs, ctx))
	case *hclsyntax.ObjectConsExpr:
		outer := e.enterMembers()
		defer e.restoreTryOrConditional(outer)
		return e.object(expr, ctx)
	case *hclsyntax.BinaryOpExpr:
		return e.binaryOperation(expr, ctx)
	case *hclsyntax.UnaryOpExpr:
		operand := e.value(expr.Val, ctx)
		return e.runInHCL(expr, &hclsyntax.UnaryOpExpr{Op: expr.Op, Val: literal(operand)}, ctx, operand)
	case *hclsyntax.TemplateExpr:
		return e.template(expr, ctx)
	case *hclsyntax.TemplateJoinExpr:
		parts := e.value(expr.Tuple, ctx)
		return e.runInHCL(expr, &hclsyntax.TemplateJoinExpr{Tuple: literal(parts)}, ctx, parts)
	}

	// What is left has no operands: a literal, or the element that a splat is at.
	value, _ := expr.Value(ctx)
	return value
}

// values evaluates several expressions in turn.
func (e *evaluation) values(exprs []hclsyntax.Expression, ctx *hcl.EvalContext) []cty.Value {
	values := make([]cty.Value, len(exprs))
	for i, expr := range exprs {
		values[i] = e.value(expr, ctx)
	}
	return values
}

// runInHCL has HCL carry out one operation, and logs and counts its failure, for which it returns an unknown value.
// written is the expression in the user's code. operation is a copy of it whose operands are already evaluated, and
// operands are their values.
func (e *evaluation) runInHCL(written, operation hclsyntax.Expression, ctx *hcl.EvalContext, operands ...cty.Value) cty.Value {
	// An operand that is unknown may turn out to be null, which most operations refuse.
	e.noteMayFailInPlanUnless(lists.All(operands, isCertain))

	result, diagnostics := operation.Value(ctx)
	e.log.addOperation(written, e.tryOrConditional, operands, diagnostics.HasErrors())
	if diagnostics.HasErrors() {
		e.failures++
		return cty.DynamicVal
	}
	return result
}

// literal wraps a value, so that it can be the operand of one of HCL's operations.
func literal(value cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: value} }

// literals turns values into literal expressions, since HCL's operations take only expressions as their operands.
func literals(values []cty.Value) []hclsyntax.Expression {
	exprs := make([]hclsyntax.Expression, len(values))
	for i, value := range values {
		exprs[i] = literal(value)
	}
	return exprs
}

// template evaluates a string with interpolations, such as "${queue.name}-dead". The parts are evaluated here, so that
// what they read is logged. HCL then joins their values, and any failure is logged against expr.
func (e *evaluation) template(expr *hclsyntax.TemplateExpr, ctx *hcl.EvalContext) cty.Value {
	parts := e.values(expr.Parts, ctx)
	if expr.IsStringLiteral() {
		return parts[0]
	}
	withEvaluatedParts := &hclsyntax.TemplateExpr{Parts: literals(parts)}
	return e.runInHCL(expr, withEvaluatedParts, ctx, parts...)
}

// binaryOperation evaluates an operator with two operands.
func (e *evaluation) binaryOperation(expr *hclsyntax.BinaryOpExpr, ctx *hcl.EvalContext) cty.Value {
	operands := e.values([]hclsyntax.Expression{expr.LHS, expr.RHS}, ctx)

	// == and != never fail, but their result may change silently with an operand's type: true is not "true". So they
	// are logged as depending on it. A test for null gives the same result for any type.
	isComparison := expr.Op == hclsyntax.OpEqual || expr.Op == hclsyntax.OpNotEqual
	if isComparison && !slices.ContainsFunc(operands, cty.Value.IsNull) {
		e.log.addUseOfShape(expr, expr.Range(), e.tryOrConditional, operands...)
	}

	operation := &hclsyntax.BinaryOpExpr{LHS: literal(operands[0]), Op: expr.Op, RHS: literal(operands[1])}
	return e.runInHCL(expr, operation, ctx, operands...)
}

// object evaluates an object constructor.
func (e *evaluation) object(expr *hclsyntax.ObjectConsExpr, ctx *hcl.EvalContext) cty.Value {
	operation := &hclsyntax.ObjectConsExpr{}
	var keys []cty.Value
	for _, item := range expr.Items {
		key := e.objectKey(item.KeyExpr, ctx)
		keys = append(keys, key)
		operation.Items = append(operation.Items, hclsyntax.ObjectConsItem{
			KeyExpr: literal(key), ValueExpr: literal(e.value(item.ValueExpr, ctx)),
		})
	}
	return e.runInHCL(expr, operation, ctx, keys...)
}

// objectKey evaluates the key of an object's member, where a bare name is a string. When two releases are compared, an
// unknown key is replaced by a made-up one that stands for any key, since HCL would make the whole object unknown.
func (e *evaluation) objectKey(expr hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	if wrapper, isWrapped := expr.(*hclsyntax.ObjectConsKeyExpr); isWrapped {
		if name := hcl.ExprAsKeyword(wrapper.Wrapped); name != "" && !wrapper.ForceNonLiteral {
			return cty.StringVal(name)
		}
		expr = wrapper.Wrapped
	}

	key := e.value(expr, ctx)
	if e.isComparingReleases() && !isCertain(key) {
		anyKey := cty.StringVal(madeUpKeyAt(expr.Range()))
		anyKey = markedAsMadeFrom(anyKey, withoutContents, key) // It is sensitive if the real key is.
		return anyKey.Mark(mayDifferInPlan)
	}
	return key
}

// isComparingReleases reports whether unknown collections and choices are replaced by samples, which are made-up values
// that stand for any. That is done only when two releases are compared, and only then is there a log.
func (e *evaluation) isComparingReleases() bool { return e.log != nil }

// noteMayFailInPlanUnless counts the current operation as one that might still fail in a plan, unless isSureToWork.
// The count tells whether an argument of Terraform's try() or can() is sure to work: it is if evaluating it adds
// nothing.
func (e *evaluation) noteMayFailInPlanUnless(isSureToWork bool) {
	if !isSureToWork {
		e.possibleFailures++
	}
}
