package kube

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// converter turns the OpenAPI schemas of one entry into the model.
type converter struct {
	value   document.Value
	builtIn bool
	err     error
}

func (c *converter) fail(at *document.Place, format, detail string) {
	if c.err == nil {
		c.err = document.NewLocator(c.value).Find(at).Errorf(format, detail)
	}
}

var scalars = map[string]schema.Shape{
	"string": schema.String, "integer": schema.Integer, "number": schema.Number, "boolean": schema.Boolean,
}

func (c *converter) typeOf(from *spec.Schema, at *document.Place) *schema.Type {
	from = withoutAllOf(from)
	t := c.shapeOf(from, at)
	for _, value := range from.Enum {
		t.Enum = append(t.Enum, schema.EnumValue{Value: document.Encode(value)})
	}
	t.Validation = c.validationOf(from, t, at)
	t.Unknown = unknownKeywords(from)
	takeDemands(t)
	return t
}

func (c *converter) shapeOf(from *spec.Schema, at *document.Place) *schema.Type {
	types := slices.DeleteFunc(slices.Clone(from.Type), func(name string) bool { return name == "null" })
	name := strings.Join(types, ",")
	shape, scalar := scalars[name]
	switch ref := referenceOf(from); {
	case ref != "" && !c.builtIn:
		c.fail(at, "a CRD's schema cannot hold a $ref (%s)", ref)
	case ref != "":
		key, _ := resolve(ref)
		return &schema.Type{Shape: schema.Named, Ref: &schema.Reference{Kind: key.Kind, Name: key.Name}}
	case from.Format == "int-or-string" || flag(from, "x-kubernetes-int-or-string"):
		return &schema.Type{Shape: schema.Union, Members: []*schema.Type{{Shape: schema.Integer}, {Shape: schema.String}}}
	case scalar:
		return &schema.Type{Shape: shape}
	case name == "array" && from.Items != nil && from.Items.Schema != nil:
		return &schema.Type{Shape: schema.List, Elem: c.typeOf(from.Items.Schema, at.In("items"))}
	case name == "array":
		return &schema.Type{Shape: schema.List, Elem: &schema.Type{}}
	case name == "object" || name == "" && (len(from.Properties) > 0 || from.AdditionalProperties != nil):
		return c.objectOf(from, at)
	case name == "":
		return unionOf(slices.Concat(from.OneOf, from.AnyOf))
	default:
		c.fail(at, "%q is not an OpenAPI type", name)
	}
	return &schema.Type{}
}

// referenceOf sees through the allOf in which v3 wraps a reference that has siblings.
func referenceOf(from *spec.Schema) string {
	if len(from.AllOf) == 1 && from.Ref.String() == "" {
		return from.AllOf[0].Ref.String()
	}
	return from.Ref.String()
}

// unionOf is the union that branches which each name one scalar stand for, and otherwise any.
func unionOf(branches []spec.Schema) *schema.Type {
	union := &schema.Type{}
	for _, branch := range branches {
		shape, scalar := scalars[strings.Join(branch.Type, ",")]
		if !scalar {
			return &schema.Type{}
		}
		union.Shape, union.Members = schema.Union, append(union.Members, &schema.Type{Shape: shape})
	}
	return union
}

func (c *converter) objectOf(from *spec.Schema, at *document.Place) *schema.Type {
	if extra := from.AdditionalProperties; extra != nil && extra.Schema != nil && len(from.Properties) == 0 {
		return &schema.Type{Shape: schema.Map, Elem: c.typeOf(extra.Schema, at.In("additionalProperties"))}
	}
	fields := make([]*schema.Field, 0, len(from.Properties))
	propertiesAt := at.In("properties")
	for _, name := range slices.Sorted(maps.Keys(from.Properties)) {
		fields = append(fields, c.field(name, new(from.Properties[name]), propertiesAt.In(name)))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(from.Required))) {
		if _, declared := from.Properties[name]; !declared {
			// An object that keeps unknown fields can still demand one.
			fields = append(fields, &schema.Field{Name: name, At: at.In("required"), Type: &schema.Type{}})
		}
	}
	object := schema.NewObject(fields)
	for _, name := range from.Required {
		object.Field(name).Required = schema.Input
	}
	return object
}

func (c *converter) field(name string, from *spec.Schema, at *document.Place) *schema.Field {
	field := &schema.Field{Name: name, At: at, Type: c.typeOf(from, at), Description: from.Description, Deprecation: proseDeprecation(from.Description)}
	if from.Default != nil {
		field.Default = document.Encode(from.Default)
	}
	if c.builtIn && field.Default == "{}" {
		// The generator gives this to every struct that is not a pointer. The server does nothing with it.
		field.Default = ""
	}
	return field
}

var deprecationNotice = regexp.MustCompile(`(?im)(?:^|[.!]\s+)(deprecated[:.\s-].*)`)

func proseDeprecation(description string) schema.Deprecation {
	if !strings.Contains(description, "eprecated") && !strings.Contains(description, "DEPRECATED") {
		return schema.Deprecation{}
	}
	return schema.Deprecation{Is: deprecationNotice.MatchString(description), InProse: true}
}

func flag(from *spec.Schema, extension string) bool {
	set, _ := from.Extensions.GetBool(extension)
	return set
}

const rulesKey = "x-kubernetes-validations"

// knownExtensions are either compared, or say nothing of what the server accepts.
var knownExtensions = []string{
	gvkKey, "x-kubernetes-embedded-resource", "x-kubernetes-int-or-string", "x-kubernetes-list-map-keys",
	"x-kubernetes-list-type", "x-kubernetes-map-type", "x-kubernetes-patch-merge-key", "x-kubernetes-patch-strategy",
	"x-kubernetes-preserve-unknown-fields", "x-kubernetes-selectable-fields", "x-kubernetes-unions", rulesKey,
}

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
	if extra := from.AdditionalProperties; extra != nil && extra.Schema != nil && len(from.Properties) > 0 {
		keep("additionalProperties", canonicalBranch(*extra.Schema))
	}
	return unknown
}
