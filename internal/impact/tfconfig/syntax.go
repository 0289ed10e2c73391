package tfconfig

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// This file has small questions about HCL's syntax tree.

// escapeBlock is the type of the block whose contents go to the provider or the module as they are.
// It is how an argument is set whose name the language has taken, such as count.
const escapeBlock = "_"

// FieldOf returns the name of the field that a nested block is for, which a dynamic block has as its label.
func FieldOf(block *hclsyntax.Block) string {
	if IsDynamic(block) {
		return block.Labels[0]
	}
	return block.Type
}

// IsDynamic reports whether a nested block makes any number of blocks from a collection.
func IsDynamic(block *hclsyntax.Block) bool { return block.Type == "dynamic" && len(block.Labels) == 1 }

// IteratorOf returns the name by which the content of a dynamic block refers to the element in hand.
func IteratorOf(dynamic *hclsyntax.Block) string {
	if chosen := TraversalOf(Argument(dynamic, "iterator")); chosen != nil {
		return chosen.RootName()
	}
	return FieldOf(dynamic)
}

// BlocksOf lists the blocks of one type directly inside another.
func BlocksOf(parent *hclsyntax.Block, blockType string) []*hclsyntax.Block {
	return lists.Filter(parent.Body.Blocks, func(block *hclsyntax.Block) bool { return block.Type == blockType })
}

// Argument returns the expression that a block gives an attribute. It is nil if the block is nil or lacks the
// attribute.
func Argument(block *hclsyntax.Block, name string) hclsyntax.Expression {
	if block == nil || block.Body.Attributes[name] == nil {
		return nil
	}
	return block.Body.Attributes[name].Expr
}

// AttributesOf lists a body's attributes in the order of their names.
func AttributesOf(body *hclsyntax.Body) []*hclsyntax.Attribute {
	names := slices.Sorted(maps.Keys(body.Attributes))
	return lists.Map(names, func(name string) *hclsyntax.Attribute { return body.Attributes[name] })
}

// memberOf returns the expression that an object constructor gives a key, and nil if there is none.
func memberOf(expr hclsyntax.Expression, key string) hclsyntax.Expression {
	object, isObject := expr.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return nil
	}
	for _, item := range object.Items {
		if TextOf(item.KeyExpr) == key {
			return item.ValueExpr
		}
	}
	return nil
}

// constant returns the value of an expression that refers to nothing. For any other, and for nil, it is unknown.
func constant(expr hclsyntax.Expression) cty.Value {
	if expr == nil {
		return cty.DynamicVal
	}
	value, diagnostics := expr.Value(nil)
	if diagnostics.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// TextOf returns the value of an expression that is a constant string, and "" for any other.
func TextOf(expr hclsyntax.Expression) string {
	value := constant(expr)
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return ""
	}
	return value.AsString()
}

// TraversalOf reads a reference that is not evaluated, such as a provider argument's. JSON and old configurations put
// those in quotes. It leaves out a computed index, and returns nil for anything that is no reference.
func TraversalOf(expr hclsyntax.Expression) hcl.Traversal {
	switch expr := expr.(type) {
	case nil:
		return nil
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal
	case *hclsyntax.IndexExpr:
		return TraversalOf(expr.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		// These are the steps after a computed index, as in module.app[each.key].acme_queue.jobs.
		before := TraversalOf(expr.Source)
		if before == nil {
			return nil
		}
		return hcl.TraversalJoin(before, expr.Traversal)
	}

	start := expr.Range().Start
	start.Byte++ // The text begins after the quote.
	traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(TextOf(expr)), expr.Range().Filename, start)
	if diagnostics.HasErrors() {
		return nil
	}
	return traversal
}

// NamesOf lists a traversal's names, without its indexes.
func NamesOf(traversal hcl.Traversal) []string {
	var names []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return names
}

// NameAt returns the name that a traversal has as its step at an index, written as .name or as ["name"].
// It returns "" if there is no such step, or if that is a position.
func NameAt(traversal hcl.Traversal, index int) string {
	if index >= len(traversal) {
		return ""
	}
	switch step := traversal[index].(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && !step.Key.IsNull() {
			return step.Key.AsString()
		}
	}
	return ""
}

// listItemsOf lists the items of a list that is written out, and none for any other expression.
func listItemsOf(expr hclsyntax.Expression) []hclsyntax.Expression {
	if list, isList := expr.(*hclsyntax.TupleConsExpr); isList {
		return list.Exprs
	}
	return nil
}

// Walk calls visit with a node and with each node inside it.
func Walk(root hclsyntax.Node, visit func(node hclsyntax.Node)) {
	// The only diagnostics would be those that the callback returns.
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		visit(node)
		return nil
	})
}
