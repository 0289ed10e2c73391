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
	"github.com/schemarelease/schemarelease/internal/release/install"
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
	// allowedByPlannedRelease says that the config's release.next allows findings that would otherwise fail the run.
	allowedByPlannedRelease bool
}

// ownChanges returns the findings that may need release notes: the changes that the pull request makes to the
// repository's own schemas. It returns none for a saved report of "schemadiff impact", which is about a dependency's
// changes.
func (j judgement) ownChanges() []finding.Finding {
	if j.verdict.Impact != nil {
		return nil
	}
	return j.verdict.Findings
}

// hasDefects reports whether a finding is a defect, which no version makes acceptable, and has no waiver.
func (j judgement) hasDefects() bool { return len(j.verdict.OpenDefects()) > 0 }

// judge gets the pull request's findings, and applies the config to them. They come from the saved report of --report,
// from comparing --old with --new, or else from the repository's own schemas. addedWaivers are the waivers that the
// pull request adds to the config, which are reported if they match nothing.
//
// A privileged run, which may hold secrets, first refuses inputs that could make it run a program or follow a link.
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

// compareSources compares the schemas that --old and --new name. Their providers are probed only with --probe, since
// the config's "probe: true" applies only to the schemas that the config lists.
func (r *run) compareSources(ctx context.Context) (plan.Comparison, error) {
	comparer := probe.Options{Config: r.cfg, Log: r.Step.Log}.Comparer(r.Probe == probe.Always)
	comparer = install.Comparer(comparer, r.cfg.Kubernetes.Versions.Releases)
	result, err := compare.Sources(ctx, r.Sources, r.Old, r.New, comparer)
	return plan.Comparison{Result: result}, err
}

// compareRepository compares the repository's schemas without and with the pull request.
// It fails if there is no schema, or if one belongs to no project, since changes would then pass unchecked.
func (r *run) compareRepository(ctx context.Context) (plan.Comparison, error) {
	before, after := r.sides.before, r.sides.afterWithDiskEdits
	if r.distrustsHead() {
		// These trees follow no symbolic links and enter no submodules, which the pull request could point anywhere.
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

// judgeComparison applies the config's severities and waivers to the findings of a comparison, and works out the next
// version. addedWaivers are the waivers that the pull request adds, which are reported if they match nothing.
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

// pullBase describes the commit that the pull request is to be merged into, from which package plan finds the baseline
// and the next version. It returns the zero value if the run has not found the repository's commits.
func (r *run) pullBase(ctx context.Context) plan.PullBase {
	if !r.sides.known() {
		return plan.PullBase{}
	}
	history := r.history(ctx, r.pull.BaseSHA)

	// history.GitHub is set if the clone lacks the history. Only the branch's name can then tell whether it is a trunk.
	branch := r.pull.BaseRef
	mayBeTrunk := versioning.IsTrunkName(branch) || r.pull.DefaultBranch == "" || r.pull.DefaultBranch == branch
	return plan.PullBase{Commit: r.pull.BaseSHA, History: history, OffTrunk: history.GitHub != nil && !mayBeTrunk}
}

// newJudgement combines the verdict that the pull request's report will show with what plan p says about the next
// release: the baseline, the next version, and whether a planned release lets the findings pass. The next version is
// left unset if there is no baseline, or no bump is needed.
func (r *run) newJudgement(verdict policy.Verdict, p *plan.Plan) judgement {
	judged := judgement{verdict: verdict, previous: p.Previous}
	// Some reports, such as a scan of manifests, do not compare two releases, and so have no next version.
	if verdict.Inspection {
		return judged
	}

	// Only a planned release can make the gate pass findings that are as severe as --fail-on.
	judged.allowedByPlannedRelease = p.Verdict.Release.Passed && finding.Any(verdict.Findings, r.FailOn.Catches)
	if p.Previous.Exists() && verdict.Bump != versioning.BumpNone {
		judged.next = p.Version
	}
	return judged
}
