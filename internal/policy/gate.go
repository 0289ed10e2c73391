package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Gate is the question "may these changes ship?", with what is known about the release.
type Gate struct {
	// Baseline names what was compared with, and BaselineReason says why.
	Baseline, BaselineReason string
	// Previous is the release before this one, and Version this one. Either may be the zero Tag.
	Previous, Version versioning.Tag
	// Partial says that the findings are those of one branch, not of a whole release.
	Partial bool
	// Line is that of the release branch, or nil.
	Line *versioning.Line
	// FailOn, when set, closes the gate on such findings whatever the version allows.
	// Where neither a version nor a line sets a limit, empty means breaking.
	FailOn FailOn
	// Undeprecated, when not nil, picks the removals that were not deprecated for long enough.
	Undeprecated func(diff.Finding) bool
	Now          time.Time
	// All suggests a waiver for every failing finding.
	All bool
}

// Decide judges a result and gives the verdict its Release.
func Decide(cfg config.Config, title string, result diff.Result, gate Gate) Verdict {
	d := decider{Gate: gate, cfg: cfg, allowed: gate.allowed()}
	verdict := d.judge(title, result)
	release := &Release{Baseline: gate.Baseline, BaselineReason: gate.BaselineReason, Version: gate.Version.Name}
	release.NextVersion = d.next(verdict.Bump).Name
	release.Failures = d.failures(verdict.Findings)
	release.Passed = len(release.Failures) == 0
	release.Decision = d.decision(release, verdict)
	verdict.Release, verdict.Warnings = release, append(d.warnings(), verdict.Warnings...)
	verdict.SuggestedWaivers = suggestWaivers(cfg, verdict.Findings, d.fails, gate.All)
	return verdict
}

// allowed is the largest bump that the version or, without one, the line leaves room for.
func (g Gate) allowed() versioning.Bump {
	switch {
	case !g.Previous.Exists() || g.Previous.IsPrerelease():
		return versioning.BumpMajor
	case g.Version.Exists():
		return versioning.Step(g.Previous.Version, g.Version.Version)
	case g.Line == nil:
		return versioning.BumpMajor
	case !g.Line.Holds(g.Previous.Version):
		return versioning.Step(g.Previous.Version, g.Line.First())
	case g.Line.WholeMajor:
		return versioning.BumpMinor
	}
	return versioning.BumpPatch
}

// Needs is the least bump for findings that follow previous, in a release that is allowed a given bump.
func Needs(cfg config.Config, findings []diff.Finding, previous versioning.Tag, allowed versioning.Bump) versioning.Bump {
	needed := versioning.BumpNone
	for _, finding := range findings {
		bump := BumpFor(finding).From(previous.Version)
		if cfg.Release.PatchAdditions && allowed == versioning.BumpPatch && finding.Severity == diff.Safe {
			bump = versioning.BumpPatch
		}
		if bump.Exceeds(needed) {
			needed = bump
		}
	}
	return needed
}

type decider struct {
	Gate
	cfg     config.Config
	allowed versioning.Bump
}

// judge settles waivers and the bump together. Without a version, the one that the findings
// lead to may end a waiver, whose findings may then lead to a higher one.
func (d decider) judge(title string, result diff.Result) Verdict {
	for assumed := versioning.BumpPatch; ; {
		version := cmp.Or(d.Version, d.next(assumed))
		verdict := Judge(d.cfg, title, result, Options{Now: d.Now, Version: version.Version, FailOn: FailNever})
		verdict.Bump = Needs(d.cfg, verdict.Findings, d.Previous, d.allowed)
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
	case d.Line == nil && d.Partial:
		return versioning.Tag{}
	}
	next := d.Previous.Next(bump)
	if d.Line != nil && !d.Version.Exists() && next.Version.LessThan(d.Line.First()) {
		return next.With(d.Line.First())
	}
	return next
}

func (d decider) exceedsVersion(finding diff.Finding) bool {
	return Needs(d.cfg, []diff.Finding{finding}, d.Previous, d.allowed).Exceeds(d.allowed)
}

func (d decider) reachesFailOn(finding diff.Finding) bool {
	if d.FailOn == "" {
		return !d.Version.Exists() && d.Line == nil && FailOnBreaking.Catches(finding)
	}
	return d.FailOn.Catches(finding) && !d.exceedsVersion(finding)
}

func (d decider) lacksDeprecation(finding diff.Finding) bool {
	return d.Undeprecated != nil && !finding.Waived && finding.Severity != diff.Safe && d.Undeprecated(finding)
}

func (d decider) fails(finding diff.Finding) bool {
	return d.exceedsVersion(finding) || d.reachesFailOn(finding) || d.lacksDeprecation(finding)
}

func (d decider) failures(findings []diff.Finding) []string {
	var failures []string
	add := func(fails func(diff.Finding) bool, sentence string) {
		if failing := slices.DeleteFunc(slices.Clone(findings), func(f diff.Finding) bool { return !fails(f) }); len(failing) > 0 {
			failures = append(failures, sentence+": "+someOf(failing)+".")
		}
	}
	refused := map[diff.Severity]string{
		diff.Breaking: "breaking changes", diff.Risky: "risky changes",
		diff.Safe: "additions or deprecations, unless the config sets release.patchAdditions",
	}
	for _, severity := range diff.Severities() {
		add(func(f diff.Finding) bool { return f.Severity == severity && d.exceedsVersion(f) },
			fmt.Sprintf("A %s release takes no %s", d.allowed, refused[severity]))
	}
	if d.FailOn == "" {
		add(d.reachesFailOn, "With no version and no release branch to go by, breaking changes fail")
	} else {
		add(d.reachesFailOn, "These changes reach --fail-on "+string(d.FailOn))
	}
	add(d.lacksDeprecation, "The config allows a removal only after "+text.Count(int(d.cfg.Release.DeprecatedFor), "release")+" with a deprecation")
	return failures
}

// someOf names the places of the first few findings.
func someOf(findings []diff.Finding) string {
	const shown = 3
	var places []string
	for _, finding := range findings[:min(shown, len(findings))] {
		places = append(places, PlaceOf(finding).String())
	}
	if len(findings) > shown {
		places = append(places, fmt.Sprintf("%d more", len(findings)-shown))
	}
	return text.List(slices.Compact(places), "and")
}

func (d decider) decision(release *Release, verdict Verdict) string {
	needed := verdict.Bump
	tooSmall := needed.Exceeds(d.allowed)
	switch {
	case release.Passed && d.Version.Exists():
		return d.Version.Name + " may ship."
	case release.Passed && d.Partial:
		return "These changes may ship."
	case release.Passed:
		return "These changes may ship as " + release.NextVersion + "."
	case tooSmall && d.Version.Exists():
		return fmt.Sprintf("%s may not ship: it is a %s release, and the changes need a %s one.", d.Version.Name, d.allowed, needed)
	case tooSmall:
		return fmt.Sprintf("These changes may not ship from %s: it allows a %s release, and they need a %s one.", d.Line.Branch, d.allowed, needed)
	case d.Version.Exists():
		return d.Version.Name + " may not ship."
	case d.FailOn == "" && !slices.ContainsFunc(verdict.Findings, d.lacksDeprecation):
		return fmt.Sprintf("These changes break users. If that is meant, waive them or pass --version %s.", cmp.Or(release.NextVersion, "with the next major version"))
	}
	return "These changes may not ship."
}

func (d decider) warnings() []string {
	if !d.Version.Exists() {
		return nil
	}
	var warnings []string
	if d.Line != nil && !d.Line.Holds(d.Version.Version) {
		warnings = append(warnings, fmt.Sprintf("%s is off this branch's line: %s ships %s releases.", d.Version.Name, d.Line.Branch, d.Line))
	}
	if d.Previous.Exists() && !d.Previous.IsPrerelease() {
		if successor := d.Previous.Next(d.allowed).Version; !successor.Equal(versioning.Core(d.Version.Version)) {
			warnings = append(warnings, fmt.Sprintf("%s skips %s. If that was released, fetch its tag.", d.Version.Name, d.Previous.With(successor).Name))
		}
	}
	return warnings
}
