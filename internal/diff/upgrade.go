package diff

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Upgrade is the two sides of a comparison, for those who follow a place from one to the other.
type Upgrade struct {
	Old, New *schema.Schema
	newNames map[finding.Place]string
}

// NewUpgrade takes the renames from the comparison's findings.
func NewUpgrade(before, after *schema.Schema, findings []finding.Finding) *Upgrade {
	u := &Upgrade{Old: before, New: after, newNames: map[finding.Place]string{}}
	for i := range findings {
		if name := findings[i].NewName(); name != "" {
			u.newNames[findings[i].Place] = name
		}
	}
	return u
}

// Successor is a place as the new side names it.
func (u *Upgrade) Successor(old finding.Place) finding.Place {
	was := finding.Place{Subject: old.Subject}
	is := was
	is.Subject.Name = cmp.Or(u.newNames[was], old.Subject.Name)
	for _, name := range old.Path.Names() {
		was = was.In(name)
		is = is.In(cmp.Or(u.newNames[was], name))
	}
	return is
}

// Fields gives a place's field on each side, or nil where a side lacks it. A subject itself is a field without a name.
func (u *Upgrade) Fields(at finding.Place, role schema.Role) (was, is *schema.Field) {
	return fieldAt(u.Old, at, role), fieldAt(u.New, u.Successor(at), role)
}

func fieldAt(side *schema.Schema, at finding.Place, role schema.Role) *schema.Field {
	root := side.Part(at.Subject, role)
	switch way := side.FieldsAlong(root, at.Path.Names()); {
	case root == nil || way == nil:
		return nil
	case len(way) == 0:
		return &schema.Field{Type: root}
	default:
		return way[len(way)-1]
	}
}
