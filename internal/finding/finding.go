// Package finding is the vocabulary of a comparison: what changed, where, which rule judges it, and what
// was not checked. All of it is data. Package diff finds the changes, and package phrase writes their sentences.
package finding

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// Finding is one change in one place.
type Finding struct {
	// Schema names the schema that holds the finding, where a report covers several.
	Schema string
	Place
	// Element says what sort of thing stands at the place.
	Element Element

	Rule     RuleID
	Severity Severity
	Change   Change
	// Cause is an opaque ID that the findings of one edit share.
	Cause string
	// OtherCauses are further IDs by which a waiver may name the finding. Where several edits count as one cause,
	// they hold the ID of the single edit, which is what released waivers have.
	OtherCauses []string
	// Twin, unless nil, is a second finding on the same fact, which was merged into this one. A waiver may name either.
	Twin *Twin
	// Upstream is the Kubernetes release, such as "1.31", that made this change to a type which a CRD embeds.
	Upstream string

	Reach
	Position

	// Evidence is set where a probed provider or the API server's code has shown the change.
	Evidence Evidence
	// Proof says how a change to a CRD's validation was decided.
	Proof Proof
	// Hit is set where the finding is in a user's own files. Position is then in those files too.
	Hit Hit
	// Waiver is nil unless a waiver in the config covers the finding.
	Waiver *Waiver
	// Saved is nil unless the finding was read from a saved report.
	Saved *Saved
}

// Twin is the rule and the path of a finding that was merged into another on the same subject.
type Twin struct {
	Rule RuleID
	Path Path
}

// HasRule reports whether a waiver may name the finding by a rule. Where two findings on the same fact were merged into
// this one, the rule of the other, its Twin, counts too.
func (f *Finding) HasRule(rule RuleID) bool {
	return f.Rule == rule || f.Twin != nil && f.Twin.Rule == rule
}

// Paths lists the field paths by which a waiver may name the finding: its own and, where a second finding on the same
// fact (its Twin) was merged into it, that one's.
func (f *Finding) Paths() []Path {
	if f.Twin == nil {
		return []Path{f.Path}
	}
	return []Path{f.Path, f.Twin.Path}
}

// New returns a finding with the severity that its rule gives for the direction. element says what sort of field is at
// the place, such as an input or a block, and is ignored if the place is a whole subject.
func New(rule RuleID, at Place, element Element, direction schema.Direction, change Change) Finding {
	if at.Path.IsEmpty() {
		element = WholeSubject
	}
	return Finding{
		Place:    at,
		Element:  element,
		Rule:     rule,
		Severity: rule.Row().Severity(direction),
		Change:   change,
		Reach:    Reach{Direction: direction},
	}
}

// Reach says whose code a change can touch.
type Reach struct {
	// Direction says whether users write the value, read it, or both.
	Direction schema.Direction
	// Role is the part of the subject that the change was first seen in, such as its inputs.
	Role schema.Role
	// Languages lists the Pulumi SDKs that the change breaks. It is nil when that is all of them.
	Languages []schema.Language
	// UsedBy lists the subjects that reach a shared type. Many findings may share one list.
	UsedBy []string
	// Alpha says that only alpha API versions are affected.
	Alpha bool
	// Status says that the place is in the status of a Kubernetes object, which its controller writes.
	Status bool
	// AmongProviders says that the Terraform dump holds several providers, so that the subject's own has to be named.
	AmongProviders bool
}

// Position is a line of a file.
type Position struct {
	File string
	// Line is where the change is in File, or 0. For what was removed it is the line of its
	// parent in the new file or, when it had none, its own line in the old file.
	Line int
	// InOld says that File and Line belong to the old side.
	InOld bool
}

// Waiver is the outcome of the waiver that covers a finding.
type Waiver struct {
	// Reason is the one that the config gives.
	Reason string
}

// IsWaived reports whether a waiver covers the finding.
func (f *Finding) IsWaived() bool { return f.Waiver != nil }

// WaiverReason is the reason that the finding was waived for, or "" if it was not.
func (f *Finding) WaiverReason() string {
	if f.Waiver == nil {
		return ""
	}
	return f.Waiver.Reason
}

// IsDefect reports whether no version number makes the change acceptable. A saved report
// may say so of a rule from a later release, which has no row here.
func (f *Finding) IsDefect() bool {
	return f.Rule.Is(Defect) || f.Saved != nil && f.Saved.IsDefect
}

// IsUnannouncedDefect reports whether the finding is a defect that gets no changelog entry. Most get none, since a
// defect has to be fixed, and an entry would present it as a planned change.
func (f *Finding) IsUnannouncedDefect() bool { return f.Rule.Is(Defect) && !f.Rule.Is(Announced) }

// HarmsState reports whether the change can destroy, replace or strand what users already have. Reports show such findings first.
func (f *Finding) HarmsState() bool { return f.Rule.Is(HarmsState) || f.Change.LosesState }

// IsOpenDefect reports whether the finding is a defect that has not been waived, and so closes the release gate.
// A hit in a user's files is never one, since the user has no release to hold back.
func (f *Finding) IsOpenDefect() bool { return f.IsDefect() && !f.IsWaived() && !f.IsHit() }

// Audience returns which users the finding concerns, such as those who set the field or those who leave it out. Normally
// the rule says. A probe's evidence overrides that, where the provider's answer showed it more exactly.
func (f *Finding) Audience() Audience {
	if f.Evidence.Concerns != NoAudience {
		return f.Evidence.Concerns
	}
	return f.Rule.Row().Concerns
}

// NewName returns the new name of the finding's subject or field if the change renames it, and "" otherwise. Besides the
// rename rules, that covers a change between a single value and a list, where "rule" may become "rules".
func (f *Finding) NewName() string {
	if f.Rule.Is(Rename) || f.Rule == CardinalityChanged {
		return f.Change.Replacement
	}
	return ""
}

// ShownProvider is the Terraform provider that reports and waivers name beside the subject, or "" where there is only one.
func (f *Finding) ShownProvider() string {
	if f.AmongProviders {
		return f.Subject.Provider
	}
	return ""
}

// Severity says how much a change hurts users.
type Severity string

// The severities, worst first.
const (
	Breaking Severity = "breaking"
	Risky    Severity = "risky"
	Safe     Severity = "safe"
)

// Severities lists the severities, worst first.
func Severities() []Severity { return []Severity{Breaking, Risky, Safe} }

// IsValid reports whether s is one of the severities.
func (s Severity) IsValid() bool { return slices.Contains(Severities(), s) }

// AtLeast reports whether s is as bad as other, or worse.
func (s Severity) AtLeast(other Severity) bool { return s.Compare(other) <= 0 }

// Compare orders severities, worst first.
func (s Severity) Compare(other Severity) int { return s.rank() - other.rank() }

// rank is the position of s among the severities, worst first.
func (s Severity) rank() int {
	switch s {
	case Breaking:
		return 0
	case Risky:
		return 1
	}
	return 2
}

// Evidence is what a real engine was given, and its answer. The engine is a probed provider, or the API server's code.
type Evidence struct {
	Input  string
	Answer string
	// Request is set where Input is a whole manifest, as one line of JSON, that the old CRD accepts and the new one refuses.
	Request Request
	// Stored is the manifest of the object that an update replaces, in the same form. It is empty for a create.
	Stored string
	// Concerns takes the place of the rule's audience, where the answer shows more than the rule tells.
	Concerns Audience
}
