// Package findingtest makes findings for the tests of what comes after a comparison.
package findingtest

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// At is a finding of a rule at a dotted path in a subject. It states nothing, which is enough for a test that reads no sentence.
func At(rule finding.RuleID, severity finding.Severity, kind schema.SubjectKind, subject, path string) finding.Finding {
	place := finding.Place{Subject: schema.Key{Kind: kind, Name: subject}, Path: finding.ParsePath(path)}
	return finding.Finding{Rule: rule, Severity: severity, Place: place}
}

// Worded is a finding with a sentence of the test's own, as a saved report would give it.
func Worded(f finding.Finding, noun string, change text.Rich) finding.Finding {
	f.Saved = &finding.Saved{Message: noun + " " + f.Name() + " " + change.String(), Noun: noun, Name: f.Name(), Change: change}
	return f
}

// Sentences is gaps as a text report has them.
func Sentences(gaps []finding.Gap) []string { return lists.Map(phrase.Gaps(gaps), text.Rich.String) }
