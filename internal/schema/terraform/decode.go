package terraform

import (
	"strconv"

	"github.com/schemarelease/schemarelease/internal/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// These types stand in for terraform-json's, which drop deprecation messages and decode types slowly.

type prose struct {
	Description     document.Skipped `json:"description"`
	DescriptionKind document.Skipped `json:"description_kind"`
}

type deprecationSpec struct {
	Deprecated bool   `json:"deprecated"`
	Message    string `json:"deprecation_message"`
}

func (d deprecationSpec) model() schema.Deprecation {
	return schema.Deprecation{Is: d.Deprecated || d.Message != "", Message: d.Message}
}

type blockSpec struct {
	prose
	deprecationSpec
	Attributes map[string]*attributeSpec `json:"attributes"`
	Blocks     map[string]*nestingSpec   `json:"block_types"`
}

// nestingSpec is a nested block, which has a Block, or a nested attribute type, which has Attributes.
type nestingSpec struct {
	Mode       string                    `json:"nesting_mode"`
	Block      blockSpec                 `json:"block"`
	Attributes map[string]*attributeSpec `json:"attributes"`
	MinItems   uint32                    `json:"min_items"`
	MaxItems   uint32                    `json:"max_items"`
}

type attributeSpec struct {
	prose
	deprecationSpec
	Type              typeSpec     `json:"type"`
	Nested            *nestingSpec `json:"nested_type"`
	Required          bool         `json:"required"`
	Optional          bool         `json:"optional"`
	Computed          bool         `json:"computed"`
	Sensitive         bool         `json:"sensitive"`
	WriteOnly         bool         `json:"write_only"`
	RequiredForImport bool         `json:"required_for_import"`
	OptionalForImport bool         `json:"optional_for_import"`
}

// converter turns the specs of one entry into the model.
type converter struct {
	value   document.Value
	unknown *document.Unknown
	err     error
}

func decodeSpec[T any](entry *schema.Entry, spec *T) *converter {
	c := &converter{value: entry.Value}
	c.unknown, c.err = document.DecodeAll(entry.Value, spec)
	return c
}

func (c *converter) fail(at *document.Place, cause string) {
	if c.err == nil {
		c.err = document.NewLocator(c.value).Find(at).Errorf("%s", cause)
	}
}

func (c *converter) finish(subject *schema.Subject) (*schema.Subject, error) {
	if c.err != nil {
		return nil, c.err
	}
	subject.Unknown = c.unknown.Take(nil)
	return subject, nil
}

var top *document.Place

func decodeBlock(entry *schema.Entry) (*schema.Subject, error) {
	var spec struct {
		Version int64     `json:"version"`
		Block   blockSpec `json:"block"`
	}
	c := decodeSpec(entry, &spec)
	return c.finish(&schema.Subject{
		Parts:       []schema.Part{{Role: schema.Body, Type: c.object(spec.Block.Attributes, spec.Block.Blocks, top.In("block"))}},
		Deprecation: spec.Block.model(), StateVersion: spec.Version,
	})
}

func decodeIdentity(entry *schema.Entry) (*schema.Subject, error) {
	var spec struct {
		Version    int64                     `json:"version"`
		Attributes map[string]*attributeSpec `json:"attributes"`
	}
	c := decodeSpec(entry, &spec)
	return c.finish(&schema.Subject{
		Parts: []schema.Part{{Role: schema.Body, Type: c.object(spec.Attributes, nil, top)}}, StateVersion: spec.Version,
	})
}

type parameterSpec struct {
	prose
	Name     string   `json:"name"`
	Type     typeSpec `json:"type"`
	Nullable bool     `json:"is_nullable"`
}

func decodeFunction(entry *schema.Entry) (*schema.Subject, error) {
	var spec struct {
		prose
		deprecationSpec
		Summary    document.Skipped `json:"summary"`
		Parameters []parameterSpec  `json:"parameters"`
		Variadic   *parameterSpec   `json:"variadic_parameter"`
		Returns    typeSpec         `json:"return_type"`
	}
	c := decodeSpec(entry, &spec)
	subject := &schema.Subject{
		Parts:       []schema.Part{{Role: schema.Outputs, Type: c.typeOf(spec.Returns, top.In("return_type"))}},
		Deprecation: spec.model(),
	}
	for i, parameter := range spec.Parameters {
		subject.Function.Parameters = append(subject.Function.Parameters, c.parameter(parameter, top.In("parameters").In(strconv.Itoa(i))))
	}
	if spec.Variadic != nil {
		subject.Function.Variadic = c.parameter(*spec.Variadic, top.In("variadic_parameter"))
	}
	return c.finish(subject)
}

func (c *converter) parameter(spec parameterSpec, at *document.Place) *schema.Field {
	return &schema.Field{Name: spec.Name, At: at, Type: c.typeOf(spec.Type, at), Required: requiredIf(!spec.Nullable)}
}

func requiredIf(required bool) schema.Direction {
	if required {
		return schema.Input
	}
	return schema.NoDirection
}

func (c *converter) object(attributes map[string]*attributeSpec, blocks map[string]*nestingSpec, at *document.Place) *schema.Type {
	fields := make([]*schema.Field, 0, len(attributes)+len(blocks))
	attributesAt, blocksAt := at.In("attributes"), at.In("block_types")
	for name, spec := range attributes {
		if spec == nil {
			c.fail(attributesAt.In(name), name+" must be an object")
			continue
		}
		fields = append(fields, c.attribute(name, spec, attributesAt.In(name)))
	}
	for name, spec := range blocks {
		if spec == nil {
			c.fail(blocksAt.In(name), name+" must be an object")
			continue
		}
		fields = append(fields, c.block(name, spec, blocksAt.In(name)))
	}
	return schema.NewObject(fields)
}

func (c *converter) attribute(name string, spec *attributeSpec, at *document.Place) *schema.Field {
	field := &schema.Field{
		Name: name, At: at, Deprecation: spec.model(), Secret: spec.Sensitive,
		Required: requiredIf(spec.Required || spec.RequiredForImport),
		Terraform: schema.TerraformField{
			Syntax: schema.Attribute, Computed: spec.Computed, WriteOnly: spec.WriteOnly,
			ReadOnly: spec.Computed && !spec.Optional && !spec.Required,
		},
	}
	if nested := spec.Nested; nested != nil {
		field.Type = c.nest(nested.Mode, c.object(nested.Attributes, nil, at.In("nested_type")), at)
		field.Terraform.MinItems, field.Terraform.MaxItems = nested.MinItems, nested.MaxItems
	} else {
		field.Type = c.typeOf(spec.Type, at)
	}
	c.keepUnknown(field)
	return field
}

func (c *converter) block(name string, spec *nestingSpec, at *document.Place) *schema.Field {
	field := &schema.Field{
		Name: name, At: at, Deprecation: spec.Block.model(), Required: requiredIf(spec.MinItems > 0),
		Type:      c.nest(spec.Mode, c.object(spec.Block.Attributes, spec.Block.Blocks, at.In("block")), at),
		Terraform: schema.TerraformField{Syntax: schema.Block, Group: spec.Mode == "group", MinItems: spec.MinItems, MaxItems: spec.MaxItems},
	}
	c.keepUnknown(field)
	return field
}

func (c *converter) keepUnknown(field *schema.Field) {
	if unknown := c.unknown.Take(field.At); len(unknown) > 0 {
		own := *field.Type // Scalar types are shared.
		own.Unknown, field.Type = unknown, &own
	}
}

func (c *converter) nest(mode string, object *schema.Type, at *document.Place) *schema.Type {
	if shape, ok := collections[mode]; ok {
		return &schema.Type{Shape: shape, Elem: object}
	}
	if mode != "single" && mode != "group" {
		c.fail(at, strconv.Quote(mode)+" is not a nesting mode")
	}
	return object
}

func (c *converter) typeOf(spec typeSpec, at *document.Place) *schema.Type {
	if spec.model == nil {
		c.fail(at, "the type is missing")
		return &schema.Type{}
	}
	return spec.model
}
