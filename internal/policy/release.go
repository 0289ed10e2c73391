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

// failures explains why the gate refuses a release, with one sentence for each reason that applies. Each names the
// first few causes, as in "A minor release takes no breaking changes: X and Y." It is empty if the release may ship.
func (d decider) failures(findings []finding.Finding) []text.Rich {
	var failures []text.Rich
	addIfAnyFails := func(fails func(*finding.Finding) bool, reason text.Rich) {
		if causes := finding.CausesOf(findings, fails); len(causes) > 0 {
			failures = append(failures, reason+": "+firstPlacesOf(causes)+".")
		}
	}

	addIfAnyFails((*finding.Finding).IsOpenDefect, "Mend or waive each defect")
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

// whySeverityFails returns the reason that the report gives for findings that stop a release by their severity alone:
// the user passed --fail-on, the planned release is too small for breaking changes, or no version is known.
func (d decider) whySeverityFails() text.Rich {
	switch {
	case d.FailOn != "":
		return text.Richf("These changes reach `--fail-on %s`", d.FailOn)
	case d.planned.Exists():
		return text.Richf("The planned release, %s, takes no breaking changes", d.planned.Name)
	}
	return "Breaking changes need a release that allows them, and none is planned for this branch"
}

// firstPlacesOf lists the places of the first three causes for a sentence, and counts the rest. Each cause is named by
// the place of its lead finding, as in "X (with 2 other places), Y, Z and 4 more".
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

// decision returns the sentence that opens the gate's report, such as "v1.5.0 may ship." A refusal gives its most
// important reason. The changes of a single branch or pull request (d.OneBranch) are not a whole release, so their
// sentence names no next version.
func (d decider) decision(release *Release, verdict Verdict) text.Rich {
	switch {
	case !release.Passed && d.Version.Exists():
		return d.refusalOfVersion(verdict)
	case !release.Passed:
		return d.refusalOfChanges(verdict, release.NextVersion)
	case d.Version.Exists():
		return text.Richf("%s may ship.", d.Version.Name)
	case d.OneBranch:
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

// refusalOfChanges returns the sentence that says why changes may not ship, for a run in which the user gave no
// version. next is the version that the changes would need, or "" if that is not known.
func (d decider) refusalOfChanges(verdict Verdict, next string) text.Rich {
	defects := len(verdict.OpenDefects())
	plannedReleaseWouldPass := d.FailOn == "" && !d.OffTrunk && !finding.Any(verdict.Findings, d.lacksDeprecation)
	switch {
	case defects > 0:
		return text.Richf("These changes may not ship under any version number: they have %s.", text.Count(defects, "defect"))
	case d.needsLargerBump(verdict):
		return text.Richf("These changes may not ship from `%s`: it allows a %s release, and they need a %s one.",
			d.Previous.Line.Branch, d.allowed, verdict.Bump)
	case plannedReleaseWouldPass:
		return text.Richf("These changes break users. If that is meant, set `release.next` to %s, or pass that as `--version`.",
			cmp.Or(next, "the next major version"))
	}
	return "These changes may not ship."
}

// needsLargerBump reports whether the findings need a larger bump than the given version or the release branch allows.
// It is always false in a run where the version does not limit the changes (d.AnyBumpAllowed), such as the review of a pull
// request.
func (d decider) needsLargerBump(verdict Verdict) bool {
	return !d.AnyBumpAllowed && verdict.Bump.Exceeds(d.allowed)
}

// planWarnings explains why the planned release (the config's release.next) was ignored, where a user may have expected
// it to count: that version is already released, or the branch is not a trunk. passed is the gate's answer.
func (d decider) planWarnings(passed bool) []text.Rich {
	planned := d.cfg.Release.Next

	var warnings []text.Rich
	isPassingPullRequest := d.OneBranch && passed // Its author need not be told to tidy the config.
	if d.planIsAlreadyReleased && !isPassingPullRequest {
		warnings = append(warnings, text.Richf(
			"The plan for %s in `%s` has lapsed, as that version or a later one is out. It can be deleted.", planned, d.cfg.Name()))
	}
	if planned != "" && !passed && d.OffTrunk && d.lacksVersionAndReleaseBranch() {
		warnings = append(warnings, text.Richf("The plan for %s holds only for a trunk, and this branch is not one.", planned))
	}
	return warnings
}

// versionWarnings warns of likely mistakes in the version that the user gave: the release branch does not ship it, as
// with v1.6.0 on release-1.5, or it skips a version that has no tag.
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

// skippedVersion returns the first untagged version between the previous release and the one that the user gave, such
// as v1.3.0 between v1.2.0 and v1.4.0. That suggests a typo, or a tag that was not fetched. It returns the zero Tag if
// there is none, or if the versions are dates, which skip freely.
func (d decider) skippedVersion() versioning.Tag {
	previous := d.Previous
	if !previous.Exists() || previous.IsPrerelease() || versioning.IsCalendar(previous.Version) {
		return versioning.Tag{}
	}

	successor := previous.After(d.allowed)
	liesBetween := successor.Version.LessThan(versioning.Core(d.Version.Version))
	if !liesBetween || previous.Releases.Find(successor).Exists() {
		return versioning.Tag{}
	}
	return successor
}
