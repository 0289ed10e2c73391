package kube

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// converter turns the OpenAPI schemas of one entry into the model.
type converter struct {
	// value is the entry's JSON, in which the places of errors are looked up.
	value document.Value
	// builtIn says that the entry is a definition in a Kubernetes OpenAPI spec, and not a CRD.
	builtIn bool
	// err is the first fault. The conversion goes on after one, so callers check this at the end.
	err error
}

// fail records a conversion error with the file and line of a place in the entry, for the caller to check once the
// conversion is over. Only the first error is kept.
func (c *converter) fail(at *document.Place, format, detail string) {
	if c.err == nil {
		c.err = document.NewLocator(c.value).Find(at).Errorf(format, detail)
	}
}

// scalars maps OpenAPI's names of scalar types to their shapes.
var scalars = map[string]schema.Shape{
	"string": schema.String, "integer": schema.Integer, "number": schema.Number, "boolean": schema.Boolean,
}

// typeOf converts an OpenAPI schema, and everything nested in it, into a type of the neutral model. at is the schema's
// location in its entry, which gives errors and findings their lines.
func (c *converter) typeOf(from *spec.Schema, at *document.Place) *schema.Type {
	from = flattenAllOf(from)

	t := c.shapeOf(from, at)
	t.Enum = enumOf(from)
	t.Validation = c.validationOf(from, t, at)
	t.Unknown = unknownKeywords(from)
	passUnknownFieldsToItems(t)
	markFieldsRequiredByRules(t)
	return t
}

// enumOf returns the values that a schema is limited to, or nil if it has no enum.
func enumOf(from *spec.Schema) []schema.EnumValue {
	var enum []schema.EnumValue
	for _, value := range from.Enum {
		enum = append(enum, schema.EnumValue{Value: document.Encode(value)})
	}
	return enum
}

// shapeOf converts the structure of an OpenAPI schema: whether it is a reference, a scalar, a list, an object or a
// union, and what it holds. The caller adds its enum and its validation. After an error, the result is "any".
func (c *converter) shapeOf(from *spec.Schema, at *document.Place) *schema.Type {
	if ref := referenceOf(from); ref != "" {
		if !c.builtIn { // Only the definitions of a Kubernetes OpenAPI spec may refer to one another.
			c.fail(at, "a CRD's schema cannot hold a $ref (%s)", ref)
			return &schema.Type{}
		}
		key, _ := resolveReference(ref)
		return &schema.Type{Shape: schema.Named, Ref: &schema.Reference{Kind: key.Kind, Name: key.Name}}
	}
	if from.Format == "int-or-string" || isExtensionTrue(from, "x-kubernetes-int-or-string") {
		return &schema.Type{Shape: schema.Union, Members: []*schema.Type{{Shape: schema.Integer}, {Shape: schema.String}}}
	}

	// "null" among the types only makes the value nullable, which is part of its validation.
	name := strings.Join(lists.Reject(from.Type, func(name string) bool { return name == "null" }), ",")
	if shape, isScalar := scalars[name]; isScalar {
		return &schema.Type{Shape: shape}
	}

	hasMembers := len(from.Properties) > 0 || from.AdditionalProperties != nil
	switch {
	case name == "array" && itemSchema(from) != nil:
		return &schema.Type{Shape: schema.List, Elem: c.typeOf(itemSchema(from), at.In("items"))}
	case name == "array":
		return &schema.Type{Shape: schema.List, Elem: &schema.Type{}}
	case name == "object", name == "" && hasMembers:
		return c.objectOf(from, at)
	case name == "":
		return unionOf(slices.Concat(from.OneOf, from.AnyOf))
	default:
		c.fail(at, "%q is not an OpenAPI type", name)
		return &schema.Type{}
	}
}

// itemSchema returns the schema of a list's items, or nil if there is not exactly one.
func itemSchema(list *spec.Schema) *spec.Schema {
	if list.Items == nil {
		return nil
	}
	return list.Items.Schema
}

// valueSchema returns the schema that additionalProperties gives to a map's values, or nil if it gives none.
func valueSchema(object *spec.Schema) *spec.Schema {
	if object.AdditionalProperties == nil {
		return nil
	}
	return object.AdditionalProperties.Schema
}

// referenceOf returns the "$ref" of a schema, or "". OpenAPI v3 allows no keyword beside a reference, so its specs
// write {allOf: [{$ref: …}], description: …}, which counts as a reference too.
func referenceOf(from *spec.Schema) string {
	if len(from.AllOf) == 1 && from.Ref.String() == "" {
		return from.AllOf[0].Ref.String()
	}
	return from.Ref.String()
}

// unionOf converts the oneOf and anyOf branches of a schema that has no type of its own.
// If each branch names one scalar type, the result is their union. Otherwise it is "any".
func unionOf(branches []spec.Schema) *schema.Type {
	union := &schema.Type{}
	for _, branch := range branches {
		shape, isScalar := scalars[strings.Join(branch.Type, ",")]
		if !isScalar {
			return &schema.Type{}
		}
		union.Shape = schema.Union
		union.Members = append(union.Members, &schema.Type{Shape: shape})
	}
	return union
}

// objectOf converts a schema of type "object". It is a map if it only has a schema for additionalProperties,
// and otherwise an object with fields.
func (c *converter) objectOf(from *spec.Schema, at *document.Place) *schema.Type {
	if values := valueSchema(from); values != nil && len(from.Properties) == 0 {
		return &schema.Type{Shape: schema.Map, Elem: c.typeOf(values, at.In("additionalProperties"))}
	}

	fields := make([]*schema.Field, 0, len(from.Properties))
	propertiesAt := at.In("properties")
	for _, name := range slices.Sorted(maps.Keys(from.Properties)) {
		property := from.Properties[name]
		fields = append(fields, c.fieldOf(name, &property, propertiesAt.In(name)))
	}

	// An object that keeps unknown fields can require a field that it does not declare.
	for _, name := range slices.Compact(slices.Sorted(slices.Values(from.Required))) {
		if _, declared := from.Properties[name]; !declared {
			fields = append(fields, &schema.Field{Name: name, At: at.In("required"), Type: &schema.Type{}})
		}
	}

	object := schema.NewObject(fields)
	for _, name := range from.Required {
		object.Field(name).Required = schema.Input
	}
	return object
}

// fieldOf converts one property of an object, with its default and its deprecation.
func (c *converter) fieldOf(name string, from *spec.Schema, at *document.Place) *schema.Field {
	field := &schema.Field{
		Name:        name,
		At:          at,
		Type:        c.typeOf(from, at),
		Description: from.Description,
		Deprecation: deprecationInDescription(from.Description),
	}
	if from.Default != nil {
		field.Default = document.Encode(from.Default)
	}
	if c.builtIn && field.Default == "{}" {
		// Kubernetes' generator gives this to every struct that is not a pointer. The server does nothing with it.
		field.Default = ""
	}
	return field
}

// deprecationNotice matches a line or a sentence that begins with the word, as in "Deprecated: use spec.size."
var deprecationNotice = lazyregexp.New(`(?im)(?:^|[.!]\s+)(deprecated[:.\s-].*)`)

// deprecationInDescription reads a deprecation from a description, since Kubernetes has no keyword for one.
func deprecationInDescription(description string) schema.Deprecation {
	// These searches spare most descriptions the slow regular expression.
	if !strings.Contains(description, "eprecated") && !strings.Contains(description, "DEPRECATED") {
		return schema.Deprecation{}
	}
	return schema.Deprecation{Is: deprecationNotice.MatchString(description), InProse: true}
}

// isExtensionTrue reports whether a schema sets an extension, such as x-kubernetes-int-or-string, to true.
func isExtensionTrue(from *spec.Schema, extension string) bool {
	isTrue, _ := from.Extensions.GetBool(extension)
	return isTrue
}

// rulesKey is the extension that holds a schema's CEL rules.
const rulesKey = "x-kubernetes-validations"

// knownExtensions are either compared, or say nothing of what the server accepts.
var knownExtensions = []string{
	gvkKey, "x-kubernetes-embedded-resource", "x-kubernetes-int-or-string", "x-kubernetes-list-map-keys",
	"x-kubernetes-list-type", "x-kubernetes-map-type", "x-kubernetes-patch-merge-key", "x-kubernetes-patch-strategy",
	"x-kubernetes-preserve-unknown-fields", "x-kubernetes-selectable-fields", "x-kubernetes-unions", rulesKey,
}

// unknownKeywords collects, as canonical JSON, the keywords of a schema that the model has no place for,
// so that a change in one is still reported. The result is nil if there are none.
func unknownKeywords(from *spec.Schema) map[string]string {
	var unknown map[string]string
	keep := func(name, canonical string) {
		if unknown == nil {
			unknown = map[string]string{}
		}
		unknown[name] = canonical
	}

	for name, value := range from.Extensions {
		if !slices.Contains(knownExtensions, name) {
			keep(name, document.Encode(value))
		}
	}
	for name, value := range from.ExtraProps {
		keep(name, document.Encode(value))
	}
	if len(from.PatternProperties) > 0 {
		keep("patternProperties", document.Encode(from.PatternProperties))
	}
	// The model has objects and maps, but nothing that is both.
	if values := valueSchema(from); values != nil && len(from.Properties) > 0 {
		keep("additionalProperties", canonicalBranch(*values))
	}
	return unknown
}
