package policy

import (
	"cmp"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
)

// withSeverities gives each finding the severity that the config asks for, and drops those that it switches off.
func withSeverities(cfg config.Config, findings []diff.Finding) []diff.Finding {
	kept := make([]diff.Finding, 0, len(findings))
	for _, finding := range findings {
		level := levelOf(cfg, &finding)
		if level != config.Off {
			finding.EnsureCause()
			finding.Severity = diff.Severity(level)
			kept = append(kept, finding)
		}
	}
	return kept
}

func levelOf(cfg config.Config, finding *diff.Finding) config.Level {
	// Only a waiver passes a defect, since that names the place and gives a reason.
	if finding.IsOpenDefect() {
		return config.Level(diff.Breaking)
	}

	level := cmp.Or(cfg.Rules[finding.Rule], config.Level(finding.Severity))
	if finding.Alpha {
		level = level.AtWorst(cfg.Alpha)
	}
	if finding.Status {
		level = level.AtWorst(cfg.Status)
	}
	return level
}

// unheededSeverities has a warning for each rule that the config tries to lower, and that has found a defect.
func unheededSeverities(cfg config.Config, findings []diff.Finding) []string {
	var warnings []string
	for i := range findings {
		rule := findings[i].Rule
		asked := cfg.Rules[rule]
		if asked != "" && asked != config.Level(diff.Breaking) && findings[i].IsOpenDefect() {
			warning := fmt.Sprintf("%s sets %s to %s, which has no effect: the rule finds defects, and only a waiver passes those.", cfg.Name(), rule, asked)
			warnings = lists.Union(warnings, warning)
		}
	}
	return warnings
}
