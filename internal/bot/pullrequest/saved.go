package pullrequest

import (
	"context"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/report"
)

const (
	// impactTitle is the title of a saved report that "schemadiff impact" made.
	impactTitle = "What this upgrade hits in the repository's files."
	// incompleteReport stands for the schemas that a saved report's own run skipped.
	incompleteReport = "The run that made this report could not compare every schema."
)

// judgeSavedReport takes the pull request's findings from the JSON report that --report names. An ordinary run keeps
// the report's verdict. A privileged run, which may hold secrets and post for a fork, cannot trust that verdict, since
// the pull request's own config may have produced it. It drops the report's waivers, and judges the findings again by
// the base branch's config.
func (r *run) judgeSavedReport(ctx context.Context, addedWaivers []config.Waiver) (judgement, error) {
	saved, err := r.readSavedReport(ctx)
	if err != nil {
		return judgement{}, err
	}
	result := finding.Result{Findings: saved.Findings, Gaps: saved.Gaps, Unseen: saved.Unseen}
	if !r.privileged {
		return r.judgementFromVerdict(ctx, saved, result), nil
	}

	clearWaivers(result.Findings)
	if saved.Impact != nil { // The report is from "schemadiff impact", and lists hits.
		options := policy.Options{Now: r.Now, FailOn: r.FailOn}
		verdict := policy.JudgeHits(r.cfg, impactTitle, result, *saved.Impact, saved.Incomplete, options)
		return r.judgementFromVerdict(ctx, verdict, result), nil
	}

	comparison := plan.Comparison{Result: result}
	if saved.Incomplete {
		comparison.Skipped = []text.Rich{incompleteReport}
	}
	return r.judgeComparison(ctx, comparison, addedWaivers), nil
}

// readSavedReport opens the JSON report that --report names, and gives it a fixed title.
// Its own title may name commits, which would change the comment with every push.
func (r *run) readSavedReport(ctx context.Context) (policy.Verdict, error) {
	set, err := r.Sources.Read(ctx, r.Report)
	if err != nil {
		return policy.Verdict{}, err
	}
	if set.Folder {
		return policy.Verdict{}, fmt.Errorf("%s: this is a folder; name the report's file", set.Name)
	}
	saved, err := report.ReadJSON(set.Files[0])
	if err != nil {
		return policy.Verdict{}, err
	}

	saved.Title = titleFor(nil)
	if saved.Impact != nil {
		saved.Title = impactTitle
	}
	return saved, nil
}

// clearWaivers marks all the findings as not waived. It is for a saved report, whose waivers may come from an untrusted
// pull request's own config.
func clearWaivers(findings []finding.Finding) {
	for i := range findings {
		findings[i].Waiver = nil
	}
}

// judgementFromVerdict adds the baseline and the next version to a verdict that is already final, such as that of a
// saved report. result holds the same findings. The version is planned with a config that has no severities or waivers,
// so that those are not applied a second time.
func (r *run) judgementFromVerdict(ctx context.Context, verdict policy.Verdict, result finding.Result) judgement {
	withoutPolicy := r.cfg
	withoutPolicy.Rules = nil
	withoutPolicy.Alpha = ""
	withoutPolicy.Status = ""
	withoutPolicy.Waivers = nil
	p := r.planRelease(ctx, plan.Comparison{Result: result}, withoutPolicy, nil)

	// Before 1.0, a breaking change needs only a minor bump. The run that made the verdict may not have known the baseline.
	verdict.Bump = verdict.Bump.From(p.Previous.Version)
	return r.newJudgement(verdict, p)
}
