package policy

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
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
	return failing(findings, func(diff.Finding) bool { return true })
}

// failing is the causes of the findings that fail.
func failing(findings []diff.Finding, fails func(diff.Finding) bool) []Cause {
	type identity struct {
		id           string
		waived, safe bool
	}
	var all []*diff.Finding
	for i := range findings {
		if fails(findings[i]) {
			all = append(all, &findings[i])
		}
	}
	var causes []Cause
	for _, group := range lists.Groups(all, func(f *diff.Finding) identity {
		return identity{f.Cause, f.Waived, f.Severity == diff.Safe && !f.Waived}
	}) {
		cause := Cause{group}
		lead := slices.MaxFunc(cause.Findings, func(a, b *diff.Finding) int { return cause.standing(a) - cause.standing(b) })
		copy(cause.Findings[1:], cause.Findings[:slices.Index(cause.Findings, lead)])
		cause.Findings[0] = lead
		causes = append(causes, cause)
	}
	return causes
}

// standing picks a lead among the worst findings: one that affects every SDK, and a resource before its functions and data sources.
func (c Cause) standing(finding *diff.Finding) (points int) {
	for _, merit := range []bool{finding.Severity == c.Findings[0].Severity, finding.Languages == nil, finding.SubjectKind == schema.KindResource} {
		if points *= 2; merit {
			points++
		}
	}
	return points
}
