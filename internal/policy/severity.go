package policy

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// withSeverities gives each finding the severity that the config asks for, and drops those that it switches off.
func withSeverities(cfg config.Config, findings []finding.Finding) []finding.Finding {
	kept := make([]finding.Finding, 0, len(findings))
	for _, f := range findings {
		level := levelOf(cfg, &f)
		if level != config.Off {
			f.EnsureCause()
			f.Severity = finding.Severity(level)
			kept = append(kept, f)
		}
	}
	return kept
}

// levelOf returns the severity that the config gives a finding, or Off if the config switches it off. The setting for
// the finding's rule replaces its default severity, but cannot raise a change that is proved safe. The settings for
// Kubernetes alpha versions and status fields can then only lower it.
func levelOf(cfg config.Config, f *finding.Finding) config.Level {
	// No setting lowers a defect. Only a waiver can accept one, since a waiver names the place and gives a reason.
	if f.IsOpenDefect() {
		return config.Level(finding.Breaking)
	}

	level := cmp.Or(cfg.Rules[f.Rule], config.Level(f.Severity))
	if f.Proof.Result == finding.ProvedSafe {
		level = level.AtWorst(config.Level(finding.Safe))
	}
	if f.Alpha {
		level = level.AtWorst(cfg.Alpha)
	}
	if f.Status {
		level = level.AtWorst(cfg.Status)
	}
	return level
}

// ignoredSeverityWarnings returns one warning for each rule that has found a defect, and whose severity the config
// tries to lower. Such a setting is ignored, because only a waiver can accept a defect.
func ignoredSeverityWarnings(cfg config.Config, findings []finding.Finding) []text.Rich {
	var warnings []text.Rich
	for i := range findings {
		rule := findings[i].Rule
		asked := cfg.Rules[rule]
		isLowered := asked != "" && asked != config.Level(finding.Breaking)
		if isLowered && findings[i].IsOpenDefect() {
			warning := text.Richf("`%s` sets `%s` to %s, which has no effect: the rule finds defects, and only a waiver passes those.",
				cfg.Name(), rule, asked)
			warnings = lists.Union(warnings, warning)
		}
	}
	return warnings
}
