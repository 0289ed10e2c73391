package impact

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// toCty returns what Terraform would send a provider for a value that is written for a field of type t. value is nil
// for a field that is left out. What is not known for sure or does not fit the type is sent as unknown, which validators skip.
func toCty(value *usage.Value, t *schema.Type) cty.Value {
	ctyType := probe.ValueType(t)
	if !value.IsSet() {
		return cty.NullVal(ctyType)
	}
	if !isSendable(value) {
		return cty.UnknownVal(ctyType)
	}

	// A single block is held as a list of one, and is sent as an object.
	if value.Form == usage.List && len(value.Items) == 1 && t.Shape == schema.Object {
		return toCty(value.Items[0], t)
	}

	unconverted, hasRightForm := toUnconvertedCty(value, t)
	if !hasRightForm {
		return cty.UnknownVal(ctyType)
	}
	converted, err := convert.Convert(unconverted, ctyType)
	if err != nil {
		return cty.UnknownVal(ctyType)
	}
	return converted
}

// isSendable reports whether enough is known of a user's value to pass it to a provider's validator, which otherwise gets
// an unknown value. It is not enough if the value is unknown, if it may be absent, if a dynamic block or a for expression
// (Repeats) leaves its length open, or if it is labelled blocks, whose labels are not recorded.
func isSendable(value *usage.Value) bool {
	mayNotBeThere := value.Doubt != "" && !value.Repeats
	if value.Form == usage.Unknown || mayNotBeThere || value.Syntax == usage.LabelledBlocks {
		return false
	}
	return !slices.ContainsFunc(value.Items, repeats)
}

// toUnconvertedCty builds the cty value that HCL would produce for a user's value, before Terraform converts it to the
// field's type t: a tuple for any list or set, and an object for any map. It reports false if the value cannot be of type
// t, as a list cannot be a string.
func toUnconvertedCty(value *usage.Value, t *schema.Type) (cty.Value, bool) {
	switch {
	case value.Form == usage.Scalar:
		var scalar ctyjson.SimpleJSONValue
		err := scalar.UnmarshalJSON([]byte(value.Literal))
		return scalar.Value, err == nil
	case value.Form == usage.List && t.IsSequence():
		items := lists.Map(value.Items, func(item *usage.Value) cty.Value { return toCty(item, t.Elem) })
		return cty.TupleVal(items), true
	case value.Form == usage.Record && t.IsSequence():
		// JSON may write one block without a list.
		return cty.TupleVal([]cty.Value{toCty(value, t.Elem)}), true
	case value.Form == usage.Record && t.Shape == schema.Object:
		return toCtyObject(value, t), true
	case value.Form == usage.Record && t.Shape == schema.Map:
		entries := map[string]cty.Value{}
		for key, entry := range value.Members {
			entries[key] = toCty(entry, t.Elem)
		}
		return cty.ObjectVal(entries), true
	}
	return cty.NilVal, false
}

// toCtyObject builds a record as an object with exactly the fields of its type, since a provider takes no other.
func toCtyObject(record *usage.Value, objectType *schema.Type) cty.Value {
	attributes := map[string]cty.Value{}
	for _, field := range objectType.Fields {
		member := record.Members[field.Name]
		if member == nil {
			member = valueWhenLeftOut(field)
		}
		attributes[field.Name] = toCty(member, field.Type)
	}
	return cty.ObjectVal(attributes)
}

// valueWhenLeftOut returns what Terraform sends to a provider for a field that a configuration leaves out. That is
// null, except that a list, set or map of blocks is sent empty, and a block with the nesting mode "group" is sent
// as a block without arguments.
func valueWhenLeftOut(field *schema.Field) *usage.Value {
	isBlock := field.Terraform.Syntax == schema.Block
	switch {
	case isBlock && field.Type.IsSequence():
		return &usage.Value{Form: usage.List}
	case isBlock && (field.Type.Shape == schema.Map || field.Terraform.Group):
		return &usage.Value{Form: usage.Record}
	}
	return &usage.Value{Form: usage.Null}
}
