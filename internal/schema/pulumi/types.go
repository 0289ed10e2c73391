package pulumi

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// objectSpec gathers an object's two keywords, which come in either order.
type objectSpec struct {
	fields   []*schema.Field
	required []string
}

func (o objectSpec) model() *schema.Type {
	object := &schema.Type{Shape: schema.Object, Fields: o.fields}
	for _, name := range o.required {
		if field := object.Field(name); field != nil {
			field.Required = schema.Both
		}
	}
	return object
}

// withNodeLists applies the lists with which bridged types replace "required" for one direction. Only Node.js reads them.
func withNodeLists(object *schema.Type, nodejs document.Node) *schema.Type {
	for direction, key := range map[schema.Direction]string{schema.Input: "requiredInputs", schema.Output: "requiredOutputs"} {
		names := nodejs.Get(key).Cursor().Texts()
		for _, field := range object.Fields {
			if names != nil && slices.Contains(names, field.Name) != field.Required.Includes(direction) {
				field.Extras().OtherwiseInNode = field.Extras().OtherwiseInNode.With(direction)
			}
		}
	}
	return object
}

// object reads an inline object, and null as nil.
func (d decoder) object() *schema.Type {
	if d.Peek() == 'n' {
		return nil
	}
	var spec objectSpec
	var unknown map[string]string
	for key := range d.Members() {
		switch string(key) {
		case "properties":
			spec.fields = d.properties()
		case "required":
			spec.required = d.Texts()
		case "description", "type", "plain", "language":
		default:
			d.Keep(&unknown)
		}
	}
	object := spec.model()
	object.Unknown = unknown
	return object
}

// properties reads a map of properties, sorted by name.
func (d decoder) properties() []*schema.Field {
	fields := make([]*schema.Field, 0, 8)
	for name := range d.Members() {
		fields = append(fields, d.property(string(name)))
	}
	return schema.SortFields(fields, d.Cursor)
}

func (d decoder) property(name string) *schema.Field {
	// One allocation serves both.
	parts := &struct {
		field schema.Field
		at    document.Place
	}{schema.Field{Name: name}, *d.Place()}
	field := &parts.field
	field.At = &parts.at
	spec := typeSpec{at: field.At}
	for key := range d.Members() {
		switch string(key) {
		case "description":
		case "const":
			spec.constant = d.Canonical()
		case "default":
			field.Default = d.Canonical()
		case "deprecationMessage":
			field.Deprecation = d.deprecation()
		case "secret":
			field.Secret = d.Bool()
		case "replaceOnChanges":
			if d.Bool() {
				field.Extras().Replacement = schema.BySDK
			}
		case "willReplaceOnChanges":
			if d.Bool() {
				field.Extras().Replacement = max(field.Extras().Replacement, schema.ByProvider)
			}
		case "defaultInfo":
			for setting := range d.Members() {
				if string(setting) == "environment" {
					field.Extras().Environment = d.Texts()
				}
			}
		case "language":
			field.Extras().CSharpName = d.Value().Open().Get("csharp").Open().Get("name").Text()
		default:
			d.typeKeyword(key, &spec)
		}
	}
	field.Type = d.model(&spec)
	return field
}

// typeSpec gathers a type's keywords.
type typeSpec struct {
	at            *document.Place
	name          []byte
	ref, constant string
	plain         bool
	items, values *schema.Type
	members       []*schema.Type
	discriminator *schema.Discriminator
	unknown       map[string]string
}

func (d decoder) typeKeyword(key []byte, spec *typeSpec) {
	switch string(key) {
	case "type":
		spec.name = d.Word()
	case "$ref":
		spec.ref = d.Text()
	case "plain":
		spec.plain = d.Bool()
	case "items":
		spec.items = d.nestedType()
	case "additionalProperties":
		spec.values = d.nestedType()
	case "oneOf":
		for range d.Items() {
			spec.members = append(spec.members, d.nestedType())
		}
	case "discriminator":
		spec.discriminator = d.discriminator()
	case "description":
	default:
		d.Keep(&spec.unknown)
	}
}

func (d decoder) nestedType() *schema.Type {
	spec := typeSpec{at: d.Place()}
	for key := range d.Members() {
		d.typeKeyword(key, &spec)
	}
	return d.model(&spec)
}

func (d decoder) discriminator() *schema.Discriminator {
	discriminator := &schema.Discriminator{}
	for key := range d.Members() {
		switch string(key) {
		case "propertyName":
			discriminator.Property = d.Text()
		case "mapping":
			discriminator.Mapping = d.textMap(func(ref string) string { return d.reference(ref).Name })
		}
	}
	return discriminator
}

var scalars = map[string]schema.Shape{
	"string": schema.String, "integer": schema.Integer, "number": schema.Number, "boolean": schema.Boolean,
}

// model applies Pulumi's precedence: a reference, then a union, then the named type.
func (d decoder) model(spec *typeSpec) *schema.Type {
	shape, scalar := scalars[string(spec.name)]
	if scalar && spec.ref == "" && spec.members == nil && !spec.plain && spec.constant == "" && spec.unknown == nil {
		return schema.Scalar(shape)
	}
	t := &schema.Type{Shape: shape, Plain: spec.plain, Const: spec.constant, Unknown: spec.unknown}
	switch {
	case spec.ref != "":
		d.refer(t, spec.ref)
	case spec.members != nil:
		t.Shape, t.Members, t.Discriminator = schema.Union, spec.members, spec.discriminator
	case string(spec.name) == "array":
		t.Shape, t.Elem = schema.List, cmp.Or(spec.items, schema.Scalar(schema.Any))
	case string(spec.name) == "object":
		t.Shape, t.Elem = schema.Map, cmp.Or(spec.values, schema.Scalar(schema.String))
	case !scalar && len(spec.name) > 0:
		d.Fail(spec.at, "%q is not a Pulumi type", spec.name)
	}
	return t
}

func (d decoder) refer(t *schema.Type, ref string) {
	switch target := d.reference(ref); {
	case target == schema.Reference{Name: "Any"}:
		t.Shape = schema.Any
	case target.Kind == schema.KindType && target.Package == "":
		t.Shape, t.Ref = schema.Named, &target
	default:
		t.Shape, t.Ref = schema.Opaque, &target
	}
}
