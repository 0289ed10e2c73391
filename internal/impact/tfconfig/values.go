package tfconfig

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

// evaluation is what an expression comes to. The rest tells of its unknown parts.
type evaluation struct {
	value     cty.Value
	dependsOn string
	mayBeNull bool
}

// functions are those that arguments are often put together with. Any other gives an unknown value.
var functions = map[string]function.Function{
	"can": tryfunc.CanFunc, "try": tryfunc.TryFunc, "concat": stdlib.ConcatFunc, "flatten": stdlib.FlattenFunc, "length": stdlib.LengthFunc,
	"lookup": stdlib.LookupFunc, "merge": stdlib.MergeFunc, "format": stdlib.FormatFunc, "jsonencode": stdlib.JSONEncodeFunc,
	"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
}

// evaluate knows constants, locals and what a call gives a module. A root module's variables can be set to anything.
func (s *scope) evaluate(expr hclsyntax.Expression) (e evaluation) {
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: functions}
	members := map[string]map[string]cty.Value{"var": {}, "local": {}}
	for _, traversal := range expr.Variables() {
		names := namesOf(traversal)
		named := evaluation{value: cty.DynamicVal, dependsOn: strings.Join(names, ".")}
		if context.Variables[names[0]] = cty.DynamicVal; members[names[0]] != nil && len(names) > 1 {
			named = s.evaluateNamed(names[0], names[1])
			members[names[0]][names[1]] = named.value
		}
		if !named.value.IsWhollyKnown() {
			e.dependsOn = cmp.Or(e.dependsOn, named.dependsOn)
		}
	}
	for root, values := range members {
		context.Variables[root] = cty.ObjectVal(values)
	}
	var diagnostics hcl.Diagnostics
	if e.value, diagnostics = expr.Value(context); diagnostics.HasErrors() {
		e.value = cty.DynamicVal
	}
	e.dependsOn, e.mayBeNull = cmp.Or(e.dependsOn, "a function's result"), !e.value.IsKnown() && s.showsNull(expr)
	return e
}

func (s *scope) evaluateNamed(kind, name string) evaluation {
	address := kind + "." + name
	if known, ok := s.evaluated[address]; ok {
		return known
	}
	e := evaluation{value: cty.DynamicVal, dependsOn: address}
	s.evaluated[address] = e // A cycle ends here.
	expr, in, _ := s.definition(kind, name)
	switch byDefault := constant(argument(s.named[address], "default")); {
	case expr != nil:
		e = in.evaluate(expr)
	case s.parent != nil && kind == "var":
		e.value = byDefault
	default:
		e.mayBeNull = byDefault.IsNull()
	}
	if hasOptionalMembers(argument(s.named[address], "type")) {
		// Terraform fills those in, so the value is not what was written.
		e = evaluation{value: cty.DynamicVal, dependsOn: address, mayBeNull: true}
	}
	s.evaluated[address] = e
	return e
}

func hasOptionalMembers(constraint hclsyntax.Expression) (found bool) {
	if constraint != nil {
		_ = hclsyntax.VisitAll(constraint, func(node hclsyntax.Node) hcl.Diagnostics {
			call, isCall := node.(*hclsyntax.FunctionCallExpr)
			found = found || isCall && call.Name == "optional"
			return nil
		})
	}
	return found
}

// showsNull reports whether something that is written makes an expression null, such as a branch or a default.
func (s *scope) showsNull(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return expr.Val.IsNull()
	case *hclsyntax.ParenthesesExpr:
		return s.showsNull(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.showsNull(expr.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return s.showsNull(expr.TrueResult) || s.showsNull(expr.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		return expr.Name == "one" || (expr.Name == "try" || expr.Name == "lookup") && len(expr.Args) > 0 && s.showsNull(expr.Args[len(expr.Args)-1])
	case *hclsyntax.ScopeTraversalExpr:
		if names := namesOf(expr.Traversal); len(names) > 1 && (names[0] == "var" || names[0] == "local") {
			named := s.evaluateNamed(names[0], names[1])
			return named.mayBeNull || named.value.IsNull()
		}
	}
	return false
}

// writer makes the values of one object.
type writer struct {
	*scope
	address string
}

func (w writer) block(block *hclsyntax.Block, except []string) *usage.Value {
	record := &usage.Value{Site: w.site(block.TypeRange, w.address), Form: usage.Record, Members: map[string]*usage.Value{}}
	for name, attribute := range block.Body.Attributes {
		value := w.expression(attribute.Expr)
		if value.Site = w.site(attribute.NameRange, w.address); !isJSON(value.File) {
			value.Syntax = usage.Attribute
		}
		record.Members[name] = value
	}
	for _, nested := range block.Body.Blocks {
		list := record.Members[nameOf(nested)]
		if list == nil {
			list = &usage.Value{Site: w.site(nested.TypeRange, w.address), Form: usage.List, Syntax: usage.Blocks}
			record.Members[nameOf(nested)] = list
		}
		if nested.Type != "dynamic" && len(nested.Labels) > 0 || nested.Type == "dynamic" && argument(nested, "labels") != nil {
			list.Syntax = usage.LabelledBlocks
		}
		list.Items = append(list.Items, w.items(nested)...)
	}
	for _, name := range except {
		delete(record.Members, name)
	}
	return record
}

// items are the blocks that a nested one makes. A dynamic one that makes none still counts, since validate looks into it.
func (w writer) items(nested *hclsyntax.Block) []*usage.Value {
	contents, over := blocksOf(nested, "content"), argument(nested, "for_each")
	if nested.Type != "dynamic" || len(contents) == 0 || over == nil {
		return []*usage.Value{w.block(nested, nil)}
	}
	item, each := w.block(contents[0], nil), w.evaluate(over)
	if each.value.IsWhollyKnown() && !each.value.IsNull() && each.value.CanIterateElements() && each.value.LengthInt() > 0 {
		return slices.Repeat([]*usage.Value{item}, each.value.LengthInt())
	}
	item.Repeats, item.Doubt = true, "it is in a dynamic block"
	return []*usage.Value{item}
}

// expression keeps the lines of what is written out, and evaluates the rest.
func (w writer) expression(expr hclsyntax.Expression) *usage.Value {
	at := w.site(expr.Range(), w.address)
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return w.expression(expr.Expression)
	case *hclsyntax.TupleConsExpr:
		list := &usage.Value{Site: at, Form: usage.List}
		for _, item := range expr.Exprs {
			list.Items = append(list.Items, w.expression(item))
		}
		return list
	case *hclsyntax.ObjectConsExpr:
		if !slices.ContainsFunc(expr.Items, func(item hclsyntax.ObjectConsItem) bool { return textOf(item.KeyExpr) == "" }) {
			record := &usage.Value{Site: at, Form: usage.Record, Members: map[string]*usage.Value{}}
			for _, item := range expr.Items {
				record.Members[textOf(item.KeyExpr)] = w.expression(item.ValueExpr)
			}
			return record
		}
	case *hclsyntax.ForExpr:
		if expr.KeyExpr == nil {
			item := w.expression(expr.ValExpr)
			item.Repeats, item.Doubt = true, cmp.Or(item.Doubt, "it is in a for expression")
			return &usage.Value{Site: at, Form: usage.List, Items: []*usage.Value{item}}
		}
	case *hclsyntax.ConditionalExpr:
		if value := w.eitherOrNothing(expr); value != nil {
			return value
		}
	}
	e := w.evaluate(expr)
	value := e.part(e.value, at)
	value.MayBeNull = e.mayBeNull
	return value
}

// eitherOrNothing is the one branch that says something, where the other is null or empty. Otherwise it is nil.
func (w writer) eitherOrNothing(expr *hclsyntax.ConditionalExpr) *usage.Value {
	condition := w.evaluate(expr.Condition)
	if condition.value.IsKnown() {
		return nil
	}
	branches := []*usage.Value{w.expression(expr.TrueResult), w.expression(expr.FalseResult)}
	for i, nothing := range branches {
		if value := branches[1-i]; nothing.Form == usage.Null || nothing.Form == usage.List && len(nothing.Items) == 0 {
			value.Doubt, value.MayBeNull = cmp.Or(value.Doubt, condition.doubt()), value.MayBeNull || nothing.Form == usage.Null
			return value
		}
	}
	return nil
}

func (e evaluation) doubt() text.Rich { return "it depends on " + text.AsCode(e.dependsOn) }

func (e evaluation) part(value cty.Value, at usage.Site) *usage.Value {
	v := &usage.Value{Site: at}
	switch of := value.Type(); {
	case !value.IsKnown():
		v.Doubt = e.doubt()
	case value.IsNull():
		v.Form = usage.Null
	case of.IsPrimitiveType():
		literal, _ := ctyjson.Marshal(value, of) // Only an infinity fails, and then fits no type.
		v.Form, v.Literal = usage.Scalar, document.Canonical(literal)
	case of.IsObjectType() || of.IsMapType():
		v.Form, v.Members = usage.Record, map[string]*usage.Value{}
		for name, member := range value.AsValueMap() {
			v.Members[name] = e.part(member, at)
		}
	default:
		v.Form = usage.List
		for _, item := range value.AsValueSlice() {
			v.Items = append(v.Items, e.part(item, at))
		}
	}
	return v
}
