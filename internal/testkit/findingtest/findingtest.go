// Package findingtest makes findings for the tests of what comes after a comparison.
package findingtest

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// At returns a test finding of a rule, at a dotted path such as "rule.port" in a subject. It has no statement of what
// changed, so it suits only tests that do not read the finding's sentence.
func At(rule finding.RuleID, severity finding.Severity, kind schema.SubjectKind, subject, path string) finding.Finding {
	place := finding.Place{Subject: schema.Key{Kind: kind, Name: subject}, Path: finding.ParsePath(path)}
	return finding.Finding{Rule: rule, Severity: severity, Place: place}
}

// Worded returns f with a sentence that the test chooses, made of the noun, the finding's name and the change, such as
// "was removed". The words are stored as if read from a saved report, so the test does not depend on the real wording.
func Worded(f finding.Finding, noun string, change text.Rich) finding.Finding {
	f.Saved = &finding.Saved{Message: noun + " " + f.Name() + " " + change.String(), Noun: noun, Name: f.Name(), Change: change}
	return f
}

// Sentences returns the plain sentences that a text report prints for some gaps, for a test to compare.
func Sentences(gaps []finding.Gap) []string { return lists.Map(phrase.Gaps(gaps), text.Rich.String) }
