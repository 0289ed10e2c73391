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

// failures are the problems that Check finds in a resource's inputs, each with the path of its property.
type failures []*pulumirpc.CheckFailure

// add records that an input property is invalid, and why.
func (f *failures) add(property, reason string) {
	*f = append(*f, &pulumirpc.CheckFailure{Property: property, Reason: reason})
}

// failureOf returns the result of a check that found one invalid property.
func failureOf(property, reason string) failures {
	return failures{{Property: property, Reason: reason}}
}

// hideConfidentialValues keeps the engine from printing a failed input that may be confidential: one that holds
// a secret, or that looks like a whole YAML or JSON document, such as a kubeconfig.
func (f failures) hideConfidentialValues(inputs resource.PropertyMap) {
	for _, failure := range f {
		value, isTopLevel := inputs[resource.PropertyKey(failure.Property)]
		isDocument := strings.ContainsAny(stringAt(inputs, failure.Property), "\n{")
		if isTopLevel && (isDocument || value.ContainsSecrets()) {
			hideValue(failure)
		}
	}
}

// hideAllValues keeps the engine from printing any failed input. It is for a Kubernetes Secret,
// where even a misspelled property is likely to hold confidential data.
func (f failures) hideAllValues(inputs resource.PropertyMap) {
	for _, failure := range f {
		if _, isTopLevel := inputs[resource.PropertyKey(failure.Property)]; isTopLevel {
			hideValue(failure)
		}
	}
}

// hideValue keeps Pulumi from printing the value of an invalid input, which may be confidential. Pulumi prints the
// value of any top-level property that a failure names, so the name is moved into the failure's text.
func hideValue(failure *pulumirpc.CheckFailure) {
	failure.Reason = failure.Property + ": " + failure.Reason
	failure.Property = ""
}

// validate checks inputs against their properties in the Pulumi schema, at every depth.
// No failure quotes a value, since it may be secret.
func validate(properties []*schema.Property, inputs resource.PropertyMap) failures {
	var failed failures
	failed.checkObject(properties, unwrapSecrets(inputs), nil)
	return failed
}

// checkValue adds a failure for each place where the input at path does not fit its type in the schema.
// A value that is null or not known yet fits every type.
func (f *failures) checkValue(expected schema.Type, value resource.PropertyValue, path resource.PropertyPath) {
	if value.IsNull() || value.IsComputed() {
		return
	}
	if !hasType(expected, value) {
		f.add(path.String(), fmt.Sprintf("expected %s, got %s", describeSchemaType(expected), describeValueType(value)))
		return
	}

	switch expected := codegen.UnwrapType(expected).(type) {
	case *schema.ObjectType:
		f.checkObject(expected.Properties, value.ObjectValue(), path)
	case *schema.MapType:
		for _, key := range value.ObjectValue().StableKeys() {
			f.checkValue(expected.ElementType, value.ObjectValue()[key], append(path, string(key)))
		}
	case *schema.ArrayType:
		for i, item := range value.ArrayValue() {
			f.checkValue(expected.ElementType, item, append(path, i))
		}
	}
}

// checkObject adds a failure for each field of the input object at path that does not fit the schema's properties:
// one that is required and missing, that differs from its constant, that has the wrong type, or that is not declared.
func (f *failures) checkObject(properties []*schema.Property, fields resource.PropertyMap, path resource.PropertyPath) {
	var declared []string
	for _, property := range properties {
		declared = append(declared, property.Name)
		value := fields[resource.PropertyKey(property.Name)]
		fieldPath := append(slices.Clip(path), property.Name)

		switch {
		case value.IsNull() && property.IsRequired():
			f.add(fieldPath.String(), "this property is required")
		case value.IsString() && property.ConstValue != nil && property.ConstValue != value.V:
			f.add(fieldPath.String(), fmt.Sprintf("expected %q", property.ConstValue))
		default:
			f.checkValue(property.Type, value, fieldPath)
		}
	}

	for _, key := range fields.StableKeys() {
		name := string(key)
		if slices.Contains(declared, name) || resource.IsInternalPropertyKey(key) || fields[key].IsNull() {
			continue
		}
		f.add(append(path, name).String(), "there is no such property"+text.Suggest(name, declared))
	}
}

// hasType reports whether a value is of the type that the schema declares, without looking inside lists and objects.
func hasType(expected schema.Type, value resource.PropertyValue) bool {
	switch expected := codegen.UnwrapType(expected).(type) {
	case *schema.ArrayType:
		return value.IsArray()
	case *schema.MapType, *schema.ObjectType:
		return value.IsObject()
	case *schema.UnionType:
		return slices.ContainsFunc(expected.ElementTypes, func(member schema.Type) bool { return hasType(member, value) })
	}

	switch codegen.UnwrapType(expected) {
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

// describeSchemaType names a type of the schema for a message, as in "list of string" or "integer or string".
func describeSchemaType(expected schema.Type) string {
	switch expected := codegen.UnwrapType(expected).(type) {
	case *schema.ArrayType:
		return "list of " + describeSchemaType(expected.ElementType)
	case *schema.MapType:
		return "map of " + describeSchemaType(expected.ElementType)
	case *schema.ObjectType:
		return "object"
	case *schema.UnionType:
		var members []string
		for _, member := range expected.ElementTypes {
			members = append(members, describeSchemaType(member))
		}
		return strings.Join(members, " or ")
	default:
		return expected.String()
	}
}

// describeValueType names the type of a value for a message, in the same words as the schema's types.
func describeValueType(value resource.PropertyValue) string {
	switch {
	case value.IsArray():
		return "list"
	case value.IsBool():
		return "boolean"
	}
	return value.TypeString()
}
