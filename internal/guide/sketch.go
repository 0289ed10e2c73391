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

// sketch is the least that a user would write for one object on one side, as the paths of its fields.
type sketch struct {
	side *schema.Schema
	key  schema.Key
	role schema.Role
	root *schema.Type
	// fields is true for what is set, and false for what is to be left out.
	fields map[finding.Path]bool
	// literals has the JSON of the values that are not just placeholders.
	literals map[finding.Path]string
	// reads are the ways to the outputs that are read.
	reads [][]*schema.Field
}

func newSketch(side *schema.Schema, key schema.Key, role schema.Role) *sketch {
	s := &sketch{side: side, key: key, role: role, root: side.Part(key, role), fields: map[finding.Path]bool{}, literals: map[finding.Path]string{}}
	if s.root == nil && side.Find(key) != nil {
		s.root = schema.NewObject(nil)
	}
	return s
}

func (s *sketch) way(root *schema.Type, path finding.Path) []*schema.Field {
	return s.side.FieldsAlong(root, path.Names())
}

// typeAt is what a field that is there holds, without its lists and maps. Of a union it is the first member.
func (s *sketch) typeAt(path finding.Path) *schema.Type {
	if path.IsEmpty() {
		return s.root
	}
	way := s.way(s.root, path)
	return s.inner(way[len(way)-1].Type)
}

func (s *sketch) inner(t *schema.Type) *schema.Type { return s.chosen(s.chosen(t).Innermost()) }

// chosen is the body of a type or, for a union, of its first object or else its first member.
func (s *sketch) chosen(t *schema.Type) *schema.Type {
	if t = s.side.Body(t); t.Shape != schema.Union || len(t.Members) == 0 {
		return t
	}
	at := slices.IndexFunc(t.Members, func(member *schema.Type) bool { return s.side.Body(member).Shape == schema.Object })
	return s.side.Body(t.Members[max(at, 0)])
}

// set adds a field, with those around it. It reports whether this side lets users write it.
func (s *sketch) set(path finding.Path) bool {
	way := s.way(s.root, path)
	if way == nil || slices.ContainsFunc(way, func(field *schema.Field) bool { return field.Terraform.ReadOnly }) {
		return false
	}
	for ; !path.IsEmpty(); path = path.Parent() {
		s.fields[path] = true
	}
	return true
}

func (s *sketch) leaveOut(path finding.Path) {
	if s.set(path.Parent()) && !s.fields[path] {
		s.fields[path] = false
	}
}

func (s *sketch) written() []finding.Path {
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(s.fields), finding.Path.Compare), func(path finding.Path) bool { return !s.fields[path] })
}

// members lists the fields that are set in an object.
func (s *sketch) members(path finding.Path) []*schema.Field {
	return slices.DeleteFunc(slices.Clone(s.typeAt(path).Fields), func(field *schema.Field) bool { return !s.fields[path.Child(field.Name)] })
}

// complete adds what is required. With another side, it gives an object that would be empty one field that the upgrade leaves alone.
func (s *sketch) complete(other *sketch) { s.fill(finding.Path{}, other) }

func (s *sketch) fill(path finding.Path, other *sketch) {
	const deepest = 8
	if len(path.Names()) > deepest {
		return
	}
	object := s.typeAt(path)
	for _, field := range object.Fields {
		isSpec := path.IsEmpty() && field.Name == "spec" && s.key.Kind == schema.KindKind
		if _, isDecided := s.fields[path.Child(field.Name)]; !isDecided && (field.Required.IsInput() && field.Default == "" || isSpec && len(s.members(finding.Path{})) > 0) {
			s.set(path.Child(field.Name))
		}
	}
	if other != nil && !path.IsEmpty() && len(s.members(path)) == 0 {
		if filler := s.sample(object, func(field *schema.Field) bool {
			_, isDecided := s.fields[path.Child(field.Name)]
			return !isDecided && !field.Terraform.ReadOnly && (other.way(other.root, path) == nil || other.way(other.root, path.Child(field.Name)) != nil)
		}); filler != nil {
			s.set(path.Child(filler.Name))
		}
	}
	for _, field := range s.members(path) {
		s.fill(path.Child(field.Name), other)
	}
}

// sample picks a plain field of an object that suits, or gives nil.
func (s *sketch) sample(object *schema.Type, suits func(*schema.Field) bool) *schema.Field {
	plain := slices.DeleteFunc(slices.Clone(object.Fields), func(field *schema.Field) bool {
		return !s.side.Body(field.Type).IsScalar() || field.Deprecation.Is || field.Secret || !suits(field)
	})
	if len(plain) == 0 {
		return nil
	}
	return plain[max(slices.IndexFunc(plain, func(field *schema.Field) bool { return field.Name == "name" }), 0)]
}

// read has both sides read an output, down to a plain value where they share one. One that is gone is only read before.
func (s *sketch) read(path finding.Path, other *sketch, otherPath finding.Path) {
	was, is := s.way(s.side.Part(s.key, schema.Outputs), path), other.way(other.side.Part(other.key, schema.Outputs), otherPath)
	if was == nil {
		return
	}
	if is != nil {
		newObject := other.inner(is[len(is)-1].Type)
		if leaf := s.sample(s.inner(was[len(was)-1].Type), func(field *schema.Field) bool { return newObject.Field(field.Name) != nil }); leaf != nil {
			was, is = append(was, leaf), append(is, newObject.Field(leaf.Name))
		}
		other.reads = append(other.reads, is)
	}
	s.reads = append(s.reads, was)
}

func (s *sketch) enumAt(path finding.Path) []schema.EnumValue {
	if s.way(s.root, path) == nil {
		return nil
	}
	return s.typeAt(path).Enum
}

// literal is the JSON of a plain field's value, or of its one item.
func (s *sketch) literal(path finding.Path) string {
	switch t := s.typeAt(path); {
	case s.literals[path] != "":
		return s.literals[path]
	case t.Const != "":
		return t.Const
	case len(t.Enum) > 0:
		return t.Enum[0].Value
	case t.Shape == schema.Boolean:
		return "true"
	case t.Shape != schema.Integer && t.Shape != schema.Number:
		return `"example"`
	case t.Validation != nil:
		return strconv.FormatFloat(max(t.Validation.Bounds["minimum"], 1), 'f', -1, 64)
	}
	return "1"
}

// keep gives a field the value that it had on the old side, where that fits or can be quoted to.
func (s *sketch) keep(path finding.Path, old string) {
	t := s.typeAt(path)
	switch {
	case schema.InEnum(t.Enum, old):
		s.literals[path] = old
	case len(t.Enum) == 0 && t.Shape == schema.String:
		s.literals[path] = cmp.Or(t.Const, `"`+strings.Trim(old, `"`)+`"`)
	}
}
