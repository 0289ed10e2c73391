package entry

import "github.com/schemarelease/schemarelease/internal/finding"

// Adviser tells users what to do about each finding of an upgrade.
// An upgrade guide uses it to give the same advice as the changelog.
type Adviser struct{ changes *changes }

// NewAdviser makes the adviser for an upgrade.
// It needs all the findings, since one may add what takes the place of another's removal.
func NewAdviser(findings []finding.Finding) Adviser { return Adviser{newChanges(findings)} }

// Remedy says in Markdown what to do about a finding.
// It is empty where the finding's own sentence says so, or there is nothing to do.
func (a Adviser) Remedy(f *finding.Finding) string { return a.changes.remedyFor(f) }

// Namesake guesses, from names alone, the new subject or field that may take the place of what a finding removes:
// "acme:mq:Queue" for acme:index:Queue, or "name" for queue_name. It is "" if there is none.
func (a Adviser) Namesake(f *finding.Finding) string { return a.changes.successorOf(f) }
