package probe

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// report keeps a finding at a field, with what the provider was given and what it answered.
func (t *trial) report(rule finding.RuleID, f *field, change finding.Change, input, answer string) {
	t.add(t.newFinding(rule, f, change, input, answer))
}

// newFinding returns a finding at a field, with its cause and its evidence.
func (t *trial) newFinding(rule finding.RuleID, f *field, change finding.Change, input, answer string) finding.Finding {
	direction := schema.NoDirection
	if f.parent != nil {
		direction = schema.Input
	}
	at := finding.Place{Subject: t.key, Path: finding.ParsePath(f.path)}
	found := finding.New(rule, at, f.element(), direction, change)
	found.Evidence = finding.Evidence{Input: withoutLongText(input), Answer: brief(answer)}
	found.EnsureCause()
	return found
}

// stating is a change of one statement.
func stating(statement finding.Statement) finding.Change { return finding.Change{Statement: statement} }

// add keeps a finding, unless its rule has one at that place. A value's case is told apart from whatever else is refused.
func (t *trial) add(f finding.Finding) {
	isAboutCase := func(f finding.Finding) bool { return f.Change.Form == finding.NowCaseSensitive }
	isRepeat := func(known finding.Finding) bool {
		return known.Rule == f.Rule && known.Path == f.Path && isAboutCase(known) == isAboutCase(f)
	}
	if !slices.ContainsFunc(t.findings, isRepeat) {
		t.findings = append(t.findings, f)
	}
}

// hasReported reports whether a rule has a finding at a field, or at one around it.
func (t *trial) hasReported(rule finding.RuleID, f *field) bool {
	return slices.ContainsFunc(t.findings, func(known finding.Finding) bool {
		return known.Rule == rule && (f.path == known.Path.String() || strings.HasPrefix(f.path, known.Path.String()+"."))
	})
}

// configuration is a sample as evidence.
func (t *trial) configuration(s sample) string { return "configuration " + t.old.root.show(s) }

// brief is what a provider said, at a length for a report.
func brief(said string) string { return text.Brief(withoutLongText(said), 600) }

func withoutLongText(s string) string {
	return strings.ReplaceAll(s, longText, text.Brief(longText, 8))
}
