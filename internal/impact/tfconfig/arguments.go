package tfconfig

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
)

// converter turns what a block sets into the values that package impact judges. It keeps the lines of what is written
// out, and evaluates the rest.
type converter struct {
	environment
	// enclosingBlocks are the blocks around the value in hand, whose count or for_each may keep it from being used.
	enclosingBlocks []*hclsyntax.Block
}

// block converts a block's attributes and nested blocks into one record, with a member for each field that is set. Each
// member notes the syntax that it is written in, since a release may change which one the field takes.
func (c converter) block(block *hclsyntax.Block) *usage.Value {
	record := &usage.Value{Site: c.site(block.TypeRange, c.address), Form: usage.Record, Members: map[string]*usage.Value{}}
	for name, attribute := range block.Body.Attributes {
		value := c.expression(attribute.Expr)
		value.Site = c.site(attribute.NameRange, c.address)
		value.Syntax = usage.Attribute
		if IsJSON(value.File) && mayBeBlocks(attribute.Expr) {
			value.Syntax = usage.Either
		}
		value.IsOnlyInOverride = c.isOnlyInOverride[attribute]
		record.Members[name] = value
	}

	for _, ofOneField := range lists.Groups(block.Body.Blocks, FieldOf) {
		name := FieldOf(ofOneField[0])
		blocks := c.blocks(ofOneField)
		blocks.Beside = record.Members[name] // The field may be set as an attribute too.
		record.Members[name] = blocks
	}
	return record
}

// mayBeBlocks reports whether a value in a .tf.json file could stand for nested blocks: an object, null, or a list of
// those. A string such as "${var.rules}" cannot, even if it evaluates to objects.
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

// blocks converts all the nested blocks for one field, such as every rule { … } of a resource, into one list.
func (c converter) blocks(blocks []*hclsyntax.Block) *usage.Value {
	list := &usage.Value{Site: c.site(blocks[0].TypeRange, c.address), Form: usage.List, Syntax: usage.Blocks}
	for _, block := range blocks {
		if IsDynamic(block) {
			list.Items = append(list.Items, c.dynamicBlock(block)...)
		} else {
			list.Items = append(list.Items, c.block(block))
		}

		hasLabels := len(block.Labels) > 0
		if IsDynamic(block) {
			hasLabels = Argument(block, "labels") != nil // Its own label is the field's name.
		}
		if hasLabels {
			list.Syntax = usage.LabelledBlocks
		}
	}
	return list
}

// dynamicBlock returns the values of the blocks that a dynamic block generates. If their number is not known, one value
// stands for them all. Validation checks the content even where there may be none, so the result is empty only if
// for_each is empty whatever the variables are.
func (c converter) dynamicBlock(dynamic *hclsyntax.Block) []*usage.Value {
	contents := BlocksOf(dynamic, "content")
	each := Argument(dynamic, "for_each")
	if len(contents) == 0 || each == nil {
		return []*usage.Value{c.block(dynamic)} // It is malformed, and is taken as an ordinary block.
	}

	count, isKnown := countOf(c.evaluate(each).value)
	if isKnown && count == 0 && c.whenValidating().hasNoInstances(dynamic) {
		return nil
	}

	inner := converter{environment: c.inDynamicBlock(dynamic), enclosingBlocks: append(slices.Clip(c.enclosingBlocks), dynamic)}
	item := inner.block(contents[0])
	if count > 0 {
		return slices.Repeat([]*usage.Value{item}, count)
	}
	item.Repeats = true
	item.Doubt = "it is in a dynamic block"
	return []*usage.Value{item}
}

// expression converts an argument's expression into a value. It goes by the syntax where that shows the value's
// structure, and otherwise evaluates the expression. An unknown value gets the type that a variable declares for it, if
// any, so that it can still be held against the schema.
func (c converter) expression(expr hclsyntax.Expression) *usage.Value {
	if written := c.fromSyntax(unwrapped(expr)); written != nil {
		return written
	}

	result := c.evaluate(expr)
	value := valueOf(result.value, c.site(expr.Range(), c.address), usage.DependsOn(result.dependsOn))
	value.MayBeNull = result.mayBeNull && !c.isGuardedAgainstNull(expr)
	if declared := c.declaredTypeOf(expr); value.Form == usage.Unknown && declared.Type != cty.DynamicPseudoType {
		value.Type = typeOf(declared)
	}
	return value
}

// isGuardedAgainstNull reports whether expr is a variable or a local whose null never reaches the provider, because a
// block around it then has no instances. An example is var.gateway in a resource with "count = var.gateway != null ? 1
// : 0".
func (c converter) isGuardedAgainstNull(expr hclsyntax.Expression) bool {
	envWithNull, isSetToNull := c.withNameSetToNull(expr)
	return isSetToNull && slices.ContainsFunc(c.enclosingBlocks, envWithNull.hasNoInstances)
}

// fromSyntax converts an expression whose syntax shows the structure of its value, even where the parts are unknown: [{
// port = var.port }] is a list of one object. It returns nil for any other, which has to be evaluated.
func (c converter) fromSyntax(expr hclsyntax.Expression) *usage.Value {
	at := c.site(expr.Range(), c.address)
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		return &usage.Value{Site: at, Form: usage.List, Items: lists.Map(expr.Exprs, c.expression)}
	case *hclsyntax.ObjectConsExpr:
		return c.object(expr, at)
	case *hclsyntax.ForExpr:
		return c.loop(expr, at)
	case *hclsyntax.ConditionalExpr:
		return c.conditional(expr)
	case *hclsyntax.FunctionCallExpr:
		return c.call(expr, at)
	}
	return nil
}

// object converts { name = … } into a record at the given site. It returns nil if one of the keys is computed.
func (c converter) object(expr *hclsyntax.ObjectConsExpr, at usage.Site) *usage.Value {
	hasComputedKey := func(item hclsyntax.ObjectConsItem) bool { return TextOf(item.KeyExpr) == "" }
	if slices.ContainsFunc(expr.Items, hasComputedKey) {
		return nil
	}

	record := &usage.Value{Site: at, Form: usage.Record, Members: map[string]*usage.Value{}}
	for _, item := range expr.Items {
		member := c.expression(item.ValueExpr)
		if IsJSON(at.File) && !mayBeBlocks(item.ValueExpr) {
			member.Syntax = usage.Attribute // In JSON the object may be a block, but this member cannot be one.
		}
		record.Members[TextOf(item.KeyExpr)] = member
	}
	return record
}

// loop converts [for r in var.rules : { port = r.port }] into a list with one item, which stands for any number of
// them. It returns nil for a for expression that makes a map.
func (c converter) loop(expr *hclsyntax.ForExpr, at usage.Site) *usage.Value {
	if expr.KeyExpr != nil {
		return nil
	}

	inner := c
	inner.environment = c.binding(expr.ValVar, unknown{}).binding(expr.KeyVar, unknown{})
	item := inner.expression(expr.ValExpr)
	item.Repeats = true
	item.Doubt = cmp.Or(item.Doubt, "it is in a for expression")
	return &usage.Value{Site: at, Form: usage.List, Items: []*usage.Value{item}}
}

// conditional converts "condition ? a : b". If the condition is known, the result is the branch that is taken.
// Otherwise, if one branch is null or [], as in "var.on ? { … } : null", the result is the other branch, noted as
// possibly absent. For any other conditional it returns nil.
func (c converter) conditional(expr *hclsyntax.ConditionalExpr) *usage.Value {
	condition := c.evaluate(expr.Condition)
	switch {
	case condition.value.RawEquals(cty.True):
		return c.expression(expr.TrueResult)
	case condition.value.RawEquals(cty.False):
		return c.expression(expr.FalseResult)
	}

	value, other := c.expression(expr.TrueResult), c.expression(expr.FalseResult)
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

// call converts concat([…], […]) into one list, and one([…]) into its only item. These two calls are what dynamic
// blocks turn into when their field becomes an attribute. It returns nil for any other call, and where the items cannot
// be told.
func (c converter) call(call *hclsyntax.FunctionCallExpr, at usage.Site) *usage.Value {
	if call.ExpandFinal || call.Name != "concat" && call.Name != "one" {
		return nil
	}

	joined := &usage.Value{Site: at, Form: usage.List}
	for _, argument := range call.Args {
		list := c.expression(argument)
		if list.Form != usage.List {
			return nil
		}

		// A list's Doubt says why it may not be there, as in "var.on ? […] : []". Its items may then be absent too.
		mayBeAbsent := list.Doubt != ""
		for _, item := range list.Items {
			item.Repeats = item.Repeats || mayBeAbsent // Repeats means any number of times, from none up.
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
	only.MayBeNull = only.MayBeNull || only.Repeats // The list may be empty, and one([]) is null.
	only.Repeats = false
	return only
}
