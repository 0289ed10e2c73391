package tfconfig

import (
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

// given returns the variable's value when a call gives it one.
func (v *variable) given(argument plainValue) plainValue {
	if !v.isNullable {
		argument.mayBeNull = false
		if argument.value.IsNull() {
			argument.value = v.byDefault
		}
	}
	argument.value, _ = v.Apply(argument.value) // A value that does not fit is unknown.
	return argument
}

// at returns the declared type of the attribute that some names lead to inside the variable. It is dynamic if the type
// does not say.
func (v *variable) at(names []string) declaredType {
	t := declaredType{Constraint: v.Constraint}
	for _, name := range names {
		t = t.attribute(name)
	}
	return t
}

// declaredType is a variable's type, or that of a part of it.
type declaredType struct {
	tfeval.Constraint
	// mayBeNull says that the part is an optional attribute without a default.
	mayBeNull bool
}

// attribute returns the declared type of one of an object's attributes.
func (t declaredType) attribute(name string) declaredType {
	if !t.Type.IsObjectType() || !t.Type.HasAttribute(name) {
		return declaredType{Constraint: tfeval.Constraint{Type: cty.DynamicPseudoType}}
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
func (t declaredType) element() declaredType { return t.child("", t.Type.ElementType()) }

// child returns a part of the type, whose defaults are kept under a key.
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

// variable returns the symbol of one of the scope's variables. A root module's can be set to anything of their type.
func (s *scope) variable(name string) symbol {
	address := "var." + name
	return s.symbolAt(address, func() symbol {
		declared := s.declaration(name)
		open := unknown{
			name: address, valueType: declared.Unknown().Type(), mayBeNull: declared.isNullable && declared.byDefault.IsNull(),
		}
		if s.parent == nil || s.isValidating {
			return open
		}

		if argument := Argument(s.arguments, name); argument != nil {
			return &definition{expr: argument, in: s.parent.inBlock(s.call), variable: declared}
		}
		if !declared.byDefault.IsKnown() {
			return open
		}
		return fixed{value: declared.given(plainValue{value: declared.byDefault}).value}
	})
}
