package pulumi

import (
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/internal/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// converter turns the specs of one entry into the model.
type converter struct {
	*loader
	value   document.Value
	unknown *document.Unknown
	err     error
}

func decodeSpec[T any](l *loader, value document.Value, spec *T) *converter {
	c := &converter{loader: l, value: value}
	c.unknown, c.err = document.DecodeAll(value, spec)
	return c
}

func (c *converter) finish(subject *schema.Subject) (*schema.Subject, error) {
	if c.err != nil {
		return nil, c.err
	}
	subject.Unknown = c.unknown.Take(nil)
	return subject, nil
}

var top *document.Place

func (l *loader) resource(entry *schema.Entry) (*schema.Subject, error) {
	var spec pschema.ResourceSpec
	c := decodeSpec(l, entry.Value, &spec)
	subject := &schema.Subject{
		Parts: []schema.Part{
			{Role: schema.Inputs, Type: c.object(spec.InputProperties, spec.RequiredInputs, top.In("inputProperties"))},
			{Role: schema.Outputs, Type: c.object(spec.Properties, spec.Required, top.In("properties"))},
		},
		Deprecation: schema.DeprecatedBy(spec.DeprecationMessage),
		Resource:    schema.Resource{Component: spec.IsComponent, Methods: spec.Methods},
		Overlay:     schema.Overlay{Is: spec.IsOverlay, Languages: spec.OverlaySupportedLanguages},
	}
	c.addPart(subject, schema.StateInputs, spec.StateInputs, "stateInputs")
	c.addPart(subject, schema.ListInputs, spec.ListInputs, "listInputs")
	for _, alias := range spec.Aliases {
		if alias.Type != "" {
			subject.Resource.Aliases = append(subject.Resource.Aliases, alias.Type)
		}
	}
	return c.finish(subject)
}

func (c *converter) addPart(subject *schema.Subject, role schema.Role, spec *pschema.ObjectTypeSpec, key string) {
	if spec != nil {
		subject.Parts = append(subject.Parts, schema.Part{Role: role, Type: c.object(spec.Properties, spec.Required, top.In(key).In("properties"))})
	}
}

func (l *loader) provider(entry *schema.Entry) (*schema.Subject, error) {
	var spec pschema.ConfigSpec
	c := decodeSpec(l, entry.Annex, &spec)
	variables := c.object(spec.Variables, spec.Required, top.In("variables"))
	if c.err != nil {
		return nil, c.err
	}
	subject, err := l.resource(entry)
	if err != nil {
		return nil, err
	}
	subject.Parts = append(subject.Parts, schema.Part{Role: schema.Config, Type: variables})
	return subject, nil
}

// functionSpec stands in for pschema.FunctionSpec, whose decoder reads each function several times over.
type functionSpec struct {
	Description               string                        `json:"description"`
	Inputs                    *pschema.ObjectTypeSpec       `json:"inputs"`
	MultiArgumentInputs       []string                      `json:"multiArgumentInputs"`
	Outputs                   *returnSpec                   `json:"outputs"`
	DeprecationMessage        string                        `json:"deprecationMessage"`
	Language                  map[string]pschema.RawMessage `json:"language"`
	IsOverlay                 bool                          `json:"isOverlay"`
	OverlaySupportedLanguages []string                      `json:"overlaySupportedLanguages"`
	Plain                     *bool                         `json:"plain"`
}

// returnSpec is an inline object when it has properties, and otherwise a type.
type returnSpec struct {
	pschema.TypeSpec
	Description string                          `json:"description"`
	Properties  map[string]pschema.PropertySpec `json:"properties"`
	Required    []string                        `json:"required"`
	Language    map[string]pschema.RawMessage   `json:"language"`
	// Plain is true or false, or an obsolete list of names.
	Plain jsontext.Value `json:"plain"`
}

func (l *loader) function(entry *schema.Entry) (*schema.Subject, error) {
	var spec functionSpec
	c := decodeSpec(l, entry.Value, &spec)
	subject := &schema.Subject{
		Deprecation: schema.DeprecatedBy(spec.DeprecationMessage),
		Function:    schema.Function{Positional: spec.MultiArgumentInputs, OutputOnly: spec.Plain != nil && !*spec.Plain},
		Overlay:     schema.Overlay{Is: spec.IsOverlay, Languages: spec.OverlaySupportedLanguages},
	}
	c.addPart(subject, schema.Inputs, spec.Inputs, "inputs")
	if result := c.result(spec.Outputs); result != nil {
		result.Plain = string(spec.Outputs.Plain) == "true"
		subject.Parts = append(subject.Parts, schema.Part{Role: schema.Outputs, Type: result})
	}
	return c.finish(subject)
}

func (c *converter) result(spec *returnSpec) *schema.Type {
	switch {
	case spec == nil:
		return nil
	case spec.Properties != nil:
		return c.object(spec.Properties, spec.Required, top.In("outputs").In("properties"))
	case spec.Type == "" && spec.Ref == "" && spec.OneOf == nil:
		return nil
	}
	return c.typeOf(&spec.TypeSpec, top.In("outputs"))
}

func (l *loader) namedType(entry *schema.Entry) (*schema.Subject, error) {
	var spec pschema.ComplexTypeSpec
	c := decodeSpec(l, entry.Value, &spec)
	var body *schema.Type
	if shape, scalar := scalars[spec.Type]; scalar || len(spec.Enum) > 0 {
		body = &schema.Type{Shape: shape}
		for _, member := range spec.Enum {
			body.Enum = append(body.Enum, schema.EnumValue{
				Value: document.Encode(member.Value), Name: member.Name, Deprecation: schema.DeprecatedBy(member.DeprecationMessage),
			})
		}
	} else {
		body = c.object(spec.Properties, spec.Required, top.In("properties"))
		requireByDirection(body, spec.Language["nodejs"])
	}
	return c.finish(&schema.Subject{
		Parts:   []schema.Part{{Role: schema.Body, Type: body}},
		Overlay: schema.Overlay{Is: spec.IsOverlay, Languages: spec.OverlaySupportedLanguages},
	})
}

// requireByDirection applies the lists with which bridged types replace "required" for one direction.
func requireByDirection(object *schema.Type, nodejs pschema.RawMessage) {
	var lists struct {
		Inputs  []string `json:"requiredInputs"`
		Outputs []string `json:"requiredOutputs"`
	}
	if nodejs == nil || json.Unmarshal(nodejs, &lists) != nil {
		return
	}
	for _, field := range object.Fields {
		always := field.Required == schema.Both
		field.Required = schema.NoDirection
		if lists.Inputs == nil && always || slices.Contains(lists.Inputs, field.Name) {
			field.Required = schema.Input
		}
		if lists.Outputs == nil && always || slices.Contains(lists.Outputs, field.Name) {
			field.Required = field.Required.With(schema.Output)
		}
	}
}

func (c *converter) object(properties map[string]pschema.PropertySpec, required []string, at *document.Place) *schema.Type {
	fields := make([]*schema.Field, 0, len(properties))
	// In order, so that the first of several faults is always the one reported.
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		fields = append(fields, c.field(name, properties[name], at.In(name)))
	}
	object := schema.NewObject(fields)
	for _, name := range required {
		if field := object.Field(name); field != nil {
			field.Required = schema.Both
		}
	}
	return object
}

func (c *converter) field(name string, spec pschema.PropertySpec, at *document.Place) *schema.Field {
	field := &schema.Field{
		Name: name, At: at, Type: c.typeOf(&spec.TypeSpec, at),
		Secret: spec.Secret, Deprecation: schema.DeprecatedBy(spec.DeprecationMessage),
	}
	if spec.Const != nil {
		field.Type.Const = document.Encode(spec.Const)
	}
	if spec.Default != nil {
		field.Default = document.Encode(spec.Default)
	}
	if replaces := spec.ReplaceOnChanges || spec.WillReplaceOnChanges; replaces || spec.DefaultInfo != nil || spec.Language != nil {
		field.Pulumi = &schema.PulumiField{Replaces: replaces}
		if spec.DefaultInfo != nil {
			field.Pulumi.Environment = spec.DefaultInfo.Environment
		}
		field.Pulumi.CSharpName = document.Value{Raw: spec.Language["csharp"]}.Open().Get("name").Text()
	}
	return field
}

var scalars = map[string]schema.Shape{
	"string": schema.String, "integer": schema.Integer, "number": schema.Number, "boolean": schema.Boolean,
}

func (c *converter) typeOf(spec *pschema.TypeSpec, at *document.Place) *schema.Type {
	t := &schema.Type{Plain: spec.Plain}
	shape, scalar := scalars[spec.Type]
	switch {
	case spec.Ref != "":
		c.refer(t, spec.Ref)
	case len(spec.OneOf) > 0:
		c.union(t, spec, at)
	case scalar:
		t.Shape = shape
	case spec.Type == "array" && spec.Items != nil:
		t.Shape, t.Elem = schema.List, c.typeOf(spec.Items, at.In("items"))
	case spec.Type == "object" && spec.AdditionalProperties != nil:
		t.Shape, t.Elem = schema.Map, c.typeOf(spec.AdditionalProperties, at.In("additionalProperties"))
	case spec.Type == "object":
		t.Shape, t.Elem = schema.Map, &schema.Type{Shape: schema.String}
	case spec.Type == "array":
		t.Shape, t.Elem = schema.List, &schema.Type{}
	case spec.Type != "" && c.err == nil:
		c.err = document.NewLocator(c.value).Find(at).Errorf("%q is not a Pulumi type", spec.Type)
	}
	t.Unknown = c.unknown.Take(at)
	return t
}

func (c *converter) refer(t *schema.Type, ref string) {
	switch target := c.reference(ref); {
	case target == schema.Reference{Name: "Any"}:
		t.Shape = schema.Any
	case target.Kind == schema.KindType && target.Package == "":
		t.Shape, t.Ref = schema.Named, &target
	default:
		t.Shape, t.Ref = schema.Opaque, &target
	}
}

func (c *converter) union(t *schema.Type, spec *pschema.TypeSpec, at *document.Place) {
	t.Shape = schema.Union
	for i := range spec.OneOf {
		t.Members = append(t.Members, c.typeOf(&spec.OneOf[i], at.In("oneOf").In(strconv.Itoa(i))))
	}
	if spec.Discriminator != nil {
		t.Discriminator = &schema.Discriminator{Property: spec.Discriminator.PropertyName, Mapping: map[string]string{}}
		for value, ref := range spec.Discriminator.Mapping {
			t.Discriminator.Mapping[value] = c.reference(ref).Name
		}
	}
}
