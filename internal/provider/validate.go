package provider

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/text"
)

type failures []*pulumirpc.CheckFailure

func (f *failures) add(property, reason string) {
	*f = append(*f, &pulumirpc.CheckFailure{Property: property, Reason: reason})
}

// discreet moves a property's name into the reason where its value may be confidential,
// because the engine prints the value of a top-level property that fails.
func (f failures) discreet(inputs resource.PropertyMap, allConfidential bool) failures {
	for _, failure := range f {
		value, printed := inputs[resource.PropertyKey(failure.Property)]
		isDocument := strings.ContainsAny(textAt(inputs, failure.Property), "\n{")
		if printed && (allConfidential || isDocument || value.ContainsSecrets()) {
			failure.Property, failure.Reason = "", failure.Property+": "+failure.Reason
		}
	}
	return f
}

// validate compares inputs with their shape in the schema. No reason quotes a value, which may be secret.
func (s *Server) validate(shape *schema.Type, inputs resource.PropertyMap) failures {
	v := validator{schema: s.schema}
	v.object(shape, reveal(inputs), nil)
	return v.failures
}

type validator struct {
	schema   *schema.Schema
	failures failures
}

func (v *validator) value(shape *schema.Type, value resource.PropertyValue, path resource.PropertyPath) {
	if shape.Shape == schema.Named {
		subject, err := v.schema.Entries[schema.TypeKey(shape.Ref.Name)].Subject()
		if err != nil {
			v.failures.add(path.String(), err.Error())
			return
		}
		shape = subject.Part(schema.Body)
	}
	switch {
	case value.IsNull() || value.IsComputed():
	case !fits(shape, value):
		v.failures.add(path.String(), fmt.Sprintf("expected %s, got %s", shape, nameOfType(value)))
	case shape.Const != "" && shape.Const != fmt.Sprintf("%q", value.V):
		v.failures.add(path.String(), "expected "+shape.Const)
	case shape.Shape == schema.Object:
		v.object(shape, value.ObjectValue(), path)
	case shape.Shape == schema.Map:
		for _, key := range value.ObjectValue().StableKeys() {
			v.value(shape.Elem, value.ObjectValue()[key], append(path, string(key)))
		}
	case shape.Shape == schema.List:
		for i, item := range value.ArrayValue() {
			v.value(shape.Elem, item, append(path, i))
		}
	}
}

func (v *validator) object(shape *schema.Type, fields resource.PropertyMap, path resource.PropertyPath) {
	var names []string
	for _, field := range shape.Fields {
		names = append(names, field.Name)
		value := fields[resource.PropertyKey(field.Name)]
		if value.IsNull() && field.Required != schema.NoDirection {
			v.failures.add(append(path, field.Name).String(), "this property is required")
		}
		v.value(field.Type, value, append(path, field.Name))
	}
	for _, key := range fields.StableKeys() {
		if shape.Field(string(key)) == nil && !resource.IsInternalPropertyKey(key) && !fields[key].IsNull() {
			v.failures.add(append(path, string(key)).String(), "there is no such property"+text.Suggest(string(key), names))
		}
	}
}

func fits(shape *schema.Type, value resource.PropertyValue) bool {
	switch shape.Shape {
	case schema.String:
		return value.IsString()
	case schema.Integer:
		return value.IsNumber() && value.NumberValue() == math.Trunc(value.NumberValue())
	case schema.Number:
		return value.IsNumber()
	case schema.Boolean:
		return value.IsBool()
	case schema.List:
		return value.IsArray()
	case schema.Map, schema.Object:
		return value.IsObject()
	case schema.Union:
		return slices.ContainsFunc(shape.Members, func(member *schema.Type) bool { return fits(member, value) })
	}
	return true
}

func nameOfType(value resource.PropertyValue) string {
	switch {
	case value.IsArray():
		return "list"
	case value.IsBool():
		return "boolean"
	}
	return value.TypeString()
}
