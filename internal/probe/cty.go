package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file has helpers for cty, the library in which Terraform represents types and values.

// scalarTypes has the cty type of each shape that holds no other type.
var scalarTypes = map[schema.Shape]cty.Type{
	schema.String:  cty.String,
	schema.Number:  cty.Number,
	schema.Boolean: cty.Bool,
	schema.Any:     cty.DynamicPseudoType,
}

// ValueType converts a type of the schema model to the cty type in which Terraform and its providers exchange its
// values.
func ValueType(t *schema.Type) cty.Type {
	inner := t.Innermost()
	switch inner.Shape {
	case schema.Object:
		attributeTypes := map[string]cty.Type{}
		for _, member := range inner.Fields {
			attributeTypes[member.Name] = ValueType(member.Type)
		}
		return wrapType(t, cty.Object(attributeTypes))
	case schema.Tuple:
		return wrapType(t, cty.Tuple(lists.Map(inner.Members, ValueType)))
	default:
		return wrapType(t, scalarTypes[inner.Shape])
	}
}

// wrapType puts the lists, sets and maps of t around another type. If t is a list of maps, it gives list(map(inner)).
func wrapType(t *schema.Type, inner cty.Type) cty.Type {
	switch t.Shape {
	case schema.List:
		return cty.List(wrapType(t.Elem, inner))
	case schema.Set:
		return cty.Set(wrapType(t.Elem, inner))
	case schema.Map:
		return cty.Map(wrapType(t.Elem, inner))
	}
	return inner
}

// mapKey is the key of the one item that the probe puts in a map.
const mapKey = "key"

// wrapValue puts a value inside the lists, sets and maps of a type. For a list of maps, "a" becomes [{key = "a"}]. If
// the outermost collection is a list, it holds repeats copies of its item, for a block that demands several.
func wrapValue(of cty.Type, inner cty.Value, repeats int) cty.Value {
	if !of.IsCollectionType() {
		return inner
	}

	item := wrapValue(of.ElementType(), inner, 1)
	switch {
	case of.IsListType():
		return cty.ListVal(slices.Repeat([]cty.Value{item}, repeats))
	case of.IsSetType():
		return cty.SetVal([]cty.Value{item})
	default:
		return cty.MapVal(map[string]cty.Value{mapKey: item})
	}
}

// firstItem undoes wrapValue: it takes the first item of each list, set or map, until it gets to another kind of value.
// It returns null if a collection is empty.
func firstItem(value cty.Value) cty.Value {
	for isPresent(value) && value.Type().IsCollectionType() {
		items := value.ElementIterator()
		if !items.Next() {
			return cty.NullVal(value.Type().ElementType())
		}
		_, value = items.Element()
	}
	return value
}

// isPresent reports whether a value is neither unknown nor null.
func isPresent(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }

// emptyValue returns a collection without items, and null for any other type.
func emptyValue(of cty.Type) cty.Value {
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

// isZero reports whether a value is null, or what SDKv2 takes for null: "", 0, false or an empty collection.
func isZero(value cty.Value) bool {
	switch {
	case !value.IsKnown():
		return false
	case value.IsNull():
		return true
	case value.Type().IsCollectionType():
		return value.LengthInt() == 0
	}
	return slices.ContainsFunc([]cty.Value{cty.StringVal(""), cty.Zero, cty.False}, value.RawEquals)
}

// textOf returns the string in a value, or in its first item. It returns "" for any other value.
func textOf(value cty.Value) string {
	item := firstItem(value)
	if item.Type() != cty.String || item.IsNull() {
		return ""
	}
	return item.AsString()
}

// literal writes a value as JSON, for a finding to quote. It returns "" for one that is not known.
func literal(value cty.Value) string {
	encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return string(encoded)
}
