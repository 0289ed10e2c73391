package k8sversions

import (
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// definition holds the fields of one type: for each field's name, its types, and the releases in which it has each.
type definition map[string]map[fieldType]kuberelease.Releases

// add records that a field holds a type in some releases. The releases are kept for each of a field's types, since its
// type may change from one release to another.
func (d definition) add(field string, holds fieldType, releases kuberelease.Releases) {
	if d[field] == nil {
		d[field] = map[fieldType]kuberelease.Releases{}
	}
	d[field][holds] = d[field][holds].Or(releases)
}

// fieldType is what a field holds. The zero fieldType is a value with no fields to check, such as a string.
type fieldType struct {
	// nesting has a mark for each list and each map around the object, outermost first: "[{" is a list of maps.
	nesting string
	// object is the name of a definition in the table.
	object string
}

// goName returns the name of the object's Go type, without its group and version: "Container" for "core.v1.Container".
func (t fieldType) goName() string { return t.object[strings.LastIndexByte(t.object, '.')+1:] }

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
	types map[fieldType]kuberelease.Releases
	// gates holds the feature gates of this place, and those whose paths lead through it.
	gates []GateUse
}

// emptyShape returns a Shape, which describes one path in a kind across Kubernetes releases, that exists in no release.
// Callers then add each type that the path has.
func (t *Table) emptyShape() Shape {
	return Shape{table: t, types: map[fieldType]kuberelease.Releases{}}
}

// Shape returns the description of a kind's top-level object in every Kubernetes release that serves it. From there,
// Member, Item and Field step to the fields inside, to find out which releases have each.
func (t *Table) Shape(api *API) Shape {
	shape := t.emptyShape()
	for name, releases := range api.Definitions {
		shape.addType(fieldType{object: name}, releases.And(api.Served))
	}
	return shape
}

// addType records that the path which s describes, such as a Pod's spec.containers, has type t in some Kubernetes
// releases. An empty set of releases is not recorded, so that every type in s exists in some release.
func (s Shape) addType(t fieldType, releases kuberelease.Releases) {
	if !releases.IsEmpty() {
		s.types[t] = s.types[t].Or(releases)
	}
}

// Releases returns the Kubernetes releases that have the field which s describes, with whatever type.
func (s Shape) Releases() kuberelease.Releases {
	var all kuberelease.Releases
	for _, releases := range s.types {
		all = all.Or(releases)
	}
	return all
}

// ReleasesWithFixedFields returns the Kubernetes releases in which the field that s describes is an object with a fixed
// set of fields, rather than a map, a list or a scalar. Only in those releases can a manifest's key there be an unknown
// field.
func (s Shape) ReleasesWithFixedFields() kuberelease.Releases {
	var closed kuberelease.Releases
	for t, releases := range s.types {
		if t.nesting == "" && t.object != "" {
			closed = closed.Or(releases)
		}
	}
	return closed
}

// HasFields reports whether, in any Kubernetes release, the field that s describes holds an object with declared
// fields, directly or inside lists and maps. If not, as for a ConfigMap's data, there is nothing inside it to check.
func (s Shape) HasFields() bool {
	for t := range s.types {
		if t.object != "" {
			return true
		}
	}
	return false
}

// Is reports whether, in any Kubernetes release, s describes an object of the Go type with the given name, such as
// "Container", in whichever group and version.
func (s Shape) Is(goName string) bool {
	for t := range s.types {
		if t.nesting == "" && t.goName() == goName {
			return true
		}
	}
	return false
}

// Member steps from the object or map that s describes to the value under one of its keys, as from a Pod's spec to
// "containers". In the Kubernetes releases where s is a map, any key exists. In those where it is an object, the key
// exists only if the object has a field of that name. The result's Releases says where that is.
func (s Shape) Member(name string) Shape {
	member := s.elementOf(mapMark)
	member.gates = s.gatesUnder(name)
	for parentType, parentReleases := range s.types {
		if parentType.nesting != "" {
			continue // A list or a map has no named fields.
		}
		for memberType, memberReleases := range s.table.definitionOf(parentType.object)[name] {
			member.addType(memberType, parentReleases.And(memberReleases))
		}
	}
	return member
}

// Item steps from the list that s describes to its items, as from a Pod's spec.containers to one container. The result
// exists only in the Kubernetes releases where s is a list.
func (s Shape) Item() Shape { return s.elementOf(listMark) }

// elementOf steps from the collection that s describes to what it holds: a list's items if mark is listMark, or a map's
// values if it is mapMark. A type's nesting has one such mark for each list and map around its object, so the step
// removes the first. The result exists only in the Kubernetes releases where s is that sort of collection.
func (s Shape) elementOf(mark string) Shape {
	element := s.table.emptyShape()
	element.gates = s.gates
	for t, releases := range s.types {
		if rest, ok := strings.CutPrefix(t.nesting, mark); ok {
			element.addType(fieldType{nesting: rest, object: t.object}, releases)
		}
	}
	return element
}

// innermost steps through all the lists and maps of the field that s describes, to the object inside them. A dotted
// path such as "spec.containers.image" needs that, since it does not mention that containers is a list.
func (s Shape) innermost() Shape {
	inner := s.table.emptyShape()
	inner.gates = s.gates
	for t, releases := range s.types {
		inner.addType(fieldType{object: t.object}, releases)
	}
	return inner
}

// Field steps from s along a dotted path such as "spec.containers.image", through any lists and maps on the way. The
// result tells which Kubernetes releases have that field. The empty path gives s itself.
func (s Shape) Field(path string) Shape {
	if path == "" {
		return s
	}
	for name := range strings.SplitSeq(path, ".") {
		s = s.innermost().Member(name)
	}
	return s
}

// Names returns the sorted names of the fields inside the object that s describes, in any Kubernetes release that has
// the object. For a list or a map, they are the fields of what it holds.
func (s Shape) Names() []string {
	names := map[string]bool{}
	for parentType, parentReleases := range s.types {
		for name, fieldTypes := range s.table.definitionOf(parentType.object) {
			for _, fieldReleases := range fieldTypes {
				if !fieldReleases.And(parentReleases).IsEmpty() {
					names[name] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Walk calls visit for every field below s that any Kubernetes release has, with its dotted path, parents first. It
// descends into a field only if visit returns true, and never into a type from inside that same type. The
// supported-version matrix uses it to list a kind's fields.
func (s Shape) Walk(visit func(path string, field, parent Shape) bool) { s.walk("", nil, visit) }

// walk is the recursion of Walk: it calls visit for each field below s, and descends where visit returns true. prefix
// is the path of s with a final dot, such as "spec.". enclosing names the types on the way to s. Meeting one of them
// again ends the descent, since a type such as JSONSchemaProps holds itself.
func (s Shape) walk(prefix string, enclosing []string, visit func(path string, field, parent Shape) bool) {
	enclosingTypes := slices.Clip(enclosing)
	for t := range s.types {
		if slices.Contains(enclosing, t.object) {
			return
		}
		if t.object != "" {
			enclosingTypes = append(enclosingTypes, t.object)
		}
	}

	for _, name := range s.Names() {
		field := s.innermost().Member(name)
		goesInside := visit(prefix+name, field, s)
		if goesInside {
			field.walk(prefix+name+".", enclosingTypes, visit)
		}
	}
}
