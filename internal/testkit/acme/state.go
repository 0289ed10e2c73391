package acme

import (
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// encodeState turns an object into the state that is sent to Terraform. As any provider must, it leaves out
// write-only attributes, and fills in the computed ones that are null, with what computedValue gives for their type.
func encodeState(
	schema *proto.Schema, object tftypes.Value, computedValue func(tftypes.Type) tftypes.Value,
) (*proto.DynamicValue, error) {
	var values map[string]tftypes.Value
	if err := object.As(&values); err != nil {
		return nil, err
	}

	for _, attribute := range schema.Block.Attributes {
		switch {
		case attribute.WriteOnly:
			values[attribute.Name] = tftypes.NewValue(attribute.ValueType(), nil)
		case attribute.Computed && values[attribute.Name].IsNull():
			values[attribute.Name] = computedValue(attribute.ValueType())
		}
	}

	state, err := proto.NewDynamicValue(schema.ValueType(), tftypes.NewValue(schema.ValueType(), values))
	return &state, err
}

// unknownValue returns the value of a type that Terraform shows as "(known after apply)".
func unknownValue(t tftypes.Type) tftypes.Value { return tftypes.NewValue(t, tftypes.UnknownValue) }

// sampleValue makes up a value of a type, so that a test's configuration has something to read.
// A collection has one item.
func sampleValue(t tftypes.Type) tftypes.Value {
	switch t := t.(type) {
	case tftypes.List:
		return tftypes.NewValue(t, []tftypes.Value{sampleValue(t.ElementType)})
	case tftypes.Set:
		return tftypes.NewValue(t, []tftypes.Value{sampleValue(t.ElementType)})
	case tftypes.Map:
		return tftypes.NewValue(t, map[string]tftypes.Value{"sample": sampleValue(t.ElementType)})
	case tftypes.Object:
		attributes := map[string]tftypes.Value{}
		for name, attributeType := range t.AttributeTypes {
			attributes[name] = sampleValue(attributeType)
		}
		return tftypes.NewValue(t, attributes)
	}

	if t.Is(tftypes.Number) {
		return tftypes.NewValue(t, 1)
	}
	if t.Is(tftypes.Bool) {
		return tftypes.NewValue(t, false)
	}
	return tftypes.NewValue(tftypes.String, "sample") // This does not use t, since a dynamic value needs a real type.
}
