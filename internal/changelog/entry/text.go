package entry

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// entry is findings as one entry tells of them, with each field of a renamed subject under the new name.
func (c *changes) entry(findings []*finding.Finding) phrase.Entry {
	return phrase.Entry{Findings: findings, PlaceOf: c.current}
}

// describe is a topic's entry, as Markdown.
func (c *changes) describe(t mention.Topic) string {
	lead := t.Findings[0]
	entry := c.entry(t.Findings)
	if t.Kind == note.Feature && lead.Path.IsEmpty() && !c.isNewVersion(lead) {
		return entry.AsNewSubjects()
	}

	sentences := []string{entry.AsChanges()}
	if only := phrase.OnlyLanguages(t.Findings); only != "" && t.Kind == note.Notice {
		sentences = append(sentences, only)
	}
	if remedy := c.remedy(t); remedy != "" {
		sentences = append(sentences, remedy)
	}
	return strings.Join(sentences, " ")
}

// remedy is what users should do about a topic, as Markdown, unless its sentences have said so.
func (c *changes) remedy(t mention.Topic) string {
	if t.Kind == note.Feature {
		return ""
	}
	lead := t.Findings[0]
	warning := note.Plain(strings.Join(strings.Fields(lead.Change.Deprecation), " "))
	return phrase.ToDo(lead, phrase.Upgrading{Warning: warning, Successor: c.namesakeOf(lead)})
}

// namesakeOf is what the release adds under the name of something that it removes: in another module, group or block, or shortened.
func (c *changes) namesakeOf(f *finding.Finding) string {
	if !f.Rule.Is(finding.Gone) {
		return ""
	}
	s := mention.SubjectOf(f)
	for _, added := range c.added[lastName(mention.PlaceOf(f))] {
		sameKind := added.Subject.Kind == s.Kind || added.Subject.Kind == schema.KindKind && s.Kind == schema.KindCRD
		switch {
		case f.Path.IsEmpty() && sameKind && mention.IsCalled(s, mention.SubjectOf(added).ShortName()):
			return added.Subject.Name
		case !f.Path.IsEmpty() && added.Path != f.Path:
			return added.Path.String()
		}
	}
	// A sibling may have the name without its first words: name for queue_name.
	for _, rest, more := strings.Cut(f.Path.Leaf(), "_"); more; _, rest, more = strings.Cut(rest, "_") {
		shortened := f.Path.Parent().Child(rest)
		if slices.ContainsFunc(c.added[finding.Place{Subject: s, Path: finding.PathOf(rest)}], func(added *finding.Finding) bool { return added.Path == shortened }) {
			return shortened.String()
		}
	}
	return ""
}

// isNewVersion reports whether a kind that is now served has another version that changed, and so is not new itself.
func (c *changes) isNewVersion(added *finding.Finding) bool {
	return added.Subject.Kind == schema.KindKind && c.changedKinds[mention.SubjectOf(added).ShortName()]
}
