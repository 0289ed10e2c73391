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

// additionKeyOf returns the key that matches something removed with the additions that may replace it. For a field, the
// key is its subject and the last name in its path. For a whole subject (an empty path), it is the short name without
// case or plural ending, so acme:index:Queue and acme:mq:Queue share a key.
func additionKeyOf(place finding.Place) additionKey {
	if place.Path.IsEmpty() {
		return additionKey{name: finding.Stem(place.Subject.ShortName())}
	}
	return additionKey{subject: place.Subject, name: place.Path.Leaf()}
}

// successorOf guesses, from names alone, which addition of the release replaces the subject or field that a finding
// removes, so that the entry can point users to it. It returns that subject's name or that field's path, and "" if there
// is none or the finding removes nothing.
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

// movedSubject looks for the successor of a removed subject among the release's additions: a subject of the same sort
// and short name in another module or API group, such as acme:mq:Queue for acme:index:Queue. The successor of a CRD may
// also be a Kubernetes kind. It returns the successor's name, or "" if there is none.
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

// movedField looks for the successor of a removed field among the release's additions: a field with the same name
// elsewhere in the same subject, such as retry.max_count for max_count. It returns that field's path, or an empty path
// if there is none.
func (c *changes) movedField(removed finding.Place) finding.Path {
	for _, added := range c.additions[additionKeyOf(removed)] {
		if added.Path != removed.Path {
			return added.Path
		}
	}
	return finding.Path{}
}

// shortenedField looks for the successor of a removed field among the release's additions: a sibling field whose name
// lacks the old name's first words. For queue_name_prefix it tries name_prefix, and then prefix. It returns that field's
// path, or an empty path if there is none.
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
