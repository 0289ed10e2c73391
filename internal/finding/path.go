package finding

import "strings"

// Path leads from a subject to one of its fields, by the names on the way: spec, ports, name. Lists and
// maps add no step. The zero Path is empty, and stands for the subject itself. Paths compare with ==.
type Path struct {
	// joined has dots between the names. A dot inside a name is held as innerDot.
	joined string
}

// innerDot is a byte that UTF-8 never holds. It lets a CRD's field be called "app.kubernetes.io/name".
const innerDot = "\xff"

// PathOf is the path through fields of these names.
func PathOf(names ...string) Path {
	var path Path
	for _, name := range names {
		path = path.Child(name)
	}
	return path
}

// ParsePath reads a path as String writes it. It takes every dot for the end of a name.
func ParsePath(dotted string) Path { return Path{dotted} }

// String is the names joined by dots, as reports and waivers write a path.
func (p Path) String() string { return strings.ReplaceAll(p.joined, innerDot, ".") }

// IsEmpty reports whether the path stands for the subject itself.
func (p Path) IsEmpty() bool { return p.joined == "" }

// IsNested reports whether the path leads to a field inside another field.
func (p Path) IsNested() bool { return strings.Contains(p.joined, ".") }

// Child is the path of a field inside the one at p.
func (p Path) Child(name string) Path {
	return p.Join(Path{strings.ReplaceAll(name, ".", innerDot)})
}

// Join is the path that follows p, and then rest.
func (p Path) Join(rest Path) Path {
	switch {
	case p.IsEmpty():
		return rest
	case rest.IsEmpty():
		return p
	}
	return Path{p.joined + "." + rest.joined}
}

// Parent is the path without its last name.
func (p Path) Parent() Path {
	lastDot := strings.LastIndexByte(p.joined, '.')
	return Path{p.joined[:max(lastDot, 0)]}
}

// Leaf is the last name, or "" for the empty path.
func (p Path) Leaf() string {
	lastDot := strings.LastIndexByte(p.joined, '.')
	return Path{p.joined[lastDot+1:]}.String()
}

// Names lists the names in order. The empty path has none.
func (p Path) Names() []string {
	if p.IsEmpty() {
		return nil
	}
	names := strings.Split(p.joined, ".")
	for i, name := range names {
		names[i] = Path{name}.String()
	}
	return names
}

// IsWithin reports whether p equals the path outer, or leads to a field inside it. For example, spec.ports.name is within
// spec.ports. Every path is within the empty one.
func (p Path) IsWithin(outer Path) bool {
	return outer.IsEmpty() || p == outer || strings.HasPrefix(p.joined, outer.joined+".")
}

// Compare orders paths as their strings.
func (p Path) Compare(other Path) int { return strings.Compare(p.String(), other.String()) }

// Equal reports whether two paths are the same, as == does. It exists for go-cmp in tests, which cannot
// compare the unexported field.
func (p Path) Equal(other Path) bool { return p == other }
