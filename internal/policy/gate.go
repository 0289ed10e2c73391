package policy

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Gate is the question "may these changes ship?", with what is known about the release.
type Gate struct {
	// Options.FailOn, when set, closes the gate on such findings whatever the version allows. Where neither a version
	// nor a release branch sets a limit, empty means breaking. Decide fills in Options.Version and Options.Follows.
	Options
	// Previous is the release before this one, and Version this one. Either may be missing.
	Previous versioning.Baseline
	Version  versioning.Tag
	// Floor, unless it is the zero Tag, is the least that the next version may be.
	Floor versioning.Tag
	// Partial says that the findings are those of one branch, not of a whole release.
	Partial bool
	// OffTrunk says that the changes are for another branch than a trunk, so release.next is not about them.
	OffTrunk bool
	// Unlimited says that the version sets no limit on the changes, so that only FailOn closes the gate.
	// A planned release then lets breaks pass even where FailOn names them.
	Unlimited bool
	// Undeprecated, when not nil, picks the removals that were not deprecated for long enough.
	Undeprecated func(*finding.Finding) bool
}

// Decide judges a result, and answers the gate's question in the verdict's Release. It also returns
// the version that comes next, which is the zero Tag when the previous release is not known.
func Decide(cfg config.Config, title text.Rich, result finding.Result, gate Gate) (verdict Verdict, next versioning.Tag) {
	d := newDecider(cfg, gate)
	verdict = d.judge(title, result)
	next = d.nextVersion(verdict.Bump)

	release := &Release{
		Version:     gate.Version.Name,
		NextVersion: next.Name,
		Planned:     next.Is(d.planned),
		Failures:    d.failures(verdict.Findings),
	}
	release.Passed = len(release.Failures) == 0
	release.Decision = d.decision(release, verdict)
	verdict.Release = release
	verdict.Warnings = slices.Concat(d.planWarnings(release.Passed), d.versionWarnings(), verdict.Warnings)

	verdict.SuggestedWaivers = suggestWaivers(cfg, verdict.Findings, d.fails, d.Options)
	mayBePlanned := next.Exists() && d.isOpenEnded() && !d.OffTrunk
	if mayBePlanned && finding.Any(verdict.Findings, d.failsForLackOfPlan) {
		verdict.SuggestedPlan = suggestPlan(cfg, next)
	}
	return verdict, next
}

// allowedBump is the largest bump that the release may have. The version tells that if one was given.
// Otherwise a release branch does: release-1.5 allows a patch and release-1.x a minor. A trunk allows any.
func (g Gate) allowedBump() versioning.Bump {
	previous := g.Previous.Tag
	line := g.Previous.Line
	switch {
	case !previous.Exists() || previous.IsPrerelease():
		return versioning.BumpMajor
	case g.Version.Exists():
		return versioning.Step(previous.Version, g.Version.Version)
	case line == nil:
		return versioning.BumpMajor
	case !line.Holds(previous.Version):
		// The branch has had no release yet, so this one opens its line.
		return versioning.Step(previous.Version, line.First())
	case line.WholeMajor:
		return versioning.BumpMinor
	}
	return versioning.BumpPatch
}

// isConcernedBy reports whether the version that the config plans is about these changes. It is on a trunk,
// and on the release branch of its own line. A version that was given takes its place.
func (g Gate) isConcernedBy(planned versioning.Tag) bool {
	switch {
	case !planned.Exists() || g.Version.Exists():
		return false
	case g.Previous.Line != nil:
		return g.Previous.Line.Holds(planned.Version)
	}
	return !g.OffTrunk
}

// decider answers the question of one gate, under one config.
type decider struct {
	Gate
	cfg config.Config
	// allowed is the gate's allowedBump.
	allowed versioning.Bump
	// planned is the config's release.next while that is in force, and otherwise the zero Tag.
	planned versioning.Tag
	// planHasLapsed says that release.next would be in force, if that version or a later one were not out already.
	planHasLapsed bool
}

// newDecider works out what a gate allows, and whether the config's planned release applies to it.
func newDecider(cfg config.Config, gate Gate) decider {
	gate.Follows = gate.Previous.Tag
	d := decider{Gate: gate, cfg: cfg, allowed: gate.allowedBump()}

	planned := cfg.Release.Next.Tag()
	if !gate.isConcernedBy(planned) {
		return d
	}
	d.planHasLapsed = !gate.Previous.Before(planned) || gate.Previous.Releases.Find(planned).Exists()
	if !d.planHasLapsed {
		d.planned = gate.Previous.Spell(planned)
	}
	return d
}

// judge applies the waivers and works out the bump, which depend on each other when no version is given.
// Say that an addition leads to v1.5.0, and that a break is waived until v1.5.0. That waiver then ends, and the
// break leads to v2.0.0. So it assumes a patch first, and tries again for as long as the findings need more.
func (d decider) judge(title text.Rich, result finding.Result) Verdict {
	options := d.Options
	options.FailOn = FailNever // Decide suggests the waivers itself, for what fails the gate.

	assumed := versioning.BumpPatch
	for {
		options.Version = d.Version.Version
		if !d.Version.Exists() {
			options.Version = d.nextVersion(assumed).Version
		}
		verdict := Judge(d.cfg, title, result, options)
		verdict.Bump = Needs(d.cfg, verdict.Findings, d.Previous.Tag, d.allowed)

		leadsToHigherVersion := !d.Version.Exists() && verdict.Bump.Exceeds(assumed) && !verdict.Bump.Exceeds(d.allowed)
		if !leadsToHigherVersion {
			return verdict
		}
		assumed = verdict.Bump
	}
}

// nextVersion is the least version that allows a bump, and that is not below the floor or the planned release.
// Without a previous release it is the version that was given. It is the zero Tag where nothing tells it.
func (d decider) nextVersion(bump versioning.Bump) versioning.Tag {
	if !d.Previous.Exists() && d.Version.Exists() {
		return d.Version
	}
	if !d.Previous.Exists() && d.Previous.Line == nil && d.Partial {
		// A pull request's clone may just lack the tags, so this need not be a first release.
		return versioning.Tag{}
	}

	floor := d.Floor
	if floor.Before(d.planned) {
		floor = d.planned
	}
	return d.Previous.Next(bump, floor)
}

// isOpenEnded reports whether neither a version nor a release branch says how large the release is.
func (d decider) isOpenEnded() bool { return !d.Version.Exists() && d.Previous.Line == nil }

// plansBreaks reports whether the trunk is heading for a planned release that may break users, such as the next major.
func (d decider) plansBreaks() bool {
	hasPlan := d.planned.Exists() && d.isOpenEnded() && d.Previous.Exists()
	return hasPlan && versioning.TakesBreaks(d.Previous.Version, d.planned.Version)
}

// yieldsToPlan reports whether a planned release lets breaks pass. It does where
// they fail only by default, and not where the user has asked the gate to fail on them.
func (d decider) yieldsToPlan() bool {
	return d.FailOn == "" || d.Unlimited && d.FailOn == FailOnBreaking
}

// fails reports whether a finding closes the gate, for any of the four reasons that there are.
func (d decider) fails(f *finding.Finding) bool {
	return f.IsOpenDefect() || d.exceedsVersion(f) || d.reachesFailOn(f) || d.lacksDeprecation(f)
}

// exceedsVersion reports whether a finding needs a larger bump than the release may have, as a break does in a minor release.
func (d decider) exceedsVersion(f *finding.Finding) bool {
	return !d.Unlimited && neededBy(d.cfg, f, d.Previous.Tag, d.allowed).Exceeds(d.allowed)
}

// reachesFailOn reports whether a finding fails by its severity alone. Without --fail-on, that is a break on a
// trunk with no version and no planned release to take it. What fails for another reason is not counted again.
func (d decider) reachesFailOn(f *finding.Finding) bool {
	switch {
	case f.IsOpenDefect():
		return false
	case d.plansBreaks() && d.yieldsToPlan():
		return false
	case d.FailOn == "":
		return d.isOpenEnded() && FailOnBreaking.Catches(f)
	}
	return d.FailOn.Catches(f) && !d.exceedsVersion(f)
}

// failsForLackOfPlan reports whether a finding is a break that would pass if the config planned a release for it.
func (d decider) failsForLackOfPlan(f *finding.Finding) bool {
	return FailOnBreaking.Catches(f) && d.reachesFailOn(f) && d.yieldsToPlan()
}

// lacksDeprecation reports whether a finding removes something sooner after its deprecation than the config allows.
func (d decider) lacksDeprecation(f *finding.Finding) bool {
	return d.Undeprecated != nil && !f.IsWaived() && f.Severity != finding.Safe && d.Undeprecated(f)
}
