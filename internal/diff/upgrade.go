package diff

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Upgrade is the two sides of a comparison, with its renames. Findings give their places by the old names,
// and an Upgrade leads from such a place to what stands there on either side.
type Upgrade struct {
	Old, New *schema.Schema
	newNames map[finding.Place]string
}

// NewUpgrade joins two schemas with the renames that the findings of their comparison tell of.
func NewUpgrade(before, after *schema.Schema, findings []finding.Finding) *Upgrade {
	u := &Upgrade{Old: before, New: after, newNames: map[finding.Place]string{}}
	for i := range findings {
		if name := findings[i].NewName(); name != "" {
			u.newNames[findings[i].Place] = name
		}
	}
	return u
}

// Successor is a place of the old side as the new side names it. The subject, and any field on the way, may have been
// renamed: acme_queue.rule.size may have become acme_topic.rules.size.
func (u *Upgrade) Successor(old finding.Place) finding.Place {
	was := old.Whole()
	is := was
	is.Subject.Name = cmp.Or(u.newNames[was], old.Subject.Name)

	for _, name := range old.Path.Names() {
		was = was.In(name)
		is = is.In(cmp.Or(u.newNames[was], name))
	}
	return is
}

// Fields gives the field at a place of the old side, and the same field on the new side. Each is nil where its side lacks it.
func (u *Upgrade) Fields(at finding.Place, role schema.Role) (was, is *schema.Field) {
	return fieldAt(u.Old, at, role), fieldAt(u.New, u.Successor(at), role)
}

// fieldAt finds the field at a place in one schema, or gives nil. The role says in which part of the subject to look.
// A subject as a whole is given as a field without a name.
func fieldAt(side *schema.Schema, at finding.Place, role schema.Role) *schema.Field {
	root := side.Part(at.Subject, role)
	switch {
	case root == nil:
		return nil
	case at.Path.IsEmpty():
		return &schema.Field{Type: root}
	}
	return lastOf(side.FieldsAlong(root, at.Path.Names()))
}
