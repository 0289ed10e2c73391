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

// upgrade has this side's release upgrade an object that the old release stored. The provider's private data, which
// Terraform keeps beside the state, is no part of an upgrade, and is carried over as it is.
func (s side) upgrade(stored storedObject) stateAnswer {
	old := s.trial.old
	encoded, err := ctyjson.Marshal(stored.state, old.root.valueType)
	if err != nil {
		return stateAnswer{Answer: tfplugin.Answer{Errors: []tfplugin.Error{{Text: "invalid state: " + err.Error()}}}}
	}

	upgraded := s.upgradeJSON(encoded, old.stateVersion)
	upgraded.Private = stored.private
	return upgraded
}

// upgradeJSON has the release upgrade a state that was stored under a version, and refuses the answers that Terraform refuses.
func (s side) upgradeJSON(state []byte, version uint64) stateAnswer {
	// Without a new version there is no upgrader, so Terraform itself drops what the schema no longer has.
	if version == s.stateVersion {
		state = withoutRemovedAttributes(state, s.root.valueType)
	}
	upgraded := s.askForState(tfplugin.Question{Call: tfplugin.Upgrade, State: state, Version: version})
	if !upgraded.ok() {
		return upgraded
	}

	hasWriteOnlyValue := func(f *field) bool { return f.Terraform.WriteOnly && !f.valueIn(upgraded.state).IsNull() }
	switch {
	case !upgraded.state.IsWhollyKnown():
		upgraded.Errors = invalidStateErrors("it holds a value that is not known")
	case slices.ContainsFunc(s.fields, hasWriteOnlyValue):
		upgraded.Errors = invalidStateErrors("it holds a write-only value")
	}
	return upgraded
}

// withoutRemovedAttributes returns a state's JSON without the attributes that the type of the new schema lacks, as
// Terraform does before an upgrade within one state version. A state that has none of those, or is no valid JSON, is
// returned as it is.
func withoutRemovedAttributes(state []byte, of cty.Type) []byte {
	decoder := json.NewDecoder(bytes.NewReader(state))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return state
	}

	dropped := dropRemovedAttributes(decoded, of)
	if dropped == 0 {
		return state
	}
	encoded, _ := json.Marshal(decoded) // It has just been decoded.
	return encoded
}

// dropRemovedAttributes deletes from a decoded value the attributes that a type lacks, and returns how many there were.
func dropRemovedAttributes(value any, of cty.Type) int {
	dropped := 0
	switch value := value.(type) {
	case []any:
		if !of.IsCollectionType() {
			return 0
		}
		for _, item := range value {
			dropped += dropRemovedAttributes(item, of.ElementType())
		}
	case map[string]any:
		for name, member := range value {
			switch {
			case of.IsMapType():
				dropped += dropRemovedAttributes(member, of.ElementType())
			case of.IsObjectType() && of.HasAttribute(name):
				dropped += dropRemovedAttributes(member, of.AttributeType(name))
			case of.IsObjectType():
				delete(value, name)
				dropped++
			}
		}
	}
	return dropped
}
