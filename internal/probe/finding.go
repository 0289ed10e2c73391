package probe

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// report adds a finding at a field. Its evidence is input, which the provider was given, and what that answered.
func (t *trial) report(rule finding.RuleID, f *field, change finding.Change, input, answer string) {
	t.addFinding(t.newFinding(rule, f, change, input, answer))
}

// newFinding returns a finding at a field, with its cause and its evidence, for a caller that adjusts it before adding it.
func (t *trial) newFinding(rule finding.RuleID, f *field, change finding.Change, input, answer string) finding.Finding {
	direction := schema.Input
	if f.isRoot() {
		direction = schema.NoDirection
	}

	at := finding.Place{Subject: t.key, Path: finding.ParsePath(f.path)}
	found := finding.New(rule, at, f.element(), direction, change)
	found.Evidence = finding.Evidence{Input: abbreviateLongText(input), Answer: shortenMessage(answer)}
	found.EnsureCause()
	return found
}

// changeOf wraps a statement of what changed as a finding's Change, with no remarks or other details.
func changeOf(statement finding.Statement) finding.Change {
	return finding.Change{Statement: statement}
}

// addFinding adds a finding, unless its rule already has one at that place.
// A finding that a value's case now matters is kept beside one about any other refused value.
func (t *trial) addFinding(f finding.Finding) {
	isAboutCase := func(f finding.Finding) bool { return f.Change.Form == finding.NowCaseSensitive }
	isRepeat := func(known finding.Finding) bool {
		return known.Rule == f.Rule && known.Path == f.Path && isAboutCase(known) == isAboutCase(f)
	}
	if !slices.ContainsFunc(t.findings, isRepeat) {
		t.findings = append(t.findings, f)
	}
}

// hasReported reports whether a rule has a finding at a field, or at one around it other than the root.
func (t *trial) hasReported(rule finding.RuleID, f *field) bool {
	return slices.ContainsFunc(t.findings, func(known finding.Finding) bool {
		if known.Rule != rule {
			return false
		}
		knownPath := known.Path.String()
		return f.path == knownPath || strings.HasPrefix(f.path, knownPath+".")
	})
}

// describeConfig writes a configuration as a finding's evidence, such as `configuration { name = "probe" }`.
func (t *trial) describeConfig(config sample) string {
	return "configuration " + t.old.root.format(config)
}

// shortenMessage cuts a provider's message to a length that suits a report.
func shortenMessage(message string) string {
	const maxLength = 600
	// The message may quote the very long text with which the probe tests limits on length. That is cut first, so that
	// it does not crowd out the provider's own words.
	message = abbreviateLongText(message)
	return text.Brief(message, maxLength)
}

// abbreviateLongText cuts each copy of longText in s to a few characters.
func abbreviateLongText(s string) string {
	const maxLength = 8
	return strings.ReplaceAll(s, longText, text.Brief(longText, maxLength))
}
