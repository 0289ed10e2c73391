package entry

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Adviser tells users what to do about each of an upgrade's findings, in the words of a changelog's entries.
type Adviser struct{ changes *changes }

// NewAdviser takes all the findings, since what stands in for one thing may be told by another.
func NewAdviser(findings []finding.Finding) Adviser { return Adviser{newChanges(findings)} }

// Remedy is Markdown, and empty where the finding's own sentence says what to do.
func (a Adviser) Remedy(f *finding.Finding) string {
	return a.changes.remedy(mention.Topic{Kind: entryKind(f), Findings: []*finding.Finding{f}})
}

// Namesake is the subject or the path that is new and may take the place of what a finding removes, or "".
func (a Adviser) Namesake(f *finding.Finding) string { return a.changes.namesakeOf(f) }

// Untold is the findings, less the breaking and risky causes that a release's notes tell all of.
func Untold(findings []finding.Finding, notes []note.Note) []finding.Finding {
	c := newChanges(findings)
	topics, told := c.topics(), map[string]bool{}
	for _, t := range topics {
		for _, f := range t.Findings {
			told[f.Cause] = true
		}
	}
	for _, t := range mention.Untold(c.findings, topics, notes) {
		for _, f := range t.Findings {
			told[f.Cause] = false
		}
	}
	return slices.DeleteFunc(c.findings, func(f finding.Finding) bool { return f.Severity != finding.Safe && told[f.Cause] })
}
