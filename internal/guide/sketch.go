package guide

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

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
	// reads are the ways to the outputs that are read.
	reads []way
}

// way lists the fields on a path, outermost first.
type way []*schema.Field

// newSketch is a sketch of a subject in which nothing is set yet.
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

// wayToInput lists the fields on the path to one that users write. It is nil if this side has no such field.
func (s *sketch) wayToInput(path finding.Path) way { return s.side.FieldsAlong(s.root, path.Names()) }

// wayToOutput lists the fields on the path to one that users read. It is nil if this side has no such field.
func (s *sketch) wayToOutput(path finding.Path) way {
	return s.side.FieldsAlong(s.side.Part(s.key, schema.Outputs), path.Names())
}

// typeAtEnd is the type of the values in the last field of a way, with its lists and maps taken off.
func (s *sketch) typeAtEnd(w way) *schema.Type {
	whole := s.side.shownType(w[len(w)-1].Type)
	return s.side.shownType(whole.Innermost())
}

// typeAt is the type of the values in the input at a path, with its lists and maps taken off. The input has to exist.
func (s *sketch) typeAt(path finding.Path) *schema.Type {
	if path.IsEmpty() {
		return s.root
	}
	return s.typeAtEnd(s.wayToInput(path))
}

// enumAt lists the values that the input at a path takes. It is nil if this side has no such input, or it is no enum.
func (s *sketch) enumAt(path finding.Path) []schema.EnumValue {
	if s.wayToInput(path) == nil {
		return nil
	}
	return s.typeAt(path).Enum
}

// canSet reports whether this side has a field at the path, and lets users write it and all the fields around it.
func (s *sketch) canSet(path finding.Path) bool {
	fields := s.wayToInput(path)
	isReadOnly := func(field *schema.Field) bool { return field.Terraform.ReadOnly }
	return fields != nil && !slices.ContainsFunc(fields, isReadOnly)
}

// set adds a field to the sketch, along with the fields around it. It does nothing if users cannot write the field.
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

// leaveOut has the sketch show that a field is not set, by writing the object that would hold it.
func (s *sketch) leaveOut(path finding.Path) {
	s.set(path.Parent())
	s.isLeftOut[path] = true
}

// isUndecided reports whether a field is neither set nor left out on purpose.
func (s *sketch) isUndecided(path finding.Path) bool { return !s.isSet[path] && !s.isLeftOut[path] }

// setPaths lists the paths of all the fields that are set, in order.
func (s *sketch) setPaths() []finding.Path {
	return slices.SortedFunc(maps.Keys(s.isSet), finding.Path.Compare)
}

// setFieldsIn lists the fields that are set in the object at a path, by their names.
// Of a union, only the member that is shown has any.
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

// isTooLarge reports whether the sketch has outgrown any use as an example.
// Types that each require several others would make one that grows exponentially with its depth.
func (s *sketch) isTooLarge() bool {
	const mostFields = 100
	return len(s.isSet) > mostFields
}

// complete sets what the object at a path requires, and does the same in each object that is set in it. Given the sketch
// for after the upgrade, it also sets a field in each object that would be empty, since an empty one looks like a mistake.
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

// setRequiredFields sets the fields that the object at a path requires, except those that are left out on purpose.
// A Kubernetes object that sets anything gets its spec too, which schemas seldom mark as required.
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

// setFiller sets one plain field in the object at a path. It picks one that the upgrade
// leaves alone, so that it does not look like part of the change, unless the whole object is gone afterwards.
func (s *sketch) setFiller(path finding.Path, after *sketch) {
	isObjectGone := after.wayToInput(path) == nil
	filler := s.side.pickPlainField(s.typeAt(path), func(field *schema.Field) bool {
		inner := path.Child(field.Name)
		return s.isUndecided(inner) && !field.Terraform.ReadOnly && (isObjectGone || after.wayToInput(inner) != nil)
	})
	if filler != nil {
		s.set(path.Child(filler.Name))
	}
}

// placeholder is the string that an example gives a field whose value does not matter. It is also the example's own name.
const placeholder = "example"

// valueAt is the JSON that the sketch writes for a plain field, or for the one item in a list or a map:
// the value that it was given, or else one that its type accepts.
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

// keepValue gives a field the JSON value that it had before the upgrade, if the field still takes that.
// A field that has become a string takes the old value in quotes: "1" for 1.
func (s *sketch) keepValue(path finding.Path, old string) {
	t := s.typeAt(path)
	switch {
	case schema.InEnum(t.Enum, old):
		s.values[path] = old
	case len(t.Enum) == 0 && t.Shape == schema.String:
		s.values[path] = cmp.Or(t.Const, `"`+strings.Trim(old, `"`)+`"`)
	}
}
