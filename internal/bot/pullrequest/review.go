package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

const (
	title       = "Schema changes in this pull request"
	impactTitle = "What this upgrade hits in the repository's files."
)

// review is all that there is to say about a pull request.
type review struct {
	verdict  policy.Verdict
	failOn   policy.FailOn
	settings config.GitHub
	// previous is the base's last release, and next the least one that could hold the pull request. Either may be missing.
	previous versioning.Baseline
	next     versioning.Tag
	// planned says that a planned release takes what would otherwise fail the run.
	planned       bool
	configChanges []string
	// notes is nil when the changelog was not checked.
	notes *changelog.Result
	// draft is nil unless a note is missing.
	draft draft
	// missingEntry, unless empty, is Markdown that asks for the note that github.requireEntry wants.
	missingEntry string
	acceptance   acceptance
	// unverified says that a fork's own code wrote the findings.
	unverified bool
}

func (v review) passed() bool {
	verdict := v.verdict
	if v.acceptsFindings() {
		verdict.Findings = nil
	}
	gateClosed := verdict.Release != nil && !verdict.Release.Passed && v.failOn != policy.FailNever
	return !verdict.Fails(v.failOn) && !gateClosed && !v.lacksRequiredNotes() && v.missingEntry == ""
}

// acceptsFindings reports whether the label or a plan lets the findings pass. Both are for breaks that are meant, which a defect never is.
func (v review) acceptsFindings() bool {
	return (v.acceptance == accepted || v.planned) && !v.hasDefects()
}

func (v review) hasDefects() bool { return len(v.verdict.OpenDefects()) > 0 }

// changes are those that the pull request makes to the repository's own schemas. A dependency's are not.
func (v review) changes() []diff.Finding {
	if v.verdict.Impact != nil {
		return nil
	}
	return v.verdict.Findings
}

func (v review) lacksRequiredNotes() bool {
	return v.settings.RequireNotes && v.notes != nil && !v.notes.Passed()
}

// acceptable picks the findings that the accepting label is about.
func (v review) acceptable() policy.FailOn {
	if v.failOn == policy.FailNever {
		return policy.FailOnBreaking
	}
	return v.failOn
}

func (r *run) review(ctx context.Context) (review, error) {
	if err := r.readRepository(ctx); err != nil {
		return review{}, err
	}
	v := review{failOn: r.FailOn, settings: r.cfg.GitHub, unverified: r.Report != "" && r.privileged && r.fromFork()}
	var added []config.Waiver
	v.configChanges, added = r.configChanges(ctx)
	options := plan.Options{Config: r.cfg, Probe: r.Probe, Finder: discover.NewFinder(r.clone.Repo), Getenv: r.Step.Getenv, Log: r.Step.Log}
	request := plan.Pull{
		Config: r.cfg, Branch: r.pull.BaseRef,
		// The other waivers are there for the breaks of earlier pull requests.
		Judging: policy.Options{Now: r.Now, FailOn: r.FailOn, Expects: func(waiver config.Waiver) bool {
			return !waiver.IsForUsersFiles() && len(waiversNotIn([]config.Waiver{waiver}, added)) == 0
		}},
	}
	if r.sides.known() {
		request.Base.History, request.Base.Commit = r.history(ctx, r.pull.BaseSHA), r.pull.BaseSHA
		// Without the history, only its name tells a trunk.
		request.Base.OffTrunk = request.Base.History.GitHub != nil && !versioning.IsTrunkName(r.pull.BaseRef) && cmp.Or(r.pull.DefaultBranch, r.pull.BaseRef) != r.pull.BaseRef
	}
	saved, err := r.findChanges(ctx, options, &request.Comparison)
	if err != nil {
		return review{}, err
	}
	if saved != nil {
		// Its findings are judged already, so the config only has to number them.
		request.Config.Rules, request.Config.Alpha, request.Config.Status, request.Config.Waivers = nil, "", "", nil
	}
	p := plan.ForPull(ctx, request)
	if p.PreviousErr != nil {
		r.Step.Warn("The next version is not known: " + p.PreviousErr.Error())
	}
	v.verdict, v.previous = p.Report(titleFor(p.Comparison.Schemas)), p.Previous
	if saved != nil {
		v.verdict = *saved
		v.verdict.Bump = saved.Bump.From(p.Previous.Version)
	}
	v.planned = p.Verdict.Release.Passed && slices.ContainsFunc(v.verdict.Findings, r.FailOn.Catches) && !v.verdict.Inspection
	if p.Previous.Exists() && v.verdict.Bump != versioning.BumpNone && !v.verdict.Inspection {
		v.next = p.Version
	}
	return v, nil
}

func titleFor(schemas []string) string {
	if len(schemas) == 0 {
		return title + "."
	}
	return title + ", from comparing " + text.List(schemas, "and") + "."
}

// readRepository finds the two sides and the config. With findings from elsewhere, the sides
// serve only the changelog check and the list of config changes, so the run can do without.
func (r *run) readRepository(ctx context.Context) (err error) {
	if !r.overridden() {
		if r.sides, err = r.findSides(ctx); err != nil {
			return err
		}
	}
	if r.cfg, err = r.readConfig(ctx); err != nil {
		return err
	}
	r.cfg.GitHub.Comment = cmp.Or(r.Comment, r.cfg.GitHub.Comment)
	if err := r.cfg.GitHub.Validate(); err != nil {
		return fmt.Errorf("--comment %s: %w", r.Comment, err)
	}
	// Findings from elsewhere need no project.
	if r.Project != "" || !r.overridden() {
		if r.cfg, err = r.cfg.ForProject(r.Project, versioning.Tag{}); err != nil {
			return err
		}
	}
	if r.cfg.Project != nil && len(r.cfg.Projects) > 1 {
		r.ID = cmp.Or(r.ID, r.cfg.Project.Name)
	}
	r.ID = cmp.Or(r.ID, DefaultID)
	required := r.cfg.GitHub.RequireNotes || r.cfg.GitHub.RequireEntry
	if r.overridden() && r.pull.BaseSHA != "" && (r.clone.Head != "" || r.privileged || required) {
		if r.sides, err = r.findSides(ctx); err != nil && !required {
			r.Step.Warn("The changelog and the config's changes were not checked: " + err.Error())
			return nil
		}
	}
	return err
}

// findChanges fills in what the pull request changes. It also gives a saved report that is to be posted as it is.
func (r *run) findChanges(ctx context.Context, options plan.Options, pull *plan.Comparison) (saved *policy.Verdict, err error) {
	if r.privileged {
		if err := r.refuseUnsafeSources(); err != nil {
			return nil, err
		}
	}
	switch {
	case r.Report != "":
		return r.readReport(ctx, pull)
	case r.Old != "":
		pull.Result, err = compare.Sources(ctx, r.Sources, r.Old, r.New, options.Comparer(r.Probe == probe.Always))
		return nil, err
	}
	before, after := r.sides.before, r.sides.current
	if r.untrusted() {
		before, after = before.Distrusted(), after.Distrusted()
	}
	if err := plan.RequireProjects(ctx, after, options.Config); err != nil {
		return nil, err
	}
	if *pull, err = plan.Compare(ctx, before, after, options); err == nil && pull.IsEmpty() {
		err = plan.NoSchemas(ctx, after, options)
	}
	return nil, err
}
