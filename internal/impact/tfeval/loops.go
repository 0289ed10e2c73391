package tfeval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// operand stands in HCL's syntax tree for an expression that HCL has to evaluate several times, in contexts of its own.
type operand struct {
	hclsyntax.Expression
	evaluate func(ctx *hcl.EvalContext) cty.Value
}

// Value implements hcl.Expression. It gives no diagnostics, since the evaluation has logged any failure.
func (o operand) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return o.evaluate(ctx), nil
}

// splat evaluates "list[*].name". When two releases are compared, it lists the elements itself, with one to stand for
// those of an unknown list, so that the steps after [*] are always taken and logged.
func (e *evaluation) splat(expr *hclsyntax.SplatExpr, ctx *hcl.EvalContext) cty.Value {
	source := e.value(expr.Source, ctx)
	each := operand{expr.Each, func(ctx *hcl.EvalContext) cty.Value { return e.value(expr.Each, ctx) }}
	if !e.isComparingReleases() {
		return e.runInHCL(expr, &hclsyntax.SplatExpr{Source: literal(source), Each: each, Item: expr.Item}, ctx, source)
	}

	// A splat takes anything but a sequence for a list of one, or of none if it is null. The mark blockNotRead lets an
	// index pick an instance of a resource that may or may not have count. [*] has now done that, so the mark comes
	// off.
	elements := []cty.Value{withoutMark(source, blockNotRead)}
	switch {
	case source.IsNull():
		elements = nil
	case isSequence(source.Type()) && source.IsKnown():
		elements = elementsOf(source)
	case isSequence(source.Type()):
		elements = []cty.Value{cty.DynamicVal.WithSameMarks(source)}
	}

	operation := &hclsyntax.SplatExpr{Source: literal(cty.TupleVal(elements)), Each: each, Item: expr.Item}
	result := e.runInHCL(expr, operation, ctx, source)
	result = markedAsDependingOn(result, source) // A sensitive list makes the result sensitive.

	// A provider's value may be null or have any length, so the number of results is known only for the code's own.
	if isCertain(source) && len(originsOf(source)) == 0 {
		return result
	}
	return result.Mark(mayDifferInPlan)
}

// loop evaluates a for expression. HCL runs the loop, and calls back here for each element's key, value and filter, so
// that those are logged. When two releases are compared, an unknown collection is replaced by one with a single
// element, since HCL would skip the body.
func (e *evaluation) loop(expr *hclsyntax.ForExpr, ctx *hcl.EvalContext) cty.Value {
	collection := e.value(expr.CollExpr, ctx)

	// In coalesce([for …], c) every round has to work, so they must not be logged as alternatives of that call.
	outer := e.enterMembers()
	defer e.restoreTryOrConditional(outer)

	l := loopBody{evaluation: e, expr: expr}
	operation := *expr
	operation.CollExpr = literal(collection)
	if e.isComparingReleases() {
		l.isOverSample = !isCertain(collection)
		operation.CollExpr = literal(e.traceableCollection(expr, expr.CollExpr.Range(), collection))
	}
	operation.ValExpr = operand{expr.ValExpr, l.member}
	if expr.KeyExpr != nil {
		operation.KeyExpr = operand{expr.KeyExpr, l.memberKey}
	}
	if expr.CondExpr != nil {
		operation.CondExpr = operand{expr.CondExpr, l.condition}
	}

	result := e.runInHCL(expr, &operation, ctx, collection)
	if !e.isComparingReleases() {
		return result
	}
	if l.isOverSample {
		result = result.Mark(mayDifferInPlan)
	}
	return markedAsDependingOn(result, collection) // A sensitive collection makes the result sensitive.
}

// traceableCollection returns what a for expression or a for_each should go over in place of a collection, so that a
// provider's fields can be traced into its body. An unknown collection gets one element. The marks that say where the
// collection came from move to its elements, as HCL would put them on the loop's result. It also logs the iteration,
// under id and at, which identify the code.
func (e *evaluation) traceableCollection(id any, at hcl.Range, collection cty.Value) cty.Value {
	if len(providerObjectsOf(collection)) > 0 {
		e.log.addUseOfWhole(id, at, e.tryOrConditional, collection) // A loop over a provider's object reads every attribute.
	} else {
		// If a list becomes an object, the loop still runs, but over other things. So it depends on the shape.
		e.log.addUseOfShape(id, at, e.tryOrConditional, collection)
	}

	collectionType := collection.Type()
	switch {
	case collection.IsNull(), collectionType.IsPrimitiveType():
		return collection // HCL refuses it.
	case !collection.IsKnown() && collectionType.IsCollectionType():
		return cty.TupleVal([]cty.Value{cty.UnknownVal(collectionType.ElementType()).WithSameMarks(collection)})
	case !collection.IsKnown():
		return cty.TupleVal([]cty.Value{cty.DynamicVal.WithSameMarks(collection)})
	case collectionType.IsSetType() && !collection.IsMarked():
		return collection // A set's elements are their own keys, which a tuple would lose, and it has no marks to move.
	case isSequence(collectionType):
		return cty.TupleVal(elementsOf(collection))
	}

	bare, _ := collection.Unmark()
	members := bare.AsValueMap()
	for key, member := range members {
		// An attribute of a provider's object gets that field's own shape and marks, as if the code had named it.
		marked := withMarksOfCollection(collection, member)
		members[key], _ = e.asProviderField(collection, key, marked) // The field's place is not needed here.
	}
	return cty.ObjectVal(members)
}

// loopBody evaluates the parts of a for expression that HCL asks for with each element.
type loopBody struct {
	*evaluation
	expr *hclsyntax.ForExpr
	// isOverSample says that the collection is a sample, whose keys are not those that a plan would have.
	isOverSample bool
	// keysMadeUp counts the keys of the result that stand for any key.
	keysMadeUp int
	// isFilterChecked says that HCL has asked for the filter's value before.
	isFilterChecked bool
}

// withKeyUnknownIfMadeUp returns the context for one round of a for expression. If the collection is only a sample, its
// keys are made up, so the k of "for k, v in …" is set to unknown, and the body draws no conclusion from it.
func (l *loopBody) withKeyUnknownIfMadeUp(ctx *hcl.EvalContext) *hcl.EvalContext {
	if l.isOverSample && l.expr.KeyVar != "" {
		ctx.Variables[l.expr.KeyVar] = cty.DynamicVal
	}
	return ctx
}

// member evaluates the v of "[for k, x in … : v]" for one element. Where the collection is a made-up stand-in for an
// unknown one, so are its keys. k is then set to unknown, so that v draws no conclusion from it.
func (l *loopBody) member(ctx *hcl.EvalContext) cty.Value {
	return l.value(l.expr.ValExpr, l.withKeyUnknownIfMadeUp(ctx))
}

// memberKey evaluates the key expression of "{ for k, v in … : key => value }" for one element. In place of an unknown
// result, objectKey returns a made-up key. That would be the same for every element, and HCL refuses duplicate keys, so
// a number is appended.
func (l *loopBody) memberKey(ctx *hcl.EvalContext) cty.Value {
	ctx = l.withKeyUnknownIfMadeUp(ctx) // If the collection is itself made up, its k means nothing.
	key := l.objectKey(l.expr.KeyExpr, ctx)
	bare, marks := key.Unmark()
	if !isMadeUpKey(bare) {
		return key
	}
	l.keysMadeUp++
	return cty.StringVal(fmt.Sprint(bare.AsString(), " ", l.keysMadeUp)).WithMarks(marks)
}

// condition evaluates the "if" of a for expression for one element. When two releases are compared, an uncertain answer
// counts as true, so that the loop's body is still evaluated for the element.
func (l *loopBody) condition(ctx *hcl.EvalContext) cty.Value {
	// HCL first tries the filter without any element, only to check its type. That must not show in the log.
	if !l.isFilterChecked {
		l.isFilterChecked = true
		return cty.UnknownVal(cty.Bool)
	}

	passes := l.value(l.expr.CondExpr, l.withKeyUnknownIfMadeUp(ctx))
	if !l.isComparingReleases() || isCertain(passes) {
		return passes
	}

	// HCL copies the filter's marks to the loop's result. That is sensitive if the filter is, and may have fewer
	// elements in a plan.
	assumed := markedAsMadeFrom(cty.True, withoutContents, passes)
	return assumed.Mark(mayDifferInPlan)
}
