package kube

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// eachBranch calls visit for each subschema under a schema's allOf, anyOf, oneOf and not.
func eachBranch(from *spec.Schema, visit func(keyword string, branch spec.Schema)) {
	for _, branch := range from.AllOf {
		visit("allOf", branch)
	}
	for _, branch := range from.AnyOf {
		visit("anyOf", branch)
	}
	for _, branch := range from.OneOf {
		visit("oneOf", branch)
	}
	if from.Not != nil {
		visit("not", *from.Not)
	}
}

// branchesOf returns the subschemas under a schema's allOf, anyOf, oneOf and not, by keyword and as canonical JSON, so
// that they can be compared as text. It leaves out those that the converted type already expresses: the allOf around a
// reference, and branches that only name the types of a union. It returns nil if the schema has no branches.
func branchesOf(from *spec.Schema, shape schema.Shape) map[string][]string {
	var branches map[string][]string
	add := func(keyword string, branch spec.Schema) {
		if branches == nil {
			branches = map[string][]string{}
		}
		canonical := canonicalBranch(branch)
		isInShape := shape == schema.Named || shape == schema.Union && onlyNamesTypes(canonical)
		if !isInShape {
			branches[keyword] = append(branches[keyword], canonical)
		}
	}

	eachBranch(from, add)
	if shape != schema.Object {
		// Only an object has fields to mark as required, so elsewhere the requirement is kept as a branch.
		for _, name := range from.Required {
			add("allOf", spec.Schema{SchemaProps: spec.SchemaProps{Required: []string{name}}})
		}
	}
	return branches
}

// onlyNamesTypes reports whether a branch, given as canonical JSON, says nothing but a type, like {"type":"string"}, or
// is the anyOf with which CRDs spell out an int-or-string. Such a branch is already expressed by the union type that it
// was converted to, and need not be compared again.
func onlyNamesTypes(branch string) bool {
	const intOrString = `{"anyOf":[{"type":"integer"},{"type":"string"}]}`
	isOneType := strings.HasPrefix(branch, `{"type":`) && !strings.Contains(branch, ",")
	return isOneType || branch == intOrString
}

// canonicalBranch writes a branch of an allOf, anyOf, oneOf or not as JSON that is the same for two branches
// which differ only in their descriptions or their order.
func canonicalBranch(branch spec.Schema) string {
	return document.Encode(onlyConstraints(branch))
}

// onlyConstraints returns a copy of a schema without what has no effect on validation: titles, descriptions, the order
// of the required names, and properties of which nothing is demanded. Two schemas that accept the same values but
// differ in those ways then compare as equal.
func onlyConstraints(from spec.Schema) spec.Schema {
	from.Description = ""
	from.Title = ""
	from.Required = slices.Sorted(slices.Values(from.Required))

	properties := make(map[string]spec.Schema, len(from.Properties))
	for name, property := range from.Properties {
		constraints := onlyConstraints(property)
		if document.Encode(constraints) != "{}" {
			properties[name] = constraints
		}
	}
	from.Properties = properties
	return from
}

// branchTypesOf converts the subschemas under a schema's allOf, anyOf, oneOf and not into types, by keyword, so that
// package decide can tell which values they accept. withRequired has the schema's "required" list count as one more
// branch of its allOf. That is for a schema that is no object, and so has no fields to mark as required.
func branchTypesOf(from *spec.Schema, withRequired bool) map[string][]*schema.Type {
	branches := map[string][]*schema.Type{}
	add := func(keyword string, branch spec.Schema) {
		branches[keyword] = append(branches[keyword], branchTypeOf(&branch))
	}

	eachBranch(from, add)
	if withRequired && len(from.Required) > 0 {
		add("allOf", spec.Schema{SchemaProps: spec.SchemaProps{Required: from.Required}})
	}
	return branches
}

// containers maps OpenAPI's names of the types that hold other values to their shapes.
var containers = map[string]schema.Shape{"object": schema.Object, "array": schema.List}

// branchTypeOf converts one subschema of an allOf, anyOf, oneOf or not into a type that holds what it demands of a
// value. Unlike a field's schema, such a branch need not name a type, and it may speak of some of an object's fields
// without ruling out the others, as {"required": ["a"]} does.
func branchTypeOf(from *spec.Schema) *schema.Type {
	names := slices.AppendSeq(slices.Clone(from.Required), maps.Keys(from.Properties))
	slices.Sort(names)

	var fields []*schema.Field
	for _, name := range slices.Compact(names) {
		property := from.Properties[name]
		field := &schema.Field{Name: name, Type: branchTypeOf(&property)}
		if slices.Contains(from.Required, name) {
			field.Required = schema.Input
		}
		fields = append(fields, field)
	}

	typeName := strings.Join(from.Type, ",")
	branch := &schema.Type{
		Shape:      cmp.Or(scalars[typeName], containers[typeName]),
		Fields:     fields,
		Enum:       enumOf(from),
		Validation: limitsOf(from),
	}
	// In a branch that names no type, a format such as "ipv4" still applies to strings.
	branch.Validation.Format = checkedFormat(from.Format, cmp.Or(branch.Shape, schema.String))
	const withRequired = false // The fields above already say which are required.
	branch.Validation.BranchTypes = branchTypesOf(from, withRequired)
	if items := itemSchema(from); items != nil {
		branch.Elem = branchTypeOf(items)
	}

	// A branch that demands more than a Type can express is marked as unknown, so that it is not taken to accept more.
	hasOtherType := typeName != "" && branch.Shape == schema.Any
	hasOtherKeywords := len(from.Extensions) > 0 || from.AdditionalProperties != nil || len(unknownKeywords(from)) > 0
	if hasOtherType || hasOtherKeywords || referenceOf(from) != "" {
		branch.Unknown = map[string]string{"branch": canonicalBranch(*from)}
	}
	return branch
}
