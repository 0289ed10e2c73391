package probe

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// sample is a configuration or a state, as values by path. That form is the same for both releases,
// whether a field is a block or an attribute in each. A nested field is only there or not, whatever its value.
type sample map[string]cty.Value

// with is a copy of the sample that has other values too.
func (s sample) with(values sample) sample {
	joined := maps.Clone(s)
	maps.Copy(joined, values)
	return joined
}

// without is a copy of the sample that lacks some fields, and so what is inside them.
func (s sample) without(fields ...*field) sample {
	rest := maps.Clone(s)
	for _, f := range fields {
		delete(rest, f.path)
	}
	return rest
}

func isIn(s sample) func(*field) bool {
	return func(f *field) bool { _, given := s[f.path]; return given }
}

// valueFrom builds the field's value. A required leaf that the sample has no fitting value for gets it from fill.
func (f *field) valueFrom(s sample, fill func(*field) cty.Value) cty.Value {
	value, given := s[f.path]
	switch {
	case !given && !f.isAlwaysSet() && !f.Terraform.Group:
		return f.absent()
	case f.nested:
		attributes := make(map[string]cty.Value, len(f.children))
		for _, child := range f.children {
			attributes[child.Name] = child.valueFrom(s, fill)
		}
		return wrap(f.valueType, cty.ObjectVal(attributes), int(max(f.Terraform.MinItems, 1)))
	case given:
		if converted, err := convert.Convert(value, f.valueType); err == nil {
			return converted
		}
	}
	return fill(f)
}

// absent is the value of a field that a configuration leaves out.
func (f *field) absent() cty.Value {
	if f.Terraform.Syntax == schema.Block {
		return empty(f.valueType)
	}
	return cty.NullVal(f.valueType)
}

// empty is a collection without items, and null for any other type.
func empty(of cty.Type) cty.Value {
	switch {
	case of.IsListType():
		return cty.ListValEmpty(of.ElementType())
	case of.IsSetType():
		return cty.SetValEmpty(of.ElementType())
	case of.IsMapType():
		return cty.MapValEmpty(of.ElementType())
	}
	return cty.NullVal(of)
}

// mapKey is the key of a map's one item.
const mapKey = "key"

// wrap puts a value inside the lists, sets and maps of a type. The outermost list repeats it.
func wrap(of cty.Type, inner cty.Value, repeats int) cty.Value {
	if !of.IsCollectionType() {
		return inner
	}
	switch element := wrap(of.ElementType(), inner, 1); {
	case of.IsListType():
		return cty.ListVal(slices.Repeat([]cty.Value{element}, repeats))
	case of.IsSetType():
		return cty.SetVal([]cty.Value{element})
	default:
		return cty.MapVal(map[string]cty.Value{mapKey: element})
	}
}

// unknown fills a leaf with a value that validators pass over.
func unknown(f *field) cty.Value { return cty.UnknownVal(f.valueType) }

// show writes a sample on one line, much as HCL would. It leaves unknown values out.
func (f *field) show(s sample) string {
	var parts []string
	for _, child := range f.children {
		switch value, given := s[child.path]; {
		case !given:
		case child.Terraform.Syntax == schema.Block:
			parts = append(parts, child.Name+" "+child.show(s))
		case child.nested:
			parts = append(parts, child.Name+" = "+showAround(child.Type, child.show(s)))
		case value.IsKnown():
			parts = append(parts, child.Name+" = "+literal(value))
		}
	}
	if len(parts) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

// showAround writes the lists, sets and maps of a type around an object.
func showAround(t *schema.Type, object string) string {
	switch {
	case t.IsSequence():
		return "[" + showAround(t.Elem, object) + "]"
	case t.Shape == schema.Map:
		return "{ " + mapKey + " = " + showAround(t.Elem, object) + " }"
	}
	return object
}

// literal is a known value as JSON, and empty for one that is not known.
func literal(value cty.Value) string {
	encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return string(encoded)
}
