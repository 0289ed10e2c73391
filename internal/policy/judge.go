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

// expects reports whether a waiver is meant for this sort of run, so that it deserves a warning if it matches nothing.
func (o Options) expects(waiver config.Waiver) bool {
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

// Judge applies the config's severities and waivers to a result.
func Judge(cfg config.Config, title text.Rich, result finding.Result, options Options) Verdict {
	warnings := unheededSeverities(cfg, result.Findings)
	result.Findings = withSeverities(cfg, result.Findings)
	warnings = append(warnings, applyWaivers(cfg, result.Findings, options)...)
	if options.All {
		result.Gaps = slices.Concat(result.Gaps, result.Details)
	}

	verdict := NewVerdict(title, result)
	verdict.Warnings = warnings
	failOn := cmp.Or(options.FailOn, FailOnBreaking)
	verdict.SuggestedWaivers = suggestWaivers(cfg, verdict.Findings, failOn.Catches, options)
	return verdict
}

// applyWaivers marks each finding that a waiver in force covers. It returns a warning for each waiver that needs a look.
func applyWaivers(cfg config.Config, findings []finding.Finding, options Options) (warnings []text.Rich) {
	candidates := candidatesAmong(findings, cfg)
	for _, waiver := range cfg.Waivers {
		positions := covered(waiver, cfg, findings, candidates)

		// While it matches nothing, a waiver for another release is no news to the authors of pull requests.
		hasExpired := waiver.Until.Expired(options.Now, options.Version) || len(positions) > 0 && options.isForAnotherRelease(waiver)
		for _, i := range positions {
			if !hasExpired && !findings[i].IsWaived() {
				findings[i].Waiver = &finding.Waiver{Reason: strings.TrimSpace(waiver.Reason)}
			}
		}

		mayBeAnotherProjects := len(positions) == 0 && len(cfg.Projects) > 1
		if problem := options.problemWith(waiver, len(positions), hasExpired); problem != "" && !mayBeAnotherProjects {
			warnings = append(warnings, text.Richf("The waiver for %s at `%s:%d` %s.", waiver.Label(), cfg.Name(), waiver.Line, problem))
		}
	}
	return warnings
}

// problemWith completes "The waiver …" for one that matches a number of findings. It is empty if nothing is amiss.
func (o Options) problemWith(waiver config.Waiver, matched int, hasExpired bool) string {
	switch {
	case hasExpired && matched > 0:
		return "has expired, and no longer covers " + text.Count(matched, "finding")
	case hasExpired:
		return "has expired, and can be deleted"
	case matched == 0 && o.expects(waiver):
		return "matches nothing"
	case matched > 0 && o.Version == nil && waiver.Until.Version() != nil:
		return "was applied, but with no version to go by it may have expired"
	}
	return ""
}

// JudgeManifests is Judge for a manifest scan. Only the waivers for its own rules get a warning if they match nothing.
func JudgeManifests(cfg config.Config, title text.Rich, result finding.Result, options Options) Verdict {
	options.Expects = func(waiver config.Waiver) bool { return waiver.Rule.Is(finding.AboutManifests) }
	verdict := Judge(cfg, title, result, options)
	verdict.Inspection = true
	return verdict
}

// JudgeHits is Judge for the places in a user's files that an upgrade hits. rest counts
// the changes that hit nothing, and incomplete says that some of the files could not be read.
func JudgeHits(cfg config.Config, title text.Rich, result finding.Result, rest Impact, incomplete bool, options Options) Verdict {
	options.Expects = func(waiver config.Waiver) bool {
		return waiver.IsForUsersFiles() && !waiver.Rule.Is(finding.AboutManifests)
	}
	verdict := Judge(cfg, title, result, options)
	verdict.Inspection = true
	verdict.Impact = &rest
	verdict.Bump = versioning.BumpNone

	anyHit := verdict.Causes.Breaking+verdict.Causes.Risky+verdict.Causes.Waived > 0
	conclusion := rest.sentence(anyHit)
	if incomplete {
		conclusion = "This report is incomplete: some input could not be read. Of the rest, " + strings.ToLower(conclusion)
	}
	verdict.Incomplete = incomplete
	verdict.Conclusion = text.Plain(conclusion)
	return verdict
}
