package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// checkOtherReleases adds the gate's two checks that need other releases than the baseline. It adds the findings that
// break only the users of a later patch, such as v1.2.1 when the baseline is v1.2.0. And if the config sets
// release.deprecatedFor, it tells the gate which removals were deprecated for fewer releases than that.
func (p *Plan) checkOtherReleases(ctx context.Context) error {
	if err := p.heedLaterPatch(ctx); err != nil {
		return err
	}

	required := p.request.Config.Release.DeprecatedFor
	if required == 0 {
		return nil
	}
	deprecatedIn, err := p.countDeprecations(ctx, required)
	if err != nil {
		return err
	}
	p.gate.Undeprecated = func(f *finding.Finding) bool {
		return f.Rule.Is(finding.Removal) && deprecatedIn[f.PlaceInSchema()] < required
	}
	return nil
}

// countDeprecations counts, for each place that the new release changes, in how many of the latest releases it was marked
// as deprecated. The gate needs that to enforce release.deprecatedFor. Each release is compared with the new one, and a
// finding's WasDeprecated shows the mark. The search goes back from the previous release through at most limit releases,
// and stops at a pre-release.
func (p *Plan) countDeprecations(ctx context.Context, limit uint) (map[finding.PlaceInSchema]uint, error) {
	wasDeprecated := func(f finding.Finding) bool { return f.Change.WasDeprecated }
	counts := map[finding.PlaceInSchema]uint{}
	if !slices.ContainsFunc(p.Comparison.Findings, wasDeprecated) {
		return counts, nil
	}

	earlier := p.Previous
	for looked := uint(1); earlier.Exists() && !earlier.IsPrerelease(); looked++ {
		findings, err := p.findingsSince(ctx, earlier.Release, p.End)
		if err != nil {
			return nil, err
		}
		placeOf := func(f finding.Finding) finding.PlaceInSchema { return f.PlaceInSchema() }
		for _, place := range lists.Distinct(lists.Filter(findings, wasDeprecated), placeOf) {
			counts[place]++
		}
		if looked >= limit {
			break
		}

		earlier, err = earlier.Releases.BeforeRelease(ctx, earlier.Release)
		if err != nil {
			return nil, err
		}
	}
	return counts, nil
}

// findingsSince returns the findings between a release and a later tree. It serves the extra comparisons that a plan
// makes, with older releases and with later patches. So it probes no provider, and it is no error if a schema in the
// config did not exist yet.
func (p *Plan) findingsSince(ctx context.Context, release versioning.Release, end *tree.Tree) ([]finding.Finding, error) {
	options := p.Options()
	options.AllowAbsent = true
	options.Probe = probe.Never
	comparison, err := compareTrees(ctx, p.treeOf(release), end, options, p.builds)
	return comparison.Findings, err
}

// reportOnLaterPatch adds the findings that break only the users of a later patch, such as v1.2.1 after v1.2.0, when the
// plan is for a changelog or a guide. Unlike for the gate, a failure to compare is only a warning.
func (p *Plan) reportOnLaterPatch(ctx context.Context) {
	if err := p.heedLaterPatch(ctx); err != nil {
		p.warn("%v.", err)
	}
}

// heedLaterPatch records what a later patch of the previous release has shipped, for WithoutShipped, and adds the findings
// that break only its users.
// Say that v1.2.1 added a field on the release branch, and that the field never reached the trunk.
// Then v1.3.0 removes nothing that v1.2.0 had, but it does take that field from the users of v1.2.1.
func (p *Plan) heedLaterPatch(ctx context.Context) error {
	patch := p.Previous.LastPatch()
	if !patch.Exists() || !p.request.startsAtPreviousRelease() {
		return nil
	}
	inPatch, sincePatch, err := p.findingsAround(ctx, patch)
	if err != nil {
		return fmt.Errorf("%s is a later release, which could not be compared with: %w", patch.Name, err)
	}
	p.inLaterPatch = inPatch

	isKnown := isAmong(p.Comparison.Findings)
	breaks := lists.Filter(sincePatch, func(f finding.Finding) bool { return f.Severity == finding.Breaking && !isKnown(f) })
	if len(breaks) == 0 {
		p.startReason += "; nothing more breaks for users of " + patch.Name
		return nil
	}

	p.Comparison.Findings = append(p.Comparison.Findings, breaks...)
	p.startReason += "; what breaks for users of " + patch.Name + " counts too"
	places := lists.Map(breaks, func(f finding.Finding) string { return f.Address(finding.Bare) })
	p.warn("For users of %s, which another branch released, these changes also break %s.",
		patch.Name, text.SomeAsCode(places, 3))
	return nil
}

// findingsAround makes two comparisons with a patch that was released on another branch after the baseline, such as
// v1.2.1 after v1.2.0. They tell which changes that patch has shipped already. inPatch is from the baseline to the
// patch, and sincePatch from the patch to the files to be released. If the patch changed no schema it returns neither,
// since sincePatch would only repeat the comparison with the baseline.
func (p *Plan) findingsAround(ctx context.Context, patch versioning.Release) (inPatch, sincePatch []finding.Finding, err error) {
	inPatch, err = p.findingsSince(ctx, p.Previous.Release, p.treeOf(patch))
	if err != nil || len(inPatch) == 0 {
		return nil, nil, err
	}
	sincePatch, err = p.findingsSince(ctx, patch, p.End)
	return inPatch, sincePatch, err
}

// ReleasedCommits lists the commits of the previous release and of its later patches, whose changes users have already.
// It is empty if the request names another start, since everything after that is then wanted.
func (p *Plan) ReleasedCommits() []string {
	if !p.request.startsAtPreviousRelease() {
		return nil
	}
	return p.Previous.Commits()
}

// WithoutShipped leaves out the findings that a patch on another branch has shipped already, such as v1.2.1 when the
// baseline is v1.2.0, so that the changelog does not announce them again. A break stays, since it still sets the
// version.
func (p *Plan) WithoutShipped(findings []finding.Finding) []finding.Finding {
	hasShipped := isAmong(p.inLaterPatch)
	return lists.Reject(findings, func(f finding.Finding) bool { return f.Severity != finding.Breaking && hasShipped(f) })
}

// isAmong returns a function that reports whether a finding of one comparison is among the known ones of another. It
// then has the same place and the same cause. The place alone is not enough: one enum may have lost a value since
// v1.2.0, and two values since v1.2.1.
func isAmong(known []finding.Finding) func(finding.Finding) bool {
	type causeAt struct {
		place finding.PlaceInSchema
		cause string
	}
	isKnown := map[causeAt]bool{}
	for _, f := range known {
		for _, cause := range f.CauseIDs() {
			isKnown[causeAt{f.PlaceInSchema(), cause}] = true
		}
	}
	return func(f finding.Finding) bool {
		// An edit may be part of a larger cause in only one of the two comparisons.
		isKnownAs := func(cause string) bool { return isKnown[causeAt{f.PlaceInSchema(), cause}] }
		return slices.ContainsFunc(f.CauseIDs(), isKnownAs)
	}
}
