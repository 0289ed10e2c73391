package pulumi

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// objectSpec gathers an object's two keywords, "properties" and "required", which come in either order.
type objectSpec struct {
	// fields are sorted by name.
	fields   []*schema.Field
	required []string
}

// toType makes the object's type, in which the fields that "required" names are marked as required.
func (o objectSpec) toType() *schema.Type {
	object := &schema.Type{Shape: schema.Object, Fields: o.fields}
	for _, name := range o.required {
		if field := object.Field(name); field != nil {
			field.Required = schema.Both
		}
	}
	return object
}

// markNodeRequiredness marks the fields of a Pulumi object type that the Node.js SDK requires and the other SDKs do
// not, or the reverse. list is the type's language.nodejs.requiredInputs or requiredOutputs, which Pulumi's Terraform
// bridge writes. If it is present, it replaces "required" for that direction in Node.js only.
func markNodeRequiredness(object *schema.Type, direction schema.Direction, list document.Node) {
	requiredInNode := list.Cursor().Texts()
	if requiredInNode == nil {
		return
	}
	for _, field := range object.Fields {
		if slices.Contains(requiredInNode, field.Name) != field.Required.Includes(direction) {
			extras := field.EnsurePulumi()
			extras.OtherwiseInNode = extras.OtherwiseInNode.With(direction)
		}
	}
}

// readObject reads an object type that is written in place, such as a function's inputs. It returns nil for null.
func (d decoder) readObject() *schema.Type {
	if d.isAtNull() {
		return nil
	}

	var spec objectSpec
	var unknown map[string]string
	for key := range d.Members() {
		switch string(key) {
		case "properties":
			spec.fields = d.readProperties()
		case "required":
			spec.required = d.Texts()
		case "description", "type", "plain", "language":
			// These are known, and not compared.
		default:
			d.Keep(&unknown)
		}
	}

	object := spec.toType()
	object.Unknown = unknown
	return object
}

// readProperties reads a map of properties, and returns them sorted by name.
func (d decoder) readProperties() []*schema.Field {
	fields := make([]*schema.Field, 0, 8)
	for name := range d.Members() {
		fields = append(fields, d.readProperty(string(name)))
	}
	return schema.SortFields(fields, d.Cursor)
}

// newField returns a field with its name and its location in the file. A large schema has hundreds of thousands of
// fields, so the field and the location that it points to share one allocation.
func newField(name string, at document.Place) *schema.Field {
	both := &struct {
		field schema.Field
		at    document.Place
	}{schema.Field{Name: name}, at}
	both.field.At = &both.at
	return &both.field
}

// readProperty reads one property of a resource or an object. Pulumi writes the keywords of the property's type
// beside the property's own, such as its default and whether it is secret.
func (d decoder) readProperty(name string) *schema.Field {
	field := newField(name, *d.Place())
	spec := typeSpec{at: field.At}
	for key := range d.Members() {
		switch string(key) {
		case "description":
			// This is known, and not compared.
		case "const":
			spec.constant = d.Canonical()
		case "default":
			field.Default = d.Canonical()
		case "deprecationMessage":
			field.Deprecation = d.readDeprecation()
		case "secret":
			field.Secret = d.Bool()
		case "replaceOnChanges":
			if d.Bool() {
				field.EnsurePulumi().Replacement = schema.BySDK
			}
		case "willReplaceOnChanges": // If the property has both marks, replaceOnChanges wins.
			if d.Bool() {
				field.EnsurePulumi().Replacement = max(field.EnsurePulumi().Replacement, schema.ByProvider)
			}
		case "defaultInfo":
			for setting := range d.Members() {
				if string(setting) == "environment" {
					field.EnsurePulumi().Environment = d.Texts()
				}
			}
		case "language":
			field.EnsurePulumi().CSharpName = d.Value().Open().Get("csharp").Open().Get("name").Text()
		default:
			d.readTypeKeyword(key, &spec)
		}
	}

	field.Type = d.buildType(&spec)
	return field
}

// typeSpec gathers a type's keywords, which come in any order.
type typeSpec struct {
	at *document.Place
	// name is the value of "type", such as "array".
	name          []byte
	ref, constant string
	plain         bool
	// items are those of an array, values those of a map, and members those of a union.
	items, values *schema.Type
	members       []*schema.Type
	discriminator *schema.Discriminator
	unknown       map[string]string
}

// readTypeKeyword reads the value of one of a type's keywords into spec.
// A keyword that it does not know is kept, so that a change in it is still reported.
func (d decoder) readTypeKeyword(key []byte, spec *typeSpec) {
	switch string(key) {
	case "type":
		spec.name = d.Word()
	case "$ref":
		spec.ref = d.Text()
	case "plain":
		spec.plain = d.Bool()
	case "items":
		spec.items = d.readNestedType()
	case "additionalProperties":
		spec.values = d.readNestedType()
	case "oneOf":
		for range d.Items() {
			spec.members = append(spec.members, d.readNestedType())
		}
	case "discriminator":
		spec.discriminator = d.readDiscriminator()
	case "description":
		// This is known, and not compared.
	default:
		d.Keep(&spec.unknown)
	}
}

// readNestedType reads a type inside another: that of an array's items, a map's values or a union's member.
func (d decoder) readNestedType() *schema.Type {
	spec := typeSpec{at: d.Place()}
	for key := range d.Members() {
		d.readTypeKeyword(key, &spec)
	}
	return d.buildType(&spec)
}

// readDiscriminator reads how a union tells its members apart: the name of a property,
// and the token of the type that each of its values selects.
func (d decoder) readDiscriminator() *schema.Discriminator {
	discriminator := &schema.Discriminator{}
	for key := range d.Members() {
		switch string(key) {
		case "propertyName":
			discriminator.Property = d.Text()
		case "mapping":
			discriminator.Mapping = map[string]string{}
			for value := range d.Members() {
				discriminator.Mapping[string(value)] = d.parseReference(d.Text()).Name
			}
		}
	}
	return discriminator
}

// scalars maps Pulumi's names of scalar types to their shapes.
var scalars = map[string]schema.Shape{
	"string": schema.String, "integer": schema.Integer, "number": schema.Number, "boolean": schema.Boolean,
}

// buildType makes a type from the keywords that have been read.
// As in Pulumi, "$ref" wins over "oneOf", and that wins over "type".
func (d decoder) buildType(spec *typeSpec) *schema.Type {
	shape, isScalar := scalars[string(spec.name)]
	hasOnlyType := spec.ref == "" && spec.members == nil && !spec.plain && spec.constant == "" && spec.unknown == nil
	if isScalar && hasOnlyType {
		return schema.Scalar(shape) // Most types are bare scalars, and sharing them saves an allocation.
	}

	t := &schema.Type{Shape: shape, Plain: spec.plain, Const: spec.constant, Unknown: spec.unknown}
	switch {
	case spec.ref != "":
		d.setReference(t, spec.ref)
	case spec.members != nil:
		t.Shape = schema.Union
		t.Members = spec.members
		t.Discriminator = spec.discriminator
	case string(spec.name) == "array":
		t.Shape = schema.List
		t.Elem = cmp.Or(spec.items, schema.Scalar(schema.Any))
	case string(spec.name) == "object": // In Pulumi this is a map, of strings unless it says otherwise.
		t.Shape = schema.Map
		t.Elem = cmp.Or(spec.values, schema.Scalar(schema.String))
	case !isScalar && len(spec.name) > 0:
		d.Fail(spec.at, "%q is not a Pulumi type", spec.name)
	}
	return t
}

// setReference makes t the type that a Pulumi "$ref" names. A type of this package becomes Named, and a comparison
// follows it. Anything else, such as a resource, an asset or another package's type, becomes Opaque, and is compared
// only by name. The built-in pulumi.json#/Any becomes Any.
func (d decoder) setReference(t *schema.Type, ref string) {
	target := d.parseReference(ref)
	switch {
	case target == schema.Reference{Name: "Any"}:
		t.Shape = schema.Any
	case target.Kind == schema.KindType && target.Package == "":
		t.Shape = schema.Named
		t.Ref = &target
	default:
		t.Shape = schema.Opaque
		t.Ref = &target
	}
}
