package k8sversions

import (
	"maps"
	"slices"
	"strings"
)

// definition gives the releases in which a type has each of its fields.
type definition map[string]map[link]Releases

// link is what a field holds. The zero link is a value with no fields to check.
type link struct {
	// nesting has a '[' for each list and a '{' for each map around the target, outermost first.
	nesting string
	target  string
}

// Shape is a place inside a kind, across releases. Its type may differ from one to the next.
type Shape struct {
	table *Table
	links map[link]Releases
}

// Shape is the top of an API's manifests.
func (t *Table) Shape(api *API) Shape {
	shape := Shape{table: t, links: map[link]Releases{}}
	for name, releases := range api.Definitions {
		shape.add(link{target: name}, releases.And(api.Served))
	}
	return shape
}

func (s Shape) add(to link, releases Releases) {
	if !releases.IsEmpty() {
		s.links[to] = s.links[to].Or(releases)
	}
}

// Releases are those in which the place exists.
func (s Shape) Releases() Releases {
	var all Releases
	for _, releases := range s.links {
		all = all.Or(releases)
	}
	return all
}

// Closed is the releases in which the place is an object that has only the fields its type declares.
func (s Shape) Closed() Releases {
	var closed Releases
	for from, releases := range s.links {
		if from.nesting == "" && from.target != "" {
			closed = closed.Or(releases)
		}
	}
	return closed
}

// HasFields reports whether the place, or what its lists and maps hold, has declared fields in any release.
func (s Shape) HasFields() bool {
	for from := range s.links {
		if from.target != "" {
			return true
		}
	}
	return false
}

// Member is the place under a key: a field of an object, or any entry of a map.
func (s Shape) Member(name string) Shape {
	inner := s.inside("{")
	for from, releases := range s.links {
		if from.nesting == "" {
			for to, present := range s.table.types[from.target][name] {
				inner.add(to, releases.And(present))
			}
		}
	}
	return inner
}

// Item is the place of a list's items.
func (s Shape) Item() Shape { return s.inside("[") }

func (s Shape) inside(bracket string) Shape {
	inner := Shape{table: s.table, links: map[link]Releases{}}
	for from, releases := range s.links {
		if rest, ok := strings.CutPrefix(from.nesting, bracket); ok {
			inner.add(link{rest, from.target}, releases)
		}
	}
	return inner
}

// innermost looks through lists and maps, as a dotted path does.
func (s Shape) innermost() Shape {
	inner := Shape{table: s.table, links: map[link]Releases{}}
	for from, releases := range s.links {
		inner.add(link{target: from.target}, releases)
	}
	return inner
}

// Field follows field names joined by dots, through lists and maps. The empty path is the place itself.
func (s Shape) Field(path string) Shape {
	if path == "" {
		return s
	}
	for name := range strings.SplitSeq(path, ".") {
		s = s.innermost().Member(name)
	}
	return s
}

// Names lists the fields that the place has in any release, through lists and maps.
func (s Shape) Names() []string {
	names := map[string]bool{}
	for from, releases := range s.links {
		for name, links := range s.table.types[from.target] {
			for _, present := range links {
				if !present.And(releases).IsEmpty() {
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

func (s Shape) walk(prefix string, around []string, visit func(path string, field, parent Shape) bool) {
	outer := around
	for from := range s.links {
		if slices.Contains(outer, from.target) {
			return
		}
		if from.target != "" {
			around = append(slices.Clip(around), from.target)
		}
	}
	for _, name := range s.Names() {
		if field := s.innermost().Member(name); visit(prefix+name, field, s) {
			field.walk(prefix+name+".", around, visit)
		}
	}
}
