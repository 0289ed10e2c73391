package guide

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// sketch is the least that a user would write for one subject on one side of the upgrade.
// It says which fields are set and which outputs are read, and can then be written as HCL or as YAML.
type sketch struct {
	side *fieldIndex
	key  schema.Key
	// role is the part of the subject that is written: its inputs, or a Pulumi provider's config.
	role schema.Role
	// root is the type of that part. It is nil if this side lacks the subject.
	root *schema.Type

	// isSet has the paths of the fields that are set, and namesIn has their names by the path of the object that holds them.
	isSet   map[finding.Path]bool
	namesIn map[finding.Path][]string
	// isLeftOut has the fields whose absence the sketch is to show, and which complete therefore does not add.
	isLeftOut map[finding.Path]bool
	// values has the JSON of the values that matter. Any other field gets a placeholder.
	values map[finding.Path]string
	// reads has the chain of fields to each output that is read.
	reads []fieldChain
	// alias, unless empty, is the former token that a Pulumi resource names among its options.
	alias string
}

// fieldChain lists the fields on a path, outermost first.
type fieldChain []*schema.Field

// path returns the names of a chain of nested fields as a path, such as rule.port.
func (c fieldChain) path() finding.Path {
	return finding.PathOf(lists.Map(c, func(field *schema.Field) string { return field.Name })...)
}

// isSecret reports whether the value at the end of the chain is a secret, or inside one.
func (c fieldChain) isSecret() bool {
	return slices.ContainsFunc(c, func(field *schema.Field) bool { return field.Secret })
}

// newSketch returns an empty sketch: a model of the code that an example shows for one subject, on one side of the
// upgrade. role is the part of the subject that the code sets, usually its inputs. The sketch's root is nil if this
// side lacks the subject.
func newSketch(side *fieldIndex, key schema.Key, role schema.Role) *sketch {
	root := side.Part(key, role)
	if root == nil && side.Find(key) != nil {
		// A subject without any inputs can still be declared.
		root = schema.NewObject(nil)
	}
	return &sketch{
		side:      side,
		key:       key,
		role:      role,
		root:      root,
		isSet:     map[finding.Path]bool{},
		namesIn:   map[finding.Path][]string{},
		isLeftOut: map[finding.Path]bool{},
		values:    map[finding.Path]string{},
	}
}

// isEmpty reports whether the example that is being sketched neither sets a field nor reads an output yet.
func (s *sketch) isEmpty() bool { return len(s.isSet) == 0 && len(s.reads) == 0 }

// fieldsAlongPath returns the schema's fields along the path to an input of the example's subject, outermost first. It
// returns nil if the example's side of the upgrade has no such input.
func (s *sketch) fieldsAlongPath(path finding.Path) fieldChain {
	return s.side.FieldsAlong(s.root, path.Names())
}

// fieldsToOutput returns the schema's fields along the path to an output of the example's subject, outermost first. It
// returns nil if the example's side of the upgrade has no such output.
func (s *sketch) fieldsToOutput(path finding.Path) fieldChain {
	return s.side.FieldsAlong(s.side.Part(s.key, schema.Outputs), path.Names())
}

// typeAtEnd returns the type of the value that an example shows for the last of a chain of nested fields. For a list or
// a map, that is the type of its elements.
func (s *sketch) typeAtEnd(chain fieldChain) *schema.Type {
	whole := s.side.shownType(chain[len(chain)-1].Type)
	return s.side.shownType(whole.Innermost())
}

// typeAt returns the type of the value that an example writes for the input at a path, which has to exist. For a list
// or a map, that is the type of its elements. The empty path gives the object of all the subject's inputs.
func (s *sketch) typeAt(path finding.Path) *schema.Type {
	if path.IsEmpty() {
		return s.root
	}
	return s.typeAtEnd(s.fieldsAlongPath(path))
}

// enumAt returns the allowed values of the input at a path, so that an example can show one that the upgrade removes.
// It returns nil if the example's side of the upgrade has no such input, or it is not an enum.
func (s *sketch) enumAt(path finding.Path) []schema.EnumValue {
	if s.fieldsAlongPath(path) == nil {
		return nil
	}
	return s.typeAt(path).Enum
}

// canSet reports whether an example may set the field at a path: the field exists on the example's side of the upgrade,
// and neither it nor any of its parents is read-only.
func (s *sketch) canSet(path finding.Path) bool {
	return schema.IsSettable(s.fieldsAlongPath(path))
}

// set makes an example set the field at a path, and the parent fields that contain it. It does nothing if the field
// does not exist or is read-only.
func (s *sketch) set(path finding.Path) {
	if !s.canSet(path) {
		return
	}
	for !path.IsEmpty() && !s.isSet[path] {
		parent := path.Parent()
		s.isSet[path] = true
		s.namesIn[parent] = append(s.namesIn[parent], path.Leaf())
		path = parent
	}
}

// leaveOut makes an example show that a field is not set, as before an upgrade that makes it required. The field's
// parent is written, and the field is marked so that it is not filled in later.
func (s *sketch) leaveOut(path finding.Path) {
	s.set(path.Parent())
	s.isLeftOut[path] = true
}

// isUndecided reports whether an example neither sets a field nor leaves it out on purpose, so that it is free to be
// filled in.
func (s *sketch) isUndecided(path finding.Path) bool { return !s.isSet[path] && !s.isLeftOut[path] }

// setPaths returns the sorted paths of all the fields that an example sets.
func (s *sketch) setPaths() []finding.Path {
	return slices.SortedFunc(maps.Keys(s.isSet), finding.Path.Compare)
}

// setFieldsIn returns the fields that an example sets in the object at a path, sorted by name. For a union, only the
// fields of the member that the example shows are returned.
func (s *sketch) setFieldsIn(path finding.Path) []*schema.Field {
	object := s.typeAt(path)

	var fields []*schema.Field
	for _, name := range slices.Sorted(slices.Values(s.namesIn[path])) {
		if field := object.Field(name); field != nil {
			fields = append(fields, field)
		}
	}
	return fields
}

// isTooLarge reports whether an example sets too many fields to be of use to a reader. Without this limit, types that
// each require several others would make it grow exponentially with its depth.
func (s *sketch) isTooLarge() bool {
	const mostFields = 100
	return len(s.isSet) > mostFields
}

// complete makes an example valid by setting the required fields of the object at a path, and of each object that is
// set within it. For the "before" example, after is its "after" counterpart, and an object that would be empty then
// gets one field too, since an empty one looks like a mistake. For the "after" example, after is nil.
func (s *sketch) complete(path finding.Path, after *sketch) {
	const deepest = 8 // A type may require itself.
	if len(path.Names()) > deepest || s.isTooLarge() {
		return
	}

	s.setRequiredFields(path)
	if after != nil && !path.IsEmpty() && len(s.setFieldsIn(path)) == 0 {
		s.setFiller(path, after)
	}
	for _, field := range s.setFieldsIn(path) {
		s.complete(path.Child(field.Name), after)
	}
}

// setRequiredFields makes an example set the required fields of the object at a path, except those that it leaves out
// on purpose. A Kubernetes manifest that sets anything gets a spec too, which schemas seldom mark as required.
func (s *sketch) setRequiredFields(path finding.Path) {
	for _, field := range s.side.requiredFields(s.typeAt(path)) {
		if s.isTooLarge() {
			return
		}
		if s.isUndecided(path.Child(field.Name)) {
			s.set(path.Child(field.Name))
		}
	}

	spec := finding.PathOf("spec")
	if path.IsEmpty() && s.key.Kind == schema.KindKind && len(s.isSet) > 0 && s.isUndecided(spec) {
		s.set(spec)
	}
}

// setFiller sets one scalar field in an object of the "before" example that would otherwise be empty, and look like a
// mistake. It picks a field that also exists after the upgrade, so that it does not seem to be part of the change. If
// the whole object is removed, any field will do.
func (s *sketch) setFiller(path finding.Path, after *sketch) {
	isObjectGone := after.fieldsAlongPath(path) == nil
	filler := s.side.pickPlainField(s.typeAt(path), func(field *schema.Field) bool {
		inner := path.Child(field.Name)
		return s.isUndecided(inner) && !field.Terraform.ReadOnly && (isObjectGone || after.fieldsAlongPath(inner) != nil)
	})
	if filler != nil {
		s.set(path.Child(filler.Name))
	}
}

// placeholder is the string that an example gives a field whose value does not matter. It is also the example's own name.
const placeholder = "example"

// valueAt returns, as JSON, the value that an example writes for the scalar field at a path, or for the one item of a
// list or a map there. That is the value that was chosen to show a change, or else a simple one that the field's type
// accepts.
func (s *sketch) valueAt(path finding.Path) string {
	t := s.typeAt(path)
	isNumber := t.Shape == schema.Integer || t.Shape == schema.Number
	switch {
	case s.values[path] != "":
		return s.values[path]
	case t.Const != "":
		return t.Const
	case len(t.Enum) > 0:
		return t.Enum[0].Value
	case t.Shape == schema.Boolean:
		return "true"
	case isNumber && t.Validation != nil:
		return strconv.FormatFloat(max(t.Validation.Bounds["minimum"], 1), 'f', -1, 64)
	case isNumber:
		return "1"
	}
	return strconv.Quote(placeholder)
}

// keepValue gives a field of the "after" example the JSON value that it has in the "before" example, so that the two do
// not differ needlessly. It does so for an enum that still has the value, and for a string, which gets it in quotes:
// "1" for 1. Any other field is left to get its usual example value.
func (s *sketch) keepValue(path finding.Path, old string) {
	t := s.typeAt(path)
	switch {
	case schema.InEnum(t.Enum, old):
		s.values[path] = old
	case len(t.Enum) == 0 && t.Shape == schema.String:
		s.values[path] = cmp.Or(t.Const, `"`+strings.Trim(old, `"`)+`"`)
	}
}
