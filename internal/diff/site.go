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
	// oldFieldType and newFieldType are the whole types of the field. When a list's items change from strings
	// to integers, the walker compares the items, and the finding speaks of the two lists.
	oldFieldType, newFieldType *schema.Type
	// use is what Pulumi programs do with the place.
	use use
	// ignoresTypeNames says that a finding further out covers any new names of the types inside.
	// A renamed resource's types are renamed with it, and only their contents are then compared.
	ignoresTypeNames bool
	// isEmbeddedMetadata says that the place is the metadata of an embedded object, whose unknown fields the server keeps.
	isEmbeddedMetadata bool
	// declared is what the sources of two Terraform providers declare of the field, or of the subject as a whole.
	declared declaredFields
	// visitedDefinitions holds the pairs of definitions that the walker has followed references into. It is nil in its own entry.
	visitedDefinitions map[[2]*schema.Type]bool
}

// wholeSubject is the site of a finding on a subject as a whole, and not on one of its fields. It must not be changed.
var wholeSubject site

// entryRoot is the place of a whole entry, from which In leads to its keys: entryRoot.In("aliases").
var entryRoot *document.Place

// pointingAt returns a copy of the walker's context whose findings show the line of the given place in the entry. It
// keeps the current line if at is nil, or if the walker has followed a reference into a named type: at is then in
// another entry, so findings go on showing the field that has the reference.
func (s site) pointingAt(at *document.Place) site {
	if s.visitedDefinitions == nil && at != nil {
		s.at = at
	}
	return s
}

// withDirection returns a copy of the walker's context with another direction, for a change that concerns only those
// who write a value, or only those who read it.
func (s site) withDirection(direction schema.Direction) site {
	s.direction = direction
	return s
}

// withTypes returns a copy of the walker's context that records a field's complete old and new types. A finding on a
// change of type shows those, such as "list of strings", even if only the items' type changed.
func (s site) withTypes(before, after *schema.Type) site {
	s.oldFieldType = before
	s.newFieldType = after
	return s
}
