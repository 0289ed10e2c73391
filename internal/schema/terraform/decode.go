package terraform

import (
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// decoder reads one entry into the model. terraform-json is not used for it: its types
// drop deprecation messages, and decoding them takes several times as long.
type decoder struct{ *document.Cursor }

func (d decoder) finish(subject *schema.Subject, role schema.Role, part *schema.Type) (*schema.Subject, error) {
	if err := d.Err(); err != nil {
		return nil, err
	}
	subject.Parts = []schema.Part{{Role: role, Type: part}}
	return subject, nil
}

// commonKeyword reads what may stand anywhere: prose, a deprecation, or something unknown.
func (d decoder) commonKeyword(key []byte, deprecation *schema.Deprecation, unknown *map[string]string) {
	switch string(key) {
	case "description", "description_kind", "summary":
	case "deprecated":
		deprecation.Is = d.Bool() || deprecation.Is
	case "deprecation_message":
		deprecation.Message = d.Text()
		deprecation.Is = deprecation.Is || deprecation.Message != ""
	default:
		d.Keep(unknown)
	}
}

// decodeBlock reads a subject that has a block, or an identity, which has its attributes at the top.
func decodeBlock(entry *schema.Entry) (*schema.Subject, error) {
	d, subject := decoder{entry.Value.Cursor()}, &schema.Subject{}
	var fields []*schema.Field
	for key := range d.Members() {
		switch string(key) {
		case "version":
			subject.StateVersion = d.Count()
		case "block":
			fields = d.block(&subject.Deprecation, &subject.Unknown)
		case "attributes":
			fields = d.attributes(fields)
		default:
			d.commonKeyword(key, &subject.Deprecation, &subject.Unknown)
		}
	}
	return d.finish(subject, schema.Body, d.object(fields))
}

func (d decoder) object(fields []*schema.Field) *schema.Type {
	return &schema.Type{Shape: schema.Object, Fields: schema.SortFields(fields, d.Cursor)}
}

func (d decoder) block(deprecation *schema.Deprecation, unknown *map[string]string) []*schema.Field {
	var fields []*schema.Field
	for key := range d.Members() {
		switch string(key) {
		case "attributes":
			fields = d.attributes(fields)
		case "block_types":
			for name := range d.Members() {
				field := &schema.Field{Name: string(name), At: d.Place(), Terraform: schema.TerraformField{Syntax: schema.Block}}
				field.Type = d.nesting(field)
				field.Required = requiredIf(field.Terraform.MinItems > 0)
				fields = append(fields, field)
			}
		default:
			d.commonKeyword(key, deprecation, unknown)
		}
	}
	return fields
}

// nesting reads a nested block, or the nested type of an attribute.
func (d decoder) nesting(field *schema.Field) *schema.Type {
	var mode []byte
	var fields []*schema.Field
	var unknown map[string]string
	for key := range d.Members() {
		switch string(key) {
		case "nesting_mode":
			mode = d.Word()
		case "block":
			fields = d.block(&field.Deprecation, &unknown)
		case "attributes":
			fields = d.attributes(fields)
		case "min_items":
			field.Terraform.MinItems = d.Count()
		case "max_items":
			field.Terraform.MaxItems = d.Count()
		default:
			d.Keep(&unknown)
		}
	}
	object := d.object(fields)
	object.Unknown, field.Terraform.Group = unknown, string(mode) == "group"
	if shape, ok := collections[string(mode)]; ok {
		return &schema.Type{Shape: shape, Elem: object}
	}
	if string(mode) != "single" && string(mode) != "group" {
		d.Fail(field.At, "%q is not a nesting mode", mode)
	}
	return object
}

func (d decoder) attributes(fields []*schema.Field) []*schema.Field {
	for name := range d.Members() {
		fields = append(fields, d.attribute(string(name)))
	}
	return fields
}

func (d decoder) attribute(name string) *schema.Field {
	field := &schema.Field{Name: name, At: d.Place(), Terraform: schema.TerraformField{Syntax: schema.Attribute}}
	flags, optional, described := &field.Terraform, false, false
	var unknown map[string]string
	for key := range d.Members() {
		switch string(key) {
		case "type":
			field.Type = d.cty()
		case "nested_type":
			field.Type = d.nesting(field)
		case "required", "required_for_import":
			field.Required = requiredIf(d.Bool())
		case "optional", "optional_for_import":
			optional = d.Bool()
		case "computed":
			flags.Computed = d.Bool()
		case "sensitive":
			field.Secret = d.Bool()
		case "write_only":
			flags.WriteOnly = d.Bool()
		case "description":
			described = name == "id" && d.Text() != ""
		default:
			d.commonKeyword(key, &field.Deprecation, &unknown)
		}
	}
	flags.ReadOnly = flags.Computed && !optional && !field.Required.IsInput()
	flags.LikeInjectedID = name == "id" && optional && flags.Computed && !described && field.Type == schema.Scalar(schema.String)
	if field.Type = d.present(field.Type, field.At); unknown != nil {
		own := *field.Type // Scalar types are shared.
		own.Unknown, field.Type = unknown, &own
	}
	return field
}

func (d decoder) present(t *schema.Type, at *document.Place) *schema.Type {
	if t == nil {
		d.Fail(at, "the type is missing")
		return schema.Scalar(schema.Any)
	}
	return t
}

func requiredIf(required bool) schema.Direction {
	if required {
		return schema.Input
	}
	return schema.NoDirection
}

func decodeFunction(entry *schema.Entry) (*schema.Subject, error) {
	d, subject := decoder{entry.Value.Cursor()}, &schema.Subject{}
	at := d.Place()
	var result *schema.Type
	for key := range d.Members() {
		switch string(key) {
		case "return_type":
			result = d.cty()
		case "parameters":
			for range d.Items() {
				subject.Function.Parameters = append(subject.Function.Parameters, d.parameter(subject))
			}
		case "variadic_parameter":
			if d.Peek() != 'n' {
				subject.Function.Variadic = d.parameter(subject)
			}
		default:
			d.commonKeyword(key, &subject.Deprecation, &subject.Unknown)
		}
	}
	return d.finish(subject, schema.Outputs, d.present(result, at))
}

func (d decoder) parameter(function *schema.Subject) *schema.Field {
	field := &schema.Field{At: d.Place(), Required: schema.Input}
	for key := range d.Members() {
		switch string(key) {
		case "name":
			field.Name = d.Text()
		case "type":
			field.Type = d.cty()
		case "is_nullable":
			field.Required = requiredIf(!d.Bool())
		default:
			d.commonKeyword(key, &field.Deprecation, &function.Unknown)
		}
	}
	field.Type = d.present(field.Type, field.At)
	return field
}
