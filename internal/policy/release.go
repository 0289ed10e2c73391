package policy

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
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

// failures has a sentence for each reason that closes the gate, which names the first few causes that fail for it.
func (d decider) failures(findings []finding.Finding) []text.Rich {
	var failures []text.Rich
	addIfAnyFails := func(fails func(*finding.Finding) bool, reason text.Rich) {
		if causes := finding.CausesOf(findings, fails); len(causes) > 0 {
			failures = append(failures, reason+": "+firstPlacesOf(causes)+".")
		}
	}

	addIfAnyFails((*finding.Finding).IsOpenDefect, "No version takes a defect, so mend or waive each")
	for _, severity := range finding.Severities() {
		exceeds := func(f *finding.Finding) bool { return f.Severity == severity && d.exceedsVersion(f) }
		addIfAnyFails(exceeds, text.Richf("A %s release takes no %s", d.allowed, changesOfSeverity[severity]))
	}
	addIfAnyFails(d.reachesFailOn, d.whySeverityFails())

	notice := text.Count(int(d.cfg.Release.DeprecatedFor), "release")
	addIfAnyFails(d.lacksDeprecation, text.Richf("The config allows a removal only after %s with a deprecation", notice))
	return failures
}

// changesOfSeverity completes "A patch release takes no …" for each severity.
var changesOfSeverity = map[finding.Severity]text.Rich{
	finding.Breaking: "breaking changes",
	finding.Risky:    "risky changes",
	finding.Safe:     text.Marked("additions or deprecations, unless the config sets `release.patchAdditions`"),
}

// whySeverityFails gives the reason for the findings that close the gate by their severity alone.
func (d decider) whySeverityFails() text.Rich {
	switch {
	case d.FailOn != "":
		return text.Richf("These changes reach `--fail-on %s`", d.FailOn)
	case d.planned.Exists():
		return text.Richf("The planned release, %s, takes no breaking changes", d.planned.Name)
	}
	return "With no version and no release branch to go by, breaking changes fail"
}

// firstPlacesOf names the first few causes, each by its first place and a count of its others.
func firstPlacesOf(causes []finding.Cause) text.Rich {
	const shown = 3

	places := lists.Map(causes, func(cause finding.Cause) text.Rich {
		place := text.AsCode(cause.Lead().Address(finding.Bare))
		if others := len(cause.Findings) - 1; others > 0 {
			place += text.Richf(" (with %s)", text.Count(others, "other place"))
		}
		return place
	})
	return text.Some(slices.Compact(places), shown)
}

// decision is the gate's answer in one sentence. A refusal gives its weightiest reason.
func (d decider) decision(release *Release, verdict Verdict) text.Rich {
	switch {
	case !release.Passed && d.Version.Exists():
		return d.refusalOfVersion(verdict)
	case !release.Passed:
		return d.refusalOfChanges(verdict, release.NextVersion)
	case d.Version.Exists():
		return text.Richf("%s may ship.", d.Version.Name)
	case d.Partial:
		return "These changes may ship."
	}
	return text.Richf("These changes may ship as %s.", release.NextVersion)
}

// refusalOfVersion says why the version that was asked about may not ship.
func (d decider) refusalOfVersion(verdict Verdict) text.Rich {
	version := d.Version.Name
	defects := len(verdict.OpenDefects())
	switch {
	case defects > 0:
		return text.Richf("%s may not ship: it has %s, which no version number makes acceptable.", version, text.Count(defects, "defect"))
	case d.needsLargerBump(verdict):
		return text.Richf("%s may not ship: it is a %s release, and the changes need a %s one.", version, d.allowed, verdict.Bump)
	}
	return text.Richf("%s may not ship.", version)
}

// refusalOfChanges says why changes may not ship, where no version was asked about. next is the one that they lead to, or "".
func (d decider) refusalOfChanges(verdict Verdict, next string) text.Rich {
	defects := len(verdict.OpenDefects())
	onlyLacksPlan := d.FailOn == "" && !d.OffTrunk && !finding.Any(verdict.Findings, d.lacksDeprecation)
	switch {
	case defects > 0:
		return text.Richf("These changes may not ship under any version number: they have %s.", text.Count(defects, "defect"))
	case d.needsLargerBump(verdict):
		return text.Richf("These changes may not ship from `%s`: it allows a %s release, and they need a %s one.",
			d.Previous.Line.Branch, d.allowed, verdict.Bump)
	case onlyLacksPlan:
		return text.Richf("These changes break users. If that is meant, set `release.next` to %s, or pass that as `--version`.",
			cmp.Or(next, "the next major version"))
	}
	return "These changes may not ship."
}

// needsLargerBump reports whether the findings need more than the version or the release branch allows.
func (d decider) needsLargerBump(verdict Verdict) bool {
	return !d.Unlimited && verdict.Bump.Exceeds(d.allowed)
}

// planWarnings says why the config's planned release did not count, where a user may have expected it to.
func (d decider) planWarnings(passed bool) []text.Rich {
	planned := d.cfg.Release.Next

	var warnings []text.Rich
	// The author of a pull request that passes has no need to hear of it.
	if d.planHasLapsed && (!d.Partial || !passed) {
		warnings = append(warnings, text.Richf(
			"The plan for %s in `%s` has lapsed, as that version or a later one is out. It can be deleted.", planned, d.cfg.Name()))
	}
	if planned != "" && !passed && d.OffTrunk && d.isOpenEnded() {
		warnings = append(warnings, text.Richf("The plan for %s holds only for a trunk, and this branch is not one.", planned))
	}
	return warnings
}

// versionWarnings says what is odd about the version that was asked about: it is off the branch's line, or it skips another.
func (d decider) versionWarnings() []text.Rich {
	if !d.Version.Exists() {
		return nil
	}

	var warnings []text.Rich
	if line := d.Previous.Line; line != nil && !line.Holds(d.Version.Version) {
		warnings = append(warnings, text.Richf("%s is off this branch's line: `%s` ships %s releases.", d.Version.Name, line.Branch, line))
	}
	if skipped := d.skippedVersion(); skipped.Exists() {
		warnings = append(warnings, text.Richf("%s skips %s. If that was released, fetch its tag.", d.Version.Name, skipped.Name))
	}
	return warnings
}

// skippedVersion is the first untagged version between the previous release and the one that was asked about, such as
// v1.3.0 between v1.2.0 and v1.4.0. It is the zero Tag if there is none, or if the versions are dates, which skip freely.
func (d decider) skippedVersion() versioning.Tag {
	previous := d.Previous
	if !previous.Exists() || previous.IsPrerelease() || versioning.IsCalendar(previous.Version) {
		return versioning.Tag{}
	}

	successor := previous.Tag.Next(d.allowed)
	liesBetween := successor.Version.LessThan(versioning.Core(d.Version.Version))
	if !liesBetween || previous.Releases.Find(successor).Exists() {
		return versioning.Tag{}
	}
	return successor
}
