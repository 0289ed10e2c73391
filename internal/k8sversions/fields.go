package k8sversions

import (
	"maps"
	"slices"
	"strings"
)

// definition holds the fields of one type: for each field's name, its types, and the releases in which it has each.
type definition map[string]map[fieldType]Releases

// fieldType is what a field holds. The zero fieldType is a value with no fields to check, such as a string.
type fieldType struct {
	// nesting has a mark for each list and each map around the object, outermost first: "[{" is a list of maps.
	nesting string
	// object is the name of a definition in the table.
	object string
}

// These are the marks in a fieldType's nesting.
const (
	listMark = "["
	mapMark  = "{"
)

// Shape is a place inside a kind, such as a Pod's spec.containers, across all releases.
// Its type may differ from one release to the next.
type Shape struct {
	table *Table
	// types holds each type that the place has, with the releases in which it has it.
	types map[fieldType]Releases
}

// emptyShape returns a place that exists in no release yet.
func (t *Table) emptyShape() Shape {
	return Shape{table: t, types: map[fieldType]Releases{}}
}

// Shape returns the top of an API's manifests, from which Member, Item and Field lead to the places inside.
func (t *Table) Shape(api *API) Shape {
	shape := t.emptyShape()
	for name, releases := range api.Definitions {
		shape.addType(fieldType{object: name}, releases.And(api.Served))
	}
	return shape
}

// addType records that the place has a type in some releases, unless there are none.
func (s Shape) addType(t fieldType, releases Releases) {
	if !releases.IsEmpty() {
		s.types[t] = s.types[t].Or(releases)
	}
}

// Releases returns the releases in which the place exists, with whatever type.
func (s Shape) Releases() Releases {
	var all Releases
	for _, releases := range s.types {
		all = all.Or(releases)
	}
	return all
}

// Closed returns the releases in which the place is an object that has only the fields its type declares.
// In those, any other key in a manifest is an unknown field.
func (s Shape) Closed() Releases {
	var closed Releases
	for t, releases := range s.types {
		if t.nesting == "" && t.object != "" {
			closed = closed.Or(releases)
		}
	}
	return closed
}

// HasFields reports whether the place, or what its lists and maps hold, has declared fields in any release.
func (s Shape) HasFields() bool {
	for t := range s.types {
		if t.object != "" {
			return true
		}
	}
	return false
}

// Member returns the place under a key of a manifest. In the releases where s is a map, that is any of its entries.
// In those where s is an object, it is the field of that name, if the object has one.
func (s Shape) Member(name string) Shape {
	member := s.elementOf(mapMark)
	for parentType, parentReleases := range s.types {
		if parentType.nesting != "" {
			continue
		}
		for memberType, memberReleases := range s.table.types[parentType.object][name] {
			member.addType(memberType, parentReleases.And(memberReleases))
		}
	}
	return member
}

// Item returns the place of a list's items. It exists in the releases where s is a list.
func (s Shape) Item() Shape { return s.elementOf(listMark) }

// elementOf returns the place of a list's items if mark is listMark, or that of a map's values if it is mapMark.
// It exists only in the releases where s is such a collection.
func (s Shape) elementOf(mark string) Shape {
	element := s.table.emptyShape()
	for t, releases := range s.types {
		if rest, ok := strings.CutPrefix(t.nesting, mark); ok {
			element.addType(fieldType{nesting: rest, object: t.object}, releases)
		}
	}
	return element
}

// innermost returns what the place holds inside all its lists and maps, which a dotted path such as
// "spec.containers.image" passes through without naming them.
func (s Shape) innermost() Shape {
	inner := s.table.emptyShape()
	for t, releases := range s.types {
		inner.addType(fieldType{object: t.object}, releases)
	}
	return inner
}

// Field follows a path such as "spec.containers.image", through lists and maps. The empty path is the place itself.
func (s Shape) Field(path string) Shape {
	if path == "" {
		return s
	}
	for name := range strings.SplitSeq(path, ".") {
		s = s.innermost().Member(name)
	}
	return s
}

// Names lists, in order, the fields that the place has in any release. It looks through lists and maps.
func (s Shape) Names() []string {
	names := map[string]bool{}
	for parentType, parentReleases := range s.types {
		for name, fieldTypes := range s.table.types[parentType.object] {
			for _, fieldReleases := range fieldTypes {
				if !fieldReleases.And(parentReleases).IsEmpty() {
					names[name] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Walk visits every field below the place, parents first, and goes into those for which visit is true.
// It does not go into a type from inside that same type.
func (s Shape) Walk(visit func(path string, field, parent Shape) bool) { s.walk("", nil, visit) }

// walk visits the fields below a place, whose path with a final dot is prefix. The types that enclose the place are in
// enclosing, and meeting one again ends the walk, since a type such as JSONSchemaProps holds itself.
func (s Shape) walk(prefix string, enclosing []string, visit func(path string, field, parent Shape) bool) {
	enclosingFields := slices.Clip(enclosing)
	for t := range s.types {
		if slices.Contains(enclosing, t.object) {
			return
		}
		if t.object != "" {
			enclosingFields = append(enclosingFields, t.object)
		}
	}

	for _, name := range s.Names() {
		field := s.innermost().Member(name)
		goesInside := visit(prefix+name, field, s)
		if goesInside {
			field.walk(prefix+name+".", enclosingFields, visit)
		}
	}
}
