package kube

import (
	"github.com/getkin/kin-openapi/openapi3"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// fromV3 restates an OpenAPI v3 schema in the type that v2 definitions and CRDs are read into,
// so that one converter serves all three.
func fromV3(ref *openapi3.SchemaRef) *spec.Schema {
	if ref != nil && ref.Ref != "" {
		// A reference that cannot be parsed stays empty, and is reported as a change of type.
		target, _ := spec.NewRef(ref.Ref)
		return &spec.Schema{SchemaProps: spec.SchemaProps{Ref: target}}
	}
	if ref == nil || ref.Value == nil {
		return &spec.Schema{}
	}

	from := ref.Value
	to := &spec.Schema{SchemaProps: plainKeywordsFromV3(from)}
	to.Extensions = from.Extensions
	to.AllOf = eachFromV3(from.AllOf)
	to.AnyOf = eachFromV3(from.AnyOf)
	to.OneOf = eachFromV3(from.OneOf)

	to.Properties = make(map[string]spec.Schema, len(from.Properties))
	for name, property := range from.Properties {
		to.Properties[name] = *fromV3(property)
	}
	if from.Not != nil {
		to.Not = fromV3(from.Not)
	}
	if from.Items != nil {
		to.Items = &spec.SchemaOrArray{Schema: fromV3(from.Items)}
	}
	if extra := from.AdditionalProperties; extra.Schema != nil {
		to.AdditionalProperties = &spec.SchemaOrBool{Allows: true, Schema: fromV3(extra.Schema)}
	} else if extra.Has != nil {
		to.AdditionalProperties = &spec.SchemaOrBool{Allows: *extra.Has}
	}
	return to
}

// plainKeywordsFromV3 copies the keywords of an OpenAPI v3 schema that hold no other schema into kube-openapi's type.
func plainKeywordsFromV3(from *openapi3.Schema) spec.SchemaProps {
	return spec.SchemaProps{
		Description:      from.Description,
		Type:             from.Type.Slice(),
		Format:           from.Format,
		Nullable:         from.Nullable,
		Default:          from.Default,
		Enum:             from.Enum,
		Pattern:          from.Pattern,
		Required:         from.Required,
		UniqueItems:      from.UniqueItems,
		Minimum:          from.Min,
		Maximum:          from.Max,
		MultipleOf:       from.MultipleOf,
		ExclusiveMinimum: from.ExclusiveMin.IsTrue(),
		ExclusiveMaximum: from.ExclusiveMax.IsTrue(),
		MinLength:        minimumSizeFromV3(from.MinLength),
		MinItems:         minimumSizeFromV3(from.MinItems),
		MinProperties:    minimumSizeFromV3(from.MinProps),
		MaxLength:        maximumSizeFromV3(from.MaxLength),
		MaxItems:         maximumSizeFromV3(from.MaxItems),
		MaxProperties:    maximumSizeFromV3(from.MaxProps),
	}
}

// eachFromV3 restates a list of OpenAPI v3 schemas, such as the branches of an allOf, in kube-openapi's type.
func eachFromV3(refs openapi3.SchemaRefs) []spec.Schema {
	var schemas []spec.Schema
	for _, ref := range refs {
		schemas = append(schemas, *fromV3(ref))
	}
	return schemas
}

// minimumSizeFromV3 converts a keyword such as minLength from kin-openapi, where zero means that it is not set,
// to kube-openapi, where nil does.
func minimumSizeFromV3(size uint64) *int64 {
	if size == 0 {
		return nil
	}
	return new(int64(size))
}

// maximumSizeFromV3 converts a keyword such as maxLength from kin-openapi's type to kube-openapi's.
// In both, nil means that it is not set.
func maximumSizeFromV3(size *uint64) *int64 {
	if size == nil {
		return nil
	}
	return new(int64(*size))
}
