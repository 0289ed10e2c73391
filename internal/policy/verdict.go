// Package policy turns findings into a verdict: configured severities, waivers and the release gate.
package policy

import (
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Verdict is a judged set of findings. Package report writes it, for people and for programs.
type Verdict struct {
	// Title says what was compared or scanned.
	Title text.Rich
	// Summary counts findings, and Causes the edits that they come from.
	Summary, Causes Summary
	Bump            versioning.Bump
	// Release is the gate's decision, under check.
	Release  *Release
	Findings []finding.Finding
	Gaps     []finding.Gap
	// Unseen names what the schemas could not show, for the headline.
	Unseen finding.Unseen
	// Warnings are about the run rather than the schemas, such as a waiver that matches nothing.
	Warnings []text.Rich
	// Conclusion is a sentence that ends the report, such as the releases that accept every manifest.
	Conclusion text.Rich
	// SuggestedPlan and SuggestedWaivers are config text to paste. One plans the release
	// that takes the breaks, and the other waives what fails the run.
	SuggestedPlan, SuggestedWaivers string
	// Inspection says that no two releases were compared, so reports show no bump.
	Inspection bool
	// Incomplete says that a schema was skipped, or a file could not be read, so the run cannot pass.
	Incomplete bool
	// Impact is set where the findings are the places in a user's files that an upgrade hits.
	Impact *Impact
	// Fixed are the hits that "impact --fix" has mended. They are not among Findings, and count for nothing.
	Fixed []finding.Finding
}

// Impact counts the breaking and risky causes of an upgrade that hit nothing.
type Impact struct {
	// Unrelated do not concern the files, and Undecided may concern what the files do not show.
	Unrelated int `json:"unrelated"`
	Undecided int `json:"undecided"`
	// UndecidedFixed counts those of Undecided whose hits this run has fixed.
	UndecidedFixed int `json:"undecidedFixed,omitzero"`
	// Unvalidated counts the Kubernetes objects that the old release does not serve, and that were not validated in full.
	Unvalidated int `json:"unvalidated,omitzero"`
	// IsWorthFixing says that --fix, which was not given, has edits to make. A saved report has that in its conclusion.
	IsWorthFixing bool `json:"-"`
	// IsDryRun says that the hits which are marked as fixed would be, and that no file was written.
	IsDryRun bool `json:"dryRun,omitzero"`
}

// sentence returns the last sentence of an impact report, which counts the breaking and risky changes that hit nothing
// in the user's files. anyHit says that the report lists hits above it, so these are called "other" changes.
func (i Impact) sentence(anyHit bool) string {
	noun := "breaking or risky change"
	if anyHit {
		noun = "other " + noun
	}
	verb := "do"
	if i.Unrelated == 1 {
		verb = "does"
	}
	unrelated := fmt.Sprintf("%s %s not concern these files", text.Count(i.Unrelated, noun), verb)

	switch {
	case i.Unrelated == 0 && i.Undecided == 0:
		return "The upgrade has no " + noun + "s."
	case i.Unrelated == 0:
		return text.Count(i.Undecided, noun) + " could not be checked against these files."
	case i.Undecided == 0:
		return unrelated + "."
	}
	return fmt.Sprintf("%s, and %d more could not be checked against them.", unrelated, i.Undecided)
}

// Skip records the schemas that could not be compared, each as a sentence that says why. The verdict is then incomplete.
func (v *Verdict) Skip(reasons []text.Rich) {
	if len(reasons) == 0 {
		return
	}
	v.Incomplete = true
	v.Warnings = slices.Concat(reasons, v.Warnings)
	v.Conclusion = text.Richf("This report is incomplete: %s could not be compared.", text.Count(len(reasons), "schema"))
}

// Summary counts findings or causes. A waived one counts only as waived.
type Summary struct {
	Breaking int `json:"breaking"`
	Risky    int `json:"risky"`
	Safe     int `json:"safe"`
	Waived   int `json:"waived"`
}

// Add adds n to the count that a finding belongs to: that of its severity, or that of the waived.
func (s *Summary) Add(f *finding.Finding, n int) {
	switch {
	case f.IsWaived():
		s.Waived += n
	case f.Severity == finding.Breaking:
		s.Breaking += n
	case f.Severity == finding.Risky:
		s.Risky += n
	default:
		s.Safe += n
	}
}

// NewVerdict builds a verdict from findings that already have their final severities and waivers. It sorts them, counts
// them and their causes, and works out the bump that they need from 1.0 on.
func NewVerdict(title text.Rich, result finding.Result) Verdict {
	result.Findings = slices.Clone(result.Findings)
	return newVerdictInPlace(title, result)
}

// newVerdictInPlace is NewVerdict for a caller whose list of findings nobody else holds. It sorts that list and keeps
// it, since copying thousands of findings takes a noticeable part of a run.
func newVerdictInPlace(title text.Rich, result finding.Result) Verdict {
	verdict := Verdict{
		Title:    title,
		Bump:     versioning.BumpNone,
		Findings: result.Findings,
		Gaps:     slices.Concat(result.Coverage, result.Gaps),
		Unseen:   result.Unseen,
	}
	finding.Sort(verdict.Findings)

	for i := range verdict.Findings {
		f := &verdict.Findings[i]
		f.EnsureCause()
		verdict.Summary.Add(f, 1)
		verdict.Bump = versioning.Larger(verdict.Bump, BumpFor(f))
	}
	for _, cause := range finding.Causes(verdict.Findings) {
		verdict.Causes.Add(cause.Lead(), 1)
	}
	return verdict
}

// OpenDefects lists the causes that no version number makes acceptable, and that have not been waived.
func (v Verdict) OpenDefects() []finding.Cause {
	return finding.CausesOf(v.Findings, (*finding.Finding).IsOpenDefect)
}
