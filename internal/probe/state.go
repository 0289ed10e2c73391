package probe

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// This file does Terraform's own part of a state upgrade.

// upgrade hands over an object that the old release stored. Its private data comes through as it is.
func (s side) upgrade(stored object) outcome {
	old := s.trial.old
	encoded, err := ctyjson.Marshal(stored.state, old.root.valueType)
	if err != nil {
		return outcome{Answer: tfplugin.Answer{Errors: []tfplugin.Error{{Text: "invalid state: " + err.Error()}}}}
	}
	upgraded := s.upgradeJSON(encoded, old.version)
	upgraded.Private = stored.private
	return upgraded
}

// upgradeJSON hands over a state that was stored under a version, and refuses the answers that Terraform refuses.
func (s side) upgradeJSON(state []byte, version uint64) outcome {
	// Without a new version there is no upgrader, so Terraform itself drops what the schema no longer has.
	if version == s.version {
		state = withoutRemovedAttributes(state, s.root.valueType)
	}
	upgraded := s.stateFor(tfplugin.Question{Call: tfplugin.Upgrade, State: state, Version: version})
	if !upgraded.ok() {
		return upgraded
	}

	keepsWriteOnly := func(f *field) bool { return f.Terraform.WriteOnly && !f.in(upgraded.state).IsNull() }
	switch {
	case !upgraded.state.IsWhollyKnown():
		upgraded.Errors = []tfplugin.Error{{Text: misfit + ": it holds a value that is not known"}}
	case slices.ContainsFunc(s.fields, keepsWriteOnly):
		upgraded.Errors = []tfplugin.Error{{Text: misfit + ": it holds a write-only value"}}
	}
	return upgraded
}

// withoutRemovedAttributes returns a state as JSON without the attributes that a type lacks.
func withoutRemovedAttributes(state []byte, of cty.Type) []byte {
	decoder := json.NewDecoder(bytes.NewReader(state))
	decoder.UseNumber()
	var decoded any
	if decoder.Decode(&decoded) != nil || !dropRemovedAttributes(decoded, of) {
		return state
	}
	encoded, _ := json.Marshal(decoded) // It has just been decoded.
	return encoded
}

// dropRemovedAttributes deletes from a decoded value the attributes that a type lacks, and reports whether there were any.
func dropRemovedAttributes(value any, of cty.Type) (hasDropped bool) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			if of.IsCollectionType() && dropRemovedAttributes(element, of.ElementType()) {
				hasDropped = true
			}
		}
	case map[string]any:
		for name, member := range value {
			switch {
			case of.IsMapType():
				hasDropped = dropRemovedAttributes(member, of.ElementType()) || hasDropped
			case of.IsObjectType() && of.HasAttribute(name):
				hasDropped = dropRemovedAttributes(member, of.AttributeType(name)) || hasDropped
			case of.IsObjectType():
				delete(value, name)
				hasDropped = true
			}
		}
	}
	return hasDropped
}
