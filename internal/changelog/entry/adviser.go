package entry

import "github.com/schemarelease/schemarelease/internal/finding"

// Adviser tells users what to do about each finding of an upgrade.
// An upgrade guide uses it to give the same advice as the changelog.
type Adviser struct{ changes *changes }

// NewAdviser returns an Adviser, which gives an upgrade guide the same advice on each finding as the changelog has. It
// needs all of the release's findings, since the advice for a removed field may point to a field that another finding
// adds.
func NewAdviser(findings []finding.Finding) Adviser { return Adviser{newChanges(findings)} }

// Remedy returns advice, in Markdown, on what users should do about a finding, for an upgrade guide. It is empty if the
// finding's own sentence already gives the advice, or if there is nothing to do.
func (a Adviser) Remedy(f *finding.Finding) string { return a.changes.remedyFor(f) }

// Namesake guesses, from names alone, which new subject or field replaces the one that a finding removes, so that an
// upgrade guide can suggest it: "acme:mq:Queue" for acme:index:Queue, or "name" for queue_name. It returns "" if there
// is none.
func (a Adviser) Namesake(f *finding.Finding) string { return a.changes.successorOf(f) }
