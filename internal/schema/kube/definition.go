package kube

import (
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func decodeV2Definition(entry *schema.Entry) (*schema.Subject, error) {
	definition, err := decodeSchema(entry.Value)
	if err != nil {
		return nil, err
	}
	return definitionSubject(entry, definition)
}

// decodeSchema reads a v2 definition or a CRD's schema.
func decodeSchema(value document.Value) (*spec.Schema, error) {
	var decoded spec.Schema
	if err := decoded.UnmarshalJSON(value.Raw); err != nil {
		return nil, malformed(value, err)
	}
	return &decoded, nil
}

func decodeV3Definition(entry *schema.Entry) (*schema.Subject, error) {
	var definition openapi3.SchemaRef
	if err := definition.UnmarshalJSON(entry.Value.Raw); err != nil {
		return nil, malformed(entry.Value, err)
	}
	return definitionSubject(entry, fromV3(&definition))
}

// outline holds the keywords that people get wrong, with the types that they must have.
type outline struct {
	Properties map[string]outline `json:"properties"`
	Items      *outline           `json:"items"`
	Type       string             `json:"type"`
	Required   []string           `json:"required"`
	Enum       []jsontext.Value   `json:"enum"`
	Pattern    string             `json:"pattern"`
	Nullable   bool               `json:"nullable"`
	Minimum    float64            `json:"minimum"`
	Maximum    float64            `json:"maximum"`
	MinLength  int64              `json:"minLength"`
	MaxLength  int64              `json:"maxLength"`
	MinItems   int64              `json:"minItems"`
	MaxItems   int64              `json:"maxItems"`
}

// malformed finds the place of a fault, which the OpenAPI libraries' own errors leave out.
func malformed(value document.Value, cause error) error {
	if err := document.Decode(value, &outline{}); err != nil {
		return err
	}
	return value.Errorf("this is not a valid OpenAPI schema: %v", cause)
}

func definitionSubject(entry *schema.Entry, definition *spec.Schema) (*schema.Subject, error) {
	c := converter{value: entry.Value, builtIn: true}
	body := c.typeOf(definition, nil)
	if strings.HasSuffix(entry.Name, ".resource.Quantity") {
		// OpenAPI v2 cannot say that the server takes numbers too.
		body.Shape, body.Members = schema.Union, []*schema.Type{{Shape: schema.String}, {Shape: schema.Number}}
	}
	if kind := body.Field("kind"); kind != nil && definition.Extensions[gvkKey] != nil {
		// Derived specs restate the kind as an enum.
		kind.Type.Enum = nil
	}
	subject := &schema.Subject{Parts: []schema.Part{{Role: schema.Body, Type: body}}, Deprecation: proseDeprecation(definition.Description)}
	return subject, c.err
}

// fromV3 restates a v3 schema in the type that v2 definitions and CRDs are read into.
func fromV3(ref *openapi3.SchemaRef) *spec.Schema {
	if ref == nil || ref.Value == nil && ref.Ref == "" {
		return &spec.Schema{}
	}
	if ref.Ref != "" {
		target, _ := spec.NewRef(ref.Ref) // One that cannot be read stays empty, and reads as a change of type.
		return &spec.Schema{SchemaProps: spec.SchemaProps{Ref: target}}
	}
	from := ref.Value
	to := &spec.Schema{VendorExtensible: spec.VendorExtensible{Extensions: from.Extensions}, SchemaProps: spec.SchemaProps{
		Description: from.Description, Type: from.Type.Slice(), Format: from.Format, Nullable: from.Nullable,
		Default: from.Default, Enum: from.Enum, Pattern: from.Pattern, Required: from.Required, UniqueItems: from.UniqueItems,
		Minimum: from.Min, Maximum: from.Max, MultipleOf: from.MultipleOf,
		ExclusiveMinimum: from.ExclusiveMin.IsTrue(), ExclusiveMaximum: from.ExclusiveMax.IsTrue(),
		MinLength: positive(from.MinLength), MinItems: positive(from.MinItems), MinProperties: positive(from.MinProps),
		MaxLength: signed(from.MaxLength), MaxItems: signed(from.MaxItems), MaxProperties: signed(from.MaxProps),
		AllOf: eachFromV3(from.AllOf), AnyOf: eachFromV3(from.AnyOf), OneOf: eachFromV3(from.OneOf),
		Properties: make(map[string]spec.Schema, len(from.Properties)),
	}}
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

func eachFromV3(refs openapi3.SchemaRefs) []spec.Schema {
	var schemas []spec.Schema
	for _, ref := range refs {
		schemas = append(schemas, *fromV3(ref))
	}
	return schemas
}

func positive(minimum uint64) *int64 {
	if minimum == 0 {
		return nil
	}
	return signed(&minimum)
}

func signed(bound *uint64) *int64 {
	if bound == nil {
		return nil
	}
	return new(int64(*bound))
}
