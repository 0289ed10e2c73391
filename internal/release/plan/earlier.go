package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// since compares another release than the previous one with end.
func (p *Plan) since(ctx context.Context, release versioning.Release, end *tree.Tree) ([]diff.Finding, error) {
	options := p.request.Options
	options.AllowAbsent, options.Probe, options.Inspect = true, probe.Never, nil
	comparison, err := Compare(ctx, p.treeOf(release), end, options)
	return comparison.Findings, err
}

// undeprecated gives the test for removals that one of the last releases did not warn of,
// or nil when the config asks for no deprecations.
func (p *Plan) undeprecated(ctx context.Context, end *tree.Tree) (func(diff.Finding) bool, error) {
	wanted := p.request.Config.Release.DeprecatedFor
	if wanted == 0 {
		return nil, nil
	}
	warnedIn := map[policy.Place]uint{}
	anyWarned := slices.ContainsFunc(p.Comparison.Findings, func(f diff.Finding) bool { return f.WasDeprecated })
	for looked, earlier := uint(0), p.Previous; anyWarned && looked < wanted && earlier.Exists() && !earlier.IsPrerelease(); looked++ {
		findings, err := p.since(ctx, earlier.Release, end)
		if err == nil && looked+1 < wanted {
			earlier, err = earlier.Releases.BeforeRelease(ctx, earlier.Release)
		}
		if err != nil {
			return nil, err
		}
		countWarnings(findings, warnedIn)
	}
	return func(finding diff.Finding) bool {
		return finding.Rule.Is(diff.Removal) && warnedIn[policy.PlaceOf(finding)] < wanted
	}, nil
}

// countWarnings counts one release for each place that it had deprecated.
func countWarnings(findings []diff.Finding, counts map[policy.Place]uint) {
	counted := map[policy.Place]bool{}
	for _, finding := range findings {
		if place := policy.PlaceOf(finding); finding.WasDeprecated && !counted[place] {
			counts[place], counted[place] = counts[place]+1, true
		}
	}
}

// addBreaksSinceLaterPatch adds what breaks only the users of a patch that the baseline's line has had since,
// such as a field that a hotfix added on the release branch, and that never reached the trunk.
func (p *Plan) addBreaksSinceLaterPatch(ctx context.Context, end *tree.Tree) error {
	patch := p.Previous.LaterPatch
	if !patch.Exists() || p.gate.Partial || p.request.From != "" {
		return nil
	}
	// Few patches touch a schema, and for the rest this reads nothing.
	findings, err := p.since(ctx, p.Previous.Release, p.treeOf(patch))
	if len(findings) > 0 {
		findings, err = p.since(ctx, patch, end)
	}
	if err != nil {
		return fmt.Errorf("%s is a later release, which could not be compared with: %w", patch.Name, err)
	}

	// The cause counts too, since the patch's users may lose more in a place than the baseline's do.
	type editAt struct {
		place policy.Place
		cause string
	}
	isKnown := map[editAt]bool{}
	for _, finding := range p.Comparison.Findings {
		isKnown[editAt{policy.PlaceOf(finding), finding.Cause}] = true
	}
	var places []string
	for _, finding := range findings {
		place := policy.PlaceOf(finding)
		if finding.Severity == diff.Breaking && !isKnown[editAt{place, finding.Cause}] {
			p.Comparison.Findings = append(p.Comparison.Findings, finding)
			places = append(places, place.String())
		}
	}

	if len(places) == 0 {
		p.reason += "; nothing more breaks for users of " + patch.Name
		return nil
	}
	p.reason += "; what breaks for users of " + patch.Name + " counts too"
	p.warnings = append(p.warnings, fmt.Sprintf("For users of %s, which another branch released, these changes also break %s.", patch.Name, text.Some(places, 3)))
	return nil
}
