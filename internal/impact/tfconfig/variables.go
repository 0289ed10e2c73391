package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
)

// variable is what a variable block declares.
type variable struct {
	tfeval.Constraint
	// byDefault is unknown if the variable has no default.
	byDefault cty.Value
	// isNullable is false if the variable takes its default in place of null.
	isNullable bool
}

// declaredVariable reads a variable block, which may be nil. A variable without a type that can be read takes any.
func declaredVariable(block *hclsyntax.Block) *variable {
	v := &variable{
		Constraint: tfeval.Constraint{Type: cty.DynamicPseudoType},
		byDefault:  constant(Argument(block, "default")),
		isNullable: !constant(Argument(block, "nullable")).RawEquals(cty.False),
	}
	if expr := Argument(block, "type"); expr != nil {
		declared, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(expr)
		if !diagnostics.HasErrors() {
			v.Constraint = tfeval.Constraint{Type: declared, Defaults: defaults}
		}
	}
	return v
}

// convertArgument returns the value that a variable has when a module call passes it an argument. That is converted to
// the declared type, and null gives way to the default if the variable has "nullable = false".
func (v *variable) convertArgument(argument staticValue) staticValue {
	if !v.isNullable {
		argument.mayBeNull = false
		if argument.value.IsNull() {
			argument.value = v.byDefault
		}
	}
	argument.value, _ = v.Apply(argument.value) // A value that does not fit is unknown.
	return argument
}

// declaredTypeOf returns the type that the module declares for a variable, or for the part of one that an expression
// picks. That may be through each.value or a dynamic block's iterator. For any other expression the type is dynamic.
func (env environment) declaredTypeOf(expr hclsyntax.Expression) declaredType {
	switch expr := unwrapped(expr).(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return env.declaredTypeOf(expr.Source).after(expr.Traversal)
	case *hclsyntax.IndexExpr:
		return env.declaredTypeOf(expr.Collection).element()
	case *hclsyntax.ScopeTraversalExpr:
		name := NameAt(expr.Traversal, 1)
		meaning, _ := env.resolve(expr.Traversal)
		if it, isIterator := meaning.(iterator); isIterator && name == "value" {
			// each.value is an element of the for_each, whose names are resolved where that is written.
			envOfForEach := it.forEach.in
			collection := envOfForEach.declaredTypeOfForEach(it.forEach.expr)
			return collection.element().after(expr.Traversal[2:])
		}
		if expr.Traversal.RootName() == "var" && name != "" {
			return declaredType{Constraint: env.declaration(name).Constraint}.after(expr.Traversal[2:])
		}
	}
	return anyType
}

// declaredTypeOfForEach returns the declared type of the variable that a for_each goes over. It sees through the usual
// ways to switch one off as a whole, which leave the elements as they are: "var.create ? var.queues : {}", and "{ for
// name, queue in var.queues : name => queue if var.create }".
func (env environment) declaredTypeOfForEach(expr hclsyntax.Expression) declaredType {
	switch expr := unwrapped(expr).(type) {
	case *hclsyntax.ConditionalExpr:
		if count, isKnown := countOf(constant(expr.FalseResult)); isKnown && count == 0 {
			return env.declaredTypeOfForEach(expr.TrueResult)
		}
	case *hclsyntax.ForExpr:
		isElement := func(reference hcl.Traversal) bool { return reference.RootName() == expr.ValVar }
		picksByValue := expr.CondExpr != nil && slices.ContainsFunc(expr.CondExpr.Variables(), isElement)
		keepsElements := hcl.ExprAsKeyword(expr.ValExpr) == expr.ValVar && !expr.Group
		// A filter on the elements may rule out what their type allows, such as a null attribute.
		if keepsElements && !picksByValue {
			return env.declaredTypeOf(expr.CollExpr)
		}
	}
	return env.declaredTypeOf(expr)
}

// declaredType is a variable's type, or that of a part of it.
type declaredType struct {
	tfeval.Constraint
	// mayBeNull says that the part is an optional attribute without a default.
	mayBeNull bool
}

// anyType is the type of what no variable declares.
var anyType = declaredType{Constraint: tfeval.Constraint{Type: cty.DynamicPseudoType}}

// after returns the declared type of the part that some steps lead to, such as the [0].port of var.rules[0].port.
func (t declaredType) after(steps hcl.Traversal) declaredType {
	for i := range steps {
		if t.Type.IsObjectType() {
			t = t.attribute(NameAt(steps, i))
		} else {
			t = t.element()
		}
	}
	return t
}

// attribute returns the declared type of one of an object's attributes.
func (t declaredType) attribute(name string) declaredType {
	if !t.Type.IsObjectType() || !t.Type.HasAttribute(name) {
		return anyType
	}

	attribute := t.child(name, t.Type.AttributeType(name))
	attribute.mayBeNull = t.Type.AttributeOptional(name)
	if t.Defaults != nil {
		if byDefault, hasDefault := t.Defaults.DefaultValues[name]; hasDefault && !byDefault.IsNull() {
			attribute.mayBeNull = false
		}
	}
	return attribute
}

// element returns the declared type of a collection's elements.
func (t declaredType) element() declaredType {
	if !t.Type.IsCollectionType() {
		return anyType
	}
	return t.child("", t.Type.ElementType())
}

// child returns the declared type of an attribute or of a collection's elements, together with the defaults of the
// optional attributes inside it. HCL keeps those under key, which is the attribute's name, or "" for elements.
func (t declaredType) child(key string, childType cty.Type) declaredType {
	child := declaredType{Constraint: tfeval.Constraint{Type: childType}}
	if t.Defaults != nil {
		child.Defaults = t.Defaults.Children[key]
	}
	return child
}

// declaration returns what the module declares of a variable.
func (m *module) declaration(name string) *variable {
	if m.variables[name] == nil {
		m.variables[name] = declaredVariable(m.named["var."+name])
	}
	return m.variables[name]
}

// variable returns the symbol for var.NAME. In a called module that is the call's argument, or else the default. In a
// root module, and during validation, it is an unknown value of the declared type, since it can be set to anything.
func (s *scope) variable(name string) symbol {
	address := "var." + name
	return s.cachedSymbol(address, func() symbol {
		declared := s.declaration(name)

		// Nearly any variable could be set to null, so only a default of null counts as a sign that it will be.
		defaultsToNull := declared.isNullable && declared.byDefault.IsNull()
		anyValue := unknown{name: address, valueType: declared.Unknown().Type(), mayBeNull: defaultsToNull}
		if s.parent == nil || s.isValidating {
			return anyValue
		}

		if argument := Argument(s.arguments, name); argument != nil {
			return &definition{expr: argument, in: s.parent.inBlock(s.call), variable: declared}
		}
		hasDefault := declared.byDefault.IsKnown()
		if !hasDefault {
			return anyValue
		}
		converted := declared.convertArgument(staticValue{value: declared.byDefault})
		return fixed{value: converted.value}
	})
}
