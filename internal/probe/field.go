package probe

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// field is an attribute or a block at its place in a subject. The probe gives each block one item,
// so a path of names such as "rule.port" needs no index to name a place.
type field struct {
	*schema.Field
	// source finds the field in the provider's schema as that was dumped.
	source *document.Locator
	path   string
	// depth is 0 for the root, 1 for a top-level field, and so on.
	depth    int
	parent   *field
	children []*field
	// valueType is the field's type as the plugin protocol has it.
	valueType cty.Type

	// holdsObjects says that the field is a block or an attribute of objects, whose fields are its children.
	holdsObjects bool
	// isSettable says that the probe may set the field in a configuration.
	isSettable bool
	// isRequired says that the schema requires the field wherever its parent is set.
	isRequired bool
	// counterpart is the same field in the other release. It is nil unless a configuration can set both alike.
	counterpart *field
	// seed is the config's value for the field, and cty.NilVal without one.
	seed cty.Value

	// The rest is what the trial has learnt about the field. It is kept on the old release's fields.
	conflictsAndNeeds
	valueSearch
}

// isRoot reports whether the field stands for the whole subject.
func (f *field) isRoot() bool { return f.parent == nil }

// hasInnerFields reports whether the field holds objects, and so has fields inside it.
func (f *field) hasInnerFields() bool { return f.holdsObjects }

// isLeaf reports whether the field holds plain values, such as a string or a list of numbers.
func (f *field) isLeaf() bool { return !f.holdsObjects }

// isBlock reports whether a configuration writes the field as a block, and not as an attribute.
func (f *field) isBlock() bool { return f.Terraform.Syntax == schema.Block }

// isNearTheTop reports whether the field is at the top level or directly inside a field that is. To save time, the
// probe keeps its rarer tests to these fields, such as whether removing one replaces the resource. Plans that reach
// deeper are larger and so slower, and seldom show more.
func (f *field) isNearTheTop() bool { return f.depth <= 2 }

// hasCounterpart reports whether the other release has this field too, in a form that the same configuration can set.
func (f *field) hasCounterpart() bool { return f.counterpart != nil }

// hasSeed reports whether the config file gives the field a real value (a seed), to be used in place of invented ones.
func (f *field) hasSeed() bool { return f.seed != cty.NilVal }

// isAlwaysSet reports whether the probe sets the field wherever it sets its parent, because the schema requires it or
// the config file gives it a value (a seed).
func (f *field) isAlwaysSet() bool { return f.isSettable && (f.isRequired || f.hasSeed()) }

// isOptional reports whether the probe may leave the field out.
func (f *field) isOptional() bool { return !f.isAlwaysSet() }

// hasOptionalSeed reports whether the config file gives a value (a seed) to a field that the schema does not require.
// The probe then always sets the field, and so does not see what happens without it.
func (f *field) hasOptionalSeed() bool { return f.isAlwaysSet() && !f.isRequired }

// isKeptInState reports whether the field has a value in plans and state. It has none if either release makes it
// write-only.
func (f *field) isKeptInState() bool {
	if f.hasCounterpart() && f.counterpart.Terraform.WriteOnly {
		return false
	}
	return !f.Terraform.WriteOnly
}

// contains reports whether other is f itself, or is inside it at any depth.
func (f *field) contains(other *field) bool {
	for ; other != nil; other = other.parent {
		if other == f {
			return true
		}
	}
	return false
}

// withDescendants lists the field and every field inside it, each before its children.
func (f *field) withDescendants() selection {
	all := selection{f}
	for _, child := range f.children {
		all = append(all, child.withDescendants()...)
	}
	return all
}

// itemCount is how often the probe repeats the one item of a nested field: once, unless the schema demands more.
func (f *field) itemCount() int { return int(max(f.Terraform.MinItems, 1)) }

// description returns the provider's own prose on an attribute. It is read from the dump, since the model does not keep it.
func (f *field) description() string {
	if f.Terraform.Syntax != schema.Attribute {
		return ""
	}
	return f.source.Find(f.At).Open().Get("description").Text()
}

// element returns what a finding calls the field: a block or an attribute.
func (f *field) element() finding.Element {
	if f.isBlock() {
		return finding.Block
	}
	return finding.Attribute
}

// valueIn returns the field's value in a whole configuration or state, looking into the first item of each block on
// the way. The value is null or unknown if a field around it is.
func (f *field) valueIn(whole cty.Value) cty.Value {
	if f.isRoot() {
		return whole
	}

	outer := firstItem(f.parent.valueIn(whole))
	switch {
	case !outer.IsKnown():
		return cty.UnknownVal(f.valueType)
	case outer.IsNull():
		return cty.NullVal(f.valueType)
	}
	return outer.GetAttr(f.Name)
}

// pathsOf lists the dotted paths of some fields.
func pathsOf(fields []*field) []string {
	return lists.Map(fields, func(f *field) string { return f.path })
}
