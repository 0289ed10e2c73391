package tfconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// tracer follows the expressions of one block to the attributes that they read.
type tracer struct {
	*scope
	address string
	// bound has the names that a for expression, a dynamic block or the block itself gives: "self", "each.value".
	bound map[string][]reference
	// item is what a splat goes over.
	item []reference
	// exposed says that the value goes where nothing sensitive may.
	exposed bool
}

func (s *scope) tracer(address string) tracer { return tracer{scope: s, address: address} }

func (t tracer) binding(name string, references []reference) tracer {
	bound := map[string][]reference{}
	maps.Copy(bound, t.bound)
	bound[name], t.bound = references, bound
	return t
}

func (t tracer) exposing(exposed bool) tracer {
	t.exposed = exposed
	return t
}

func (t tracer) at(node hclsyntax.Node) usage.Site { return t.site(node.Range(), t.address) }

func (t tracer) note(references []reference, node hclsyntax.Node, whole bool) {
	for _, r := range references {
		if r.module == nil && (len(r.steps) > 0 || whole) {
			t.found.Reads = append(t.found.Reads, usage.Read{Site: t.at(node), Key: r.key, Steps: r.steps, Whole: whole, Exposed: t.exposed, IsPortable: r.isPortable})
		}
	}
}

// consume notes an expression whose value goes where it cannot be followed.
func (t tracer) consume(expr hclsyntax.Expression) {
	if expr != nil {
		t.note(t.trace(expr), expr, true)
	}
}

// follow notes an expression whose value is looked at again where it is used.
func (t tracer) follow(expr hclsyntax.Expression) { t.note(t.trace(expr), expr, false) }

// over notes a collection that is gone over, and gives its elements.
func (t tracer) over(collection hclsyntax.Expression) []reference {
	elements := t.step(t.trace(collection), usage.Step{Site: t.at(collection), Kind: usage.Each})
	t.note(elements, collection, false)
	return elements
}

func (t tracer) topLevel(block *hclsyntax.Block) {
	if kind, isOfProvider := kinds[block.Type]; isOfProvider {
		t = t.binding("self", []reference{{key: t.keyOf(kind, block.Labels[0], block)}})
	}
	if each := argument(block, "for_each"); each != nil {
		t = t.binding("each.value", t.exposing(true).over(each))
	}
	t.body(block, block.Type)
}

// body goes through a block. ownType is its type where that is one of the language's, and not a provider's.
func (t tracer) body(block *hclsyntax.Block, ownType string) {
	for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
		switch expr := block.Body.Attributes[name].Expr; {
		case name == "for_each":
		case block.Type == "lifecycle" && name == "ignore_changes":
			t.ignored(expr)
		case ownType == "module" && t.children[block.Labels[0]] != nil, ownType == "output" && t.isUsedByCaller(block):
			t.follow(expr)
		case ownType == "output" && name == "value" && t.parent == nil:
			t.exposing(!constant(argument(block, "sensitive")).RawEquals(cty.True)).consume(expr)
		case name == "depends_on" || name == "replace_triggered_by":
			for _, item := range childrenOf(expr) {
				t.follow(item)
			}
		default:
			t.consume(expr)
		}
	}
	for _, nested := range block.Body.Blocks {
		inner := t
		if each := argument(nested, "for_each"); nested.Type == "dynamic" && each != nil {
			iterator := append(namesOf(traversalOf(argument(nested, "iterator"))), nameOf(nested))[0]
			inner = t.binding(iterator+".value", t.over(each))
		}
		inner.body(nested, "")
	}
}

// isUsedByCaller reports whether an output has been followed from above. Any other may be for callers that were not given.
func (t tracer) isUsedByCaller(output *hclsyntax.Block) bool {
	_, isUsed := t.traced[tracedName{addressOf(output), false}]
	_, isExposed := t.traced[tracedName{addressOf(output), true}]
	return isUsed || isExposed
}

// ignored notes the attributes in ignore_changes, which Terraform checks against the schema.
func (t tracer) ignored(list hclsyntax.Expression) {
	for _, item := range childrenOf(list) {
		t.note(t.traverse(t.bound["self"], traversalOf(item), item), item, false)
	}
}

// trace gives what an expression's value may be, and notes what it reads on the way there.
func (t tracer) trace(expr hclsyntax.Expression) []reference {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return nil
	case *hclsyntax.ScopeTraversalExpr:
		references, used := t.root(expr.Traversal)
		return t.traverse(references, expr.Traversal[used:], expr)
	case *hclsyntax.RelativeTraversalExpr:
		return t.traverse(t.trace(expr.Source), expr.Traversal, expr)
	case *hclsyntax.IndexExpr:
		t.consume(expr.Key)
		return t.step(t.trace(expr.Collection), indexStep(constant(expr.Key), t.at(expr.Key)))
	case *hclsyntax.AnonSymbolExpr:
		return t.item
	case *hclsyntax.SplatExpr:
		t.item = t.step(t.trace(expr.Source), usage.Step{Site: t.at(expr), Kind: usage.Splat})
		return wrapped(t.trace(expr.Each), anyKey)
	case *hclsyntax.ParenthesesExpr:
		return t.trace(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return t.trace(expr.Wrapped)
	case *hclsyntax.ConditionalExpr:
		t.consume(expr.Condition)
		return either(t.trace(expr.TrueResult), t.trace(expr.FalseResult))
	case *hclsyntax.TupleConsExpr:
		return wrapped(t.each(expr.Exprs, t.trace), anyKey)
	case *hclsyntax.ObjectConsExpr:
		var references []reference
		for _, item := range expr.Items {
			t.consume(item.KeyExpr)
			members := t.trace(item.ValueExpr)
			t.note(members, item.ValueExpr, false) // It is evaluated even if nothing picks it.
			references = either(references, wrapped(members, textOf(item.KeyExpr)))
		}
		return references
	case *hclsyntax.ForExpr:
		inner := t.binding(expr.ValVar, t.over(expr.CollExpr)).binding(expr.KeyVar, nil)
		inner.consume(expr.KeyExpr)
		inner.consume(expr.CondExpr)
		return wrapped(inner.trace(expr.ValExpr), anyKey)
	case *hclsyntax.FunctionCallExpr:
		return t.call(expr)
	}
	for _, child := range childrenOf(expr) {
		t.consume(child)
	}
	return nil
}

func (t tracer) each(exprs []hclsyntax.Expression, trace func(hclsyntax.Expression) []reference) (references []reference) {
	for _, expr := range exprs {
		references = either(references, trace(expr))
	}
	return references
}

func (t tracer) call(call *hclsyntax.FunctionCallExpr) []reference {
	switch name, args := call.Name, call.Args; {
	case name == "try":
		return markPortable(t.each(args, t.trace))
	case slices.Contains([]string{"coalesce", "coalescelist", "sensitive", "merge", "tomap"}, name):
		return t.each(args, t.trace)
	case slices.Contains([]string{"concat", "tolist", "toset", "values", "distinct", "reverse"}, name):
		return wrapped(t.each(args, t.over), anyKey)
	case name == "zipmap" && len(args) == 2:
		t.consume(args[0])
		return wrapped(t.over(args[1]), anyKey)
	case name == "flatten":
		references := slices.Clone(t.each(args, t.trace))
		for i := range references {
			references[i].wraps = nil
		}
		return wrapped(t.step(references, usage.Step{Site: t.at(call), Kind: usage.Splat}), anyKey)
	case name == "one":
		return t.each(args, t.over)
	case name == "length" || name == "keys":
		t.each(args, t.over)
		return nil
	case name == "element" && len(args) == 2:
		t.consume(args[1])
		return t.step(t.trace(args[0]), usage.Step{Site: t.at(call), Kind: usage.ByPosition})
	case name == "lookup" && len(args) >= 2:
		t.consume(args[1])
		return either(t.step(t.trace(args[0]), indexStep(constant(args[1]), t.at(args[1]))), t.each(args[2:], t.trace))
	case name == "nonsensitive" || name == "issensitive" || name == "can":
		t.exposed = false
	}
	if parts := strings.Split(call.Name, "::"); len(parts) >= 3 && parts[0] == "provider" {
		t.found.Objects = append(t.found.Objects, &usage.Object{
			Site: t.at(call), Key: schema.Key{Kind: schema.KindFunction, Name: parts[len(parts)-1], Provider: t.providerType(parts[1])},
		})
	}
	for _, arg := range call.Args {
		t.consume(arg)
	}
	return nil
}

// childrenOf lists the expressions directly inside one.
func childrenOf(expr hclsyntax.Expression) []hclsyntax.Expression {
	var lister childLister
	_ = hclsyntax.Walk(expr, &lister) // The lister has no error to give.
	return lister.children
}

type childLister struct {
	depth    int
	children []hclsyntax.Expression
}

func (l *childLister) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if child, isExpression := node.(hclsyntax.Expression); isExpression && l.depth == 1 {
		l.children = append(l.children, child)
	}
	l.depth++
	return nil
}

func (l *childLister) Exit(hclsyntax.Node) hcl.Diagnostics {
	l.depth--
	return nil
}
