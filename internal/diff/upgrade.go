package diff

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Upgrade is the two sides of a comparison, with its renames. Findings give their places by the old names,
// and an Upgrade leads from such a place to what stands there on either side.
type Upgrade struct {
	Old, New *schema.Schema
	newNames map[finding.Place]string
}

// NewUpgrade returns an Upgrade for two schemas and the findings of their comparison. It indexes the renames among the
// findings, so that impact analysis and the upgrade guide can look up an old field under its new name.
func NewUpgrade(before, after *schema.Schema, findings []finding.Finding) *Upgrade {
	u := &Upgrade{Old: before, New: after, newNames: map[finding.Place]string{}}
	for i := range findings {
		if name := findings[i].NewName(); name != "" {
			u.newNames[findings[i].Place] = name
		}
	}
	return u
}

// NewNameAt returns the new name of the subject or the field at a place, or "" if it keeps its name.
func (u *Upgrade) NewNameAt(old finding.Place) string { return u.newNames[old] }

// Successor translates a place from its old names to its new ones. The subject, and any field on the path, may have
// been renamed: acme_queue.rule.size may have become acme_topic.rules.size.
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

// Fields returns the old and new versions of the field at a place, which is given by its old names, and follows any
// renames. role says which part of the subject to look in, such as its inputs. A result is nil if its side lacks the
// field.
func (u *Upgrade) Fields(at finding.Place, role schema.Role) (was, is *schema.Field) {
	return fieldAt(u.Old, at, role), fieldAt(u.New, u.Successor(at), role)
}

// fieldAt finds the field at a place in one schema, or returns nil. The role says in which part of the subject to look.
// A subject as a whole is given as a field without a name.
func fieldAt(side *schema.Schema, at finding.Place, role schema.Role) *schema.Field {
	root := side.Part(at.Subject, role)
	switch {
	case root == nil:
		return nil
	case at.Path.IsEmpty():
		return &schema.Field{Type: root}
	}
	return lists.Last(side.FieldsAlong(root, at.Path.Names()))
}
