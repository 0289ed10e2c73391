package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/text"
)

// Occasion is when and why findings are judged.
type Occasion struct {
	// Now and Version decide which waivers have expired. Version is the one to be released, or nil.
	Now     time.Time
	Version *semver.Version
	// FailOn picks the findings that waivers are suggested for. Empty means breaking.
	FailOn FailOn
	// All suggests a waiver for each of them, however many there are.
	All bool
	// Expects says which waivers deserve a warning if they match nothing. Nil means all but those for manifests.
	Expects func(Waiver) bool
}

func (o Occasion) expects(waiver Waiver) bool {
	if o.Expects == nil {
		return !waiver.Rule.JudgesManifests()
	}
	return o.Expects(waiver)
}

// Judge applies the config's severities and waivers to a result.
func (c Config) Judge(title string, result diff.Result, occasion Occasion) Verdict {
	result.Findings = c.withSeverities(result.Findings)
	warnings := c.waive(result.Findings, occasion)
	verdict := NewVerdict(title, result)
	verdict.Warnings = warnings
	verdict.SuggestedWaivers = c.suggestWaivers(verdict.Findings, cmp.Or(occasion.FailOn, FailOnBreaking).Catches, occasion.All)
	return verdict
}

func (c Config) withSeverities(findings []diff.Finding) []diff.Finding {
	kept := make([]diff.Finding, 0, len(findings))
	for _, finding := range findings {
		level := cmp.Or(c.Rules[finding.Rule], Level(finding.Severity))
		if finding.Alpha && slices.Index(level.Choices(), string(c.Alpha)) > slices.Index(level.Choices(), string(level)) {
			level = c.Alpha
		}
		if level != Off {
			finding.Severity = diff.Severity(level)
			kept = append(kept, finding)
		}
	}
	return kept
}

// waive marks the findings that a live waiver matches, and words what is amiss with the other waivers.
func (c Config) waive(findings []diff.Finding, occasion Occasion) (warnings []string) {
	for _, waiver := range c.Waivers {
		matches, expired := waiver.matcher(c.Schemas), waiver.Until.expired(occasion.Now, occasion.Version)
		matched := 0
		for i := range findings {
			if finding := &findings[i]; matches(*finding) {
				matched++
				if !expired && !finding.Waived {
					finding.Waived, finding.WaiverReason = true, strings.TrimSpace(waiver.Reason)
				}
			}
		}
		problem := ""
		switch {
		case expired && matched > 0:
			problem = "has expired, and no longer covers " + text.Count(matched, "finding")
		case expired:
			problem = "has expired, and can be deleted"
		case matched == 0 && !occasion.expects(waiver):
			continue
		case matched == 0:
			problem = "matches nothing"
		case occasion.Version == nil && waiver.Until.version() != nil:
			problem = "was applied, but with no version to go by it may have expired"
		default:
			continue
		}
		warnings = append(warnings, fmt.Sprintf("The waiver for %s at %s:%d %s.", waiver, cmp.Or(c.File, ConfigFile), waiver.Line, problem))
	}
	return warnings
}
