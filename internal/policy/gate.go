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
	// DeclaredVersion, unless it is the zero Tag, is a version that release notes or the changelog declare. The next is no lower.
	DeclaredVersion versioning.Tag
	// OneBranch says that the findings are those of one branch, not of a whole release.
	OneBranch bool
	// OffTrunk says that the changes are for another branch than a trunk, so release.next is not about them.
	OffTrunk bool
	// AnyBumpAllowed says that the version sets no limit on the changes, so that only FailOn closes the gate.
	// A planned release then lets breaks pass even where FailOn names them.
	AnyBumpAllowed bool
	// Undeprecated, when not nil, picks the removals that were not deprecated for long enough.
	Undeprecated func(*finding.Finding) bool
}

// Decide runs the release gate. It applies the config's severities and waivers to the findings, and records in the
// verdict's Release whether they may ship, and why not. For findings that fail, it suggests config text that would let
// them pass: waivers and, for breaking changes on a trunk, a planned release (release.next).
//
// It also returns the next version, which is the zero Tag if that cannot be worked out for lack of tags.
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
	canPlanRelease := next.Exists() && d.lacksVersionAndReleaseBranch() && !d.OffTrunk
	if canPlanRelease && finding.Any(verdict.Findings, d.failsForLackOfPlan) {
		verdict.SuggestedPlan = suggestPlan(cfg, next)
	}
	return verdict, next
}

// allowedBump returns the largest bump that the release may have. If a version was given, that is the step to it from
// the previous release. Otherwise a release branch sets the limit: release-1.5 allows a patch, and release-1.x a minor
// bump. Any bump is allowed on other branches, in a first release and after a pre-release.
func (g Gate) allowedBump() versioning.Bump {
	previous := g.Previous.Tag
	line := g.Previous.Line // It is nil unless this is a release branch.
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

// planApplies reports whether the planned release (the config's release.next) applies to the changes at the gate. It
// applies on a trunk, and on the release branch that ships it, such as release-2.0 for v2.0.0. It never applies when
// the user gave a version, since that version takes its place.
func (g Gate) planApplies(planned versioning.Tag) bool {
	onReleaseBranch := g.Previous.Line != nil
	switch {
	case !planned.Exists() || g.Version.Exists():
		return false
	case onReleaseBranch:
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
	// planIsAlreadyReleased says that release.next would be in force, if that version or a later one were not out already.
	planIsAlreadyReleased bool
}

// newDecider prepares to decide a gate. It works out the largest bump that is allowed, and keeps the config's planned
// release if that applies to this branch and is still to come. It keeps the version in the style of the repository's
// tags, so a planned 2.0.0 becomes sdk/v2.0.0 after sdk/v1.4.0.
func newDecider(cfg config.Config, gate Gate) decider {
	gate.Follows = gate.Previous.Tag
	d := decider{Gate: gate, cfg: cfg, allowed: gate.allowedBump()}

	planned := cfg.Release.Next.Tag()
	if !gate.planApplies(planned) {
		return d
	}
	d.planIsAlreadyReleased = !gate.Previous.Before(planned) || gate.Previous.Releases.Find(planned).Exists()
	if !d.planIsAlreadyReleased {
		d.planned = gate.Previous.Spell(planned)
	}
	return d
}

// judge applies the waivers and works out the bump that the findings need. When no version is given, the two depend on
// each other, since a waiver can expire at a version. Say that an addition leads to v1.5.0, and that a break is waived
// until v1.5.0. That waiver then expires, and the break leads to v2.0.0. So judge first assumes a patch release, and
// repeats with a larger bump for as long as the findings need one that the branch allows.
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

// nextVersion returns the lowest version after the previous release that is enough for a bump. It is never lower than
// the planned release (the config's release.next), or than d.DeclaredVersion, a version that the release notes or the
// changelog's top heading declare.
//
// If no previous release was found, it returns the version that the user gave, if any. It returns the zero Tag if the
// tags may just be missing from the clone.
func (d decider) nextVersion(bump versioning.Bump) versioning.Tag {
	if !d.Previous.Exists() && d.Version.Exists() {
		return d.Version
	}

	// A pull request's clone may lack the tags, so this need not be a first release.
	// On a release branch, the branch's name still gives a version.
	isPullRequest := d.OneBranch
	onReleaseBranch := d.Previous.Line != nil
	if !d.Previous.Exists() && isPullRequest && !onReleaseBranch {
		return versioning.Tag{}
	}

	minimum := d.DeclaredVersion
	if minimum.Before(d.planned) {
		minimum = d.planned
	}
	return d.Previous.Next(bump, minimum)
}

// lacksVersionAndReleaseBranch reports whether the user gave no version and the branch is not a release branch, such as
// release-1.5. Nothing then limits the bump, so the gate has to judge changes by their severity instead.
func (d decider) lacksVersionAndReleaseBranch() bool {
	return !d.Version.Exists() && d.Previous.Line == nil
}

// planAllowsBreaks reports whether the planned release (the config's release.next) may have breaking changes, as v2.0.0
// may after v1.4.0. It is false if a given version or a release branch decides that instead.
func (d decider) planAllowsBreaks() bool {
	hasPlan := d.planned.Exists() && d.lacksVersionAndReleaseBranch() && d.Previous.Exists()
	return hasPlan && versioning.AllowsBreakingChanges(d.Previous.Version, d.planned.Version)
}

// planOverridesFailOn reports whether a planned major release may let breaking changes through the gate. It may if the
// user did not pass --fail-on. An explicit --fail-on wins over the plan, except for "breaking" in a run where the
// version does not limit the changes (d.AnyBumpAllowed), such as the review of a pull request.
func (d decider) planOverridesFailOn() bool {
	return d.FailOn == "" || (d.AnyBumpAllowed && d.FailOn == FailOnBreaking)
}

// fails reports whether a finding stops the release. It does if it is a defect that is not waived, needs a larger bump
// than is allowed, is severe enough for --fail-on, or removes something that was not deprecated for long enough.
func (d decider) fails(f *finding.Finding) bool {
	return f.IsOpenDefect() || d.exceedsVersion(f) || d.reachesFailOn(f) || d.lacksDeprecation(f)
}

// exceedsVersion reports whether a finding needs a larger bump than the release may have, as a breaking change does in
// a minor release. It is always false in a run where the version does not limit the changes (d.AnyBumpAllowed), such as the
// review of a pull request.
func (d decider) exceedsVersion(f *finding.Finding) bool {
	return !d.AnyBumpAllowed && neededBy(d.cfg, f, d.Previous.Tag, d.allowed).Exceeds(d.allowed)
}

// reachesFailOn reports whether a finding stops the release by its severity alone, as --fail-on asks. Without that
// flag, a breaking change does so if there is no version, release branch or planned major release to judge it by.
// Defects and findings that exceed the allowed bump are left out, since the report gives those their own reason.
func (d decider) reachesFailOn(f *finding.Finding) bool {
	switch {
	case f.IsOpenDefect():
		return false
	case d.planAllowsBreaks() && d.planOverridesFailOn():
		return false
	case d.FailOn == "":
		return d.lacksVersionAndReleaseBranch() && FailOnBreaking.Catches(f)
	}
	return d.FailOn.Catches(f) && !d.exceedsVersion(f)
}

// failsForLackOfPlan reports whether a finding is a breaking change that fails the gate, but would pass if the config
// planned a major release in release.next. The report then suggests that setting.
func (d decider) failsForLackOfPlan(f *finding.Finding) bool {
	return FailOnBreaking.Catches(f) && d.reachesFailOn(f) && d.planOverridesFailOn()
}

// lacksDeprecation reports whether a finding removes something that was not deprecated for as many releases as the
// config's release.deprecatedFor demands. Waived and safe removals are exempt. d.Undeprecated makes the test, and is
// nil where deprecations are not checked.
func (d decider) lacksDeprecation(f *finding.Finding) bool {
	return d.Undeprecated != nil && !f.IsWaived() && f.Severity != finding.Safe && d.Undeprecated(f)
}
