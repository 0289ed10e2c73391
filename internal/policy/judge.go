package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Options say on which day, for which version and how strictly findings are judged.
type Options struct {
	// Now and Version decide which waivers have expired. Version is the one to be released, or nil.
	Now     time.Time
	Version *semver.Version
	// Follows is the previous release, or the zero Tag where that is not known.
	Follows versioning.Tag
	// FailOn picks the findings that waivers are suggested for. Empty means breaking.
	FailOn FailOn
	// All suggests a waiver for each of them, however many there are, and lists what a probe left undetermined.
	All bool
	// SeveralSchemas says that more than one schema was compared, so a suggested waiver has to name its own.
	SeveralSchemas bool
	// Expects says which waivers deserve a warning if they match nothing. Nil means all but those for users' files.
	Expects func(config.Waiver) bool
}

// warnsIfUnmatched reports whether the user should be warned when a waiver matches nothing. One config serves several
// commands, so each warns only about the waivers that it could have matched, which o.Expects selects. By default those
// are the waivers for schema changes, and not those for a user's own manifests or configuration.
func (o Options) warnsIfUnmatched(waiver config.Waiver) bool {
	if o.Expects == nil {
		return !waiver.IsForUsersFiles()
	}
	return o.Expects(waiver)
}

// isForAnotherRelease reports whether a waiver's "after" names another release than the previous one. A waiver
// with "after: v1.2.0" holds only for the release that follows v1.2.0.
func (o Options) isForAnotherRelease(waiver config.Waiver) bool {
	return waiver.After != "" && o.Follows.Exists() && !o.Follows.Is(waiver.After.Tag())
}

// Judge turns the result of a comparison into a verdict. It applies the config's severities and waivers, warns about
// settings that had no effect, and suggests waivers for the findings that fail. With options.All (--all), the gaps also
// include result.Details, which lists what a probe left undetermined.
func Judge(cfg config.Config, title text.Rich, result finding.Result, options Options) Verdict {
	warnings := ignoredSeverityWarnings(cfg, result.Findings)
	result.Findings = withSeverities(cfg, result.Findings)
	warnings = append(warnings, applyWaivers(cfg, result.Findings, options)...)
	if options.All {
		result.Gaps = slices.Concat(result.Gaps, result.Details)
	}

	verdict := newVerdictInPlace(title, result) // The findings are a copy already.
	verdict.Warnings = warnings
	failOn := cmp.Or(options.FailOn, FailOnBreaking)
	verdict.SuggestedWaivers = suggestWaivers(cfg, verdict.Findings, failOn.Catches, options)
	return verdict
}

// WithWaivers returns a copy of findings with the config's severities, in which each one that the config waives has its
// Waiver set. It is for a caller that needs to know what is waived without a whole verdict, such as "impact --fix".
func WithWaivers(cfg config.Config, findings []finding.Finding, options Options) []finding.Finding {
	findings = withSeverities(cfg, findings)
	applyWaivers(cfg, findings, options)
	return findings
}

// applyWaivers sets the Waiver of each finding that an unexpired waiver in the config matches. The first such waiver
// supplies the reason. It returns warnings about waivers that the user should review, such as those that have expired
// or match nothing.
func applyWaivers(cfg config.Config, findings []finding.Finding, options Options) (warnings []text.Rich) {
	candidates := candidatesAmong(findings, cfg)
	for _, waiver := range cfg.Waivers {
		positions := covered(waiver, cfg, findings, candidates)

		// A waiver for another release is reported as expired only if it matches, to spare pull requests the warning.
		matchesInWrongRelease := len(positions) > 0 && options.isForAnotherRelease(waiver)
		hasExpired := waiver.Until.Expired(options.Now, options.Version) || matchesInWrongRelease
		for _, i := range positions {
			if !hasExpired && !findings[i].IsWaived() {
				findings[i].Waiver = &finding.Waiver{Reason: strings.TrimSpace(waiver.Reason)}
			}
		}

		mayBeForOtherProject := len(positions) == 0 && len(cfg.Projects) > 1
		if problem := options.problemWith(waiver, len(positions), hasExpired); problem != "" && !mayBeForOtherProject {
			warnings = append(warnings, text.Richf("The waiver for %s at `%s:%d` %s.", waiver.Label(), cfg.Name(), waiver.Line, problem))
		}
	}
	return warnings
}

// problemWith returns the end of a warning that begins "The waiver for …", such as "matches nothing", or "" if the
// waiver needs no warning. matched is the number of findings that the waiver matches.
func (o Options) problemWith(waiver config.Waiver, matched int, hasExpired bool) string {
	switch {
	case hasExpired && matched > 0:
		return "has expired, and no longer covers " + text.Count(matched, "finding")
	case hasExpired:
		return "has expired, and can be deleted"
	case matched == 0 && o.warnsIfUnmatched(waiver):
		return "matches nothing"
	case matched > 0 && o.Version == nil && waiver.Until.Version() != nil:
		return "was applied, but with no version to go by it may have expired"
	}
	return ""
}

// JudgeManifests is Judge for a scan of a user's Kubernetes manifests. Only waivers for the scan's own rules get a
// warning if they match nothing. The verdict is marked as an inspection, so that reports show no version bump.
func JudgeManifests(cfg config.Config, title text.Rich, result finding.Result, options Options) Verdict {
	options.Expects = func(waiver config.Waiver) bool { return waiver.Rule.Is(finding.AboutManifests) }
	verdict := Judge(cfg, title, result, options)
	verdict.Inspection = true
	return verdict
}

// JudgeHits is Judge for "schemadiff impact", whose findings are the hits in a user's files. The verdict has no version
// bump, and ends with a sentence that counts the other changes. rest holds those counts, and incomplete says that some
// of the files could not be read. Only waivers that name a user's file or object get a warning if they match nothing.
func JudgeHits(cfg config.Config, title text.Rich, result finding.Result, rest Impact, incomplete bool, options Options) Verdict {
	options.Expects = func(waiver config.Waiver) bool {
		return waiver.IsForUsersFiles() && !waiver.Rule.Is(finding.AboutManifests)
	}
	fixed, left := finding.SplitFixed(result.Findings)
	result.Findings = left
	finding.Sort(fixed)

	verdict := Judge(cfg, title, result, options)
	verdict.Inspection = true
	verdict.Impact = &rest
	verdict.Fixed = fixed
	verdict.Bump = versioning.BumpNone

	anyHit := verdict.Causes.Breaking+verdict.Causes.Risky+verdict.Causes.Waived+len(fixed) > 0
	conclusion := rest.sentence(anyHit)
	if len(fixed) > 0 && !rest.IsDryRun {
		conclusion += " Raise the provider's version constraint, and read a plan before you apply."
	}
	if rest.IsWorthFixing {
		conclusion += " --fix can edit some of the places that are hit, and --fix --dry-run shows how."
	}
	if incomplete {
		conclusion = "This report is incomplete: some input could not be read. Of the rest, " + strings.ToLower(conclusion)
	}
	verdict.Incomplete = incomplete
	verdict.Conclusion = text.Plain(conclusion)
	return verdict
}
