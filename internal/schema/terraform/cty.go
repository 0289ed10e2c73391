package terraform

import "github.com/schemarelease/schemarelease/internal/schema"

var (
	scalars     = map[string]schema.Shape{"string": schema.String, "number": schema.Number, "bool": schema.Boolean, "dynamic": schema.Any}
	collections = map[string]schema.Shape{"list": schema.List, "set": schema.Set, "map": schema.Map}
)

// cty reads a type in cty's notation: "string", ["list", T], or ["object", {…}, [optional names]].
func (d decoder) cty() *schema.Type {
	if d.Peek() == '"' {
		start := *d.Cursor
		name := d.Word()
		shape, ok := scalars[string(name)]
		if !ok {
			d.Fail(start.Place(), "%q is not a Terraform type", name)
		}
		return schema.Scalar(shape)
	}
	at := d.Place()
	var name string
	var t *schema.Type
	for i := range d.Items() {
		switch {
		case i == 0:
			name = d.Text()
		case i == 1:
			t = d.compound(name)
		case t != nil:
			for _, optional := range d.Texts() {
				if member := t.Field(optional); member != nil {
					member.Required = schema.NoDirection
				}
			}
		}
	}
	if t == nil {
		d.Fail(at, "this is not a Terraform type")
		return schema.Scalar(schema.Any)
	}
	return t
}

// compound reads the second item of a type, or gives nil when name is no kind of type.
func (d decoder) compound(name string) *schema.Type {
	switch shape, isCollection := collections[name]; {
	case isCollection:
		return &schema.Type{Shape: shape, Elem: d.cty()}
	case name == "object":
		var members []*schema.Field
		for member := range d.Members() {
			members = append(members, &schema.Field{Name: string(member), At: d.Place(), Type: d.cty(), Required: schema.Input})
		}
		return d.object(members)
	case name == "tuple":
		tuple := &schema.Type{Shape: schema.Tuple}
		for range d.Items() {
			tuple.Members = append(tuple.Members, d.cty())
		}
		return tuple
	}
	return nil
}
