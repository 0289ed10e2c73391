package terraform

import (
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// decoder reads one entry into the model. terraform-json is not used for it: its types
// drop deprecation messages, and decoding them takes several times as long.
//
// Each read method takes the value that the cursor is on. A value that is left unread is skipped,
// and the cursor keeps the first fault for finish to return.
type decoder struct{ *document.Cursor }

// finish completes the decoding of a Terraform subject. It stores part as the subject's only type, under the given
// role: Body for a resource's fields, or Outputs for a function's result. If reading the JSON failed, it returns the
// first error instead.
func (d decoder) finish(subject *schema.Subject, role schema.Role, part *schema.Type) (*schema.Subject, error) {
	if err := d.Err(); err != nil {
		return nil, err
	}
	subject.Parts = []schema.Part{{Role: role, Type: part}}
	return subject, nil
}

// readCommonKeyword reads the value of a keyword that may stand anywhere in a dump: a description or a deprecation.
// A keyword that it does not know is kept in unknown, so that a change in it is still reported.
func (d decoder) readCommonKeyword(key []byte, deprecation *schema.Deprecation, unknown *map[string]string) {
	switch string(key) {
	case "description", "description_kind", "summary":
		// These are known, and not compared.
	case "deprecated":
		if d.Bool() {
			deprecation.Is = true
		}
	case "deprecation_message":
		deprecation.Message = d.Text()
		if deprecation.Message != "" {
			deprecation.Is = true
		}
	default:
		d.Keep(unknown)
	}
}

// decodeBlock reads the schema of a resource, a data source, a provider or the like into the model.
// All of those have their fields in a "block", except a resource's identity, which has its attributes at the top.
func decodeBlock(entry *schema.Entry) (*schema.Subject, error) {
	d := decoder{entry.Value.Cursor()}
	subject := &schema.Subject{}
	var fields []*schema.Field
	for key := range d.Members() {
		switch string(key) {
		case "version":
			subject.StateVersion = d.Count()
		case "block":
			fields = d.readBlock(&subject.Deprecation, &subject.Unknown)
		case "attributes":
			fields = d.appendAttributes(fields)
		default:
			d.readCommonKeyword(key, &subject.Deprecation, &subject.Unknown)
		}
	}
	return d.finish(subject, schema.Body, d.objectOf(fields))
}

// objectOf makes an object type from the fields that have been read. It records a fault if two have the same name.
func (d decoder) objectOf(fields []*schema.Field) *schema.Type {
	return &schema.Type{Shape: schema.Object, Fields: schema.SortFields(fields, d.Cursor)}
}

// readBlock reads a Terraform block, and returns its attributes and nested blocks as one list of fields. It stores the
// block's deprecation and unknown keywords through the two pointers, since they belong to the resource or field that
// contains the block.
func (d decoder) readBlock(deprecation *schema.Deprecation, unknown *map[string]string) []*schema.Field {
	var fields []*schema.Field
	for key := range d.Members() {
		switch string(key) {
		case "attributes":
			fields = d.appendAttributes(fields)
		case "block_types":
			for name := range d.Members() {
				fields = append(fields, d.readNestedBlock(string(name)))
			}
		default:
			d.readCommonKeyword(key, deprecation, unknown)
		}
	}
	return fields
}

// readNestedBlock reads one of a block's block_types as a field, which is required if it needs at least one item.
func (d decoder) readNestedBlock(name string) *schema.Field {
	field := &schema.Field{Name: name, At: d.Place(), Terraform: schema.TerraformField{Syntax: schema.Block}}
	field.Type = d.readNestedType(field)
	field.Required = requiredIf(field.Terraform.MinItems > 0)
	return field
}

// readNestedType reads the type of a nested block, or the nested_type of an attribute. Depending on its nesting_mode,
// that is an object, or a list, set or map of objects. It stores min_items, max_items and any deprecation on field.
func (d decoder) readNestedType(field *schema.Field) *schema.Type {
	var mode []byte
	var fields []*schema.Field
	var unknown map[string]string
	for key := range d.Members() {
		switch string(key) {
		case "nesting_mode":
			mode = d.Word()
		case "block":
			fields = d.readBlock(&field.Deprecation, &unknown)
		case "attributes":
			fields = d.appendAttributes(fields)
		case "min_items":
			field.Terraform.MinItems = d.Count()
		case "max_items":
			field.Terraform.MaxItems = d.Count()
		default:
			d.Keep(&unknown)
		}
	}

	object := d.objectOf(fields)
	object.Unknown = unknown
	field.Terraform.Group = string(mode) == "group"

	if shape, isCollection := collections[string(mode)]; isCollection {
		return &schema.Type{Shape: shape, Elem: object}
	}
	if string(mode) != "single" && string(mode) != "group" {
		d.Fail(field.At, "%q is not a nesting mode", mode)
	}
	return object
}

// appendAttributes reads a map of attributes, and appends them to fields.
func (d decoder) appendAttributes(fields []*schema.Field) []*schema.Field {
	for name := range d.Members() {
		fields = append(fields, d.readAttribute(string(name)))
	}
	return fields
}

// readAttribute reads one attribute of a block or an identity, with its type and its flags.
func (d decoder) readAttribute(name string) *schema.Field {
	field := &schema.Field{Name: name, At: d.Place(), Terraform: schema.TerraformField{Syntax: schema.Attribute}}
	flags := &field.Terraform
	var isOptional, isDescribedID bool
	var unknown map[string]string
	for key := range d.Members() {
		switch string(key) {
		case "type":
			field.Type = d.readType()
		case "nested_type":
			field.Type = d.readNestedType(field)
		case "required", "required_for_import":
			field.Required = requiredIf(d.Bool())
		case "optional", "optional_for_import":
			isOptional = d.Bool()
		case "computed":
			flags.Computed = d.Bool()
		case "sensitive":
			field.Secret = d.Bool()
		case "write_only":
			flags.WriteOnly = d.Bool()
		case "description": // Only the description of "id" is needed, below. The others are skipped for speed.
			isDescribedID = name == "id" && d.Text() != ""
		default:
			d.readCommonKeyword(key, &field.Deprecation, &unknown)
		}
	}

	flags.ReadOnly = flags.Computed && !isOptional && !field.Required.IsInput()
	// SDKv2 adds to every resource an "id" that is an optional, computed string without a description.
	isString := field.Type == schema.Scalar(schema.String)
	flags.LikeInjectedID = name == "id" && isOptional && flags.Computed && isString && !isDescribedID

	field.Type = d.requireType(field.Type, field.At)
	if unknown != nil {
		unshared := *field.Type // Scalar types are shared, and must not be changed.
		unshared.Unknown = unknown
		field.Type = &unshared
	}
	return field
}

// requireType returns t, the type that was read for an attribute, a parameter or a result. If t is nil, the dump
// declared no type: it then records an error at the given place, and returns the type Any so that reading can go on.
func (d decoder) requireType(t *schema.Type, at *document.Place) *schema.Type {
	if t == nil {
		d.Fail(at, "the type is missing")
		return schema.Scalar(schema.Any)
	}
	return t
}

// requiredIf restates Terraform's "required" in the model's terms, where a field is required in a direction.
// Terraform only ever requires a field as an input.
func requiredIf(required bool) schema.Direction {
	if required {
		return schema.Input
	}
	return schema.NoDirection
}

// decodeFunction reads a provider's function into the model: its parameters and its return type.
func decodeFunction(entry *schema.Entry) (*schema.Subject, error) {
	d := decoder{entry.Value.Cursor()}
	subject := &schema.Subject{}
	at := d.Place()
	var result *schema.Type
	for key := range d.Members() {
		switch string(key) {
		case "return_type":
			result = d.readType()
		case "parameters":
			for range d.Items() {
				subject.Function.Parameters = append(subject.Function.Parameters, d.readParameter(subject))
			}
		case "variadic_parameter":
			isNull := d.Peek() == 'n'
			if !isNull {
				subject.Function.Variadic = d.readParameter(subject)
			}
		default:
			d.readCommonKeyword(key, &subject.Deprecation, &subject.Unknown)
		}
	}
	return d.finish(subject, schema.Outputs, d.requireType(result, at))
}

// readParameter reads one parameter of a function as a field, which is required unless the parameter takes null.
// Its unknown keywords are kept with the function's.
func (d decoder) readParameter(function *schema.Subject) *schema.Field {
	field := &schema.Field{At: d.Place(), Required: schema.Input}
	for key := range d.Members() {
		switch string(key) {
		case "name":
			field.Name = d.Text()
		case "type":
			field.Type = d.readType()
		case "is_nullable":
			field.Required = requiredIf(!d.Bool())
		default:
			d.readCommonKeyword(key, &field.Deprecation, &function.Unknown)
		}
	}
	field.Type = d.requireType(field.Type, field.At)
	return field
}
