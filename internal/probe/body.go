package probe

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// body is the tree of fields that one subject has in one release.
// Each trial builds its own, since it writes what it learns into the fields.
type body struct {
	// root stands for the subject as a whole. Its path is empty.
	root *field
	// fields lists every field but the root, each before its children.
	fields []*field
	// byPath finds any field by its dotted path, and the root by "".
	byPath map[string]*field
	// stateVersion is the schema version under which the release stores a resource's state.
	stateVersion uint64
}

// newBody decodes a subject's schema into a tree of fields.
func newBody(entry *schema.Entry) (*body, error) {
	subject, err := entry.Decode(entry)
	if err != nil {
		return nil, err
	}

	root := &field{
		Field:      &schema.Field{Type: subject.Part(schema.Body)},
		source:     document.NewLocator(entry.Value),
		isSettable: true,
		isRequired: true,
	}
	b := &body{root: root, byPath: map[string]*field{"": root}, stateVersion: subject.StateVersion}
	b.addDescendants(root)
	return b, nil
}

// addDescendants builds the tree of attributes and blocks below f from its schema, and indexes each in the body. It
// also gives f and each of those its cty type, which is needed to encode values for the provider.
func (b *body) addDescendants(f *field) {
	inner := f.Type.Innermost()
	if inner.Shape != schema.Object {
		f.valueType = ValueType(f.Type)
		return
	}

	f.holdsObjects = true
	attributeTypes := make(map[string]cty.Type, len(inner.Fields))
	for _, declared := range inner.Fields {
		child := newChild(f, declared)
		f.children = append(f.children, child)
		b.fields = append(b.fields, child)
		b.byPath[child.path] = child

		b.addDescendants(child)
		attributeTypes[child.Name] = child.valueType
	}
	f.valueType = wrapType(f.Type, cty.Object(attributeTypes))
}

// newChild returns the field for an attribute or a block that the schema declares inside parent.
func newChild(parent *field, declared *schema.Field) *field {
	// The SDKs add "id" and "timeouts" by themselves. Neither says anything of the provider's code, so neither is set.
	isComputedID := declared.Name == "id" && declared.Terraform.Computed
	isAddedBySDK := parent.isRoot() && (isComputedID || declared.Name == "timeouts")

	// A member of an object type has no flags of its own, and the probe treats it as optional.
	isObjectMember := declared.Terraform.Syntax == schema.Member

	return &field{
		Field:      declared,
		source:     parent.source,
		path:       finding.ParsePath(parent.path).Child(declared.Name).String(),
		depth:      parent.depth + 1,
		parent:     parent,
		isSettable: parent.isSettable && !declared.Terraform.ReadOnly && !isAddedBySDK,
		isRequired: declared.Required.IsInput() && !isObjectMember,
	}
}

// id returns the subject's top-level attribute "id", or nil if it has none.
func (b *body) id() *field { return b.byPath["id"] }

// nearestField takes a field of the other release, and returns this body's field at the same path.
// If there is none, it returns the innermost one around that path, which may be the root.
func (b *body) nearestField(other *field) *field {
	for b.byPath[other.path] == nil {
		other = other.parent
	}
	return b.byPath[other.path]
}

// linkCounterparts pairs the fields of a subject's old and new release, so that one sample can be sent to both. Two
// fields become each other's counterpart if they have the same path, their parents are paired, and a configuration sets
// them in the same way.
func linkCounterparts(before, after *body) {
	before.root.counterpart = after.root
	for _, oldField := range before.fields {
		newField := after.byPath[oldField.path]
		if newField != nil && oldField.parent.hasCounterpart() && areSetAlike(oldField, newField) {
			oldField.counterpart = newField
			newField.counterpart = oldField
		}
	}
}

// areSetAlike reports whether one entry of a sample can set a field in both releases. Both have to be settable, and
// plain values have to be written alike. Two fields that hold objects always qualify, even if one is a block and the
// other an attribute, since a sample has separate entries for the fields inside.
func areSetAlike(before, after *field) bool {
	if !before.isSettable || !after.isSettable || before.hasInnerFields() != after.hasInnerFields() {
		return false
	}
	return before.hasInnerFields() || before.Type.IsWrittenLike(after.Type)
}
