package acme

import (
	"encoding/json"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// reshape acts as the part of a state upgrader that follows a schema's new form. It returns the stored state with the
// attributes under Renames renamed, and with what was a block fitted to an attribute or the other way round.
// It returns the state as it is unless the test has set Reshapes.
func (c code) reshape(schema *proto.Schema, stored *proto.RawState) *proto.RawState {
	if !c.Reshapes {
		return stored
	}

	var object map[string]any
	panicOn(json.Unmarshal(stored.JSON, &object))
	for oldName, newName := range c.Renames {
		value, isStored := object[oldName]
		if isStored {
			object[newName] = value
			delete(object, oldName)
		}
	}
	fitToBlock(schema.Block, object)

	encoded, err := json.Marshal(object)
	panicOn(err)
	return &proto.RawState{JSON: encoded}
}

// fitToBlock edits an object of a stored state to fit a block, all of whose nested blocks have to be lists or sets.
func fitToBlock(block *proto.SchemaBlock, object map[string]any) {
	for _, attribute := range block.Attributes {
		items, isList := object[attribute.Name].([]any)
		switch {
		case isList && len(items) == 0:
			// Blocks that were left out are stored as an empty list, but an attribute that is left out is null.
			object[attribute.Name] = nil
		case isList && attribute.ValueType().Is(tftypes.Object{}):
			object[attribute.Name] = items[0]
		}
	}

	for _, nested := range block.BlockTypes {
		items := []any{}
		switch value := object[nested.TypeName].(type) {
		case []any:
			items = value
		case map[string]any:
			items = []any{value}
		}
		for _, item := range items {
			fitToBlock(nested.Block, item.(map[string]any))
		}
		object[nested.TypeName] = items
	}
}
