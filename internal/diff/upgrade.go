package diff

import (
	"cmp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// Place is a subject, or a field in it under its old name.
type Place struct {
	Subject schema.Key
	Path    string
}

// In is the place of a field inside p.
func (p Place) In(name string) Place { return Place{p.Subject, Child(p.Path, name)} }

// Names is the path's names, and empty for the subject itself.
func (p Place) Names() []string {
	return strings.FieldsFunc(p.Path, func(r rune) bool { return r == '.' })
}

// Place is what the finding is about.
func (f *Finding) Place() Place { return Place{f.Key(), f.Path} }

// NewName is the name that the finding gives its place, and empty where that keeps its own.
func (f *Finding) NewName() string {
	if f.Rule.Is(Rename) || f.Rule == CardinalityChanged {
		return f.Replacement
	}
	return ""
}

// Upgrade is the two sides of a comparison, for those who follow a place from one to the other.
type Upgrade struct {
	Old, New *schema.Schema
	newNames map[Place]string
}

// NewUpgrade takes the renames from the comparison's findings.
func NewUpgrade(before, after *schema.Schema, findings []Finding) *Upgrade {
	u := &Upgrade{Old: before, New: after, newNames: map[Place]string{}}
	for i := range findings {
		if name := findings[i].NewName(); name != "" {
			u.newNames[findings[i].Place()] = name
		}
	}
	return u
}

// Successor is a place as the new side names it.
func (u *Upgrade) Successor(old Place) Place {
	was := Place{Subject: old.Subject}
	is := was
	is.Subject.Name = cmp.Or(u.newNames[was], old.Subject.Name)
	for _, name := range old.Names() {
		was = was.In(name)
		is = is.In(cmp.Or(u.newNames[was], name))
	}
	return is
}

// Fields gives a place's field on each side, or nil where a side lacks it. A subject itself is a field without a name.
func (u *Upgrade) Fields(at Place, role schema.Role) (was, is *schema.Field) {
	return fieldAt(u.Old, at, role), fieldAt(u.New, u.Successor(at), role)
}

func fieldAt(side *schema.Schema, at Place, role schema.Role) *schema.Field {
	root := side.Part(at.Subject, role)
	switch way := side.Way(root, at.Names()); {
	case root == nil || way == nil:
		return nil
	case len(way) == 0:
		return &schema.Field{Type: root}
	default:
		return way[len(way)-1]
	}
}
