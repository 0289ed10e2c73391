package plan

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// ForReport makes the plan behind a changelog, a guide or a release's notes. A schema that cannot be read
// is an error, and a repository without any schema is not. Before a first release, nothing is compared.
func ForReport(ctx context.Context, request Request) (*Plan, error) {
	p := newPlan(request)
	defer p.builds.remove()

	if err := p.findRangeForReport(ctx); err != nil {
		return nil, err
	}
	if p.Start.Commit == "" {
		return p.finish(), nil
	}

	if err := p.compareRange(ctx); err != nil {
		return nil, err
	}
	p.reportOnLaterPatch(ctx)
	return p.finish(), nil
}

// ForVersion is ForReport for a caller that only wants the version, such as a changelog
// that takes no entries from the schemas. A schema that cannot be read costs only a warning.
func ForVersion(ctx context.Context, request Request) (*Plan, error) {
	p := newPlan(request)
	defer p.builds.remove()

	if err := p.findRangeForReport(ctx); err != nil {
		return nil, err
	}
	if p.Start.Commit == "" {
		return p.finish(), nil
	}

	if err := p.compareRange(ctx); err != nil {
		if ctx.Err() != nil {
			return nil, err
		}
		p.warn("The schemas were not compared, so the version may be too low: %v.", err)
		return p.finish(), nil
	}
	p.reportOnLaterPatch(ctx)
	return p.finish(), nil
}

// ForGate makes the plan that says whether a release may ship. It holds the changes to what the
// version allows and to release.deprecatedFor. A repository without any schema is an error.
func ForGate(ctx context.Context, request Request) (*Plan, error) {
	p := newPlan(request)
	defer p.builds.remove()

	if err := p.findRangeForGate(ctx); err != nil {
		return nil, err
	}
	if err := p.compareRange(ctx); err != nil {
		return nil, err
	}
	if p.Comparison.IsEmpty() {
		return nil, NoSchemas(ctx, p.End, p.request.Options)
	}

	if err := p.checkOtherReleases(ctx); err != nil {
		return nil, err
	}
	return p.finish(), nil
}

// ForGateWithOptionalSchemas is ForGate for a release that can be made from written notes alone.
// A repository without any schema costs only a warning.
func ForGateWithOptionalSchemas(ctx context.Context, request Request) (*Plan, error) {
	p := newPlan(request)
	defer p.builds.remove()

	if err := p.findRangeForGate(ctx); err != nil {
		return nil, err
	}
	if err := p.compareRange(ctx); err != nil {
		return nil, err
	}
	if p.Comparison.IsEmpty() {
		p.warn("Only the written notes count, since %v.", NoSchemas(ctx, p.End, p.request.Options))
		p.WarnsOfNoSchemas = true
		return p.finish(), nil
	}

	if err := p.checkOtherReleases(ctx); err != nil {
		return nil, err
	}
	return p.finish(), nil
}

// newPlan returns an empty plan for a request. The caller must call p.builds.remove, which deletes the temporary files of
// the providers that get built.
func newPlan(request Request) *Plan {
	request.Finder = discover.NewFinder(request.History.Repo)
	return &Plan{
		Start:   tree.Empty(),
		Bump:    versioning.BumpNone,
		request: request,
		builds:  request.newBuilds(),
		// With a base branch, the findings are those of one branch and not of a whole release.
		gate: policy.Gate{Options: request.Judging, Version: request.Version, OneBranch: request.Base != ""},
	}
}

// findRangeForReport finds the commits at which the comparison starts and ends, for a changelog or a guide. These only
// describe a release and never refuse it. So the version sets no limit on the changes, and a schema that belongs to none
// of the config's projects is only a warning.
func (p *Plan) findRangeForReport(ctx context.Context) error {
	p.gate.AnyBumpAllowed = true

	if err := p.findEnd(ctx); err != nil {
		return err
	}
	if err := RequireProjects(ctx, p.End, p.request.Config); err != nil {
		p.warn("%s.", text.Capitalised(err.Error()))
	}

	if p.request.Base != "" {
		return p.startAtMergeBase(ctx)
	}
	return p.startAtRefOrRelease(ctx, trustTags)
}

// findRangeForGate finds the commits at which the comparison starts and ends, for the gate. It fails wherever a
// change could pass unchecked: if a schema belongs to none of the config's projects, or if the clone may lack the
// previous release's tag.
func (p *Plan) findRangeForGate(ctx context.Context) error {
	if err := p.findEnd(ctx); err != nil {
		return err
	}
	if err := RequireProjects(ctx, p.End, p.request.Config); err != nil {
		return err
	}

	if p.request.Base == "" {
		return p.startAtRefOrRelease(ctx, doubtTags)
	}
	if err := p.startAtMergeBase(ctx); err != nil {
		return err
	}
	return p.checkMergeBaseForGate()
}

// checkMergeBaseForGate checks a gate that is run with --base, and so compares only with the merge base. It warns if a
// version is given and the changes between the previous release and the merge base go unchecked. It fails if the previous
// release was not found and the gate needs it, which it does to check a given version, a release branch or
// release.deprecatedFor.
func (p *Plan) checkMergeBaseForGate() error {
	namesVersion := p.request.Version.Exists()
	if namesVersion && p.Previous.Exists() && p.Previous.Commit != p.Start.Commit {
		p.warn("What changed between %s and the merge base was not compared; "+
			"leave out `--base` to check the whole release.", p.Previous.Name)
	}

	onReleaseBranch := versioning.ParseLine(p.branch) != nil
	if namesVersion || onReleaseBranch || p.request.Config.Release.DeprecatedFor > 0 {
		return p.PreviousErr
	}
	return nil
}

// compareRange compares the schemas at the plan's start with those at its end, and stores the result in the plan. The
// config always comes from the working tree. So if the end is not the commit that is checked out, the config may list
// schemas that did not exist then, and their absence is no error.
func (p *Plan) compareRange(ctx context.Context) (err error) {
	options := p.request.Options
	options.WholeRelease = !p.gate.OneBranch || p.gate.Version.Exists()
	checkedOut, _ := p.Repo().Resolve(ctx, "HEAD") // An unborn HEAD is not the end of the range.
	if checkedOut != p.Head {
		options.AllowAbsent = true
	}

	p.Comparison, err = compareTrees(ctx, p.Start, p.End, options, p.builds)
	return err
}
