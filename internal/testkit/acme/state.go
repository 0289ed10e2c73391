package acme

import (
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func stateFrom(schema *proto.Schema, encoded *proto.DynamicValue) (*proto.DynamicValue, error) {
	value, err := encoded.Unmarshal(schema.ValueType())
	if err != nil {
		return nil, err
	}
	return stateOf(schema, value, sample)
}

// stateOf does what any provider must: it fills in computed attributes and forgets write-only ones.
func stateOf(schema *proto.Schema, value tftypes.Value, fill func(tftypes.Type) tftypes.Value) (*proto.DynamicValue, error) {
	var members map[string]tftypes.Value
	if err := value.As(&members); err != nil {
		return nil, err
	}
	for _, attribute := range schema.Block.Attributes {
		switch {
		case attribute.WriteOnly:
			members[attribute.Name] = tftypes.NewValue(attribute.ValueType(), nil)
		case attribute.Computed && members[attribute.Name].IsNull():
			members[attribute.Name] = fill(attribute.ValueType())
		}
	}
	state, err := proto.NewDynamicValue(schema.ValueType(), tftypes.NewValue(schema.ValueType(), members))
	return &state, err
}

// sample is a value for a witness to read. A list has one item.
func sample(of tftypes.Type) tftypes.Value {
	switch shape := of.(type) {
	case tftypes.List:
		return tftypes.NewValue(of, []tftypes.Value{sample(shape.ElementType)})
	case tftypes.Object:
		members := map[string]tftypes.Value{}
		for name, member := range shape.AttributeTypes {
			members[name] = sample(member)
		}
		return tftypes.NewValue(of, members)
	}
	if of.Is(tftypes.Number) {
		return tftypes.NewValue(of, 1)
	}
	if of.Is(tftypes.Bool) {
		return tftypes.NewValue(of, false)
	}
	return tftypes.NewValue(tftypes.String, "sample") // A dynamic value needs a type of its own.
}
