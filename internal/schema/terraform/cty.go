package terraform

import "github.com/schemarelease/schemarelease/internal/schema"

// These map Terraform's names of types to their shapes. The names of collections are also nesting modes.
var (
	scalars = map[string]schema.Shape{
		"string": schema.String, "number": schema.Number, "bool": schema.Boolean, "dynamic": schema.Any,
	}
	collections = map[string]schema.Shape{"list": schema.List, "set": schema.Set, "map": schema.Map}
)

// readType reads a type in the notation of cty, Terraform's type system:
// "string", ["list", "string"], or ["object", {"size": "number"}, [the names of optional attributes]].
func (d decoder) readType() *schema.Type {
	if d.Peek() == '"' {
		return d.readScalarType()
	}

	at := d.Place()
	var name string
	var t *schema.Type
	for i := range d.Items() {
		switch {
		case i == 0:
			name = d.Text()
		case i == 1:
			t = d.readCompoundType(name)
		case t != nil:
			markOptional(t, d.Texts()) // The third item lists an object's optional attributes.
		}
	}

	if t == nil {
		d.Fail(at, "this is not a Terraform type")
		return schema.Scalar(schema.Any)
	}
	return t
}

// readScalarType reads a type that is written as a bare name, such as "string".
func (d decoder) readScalarType() *schema.Type {
	start := *d.Cursor // A copy of the cursor keeps the place for an error, without an allocation.
	name := d.Word()
	shape, ok := scalars[string(name)]
	if !ok {
		d.Fail(start.Place(), "%q is not a Terraform type", name)
	}
	return schema.Scalar(shape)
}

// readCompoundType reads the second item of a type such as ["list", "string"], whose first item was name.
// It returns nil if name is not that of a collection, an object or a tuple.
func (d decoder) readCompoundType(name string) *schema.Type {
	if shape, isCollection := collections[name]; isCollection {
		return &schema.Type{Shape: shape, Elem: d.readType()}
	}

	switch name {
	case "object":
		var fields []*schema.Field
		for key := range d.Members() {
			field := &schema.Field{Name: string(key), At: d.Place(), Required: schema.Input}
			field.Type = d.readType()
			fields = append(fields, field)
		}
		return d.objectOf(fields)
	case "tuple":
		tuple := &schema.Type{Shape: schema.Tuple}
		for range d.Items() {
			tuple.Members = append(tuple.Members, d.readType())
		}
		return tuple
	}
	return nil
}

// markOptional makes the named attributes of an object type optional. In such a type they are required by default.
func markOptional(object *schema.Type, names []string) {
	for _, name := range names {
		if field := object.Field(name); field != nil {
			field.Required = schema.NoDirection
		}
	}
}
