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

func (o Options) expects(waiver config.Waiver) bool {
	if o.Expects == nil {
		return !waiver.IsForUsersFiles()
	}
	return o.Expects(waiver)
}

// isAfterAnother reports whether a waiver is for the successor of another release than the previous one.
func (o Options) isAfterAnother(waiver config.Waiver) bool {
	return waiver.After != "" && o.Follows.Exists() && !o.Follows.Is(waiver.After.Tag())
}

// Judge applies the config's severities and waivers to a result.
func Judge(cfg config.Config, title text.Rich, result finding.Result, options Options) Verdict {
	warnings := unheededSeverities(cfg, result.Findings)
	result.Findings = withSeverities(cfg, result.Findings)
	if options.All {
		result.Gaps = slices.Concat(result.Gaps, result.Details)
	}
	warnings = append(warnings, waive(cfg, result.Findings, options)...)
	verdict := NewVerdict(title, result)
	verdict.Warnings = warnings
	verdict.SuggestedWaivers = suggestWaivers(cfg, verdict.Findings, cmp.Or(options.FailOn, FailOnBreaking).Catches, options)
	return verdict
}

// waive marks the findings that a live waiver matches, and words what is amiss with the other waivers.
func waive(cfg config.Config, findings []finding.Finding, options Options) (warnings []text.Rich) {
	candidates := candidatesAmong(findings, cfg)
	for _, waiver := range cfg.Waivers {
		expired := waiver.Until.Expired(options.Now, options.Version)
		positions := covered(waiver, cfg, findings, candidates)
		// While it matches nothing, a waiver for another release is no news to the authors of pull requests.
		expired = expired || len(positions) > 0 && options.isAfterAnother(waiver)
		for _, i := range positions {
			if !expired && !findings[i].IsWaived() {
				findings[i].Waiver = &finding.Waiver{Reason: strings.TrimSpace(waiver.Reason)}
			}
		}
		matched := len(positions)
		problem := ""
		switch {
		case matched == 0 && len(cfg.Projects) > 1:
			continue // It may be another project's.
		case expired && matched > 0:
			problem = "has expired, and no longer covers " + text.Count(matched, "finding")
		case expired:
			problem = "has expired, and can be deleted"
		case matched == 0 && !options.expects(waiver):
			continue
		case matched == 0:
			problem = "matches nothing"
		case options.Version == nil && waiver.Until.Version() != nil:
			problem = "was applied, but with no version to go by it may have expired"
		default:
			continue
		}
		warnings = append(warnings, text.Richf("The waiver for %s at `%s:%d` %s.", waiver.Label(), cfg.Name(), waiver.Line, problem))
	}
	return warnings
}

// JudgeManifests is Judge for a manifest scan. It has no word for the waivers that are meant for schemas.
func JudgeManifests(cfg config.Config, title text.Rich, result finding.Result, options Options) Verdict {
	options.Expects = func(waiver config.Waiver) bool { return waiver.Rule.Is(finding.AboutManifests) }
	verdict := Judge(cfg, title, result, options)
	verdict.Inspection = true
	return verdict
}

// JudgeHits is Judge for the places in a user's files that an upgrade hits. incomplete says that some could not be read.
func JudgeHits(cfg config.Config, title text.Rich, result finding.Result, rest Impact, incomplete bool, options Options) Verdict {
	options.Expects = func(waiver config.Waiver) bool {
		return waiver.IsForUsersFiles() && !waiver.Rule.Is(finding.AboutManifests)
	}
	verdict := Judge(cfg, title, result, options)
	verdict.Inspection, verdict.Impact, verdict.Bump = true, &rest, versioning.BumpNone
	conclusion := rest.sentence(verdict.Causes.Breaking+verdict.Causes.Risky+verdict.Causes.Waived > 0)
	if incomplete {
		conclusion = "This report is incomplete: some input could not be read. Of the rest, " + strings.ToLower(conclusion)
	}
	verdict.Incomplete = incomplete
	verdict.Conclusion = text.Plain(conclusion)
	return verdict
}
