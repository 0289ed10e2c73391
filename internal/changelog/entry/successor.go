package entry

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// additionKey is what an addition has in common with something removed whose place it may take. For a field, that is
// its subject and its own name. For a subject, it is the stem of its short name, and the key's subject is zero.
type additionKey struct {
	subject schema.Key
	name    string
}

// additionKeyOf is the key under which an addition at a place is listed, or a successor for that place is looked up.
func additionKeyOf(place finding.Place) additionKey {
	if place.Path.IsEmpty() {
		return additionKey{name: finding.Stem(place.Subject.ShortName())}
	}
	return additionKey{subject: place.Subject, name: place.Path.Leaf()}
}

// successorOf guesses, from names alone, what the release adds in place of something that a finding removes.
// It returns that subject's name or that field's path, and "" if there is none or the finding removes nothing.
func (c *changes) successorOf(f *finding.Finding) string {
	if !f.Rule.Is(finding.Gone) {
		return ""
	}
	removed := mention.PlaceOf(f)
	if removed.Path.IsEmpty() {
		return c.movedSubject(removed.Subject)
	}

	if moved := c.movedField(removed); !moved.IsEmpty() {
		return moved.String()
	}
	return c.shortenedField(removed).String()
}

// movedSubject names a new subject of the same kind and short name as one that was removed, in another module or
// API group: acme:mq:Queue for acme:index:Queue. A CRD may give way to a Kubernetes kind. It is "" if there is none.
func (c *changes) movedSubject(removed schema.Key) string {
	for _, added := range c.additions[additionKeyOf(finding.Place{Subject: removed})] {
		isSameKind := added.Subject.Kind == removed.Kind
		isKindOfCRD := added.Subject.Kind == schema.KindKind && removed.Kind == schema.KindCRD
		if (isSameKind || isKindOfCRD) && mention.IsCalled(removed, added.Subject.ShortName()) {
			return added.Subject.Name
		}
	}
	return ""
}

// movedField is the path of a new field with the name of one that was removed, elsewhere in the same subject:
// retry.max_count for max_count. It is empty if there is none.
func (c *changes) movedField(removed finding.Place) finding.Path {
	for _, added := range c.additions[additionKeyOf(removed)] {
		if added.Path != removed.Path {
			return added.Path
		}
	}
	return finding.Path{}
}

// shortenedField is the path of a new field beside one that was removed, whose name is that one's without its first words.
// For queue_name_prefix it tries name_prefix, and then prefix. It is empty if there is none.
func (c *changes) shortenedField(removed finding.Place) finding.Path {
	words := strings.Split(removed.Path.Leaf(), "_")
	for dropped := 1; dropped < len(words); dropped++ {
		sibling := removed.Parent().In(strings.Join(words[dropped:], "_"))
		isSibling := func(added *finding.Finding) bool { return added.Path == sibling.Path }
		if slices.ContainsFunc(c.additions[additionKeyOf(sibling)], isSibling) {
			return sibling.Path
		}
	}
	return finding.Path{}
}
