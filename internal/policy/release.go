package policy

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Release is the gate's answer to "may this ship under this version number?".
type Release struct {
	Passed bool `json:"passed"`
	// Decision is the answer as one sentence, which opens the report.
	Decision text.Rich `json:"decision"`
	// Failures gives each reason that the gate is closed.
	Failures []text.Rich `json:"failures,omitempty"`
	// Baseline is the tag or commit compared with, and empty for a first release.
	Baseline       string `json:"baseline"`
	BaselineReason string `json:"baselineReason"`
	// Version is the version that was asked about, if any.
	Version string `json:"version,omitempty"`
	// NextVersion is the least free version that the findings allow. Planned says that it is release.next.
	NextVersion string `json:"nextVersion,omitempty"`
	Planned     bool   `json:"planned,omitzero"`
}

func (d decider) failures(findings []finding.Finding) []text.Rich {
	var failures []text.Rich
	add := func(fails func(*finding.Finding) bool, sentence text.Rich) {
		if causes := finding.CausesOf(findings, fails); len(causes) > 0 {
			failures = append(failures, sentence+": "+someOf(causes)+".")
		}
	}
	add((*finding.Finding).IsOpenDefect, "No version takes a defect, so mend or waive each")
	refused := map[finding.Severity]text.Rich{
		finding.Breaking: "breaking changes", finding.Risky: "risky changes",
		finding.Safe: text.Marked("additions or deprecations, unless the config sets `release.patchAdditions`"),
	}
	for _, severity := range finding.Severities() {
		add(func(f *finding.Finding) bool { return f.Severity == severity && d.exceedsVersion(f) },
			text.Richf("A %s release takes no %s", d.allowed, refused[severity]))
	}
	switch {
	case d.FailOn != "":
		add(d.reachesFailOn, text.Richf("These changes reach `--fail-on %s`", d.FailOn))
	case d.planned.Exists():
		add(d.reachesFailOn, text.Richf("The planned release, %s, takes no breaking changes", d.planned.Name))
	default:
		add(d.reachesFailOn, "With no version and no release branch to go by, breaking changes fail")
	}
	add(d.lacksDeprecation, text.Richf("The config allows a removal only after %s with a deprecation", text.Count(int(d.cfg.Release.DeprecatedFor), "release")))
	return failures
}

func (d decider) decision(release *Release, verdict Verdict) text.Rich {
	needed := verdict.Bump
	tooSmall := needed.Exceeds(d.allowed) && !d.Unlimited
	defects := len(verdict.OpenDefects())
	switch {
	case release.Passed && d.Version.Exists():
		return text.Richf("%s may ship.", d.Version.Name)
	case release.Passed && d.Partial:
		return "These changes may ship."
	case release.Passed:
		return text.Richf("These changes may ship as %s.", release.NextVersion)
	case defects > 0 && d.Version.Exists():
		return text.Richf("%s may not ship: it has %s, which no version number makes acceptable.", d.Version.Name, text.Count(defects, "defect"))
	case defects > 0:
		return text.Richf("These changes may not ship under any version number: they have %s.", text.Count(defects, "defect"))
	case tooSmall && d.Version.Exists():
		return text.Richf("%s may not ship: it is a %s release, and the changes need a %s one.", d.Version.Name, d.allowed, needed)
	case tooSmall:
		return text.Richf("These changes may not ship from `%s`: it allows a %s release, and they need a %s one.", d.Previous.Line.Branch, d.allowed, needed)
	case d.Version.Exists():
		return text.Richf("%s may not ship.", d.Version.Name)
	case d.FailOn == "" && !d.OffTrunk && !finding.Any(verdict.Findings, d.lacksDeprecation):
		return text.Richf("These changes break users. If that is meant, set `release.next` to %s, or pass that as `--version`.", cmp.Or(release.NextVersion, "the next major version"))
	}
	return "These changes may not ship."
}

// someOf names the first few causes, each by its first place.
func someOf(causes []finding.Cause) text.Rich {
	places := make([]text.Rich, len(causes))
	for i, cause := range causes {
		places[i] = text.AsCode(cause.Lead().Address(finding.Bare))
		if len(cause.Findings) > 1 {
			places[i] += text.Richf(" (with %s)", text.Count(len(cause.Findings)-1, "other place"))
		}
	}
	return text.Some(slices.Compact(places), 3)
}

func (d decider) warnings(passed bool) (warnings []text.Rich) {
	// Not every pull request needs to hear of it.
	if d.lapsed && (!d.Partial || !passed) {
		warnings = append(warnings, text.Richf("The plan for %s in `%s` has lapsed, as that version or a later one is out. It can be deleted.", d.cfg.Release.Next, d.cfg.Name()))
	}
	if d.OffTrunk && d.isOpenEnded() && d.cfg.Release.Next != "" && !passed {
		warnings = append(warnings, text.Richf("The plan for %s holds only for a trunk, and this branch is not one.", d.cfg.Release.Next))
	}
	if !d.Version.Exists() {
		return warnings
	}
	previous := d.Previous
	if previous.Line != nil && !previous.Line.Holds(d.Version.Version) {
		warnings = append(warnings, text.Richf("%s is off this branch's line: `%s` ships %s releases.", d.Version.Name, previous.Line.Branch, previous.Line))
	}
	if previous.Exists() && !previous.IsPrerelease() && !versioning.IsCalendar(previous.Version) {
		if successor := previous.Tag.Next(d.allowed); successor.Version.LessThan(versioning.Core(d.Version.Version)) && !previous.Releases.Find(successor).Exists() {
			warnings = append(warnings, text.Richf("%s skips %s. If that was released, fetch its tag.", d.Version.Name, successor.Name))
		}
	}
	return warnings
}
