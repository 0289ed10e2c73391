package probe

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func (t *trial) report(rule diff.RuleID, f *field, change, input, answer string) {
	finding := diff.Finding{Rule: rule, SubjectKind: t.key.Kind, Subject: t.key.Name, Provider: t.key.Provider, Path: f.path, Evidence: diff.Evidence{Input: withoutLongText(input), Answer: brief(answer)}}
	words := diff.Wording{Noun: t.key.Kind.Noun(), Name: t.key.Name, Change: change}
	if f.parent != nil {
		finding.Direction, words.Noun, words.Name = schema.Input, f.noun(), f.path
	}
	finding.Severity = rule.Row().Severity(finding.Direction)
	finding.Word(words)
	finding.EnsureCause()
	t.add(finding)
}

// add keeps a finding, unless its rule has one at that place.
func (t *trial) add(finding diff.Finding) {
	if !slices.ContainsFunc(t.findings, func(known diff.Finding) bool { return known.Rule == finding.Rule && known.Path == finding.Path }) {
		t.findings = append(t.findings, finding)
	}
}

// hasReported reports whether a rule has a finding at a field, or at one around it.
func (t *trial) hasReported(rule diff.RuleID, f *field) bool {
	return slices.ContainsFunc(t.findings, func(known diff.Finding) bool {
		return known.Rule == rule && strings.HasPrefix(f.path+".", known.Path+".")
	})
}

// configuration is a sample as evidence.
func (t *trial) configuration(s sample) string { return "configuration " + t.old.root.show(s) }

// brief is what a provider said, at a length for a report.
func brief(said string) string { return text.Brief(withoutLongText(said), 600) }

func withoutLongText(s string) string {
	return strings.ReplaceAll(s, longText, text.Brief(longText, 8))
}
