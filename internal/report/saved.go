package report

import (
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/wire"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// JSON is a verdict as programs read it, and as users save it. docs/reports.md describes its fields.
type JSON struct {
	FormatVersion    int             `json:"formatVersion"`
	Title            string          `json:"title,omitempty"`
	Summary          policy.Summary  `json:"summary"`
	Causes           policy.Summary  `json:"causes,omitzero"`
	Bump             versioning.Bump `json:"bump"`
	Release          *policy.Release `json:"release,omitempty"`
	Findings         []wire.Finding  `json:"findings"`
	NotChecked       []string        `json:"notChecked"`
	Unseen           finding.Unseen  `json:"unseen,omitempty"`
	Warnings         []string        `json:"warnings,omitempty"`
	Conclusion       string          `json:"conclusion,omitempty"`
	SuggestedPlan    string          `json:"suggestedPlan,omitempty"`
	SuggestedWaivers string          `json:"suggestedWaivers,omitempty"`
	Inspection       bool            `json:"inspection,omitzero"`
	Incomplete       bool            `json:"incomplete,omitzero"`
	Impact           *policy.Impact  `json:"impact,omitempty"`
}

// JSONOf gives a verdict its JSON form, in which findings and gaps have their sentences.
func JSONOf(verdict policy.Verdict) JSON {
	return JSON{
		FormatVersion:    wire.FormatVersion,
		Title:            verdict.Title.String(),
		Summary:          verdict.Summary,
		Causes:           verdict.Causes,
		Bump:             verdict.Bump,
		Release:          verdict.Release,
		Findings:         append(wire.Encode(verdict.Findings), wire.Encode(verdict.Fixed)...),
		NotChecked:       notChecked(verdict),
		Unseen:           verdict.Unseen,
		Warnings:         text.Strings(verdict.Warnings),
		Conclusion:       verdict.Conclusion.String(),
		SuggestedPlan:    verdict.SuggestedPlan,
		SuggestedWaivers: verdict.SuggestedWaivers,
		Inspection:       verdict.Inspection,
		Incomplete:       verdict.Incomplete,
		Impact:           verdict.Impact,
	}
}

// ReadJSON opens a saved report, and refuses a file that is none or that has another format version.
func ReadJSON(file source.File) (policy.Verdict, error) {
	documents, err := document.Parse(file, document.RootOnly)
	if err != nil {
		return policy.Verdict{}, err
	}
	if len(documents) != 1 || !documents[0].Get("formatVersion").Exists() || !documents[0].Get("findings").Exists() {
		return policy.Verdict{}, fmt.Errorf("%s: this is not a report from schemadiff --format json", file.Name)
	}

	root := documents[0]
	var saved JSON
	if err := document.Decode(root.Value, &saved); err != nil {
		return policy.Verdict{}, err
	}
	if saved.FormatVersion != wire.FormatVersion {
		return policy.Verdict{}, root.Get("formatVersion").Errorf(
			"the report's formatVersion is %d, and this release reads %d", saved.FormatVersion, wire.FormatVersion)
	}
	for i, f := range saved.Findings {
		if !f.Severity.IsValid() {
			return policy.Verdict{}, root.Get("findings").Open().Members[i].Errorf("%q is not a severity", f.Severity)
		}
	}
	return saved.verdict(), nil
}

// verdict converts a saved JSON report back into a verdict, so that it can be shown in another format. The counts, and
// normally the bump, are recomputed from the findings, which someone may have edited.
func (j JSON) verdict() policy.Verdict {
	fixed, findings := finding.SplitFixed(lists.Map(j.Findings, wire.Finding.Decode))
	verdict := policy.NewVerdict(text.Plain(j.Title), finding.Result{
		Findings: findings,
		Gaps:     lists.Map(j.NotChecked, func(sentence string) finding.Gap { return finding.SavedGap(sentence) }),
		Unseen:   j.Unseen,
	})
	verdict.Release = j.Release
	verdict.Warnings = lists.Map(j.Warnings, text.Plain)
	verdict.Conclusion = text.Plain(j.Conclusion)
	verdict.SuggestedPlan = j.SuggestedPlan
	verdict.SuggestedWaivers = j.SuggestedWaivers
	verdict.Inspection = j.Inspection
	verdict.Incomplete = j.Incomplete
	verdict.Impact = j.Impact
	verdict.Fixed = fixed

	// The saved bump is kept where the findings do not determine it. Before 1.0 the gate needs only
	// a minor bump for a break, and a scan of manifests (an inspection) needs none.
	hasOwnBump := j.Release != nil || j.Inspection
	if hasOwnBump && slices.Contains(versioning.Bumps(), j.Bump) {
		verdict.Bump = j.Bump
	}
	return verdict
}
