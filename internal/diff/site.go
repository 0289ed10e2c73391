package diff

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// site is what a walker knows of the place that it has come to, apart from its path. It is passed down by value,
// so what one step changes holds only below that step. The zero site is the subject as a whole.
type site struct {
	// at is the place in the walker's entry whose line a finding shows.
	at        *document.Place
	direction schema.Direction
	role      schema.Role
	// element is the sort of thing at the place. Where it is not set, the format and the direction decide.
	element finding.Element
	// before and after are the whole types of the field. When a list's items change from strings
	// to integers, the walker compares the items, and the finding speaks of the two lists.
	before, after *schema.Type
	// use is what Pulumi programs do with the place.
	use use
	// ignoresTypeNames says that a finding further out covers any new names of the types inside.
	// A renamed resource's types are renamed with it, and only their contents are then compared.
	ignoresTypeNames bool
	// entered holds the pairs of definitions that the walker has followed references into. It is nil in its own entry.
	entered map[[2]*schema.Type]bool
}

// entryRoot is the place of a whole entry, from which In leads to its keys: entryRoot.In("aliases").
var entryRoot *document.Place

// pointingAt is the site with its findings pointing at a place, if that is known. Inside a definition that a
// reference led to, the place belongs to another entry, so findings go on pointing at the field with the reference.
func (s site) pointingAt(at *document.Place) site {
	if s.entered == nil && at != nil {
		s.at = at
	}
	return s
}

// withDirection is the site for a change that concerns only those who write the value, or only those who read it.
func (s site) withDirection(direction schema.Direction) site {
	s.direction = direction
	return s
}

// withTypes is the site with the field's whole old and new types, which findings about a change of type speak of.
func (s site) withTypes(before, after *schema.Type) site {
	s.before = before
	s.after = after
	return s
}
