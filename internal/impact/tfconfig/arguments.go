package tfconfig

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
)

// writer turns what a block sets into the values that package impact judges. It keeps the lines of what is written
// out, and evaluates the rest.
type writer struct {
	environment
	// guards are the blocks around the value in hand, whose count or for_each may keep it from being used.
	guards []*hclsyntax.Block
}

// block returns the record of a block's attributes and nested blocks.
func (w writer) block(block *hclsyntax.Block) *usage.Value {
	record := &usage.Value{Site: w.site(block.TypeRange, w.address), Form: usage.Record, Members: map[string]*usage.Value{}}
	for name, attribute := range block.Body.Attributes {
		value := w.expression(attribute.Expr)
		value.Site = w.site(attribute.NameRange, w.address)
		value.Syntax = usage.Attribute
		if IsJSON(value.File) && mayBeBlocks(attribute.Expr) {
			value.Syntax = usage.Either
		}
		value.IsOnlyInOverride = w.isOnlyInOverride[attribute]
		record.Members[name] = value
	}

	for _, ofOneField := range lists.Groups(block.Body.Blocks, FieldOf) {
		name := FieldOf(ofOneField[0])
		blocks := w.blocks(ofOneField)
		blocks.Beside = record.Members[name]
		record.Members[name] = blocks
	}
	return record
}

// mayBeBlocks reports whether a value in the JSON syntax has a form that blocks can have. A string has not, whatever
// the expression in it makes.
func mayBeBlocks(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		return true
	case *hclsyntax.TupleConsExpr:
		return lists.All(expr.Exprs, mayBeBlocks)
	case *hclsyntax.LiteralValueExpr:
		return expr.Val.IsNull()
	}
	return false
}

// blocks returns the list of all the nested blocks for one field.
func (w writer) blocks(blocks []*hclsyntax.Block) *usage.Value {
	list := &usage.Value{Site: w.site(blocks[0].TypeRange, w.address), Form: usage.List, Syntax: usage.Blocks}
	for _, block := range blocks {
		if IsDynamic(block) {
			list.Items = append(list.Items, w.dynamicBlock(block)...)
		} else {
			list.Items = append(list.Items, w.block(block))
		}

		hasLabels := !IsDynamic(block) && len(block.Labels) > 0 || IsDynamic(block) && Argument(block, "labels") != nil
		if hasLabels {
			list.Syntax = usage.LabelledBlocks
		}
	}
	return list
}

// dynamicBlock returns the blocks that a dynamic one makes. One that may make none still counts, since validation looks
// into it, unless its for_each is empty whatever the variables are.
func (w writer) dynamicBlock(dynamic *hclsyntax.Block) []*usage.Value {
	contents := BlocksOf(dynamic, "content")
	each := Argument(dynamic, "for_each")
	if len(contents) == 0 || each == nil {
		return []*usage.Value{w.block(dynamic)}
	}

	count, isKnown := countOf(w.evaluate(each).value)
	if isKnown && count == 0 && w.whenValidating().makesNone(dynamic) {
		return nil
	}

	inner := writer{environment: w.inDynamicBlock(dynamic), guards: append(slices.Clip(w.guards), dynamic)}
	item := inner.block(contents[0])
	if count > 0 {
		return slices.Repeat([]*usage.Value{item}, count)
	}
	item.Repeats = true
	item.Doubt = "it is in a dynamic block"
	return []*usage.Value{item}
}

// expression returns the value of an expression.
func (w writer) expression(expr hclsyntax.Expression) *usage.Value {
	if written := w.writtenOut(unwrapped(expr)); written != nil {
		return written
	}

	result := w.evaluate(expr)
	value := valueOf(result.value, w.site(expr.Range(), w.address), usage.DependsOn(result.dependsOn))
	value.MayBeNull = result.mayBeNull && !w.isGuardedAgainstNull(expr)
	if declared := w.declaredTypeOf(expr); value.Form == usage.Unknown && declared.Type != cty.DynamicPseudoType {
		value.Type = typeOf(declared)
	}
	return value
}

// isGuardedAgainstNull reports whether a block around a variable or a local is not made when that is null,
// as with "count = var.gateway != null ? 1 : 0".
func (w writer) isGuardedAgainstNull(expr hclsyntax.Expression) bool {
	whenNull, isName := w.supposingNull(expr)
	return isName && slices.ContainsFunc(w.guards, whenNull.makesNone)
}

// writtenOut returns the value of an expression whose form shows what it makes, even where its parts are unknown.
// For any other it returns nil.
func (w writer) writtenOut(expr hclsyntax.Expression) *usage.Value {
	at := w.site(expr.Range(), w.address)
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		return &usage.Value{Site: at, Form: usage.List, Items: lists.Map(expr.Exprs, w.expression)}
	case *hclsyntax.ObjectConsExpr:
		return w.object(expr, at)
	case *hclsyntax.ForExpr:
		return w.loop(expr, at)
	case *hclsyntax.ConditionalExpr:
		return w.conditional(expr)
	case *hclsyntax.FunctionCallExpr:
		return w.call(expr, at)
	}
	return nil
}

// object is writtenOut for an object constructor, unless one of its keys is computed.
func (w writer) object(expr *hclsyntax.ObjectConsExpr, at usage.Site) *usage.Value {
	hasComputedKey := func(item hclsyntax.ObjectConsItem) bool { return TextOf(item.KeyExpr) == "" }
	if slices.ContainsFunc(expr.Items, hasComputedKey) {
		return nil
	}

	record := &usage.Value{Site: at, Form: usage.Record, Members: map[string]*usage.Value{}}
	for _, item := range expr.Items {
		member := w.expression(item.ValueExpr)
		if IsJSON(at.File) && !mayBeBlocks(item.ValueExpr) {
			member.Syntax = usage.Attribute
		}
		record.Members[TextOf(item.KeyExpr)] = member
	}
	return record
}

// loop is writtenOut for a for expression that makes a list.
func (w writer) loop(expr *hclsyntax.ForExpr, at usage.Site) *usage.Value {
	if expr.KeyExpr != nil {
		return nil
	}

	inner := w
	inner.environment = w.binding(expr.ValVar, unknown{}).binding(expr.KeyVar, unknown{})
	item := inner.expression(expr.ValExpr)
	item.Repeats = true
	item.Doubt = cmp.Or(item.Doubt, "it is in a for expression")
	return &usage.Value{Site: at, Form: usage.List, Items: []*usage.Value{item}}
}

// conditional is writtenOut for a conditional of which one branch is null or empty. Its value is that of the other.
func (w writer) conditional(expr *hclsyntax.ConditionalExpr) *usage.Value {
	condition := w.evaluate(expr.Condition)
	switch {
	case condition.value.RawEquals(cty.True):
		return w.expression(expr.TrueResult)
	case condition.value.RawEquals(cty.False):
		return w.expression(expr.FalseResult)
	}

	value, other := w.expression(expr.TrueResult), w.expression(expr.FalseResult)
	if isNothing(value) {
		value, other = other, value
	}
	if !isNothing(other) {
		return nil
	}
	value.Doubt = cmp.Or(value.Doubt, usage.DependsOn(condition.dependsOn))
	value.MayBeNull = value.MayBeNull || other.Form == usage.Null
	return value
}

// isNothing reports whether a value is null or an empty list.
func isNothing(value *usage.Value) bool {
	return value.Form == usage.Null || value.Form == usage.List && len(value.Items) == 0
}

// call is writtenOut for concat and one, if all their arguments are lists whose items can be told.
// Those are what dynamic blocks are replaced with.
func (w writer) call(call *hclsyntax.FunctionCallExpr, at usage.Site) *usage.Value {
	if call.ExpandFinal || call.Name != "concat" && call.Name != "one" {
		return nil
	}

	joined := &usage.Value{Site: at, Form: usage.List}
	for _, argument := range call.Args {
		list := w.expression(argument)
		if list.Form != usage.List {
			return nil
		}
		for _, item := range list.Items {
			// The items of a list that may be empty may be absent.
			item.Repeats = item.Repeats || list.Doubt != ""
			item.Doubt = cmp.Or(item.Doubt, list.Doubt)
			joined.Items = append(joined.Items, item)
		}
	}

	if call.Name == "concat" {
		return joined
	}
	if len(joined.Items) != 1 {
		return nil
	}
	only := joined.Items[0]
	only.MayBeNull = only.MayBeNull || only.Repeats
	only.Repeats = false
	return only
}
