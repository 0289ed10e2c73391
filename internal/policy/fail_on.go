package policy

import (
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// FailOn is the least severity that fails a run.
type FailOn string

// The values of --fail-on.
const (
	FailOnBreaking FailOn = "breaking"
	FailOnRisky    FailOn = "risky"
	FailNever      FailOn = "never"
)

// ParseFailOn reads the value of --fail-on.
func ParseFailOn(value string) (FailOn, error) {
	return text.OneOf[FailOn]("--fail-on", value, string(FailOnBreaking), string(FailOnRisky), string(FailNever))
}

// Catches reports whether a finding fails the run: it is severe enough, and not waived.
func (f FailOn) Catches(found *finding.Finding) bool {
	return f != FailNever && !found.IsWaived() && found.Severity.AtLeast(finding.Severity(f))
}

// Fails reports whether the command should exit with a failure: a finding that is not waived is at least as severe as
// failOn, or some input could not be checked. With "--fail-on never" it is always false.
func (v Verdict) Fails(failOn FailOn) bool {
	if failOn == FailNever {
		return false
	}
	return v.Incomplete || finding.Any(v.Findings, failOn.Catches)
}
