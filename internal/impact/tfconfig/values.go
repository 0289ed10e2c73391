package tfconfig

import (
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// valueOf converts the result of an evaluation. All its parts get the same site, and the unknown ones the same doubt.
func valueOf(result cty.Value, at usage.Site, doubt text.Rich) *usage.Value {
	value := &usage.Value{Site: at}
	resultType := result.Type()
	switch {
	case !result.IsKnown():
		value.Doubt = doubt
		if resultType != cty.DynamicPseudoType {
			value.Type = typeOf(declaredType{Constraint: tfeval.Constraint{Type: resultType}})
		}
	case result.IsNull():
		value.Form = usage.Null
	case resultType.IsPrimitiveType():
		literal, _ := ctyjson.Marshal(result, resultType) // Only an infinity fails, and then fits no type.
		value.Form = usage.Scalar
		value.Literal = document.Canonical(literal)
	case resultType.IsObjectType(), resultType.IsMapType():
		value.Form = usage.Record
		value.Members = map[string]*usage.Value{}
		for name, member := range result.AsValueMap() {
			value.Members[name] = valueOf(member, at, doubt)
		}
	default:
		value.Form = usage.List
		for _, item := range result.AsValueSlice() {
			value.Items = append(value.Items, valueOf(item, at, doubt))
		}
	}
	return value
}

// typeOf converts a variable's declared type to a schema type, so that it can be held against a field's. An object's
// attribute is required there, unless it is optional(…) without a default, and so may be null.
func typeOf(declared declaredType) *schema.Type {
	t := declared.Type
	switch {
	case t == cty.String:
		return schema.Scalar(schema.String)
	case t == cty.Number:
		return schema.Scalar(schema.Number)
	case t == cty.Bool:
		return schema.Scalar(schema.Boolean)
	case t.IsListType():
		return &schema.Type{Shape: schema.List, Elem: typeOf(declared.element())}
	case t.IsSetType():
		return &schema.Type{Shape: schema.Set, Elem: typeOf(declared.element())}
	case t.IsMapType():
		return &schema.Type{Shape: schema.Map, Elem: typeOf(declared.element())}
	case t.IsTupleType():
		return &schema.Type{Shape: schema.List, Elem: schema.Scalar(schema.Any)}
	case !t.IsObjectType():
		return schema.Scalar(schema.Any)
	}

	var fields []*schema.Field
	for name := range t.AttributeTypes() {
		attribute := declared.attribute(name)
		field := &schema.Field{Name: name, Type: typeOf(attribute)}
		if !attribute.mayBeNull {
			field.Required = schema.Input
		}
		fields = append(fields, field)
	}
	return schema.NewObject(fields)
}
