package refkube

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/schemarelease/schemarelease/internal/base/text"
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

// validate compares inputs with their properties in the schema. No reason quotes a value, which may be secret.
func validate(properties []*schema.Property, inputs resource.PropertyMap) failures {
	var failed failures
	failed.checkObject(properties, reveal(inputs), nil)
	return failed
}

func (f *failures) checkValue(shape schema.Type, value resource.PropertyValue, path resource.PropertyPath) {
	if value.IsNull() || value.IsComputed() {
		return
	}
	if !fits(shape, value) {
		f.add(path.String(), fmt.Sprintf("expected %s, got %s", nameOfShape(shape), nameOfType(value)))
		return
	}
	switch shape := codegen.UnwrapType(shape).(type) {
	case *schema.ObjectType:
		f.checkObject(shape.Properties, value.ObjectValue(), path)
	case *schema.MapType:
		for _, key := range value.ObjectValue().StableKeys() {
			f.checkValue(shape.ElementType, value.ObjectValue()[key], append(path, string(key)))
		}
	case *schema.ArrayType:
		for i, item := range value.ArrayValue() {
			f.checkValue(shape.ElementType, item, append(path, i))
		}
	}
}

func (f *failures) checkObject(properties []*schema.Property, fields resource.PropertyMap, path resource.PropertyPath) {
	var names []string
	for _, property := range properties {
		names = append(names, property.Name)
		switch value, path := fields[resource.PropertyKey(property.Name)], append(path, property.Name); {
		case value.IsNull() && property.IsRequired():
			f.add(path.String(), "this property is required")
		case value.IsString() && property.ConstValue != nil && property.ConstValue != value.V:
			f.add(path.String(), fmt.Sprintf("expected %q", property.ConstValue))
		default:
			f.checkValue(property.Type, value, path)
		}
	}
	for _, key := range fields.StableKeys() {
		if !slices.Contains(names, string(key)) && !resource.IsInternalPropertyKey(key) && !fields[key].IsNull() {
			f.add(append(path, string(key)).String(), "there is no such property"+text.Suggest(string(key), names))
		}
	}
}

func fits(shape schema.Type, value resource.PropertyValue) bool {
	switch shape := codegen.UnwrapType(shape).(type) {
	case *schema.ArrayType:
		return value.IsArray()
	case *schema.MapType, *schema.ObjectType:
		return value.IsObject()
	case *schema.UnionType:
		return slices.ContainsFunc(shape.ElementTypes, func(member schema.Type) bool { return fits(member, value) })
	}
	switch codegen.UnwrapType(shape) {
	case schema.StringType:
		return value.IsString()
	case schema.IntType:
		return value.IsNumber() && value.NumberValue() == math.Trunc(value.NumberValue())
	case schema.NumberType:
		return value.IsNumber()
	case schema.BoolType:
		return value.IsBool()
	}
	return true
}

func nameOfShape(shape schema.Type) string {
	switch shape := codegen.UnwrapType(shape).(type) {
	case *schema.ArrayType:
		return "list of " + nameOfShape(shape.ElementType)
	case *schema.MapType:
		return "map of " + nameOfShape(shape.ElementType)
	case *schema.ObjectType:
		return "object"
	case *schema.UnionType:
		var members []string
		for _, member := range shape.ElementTypes {
			members = append(members, nameOfShape(member))
		}
		return strings.Join(members, " or ")
	default:
		return shape.String()
	}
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
