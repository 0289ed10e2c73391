package policy

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Cause is one edit, with its findings: what people count, read and waive. Where config waives
// some of an edit's findings or makes them safe, those form a Cause of their own.
type Cause struct {
	// Findings are worst first, and the first stands for them all.
	Findings []*diff.Finding
}

// Lead is the finding that stands for the cause.
func (c Cause) Lead() *diff.Finding { return c.Findings[0] }

// Causes groups sorted findings, and keeps their order.
func Causes(findings []diff.Finding) []Cause {
	type identity struct {
		id           string
		waived, safe bool
	}
	var causes []Cause
	index := map[identity]int{}
	for i := range findings {
		finding := &findings[i]
		key := identity{finding.Cause, finding.Waived, finding.Severity == diff.Safe && !finding.Waived}
		at, known := index[key]
		if !known {
			at, index[key], causes = len(causes), len(causes), append(causes, Cause{})
		}
		causes[at].Findings = append(causes[at].Findings, finding)
	}
	for _, cause := range causes {
		// A resource leads its functions and data sources.
		at := slices.IndexFunc(cause.Findings, func(f *diff.Finding) bool { return f.SubjectKind == schema.KindResource })
		if at > 0 && cause.Findings[at].Severity == cause.Lead().Severity {
			lead := cause.Findings[at]
			copy(cause.Findings[1:], cause.Findings[:at])
			cause.Findings[0] = lead
		}
	}
	return causes
}

// failing is the causes of the findings that fail.
func failing(findings []diff.Finding, fails func(diff.Finding) bool) []Cause {
	var failed []diff.Finding
	for _, finding := range findings {
		if fails(finding) {
			failed = append(failed, finding)
		}
	}
	return Causes(failed)
}
