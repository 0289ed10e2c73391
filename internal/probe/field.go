package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// field is an attribute or a block in its place. The probe gives each block one item, so a path of names is a place.
type field struct {
	*schema.Field
	source    *document.Locator
	path      string
	depth     int
	parent    *field
	children  []*field
	valueType cty.Type
	// nested says that the field holds objects, whose fields are its children.
	nested             bool
	settable, required bool
	// twin is the same field in the other release, where a configuration can set both alike.
	twin *field
	// seed is the config's value, and cty.NilVal without one.
	seed cty.Value

	// The rest is what the old release has shown of the field.
	ties
	supply
}

// body is the fields of a resource, a data source or a provider block in one release.
type body struct {
	root *field
	// fields has each field before its children, and lacks the root.
	fields  []*field
	byPath  map[string]*field
	version uint64
}

func newBody(entry *schema.Entry) (*body, error) {
	subject, err := entry.Decode(entry)
	if err != nil {
		return nil, err
	}
	root := &field{Field: &schema.Field{Type: subject.Part(schema.Body)}, source: document.NewLocator(entry.Value), settable: true, required: true}
	b := &body{root: root, byPath: map[string]*field{"": root}, version: subject.StateVersion}
	b.grow(root)
	return b, nil
}

func (b *body) grow(f *field) {
	inner := f.Type.Innermost()
	if f.nested = inner.Shape == schema.Object; !f.nested {
		f.valueType = ValueType(f.Type)
		return
	}
	types := make(map[string]cty.Type, len(inner.Fields))
	for _, declared := range inner.Fields {
		child := &field{Field: declared, source: f.source, path: finding.ParsePath(f.path).Child(declared.Name).String(), depth: f.depth + 1, parent: f}
		// The SDKs add these two by themselves, and neither says anything of the provider's own code.
		ofTheSDK := f == b.root && (child.Name == "id" && child.Terraform.Computed || child.Name == "timeouts")
		child.settable = f.settable && !child.Terraform.ReadOnly && !ofTheSDK
		child.required = child.Required.IsInput() && child.Terraform.Syntax != schema.Member
		f.children, b.fields, b.byPath[child.path] = append(f.children, child), append(b.fields, child), child
		b.grow(child)
		types[child.Name] = child.valueType
	}
	f.valueType = around(f.Type, cty.Object(types))
}

// id is the top-level attribute of that name, or nil.
func (b *body) id() *field { return b.byPath["id"] }

var scalarTypes = map[schema.Shape]cty.Type{schema.String: cty.String, schema.Number: cty.Number, schema.Boolean: cty.Bool, schema.Any: cty.DynamicPseudoType}

// ValueType is a type as the plugin protocol has it.
func ValueType(t *schema.Type) cty.Type {
	switch inner := t.Innermost(); inner.Shape {
	case schema.Object:
		types := map[string]cty.Type{}
		for _, member := range inner.Fields {
			types[member.Name] = ValueType(member.Type)
		}
		return around(t, cty.Object(types))
	case schema.Tuple:
		var types []cty.Type
		for _, member := range inner.Members {
			types = append(types, ValueType(member))
		}
		return around(t, cty.Tuple(types))
	default:
		return around(t, scalarTypes[inner.Shape])
	}
}

// around puts the lists, sets and maps of t around another type.
func around(t *schema.Type, inner cty.Type) cty.Type {
	switch t.Shape {
	case schema.List:
		return cty.List(around(t.Elem, inner))
	case schema.Set:
		return cty.Set(around(t.Elem, inner))
	case schema.Map:
		return cty.Map(around(t.Elem, inner))
	}
	return inner
}

// pair finds the twins. Where the new release needs a field that the old one lacks, the rest still pair.
func pair(before, after *body) {
	before.root.twin = after.root
	for _, f := range before.fields {
		other := after.byPath[f.path]
		if other != nil && f.parent.twin != nil && f.settable && other.settable && f.nested == other.nested && (f.nested || f.Type.IsWrittenLike(other.Type)) {
			f.twin, other.twin = other, f
		}
	}
}

func (f *field) isLeaf() bool { return !f.nested }

// isAlwaysSet reports whether every configuration that the probe makes has the field, where it has the one around it.
func (f *field) isAlwaysSet() bool { return f.settable && (f.required || f.seed != cty.NilVal) }

func (f *field) isOptional() bool { return !f.isAlwaysSet() }

func (f *field) isNested() bool { return f.nested }

func (f *field) hasTwin() bool { return f.twin != nil }

// isStored reports whether the field has a value in plans and state.
func (f *field) isStored() bool {
	return !f.Terraform.WriteOnly && (f.twin == nil || !f.twin.Terraform.WriteOnly)
}

// holds reports whether other is f, or inside it.
func (f *field) holds(other *field) bool {
	for other != nil && other != f {
		other = other.parent
	}
	return other != nil
}

// withAllInside is the field, and every field that it holds.
func (f *field) withAllInside() selection {
	all := selection{f}
	for _, child := range f.children {
		all = append(all, child.withAllInside()...)
	}
	return all
}

// description is the provider's own prose on the field, which the model does not keep.
func (f *field) description() string {
	if f.Terraform.Syntax != schema.Attribute {
		return ""
	}
	return f.source.Find(f.At).Open().Get("description").Text()
}

// noun is what a message calls the field.
// element is the sort of thing that the field is, for its findings.
func (f *field) element() finding.Element {
	if f.Terraform.Syntax == schema.Block {
		return finding.Block
	}
	return finding.Attribute
}

// in is the field's value inside a whole object. It is null or unknown where a field around it is.
func (f *field) in(whole cty.Value) cty.Value {
	if f.parent == nil {
		return whole
	}
	outer := item(f.parent.in(whole))
	switch {
	case !outer.IsKnown():
		return cty.UnknownVal(f.valueType)
	case outer.IsNull():
		return cty.NullVal(f.valueType)
	}
	return outer.GetAttr(f.Name)
}

// item takes the lists, sets and maps off a value. It is null where they are empty.
func item(value cty.Value) cty.Value {
	for value.IsKnown() && !value.IsNull() && value.Type().IsCollectionType() {
		elements := value.ElementIterator()
		if !elements.Next() {
			return cty.NullVal(value.Type().ElementType())
		}
		_, value = elements.Element()
	}
	return value
}

// where lists the fields that pass every test.
func where(fields []*field, tests ...func(*field) bool) []*field {
	var passed []*field
	for _, f := range fields {
		if !slices.ContainsFunc(tests, func(test func(*field) bool) bool { return !test(f) }) {
			passed = append(passed, f)
		}
	}
	return passed
}

func pathsOf(fields []*field) []string {
	paths := make([]string, len(fields))
	for i, f := range fields {
		paths[i] = f.path
	}
	return paths
}
