package decide

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Question names one thing that the new schema demands.
type Question struct {
	// Path has the names of the fields that lead to the place. Lists and maps add no name.
	Path []string
	// Old and New are the types at the place, which tells a list from its items. Old is nil for a new field.
	Old, New *schema.Type
	Keyword  Keyword
	// Rule is the CEL rule in question, if the keyword is Rule.
	Rule schema.CELRule
}

// altersWhatRulesSee reports whether the change in question refuses nothing by itself, but alters the value that
// unchanged rules see. For example, a default that goes from 1 to 0 makes "self.replicas > 0" fail where the field is
// left out. The keyword Reading stands for the other such changes: a type that now takes null, has lost its format, or
// is wider.
func (q Question) altersWhatRulesSee() bool { return q.Keyword == Default || q.Keyword == Reading }

// isAboutNumberFormat reports whether the question is about a format such as int32. The linked API server's code checks
// those, but Kubernetes 1.34 does not, so a refused object would not be refused on every cluster.
func (q Question) isAboutNumberFormat() bool {
	return q.Keyword == Format && q.New.Shape != schema.String
}

// Keyword is a part of a schema that can refuse a value. Besides the constants, it can be the name of a limit,
// such as maxLength, or one of allOf, anyOf, oneOf and not.
type Keyword string

// The keywords.
const (
	Rule       Keyword = "x-kubernetes-validations"
	Type       Keyword = "type"
	Enum       Keyword = "enum"
	Pattern    Keyword = "pattern"
	Format     Keyword = "format"
	MultipleOf Keyword = "multipleOf"
	Nullable   Keyword = "nullable"
	Embedded   Keyword = "x-kubernetes-embedded-resource"
	// Unique stands for what keeps a list's items apart: uniqueItems, or the list type set or map.
	Unique Keyword = "x-kubernetes-list-type"
	// Required asks about the field at the path, and not about the fields inside it.
	Required Keyword = "required"
	// Default asks whether another default for the field at the path makes an object fail a rule that has not changed.
	Default Keyword = "default"
	// Reading asks the same of a type that takes more than before, and so is read in another way: one that takes null,
	// has lost its format, or is wider.
	Reading Keyword = "reading"
	// AllKeywords stands for all of a type's own keywords together.
	AllKeywords Keyword = "all"
)

// Answer is what came of a question. It has evidence if the change was proved breaking.
type Answer struct {
	finding.Proof
	finding.Evidence
}

// step leads from a value to one of its fields, or else to its items.
type step struct {
	name      string
	isToItems bool
}

// routeTo returns the steps from the root of an object to a question's place. The question's path has only names, so
// this adds a step into the items of each list or map: spec.ports.name becomes spec, ports, the items, name. It reports
// false if the two schemas do not have the same lists and maps on the way, or if the new one lacks a field on the
// path.
func routeTo(question Question, oldRoot, newRoot *schema.Type) ([]step, bool) {
	var route []step
	was, is := oldRoot, newRoot
	bothHaveItems := func() bool { return is.Elem != nil && was != nil && was.Shape == is.Shape }
	enterItems := func() {
		route = append(route, step{isToItems: true})
		was, is = was.Elem, is.Elem
	}

	for _, name := range question.Path {
		// A name belongs to the innermost object.
		for bothHaveItems() {
			enterItems()
		}
		route = append(route, step{name: name})
		was, is = memberType(was, name), memberType(is, name)
		if is == nil {
			return nil, false // The new schema has no field of this name.
		}
	}

	// The path ends at a field, but the question may be about that field's items. question.New points into the new
	// schema, so the place is reached when the pointers are equal.
	for is != question.New {
		if !bothHaveItems() {
			return nil, false
		}
		enterItems()
	}
	return route, true
}

// memberType returns the type that an object or a map has for a name, or nil if it has none.
func memberType(t *schema.Type, name string) *schema.Type {
	if t != nil && t.Shape == schema.Map {
		return t.Elem
	}
	if field := fieldOf(t, name); field != nil {
		return field.Type
	}
	return nil
}
