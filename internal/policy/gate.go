package policy

import (
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Gate is the question "may these changes ship?", with what is known about the release.
type Gate struct {
	// Options.FailOn, when set, closes the gate on such findings whatever the version allows. Where neither
	// a version nor a line sets a limit, empty means breaking. Decide fills in Options.Version and Options.Follows.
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
	// Unlimited lets FailOn alone close the gate. Its default of breaking then yields to a planned release.
	Unlimited bool
	// Undeprecated, when not nil, picks the removals that were not deprecated for long enough.
	Undeprecated func(*finding.Finding) bool
}

// Decide judges a result and gives the verdict its Release. next is the zero Tag when the previous release is not known.
func Decide(cfg config.Config, title text.Rich, result finding.Result, gate Gate) (verdict Verdict, next versioning.Tag) {
	gate.Follows = gate.Previous.Tag
	d := decider{Gate: gate, cfg: cfg, allowed: gate.allowed()}
	if planned := cfg.Release.Next.Tag(); planned.Exists() && !gate.Version.Exists() && (d.Previous.Line == nil && !d.OffTrunk || d.Previous.Line != nil && d.Previous.Line.Holds(planned.Version)) {
		if d.lapsed = !d.Previous.Before(planned) || d.Previous.Releases.Find(planned).Exists(); !d.lapsed {
			d.planned = d.Previous.Spell(planned)
		}
	}
	verdict = d.judge(title, result)
	next = d.next(verdict.Bump)
	release := &Release{Version: gate.Version.Name, NextVersion: next.Name, Planned: next.Is(d.planned), Failures: d.failures(verdict.Findings)}
	release.Passed = len(release.Failures) == 0
	release.Decision = d.decision(release, verdict)
	verdict.Release, verdict.Warnings = release, append(d.warnings(release.Passed), verdict.Warnings...)
	verdict.SuggestedWaivers = suggestWaivers(cfg, verdict.Findings, d.fails, gate.Options)
	if next.Exists() && d.isOpenEnded() && !d.OffTrunk && finding.Any(verdict.Findings, d.wantsPlan) {
		verdict.SuggestedPlan = suggestPlan(cfg, next)
	}
	return verdict, next
}

// allowed is the largest bump that the version or, without one, the line leaves room for.
func (g Gate) allowed() versioning.Bump {
	previous, line := g.Previous.Tag, g.Previous.Line
	switch {
	case !previous.Exists() || previous.IsPrerelease():
		return versioning.BumpMajor
	case g.Version.Exists():
		return versioning.Step(previous.Version, g.Version.Version)
	case line == nil:
		return versioning.BumpMajor
	case !line.Holds(previous.Version):
		return versioning.Step(previous.Version, line.First())
	case line.WholeMajor:
		return versioning.BumpMinor
	}
	return versioning.BumpPatch
}

// Needs is the least bump for findings that follow previous, in a release that is allowed a given bump.
func Needs(cfg config.Config, findings []finding.Finding, previous versioning.Tag, allowed versioning.Bump) versioning.Bump {
	needed := versioning.BumpNone
	for i := range findings {
		f := &findings[i]
		bump := BumpFor(f).From(previous.Version)
		if cfg.Release.PatchAdditions && allowed == versioning.BumpPatch && f.Severity == finding.Safe {
			bump = versioning.BumpPatch
		}
		// A release comes only once its defects are mended or waived, and either fits a patch.
		if f.IsOpenDefect() {
			bump = versioning.BumpPatch
		}
		needed = versioning.Larger(needed, bump)
	}
	return needed
}

type decider struct {
	Gate
	cfg     config.Config
	allowed versioning.Bump
	// planned is release.next while it is in force, and lapsed says that it would be if it were not out already.
	planned versioning.Tag
	lapsed  bool
}

// judge settles waivers and the bump together. Without a version, the one that the findings
// lead to may end a waiver, whose findings may then lead to a higher one.
func (d decider) judge(title text.Rich, result finding.Result) Verdict {
	options := d.Options
	options.FailOn = FailNever
	for assumed := versioning.BumpPatch; ; {
		if options.Version = d.Version.Version; options.Version == nil {
			options.Version = d.next(assumed).Version
		}
		verdict := Judge(d.cfg, title, result, options)
		verdict.Bump = Needs(d.cfg, verdict.Findings, d.Previous.Tag, d.allowed)
		if d.Version.Exists() || !verdict.Bump.Exceeds(assumed) || verdict.Bump.Exceeds(d.allowed) {
			return verdict
		}
		assumed = verdict.Bump
	}
}

// next is the least version that allows a bump, or the zero Tag when the previous release is not known.
func (d decider) next(bump versioning.Bump) versioning.Tag {
	switch {
	case d.Previous.Exists():
	case d.Version.Exists():
		return d.Version
	case d.Previous.Line == nil && d.Partial:
		return versioning.Tag{}
	}
	if d.Floor.Before(d.planned) {
		return d.Previous.Next(bump, d.planned)
	}
	return d.Previous.Next(bump, d.Floor)
}

// isOpenEnded reports whether neither a version nor a release branch says how large the release is.
func (d decider) isOpenEnded() bool { return !d.Version.Exists() && d.Previous.Line == nil }

// plansBreaks reports whether the trunk is heading for a release that may break users.
func (d decider) plansBreaks() bool {
	return d.planned.Exists() && d.isOpenEnded() && d.Previous.Exists() && versioning.TakesBreaks(d.Previous.Version, d.planned.Version)
}

// yieldsToPlan reports whether breaks fail only by default, and not because that was asked for.
func (d decider) yieldsToPlan() bool {
	return d.FailOn == "" || d.Unlimited && d.FailOn == FailOnBreaking
}

// wantsPlan reports whether a finding fails only for lack of a planned release.
func (d decider) wantsPlan(f *finding.Finding) bool {
	return FailOnBreaking.Catches(f) && d.reachesFailOn(f) && d.yieldsToPlan()
}

func (d decider) exceedsVersion(f *finding.Finding) bool {
	return !d.Unlimited && Needs(d.cfg, []finding.Finding{*f}, d.Previous.Tag, d.allowed).Exceeds(d.allowed)
}

func (d decider) reachesFailOn(f *finding.Finding) bool {
	switch {
	case f.IsOpenDefect():
		return false // It fails for a reason of its own, which no plan or version can meet.
	case d.plansBreaks() && d.yieldsToPlan():
		return false
	case d.FailOn == "":
		return d.isOpenEnded() && FailOnBreaking.Catches(f)
	}
	return d.FailOn.Catches(f) && !d.exceedsVersion(f)
}

func (d decider) lacksDeprecation(f *finding.Finding) bool {
	return d.Undeprecated != nil && !f.IsWaived() && f.Severity != finding.Safe && d.Undeprecated(f)
}

func (d decider) fails(f *finding.Finding) bool {
	return f.IsOpenDefect() || d.exceedsVersion(f) || d.reachesFailOn(f) || d.lacksDeprecation(f)
}
