package pullrequest

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// judgement is the verdict on a pull request's findings, and what they mean for the next release.
type judgement struct {
	verdict policy.Verdict
	// previous is the base's last release, and next the least one that could hold the pull request.
	// Either may be missing.
	previous versioning.Baseline
	next     versioning.Tag
	// planned says that a planned release takes what would otherwise fail the run.
	planned bool
}

// ownChanges are the findings, if they are changes that the pull request makes to the repository's own schemas.
// A report from "schemadiff impact" is about a dependency's changes, and so gives none.
func (j judgement) ownChanges() []finding.Finding {
	if j.verdict.Impact != nil {
		return nil
	}
	return j.verdict.Findings
}

// hasDefects reports whether a finding is a defect, which no version makes acceptable, and has no waiver.
func (j judgement) hasDefects() bool { return len(j.verdict.OpenDefects()) > 0 }

// judge gets the pull request's findings and judges them. They come from
// a saved report, from two sources, or else from the repository's own schemas.
func (r *run) judge(ctx context.Context, addedWaivers []config.Waiver) (judgement, error) {
	if r.privileged {
		if err := r.refuseUnsafeSources(); err != nil {
			return judgement{}, err
		}
	}
	if r.Report != "" {
		return r.judgeSavedReport(ctx, addedWaivers)
	}

	findChanges := r.compareRepository
	if r.Old != "" {
		findChanges = r.compareSources
	}
	comparison, err := findChanges(ctx)
	if err != nil {
		return judgement{}, err
	}
	return r.judgeComparison(ctx, comparison, addedWaivers), nil
}

// compareSources compares the sources that --old and --new name.
// They are none of the config's schemas, so only --probe has them probed.
func (r *run) compareSources(ctx context.Context) (plan.Comparison, error) {
	comparer := probe.Options{Config: r.cfg, Log: r.Step.Log}.Comparer(r.Probe == probe.Always)
	result, err := compare.Sources(ctx, r.Sources, r.Old, r.New, comparer)
	return plan.Comparison{Result: result}, err
}

// compareRepository compares the repository's schemas without and with the pull request.
// It fails if there is no schema, or if one belongs to no project, since changes would then pass unchecked.
func (r *run) compareRepository(ctx context.Context) (plan.Comparison, error) {
	before, after := r.sides.before, r.sides.current
	if r.distrustsHead() {
		before = before.Distrusted()
		after = after.Distrusted()
	}
	if err := plan.RequireProjects(ctx, after, r.cfg); err != nil {
		return plan.Comparison{}, err
	}

	options := plan.Options{
		Config: r.cfg,
		Probe:  r.Probe,
		Finder: discover.NewFinder(r.clone.Repo),
		Getenv: r.Step.Getenv,
		Log:    r.Step.Log,
	}
	comparison, err := plan.Compare(ctx, before, after, options)
	if err != nil {
		return plan.Comparison{}, err
	}
	if comparison.IsEmpty() {
		return plan.Comparison{}, plan.NoSchemas(ctx, after, options)
	}
	return comparison, nil
}

// judgeComparison applies the config's severities and waivers to findings that have not been judged yet.
func (r *run) judgeComparison(ctx context.Context, comparison plan.Comparison, addedWaivers []config.Waiver) judgement {
	p := r.planRelease(ctx, comparison, r.cfg, addedWaivers)
	return r.newJudgement(p.Report(titleFor(comparison.Schemas)), p)
}

// titleFor is the title of a report on a pull request, which names the schemas that were compared if it knows them.
func titleFor(schemas []string) text.Rich {
	const title = "Schema changes in this pull request"
	if len(schemas) == 0 {
		return title + "."
	}
	return title + ", from comparing " + text.List(text.EachAsCode(schemas), "and") + "."
}

// planRelease judges the pull request's findings by a config, and works out the release that would ship them.
// It warns if the base branch's last release cannot be found.
func (r *run) planRelease(
	ctx context.Context, comparison plan.Comparison, cfg config.Config, addedWaivers []config.Waiver,
) *plan.Plan {
	// Only a waiver that this pull request adds is expected to match one of its findings.
	// The others are there for the breaks of earlier pull requests.
	added := lists.ByKey(addedWaivers, config.Waiver.Identity)
	expectsMatch := func(waiver config.Waiver) bool {
		return !waiver.IsForUsersFiles() && added[waiver.Identity()] != nil
	}

	p := plan.ForPull(ctx, plan.Pull{
		Comparison: comparison,
		Branch:     r.pull.BaseRef,
		Base:       r.pullBase(ctx),
		Config:     cfg,
		Judging:    policy.Options{Now: r.Now, FailOn: r.FailOn, Expects: expectsMatch},
	})
	if p.PreviousErr != nil {
		r.Step.Warn("The next version is not known: " + p.PreviousErr.Error())
	}
	return p
}

// pullBase describes the commit that the pull request is to be merged into.
// It is the zero value in a run that has not found the repository's commits.
func (r *run) pullBase(ctx context.Context) plan.PullBase {
	if !r.sides.known() {
		return plan.PullBase{}
	}
	history := r.history(ctx, r.pull.BaseSHA)

	// Where GitHub has to answer for the clone's history, only its name tells whether a branch is a trunk.
	branch := r.pull.BaseRef
	mayBeTrunk := versioning.IsTrunkName(branch) || r.pull.DefaultBranch == "" || r.pull.DefaultBranch == branch
	return plan.PullBase{Commit: r.pull.BaseSHA, History: history, OffTrunk: history.GitHub != nil && !mayBeTrunk}
}

// newJudgement joins the verdict to be shown with what a plan says of the next release.
func (r *run) newJudgement(verdict policy.Verdict, p *plan.Plan) judgement {
	judged := judgement{verdict: verdict, previous: p.Previous}
	// An inspection, such as a scan of manifests, compares no two releases and so leads to no version.
	if verdict.Inspection {
		return judged
	}

	// If findings reach --fail-on and the gate is open all the same, then release.next has opened it.
	judged.planned = p.Verdict.Release.Passed && finding.Any(verdict.Findings, r.FailOn.Catches)
	if p.Previous.Exists() && verdict.Bump != versioning.BumpNone {
		judged.next = p.Version
	}
	return judged
}
