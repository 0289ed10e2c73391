// Package diff finds the changes between two schemas, and judges each by the rule table.
package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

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

// AtLeast reports whether s is as bad as other, or worse.
func (s Severity) AtLeast(other Severity) bool { return s.rank() <= other.rank() }

func (s Severity) rank() int {
	switch s {
	case Breaking:
		return 0
	case Risky:
		return 1
	}
	return 2
}

// Finding is one change in one place.
type Finding struct {
	// Schema names the schema that holds the finding, where a report covers several.
	Schema   string   `json:"schema,omitempty"`
	Rule     RuleID   `json:"rule"`
	Severity Severity `json:"severity"`
	// Defect says that no version number makes the change acceptable. A verdict sets it from the rule's row.
	Defect      bool               `json:"defect,omitzero"`
	Waived      bool               `json:"waived"`
	SubjectKind schema.SubjectKind `json:"subjectKind"`
	Subject     string             `json:"subject"`
	// Provider tells apart the subjects of one name in a Terraform dump.
	Provider string `json:"-"`
	// ShownProvider is Provider where the dump holds several, and otherwise empty.
	ShownProvider string `json:"provider,omitempty"`
	// Path is field names joined by dots, and empty for the subject itself.
	Path      string           `json:"path"`
	Direction schema.Direction `json:"direction"`
	// Role is the part of the subject that the change was first seen in.
	Role schema.Role `json:"-"`
	// Concerns, where a probe has seen more than the rule tells, takes the place of the rule's.
	Concerns Audience `json:"-"`
	// Message is the sentence that Wording makes, as plain text. Word sets both.
	Message string  `json:"message"`
	Wording Wording `json:"wording,omitzero"`
	// Cause is an opaque ID that the findings of one edit share. It depends on the edit alone.
	Cause string `json:"cause,omitempty"`
	// Languages lists the Pulumi SDKs that the change breaks, when that is not all of them.
	Languages []schema.Language `json:"languages,omitempty"`
	Evidence  Evidence          `json:"evidence,omitzero"`
	// UsedBy lists the subjects that reach a shared type.
	UsedBy []string `json:"usedBy"`
	File   string   `json:"file"`
	// Line is where the change is in File, or 0. For what was removed it is the line of its
	// parent in the new file, or, when it had none, its own line in the old file.
	Line int `json:"line"`
	// InOld says that File and Line belong to the old side.
	InOld bool `json:"inOld,omitzero"`

	// Address is the user's object, where File and Line are a user's: helm_release.web, a URN or namespace/name.
	Address string `json:"address,omitempty"`
	// Use is how a change meets that object, and Via the record that the object was found in, such as a Helm release.
	Use Use    `json:"use,omitempty"`
	Via string `json:"via,omitempty"`
	// Uncertain says that the finding depends on something that the files do not show. Doubt says what.
	Uncertain bool   `json:"uncertain,omitzero"`
	Doubt     string `json:"doubt,omitempty"`

	// Replacement is what to use instead of something removed, renamed or deprecated. The message names it.
	Replacement string `json:"replacement,omitempty"`
	// Deprecation is the schema's own deprecation message.
	Deprecation string `json:"deprecation,omitempty"`
	// WasDeprecated says that what was removed had been deprecated on the old side.
	WasDeprecated bool `json:"wasDeprecated,omitzero"`
	// Alpha says that only alpha API versions are affected.
	Alpha bool `json:"alpha,omitzero"`
	// Status says that the place is in the status of a Kubernetes object, which its controller writes.
	Status bool `json:"status,omitzero"`
	// Before and After hold an edited text, such as a pattern or a CEL rule.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// WaiverReason is the reason given by the waiver that matched.
	WaiverReason string `json:"waiverReason,omitempty"`
}

// Key is the entry that the finding is about.
func (f *Finding) Key() schema.Key {
	return schema.Key{Kind: f.SubjectKind, Name: f.Subject, Provider: f.Provider}
}

// IsOpenDefect reports whether the finding is a defect that has not been waived, and so closes the release gate.
// A hit in a user's files is never one, since the user has no release to hold back.
func (f *Finding) IsOpenDefect() bool {
	return (f.Defect || f.Rule.Is(Defect)) && !f.Waived && !f.IsHit()
}

// Audience is the users whom the finding concerns.
func (f *Finding) Audience() Audience { return cmp.Or(f.Concerns, f.Rule.Row().Concerns) }

// Use is how a change meets a user's object.
type Use string

// The uses.
const (
	Declares Use = "declares"
	Sets     Use = "sets"
	Omits    Use = "omits"
	Reads    Use = "reads"
	Stores   Use = "stores"
	Refused  Use = "refused"
	Dropped  Use = "dropped"
)

// IsHit reports whether the finding is a change at a place in a user's files.
func (f *Finding) IsHit() bool { return f.Use != "" }

// InUsersFile reports whether the finding is a hit, or one of a scan.
func (f *Finding) InUsersFile() bool { return f.IsHit() || f.Rule.Is(AboutManifests) }

// Evidence is what an engine was given, and its answer.
type Evidence struct {
	Input  string `json:"input"`
	Answer string `json:"answer"`
}

// Leaf is the last name in a path.
func Leaf(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// Parent is a path without its last name.
func Parent(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

// Child is the path of a name inside another path, which is empty for the top.
func Child(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// Result is what a comparison found, and what it could not look at.
type Result struct {
	Findings   []Finding
	NotChecked []string
	// Coverage has a sentence for each probe, and Undetermined one for each thing that they could not settle.
	Coverage, Undetermined []string
	// Unseen names what can change, and matters, but that no schema of the format shows.
	Unseen string
}

// Add takes in another result, and leaves the findings unsorted.
func (r *Result) Add(other Result) {
	r.Findings, r.NotChecked, r.Unseen = append(r.Findings, other.Findings...), lists.Union(r.NotChecked, other.NotChecked...), cmp.Or(r.Unseen, other.Unseen)
	r.Coverage, r.Undetermined = append(r.Coverage, other.Coverage...), append(r.Undetermined, other.Undetermined...)
}

// Sort orders findings by severity, subject and path, and by the rest where those are equal.
func Sort(findings []Finding) {
	// A finding is too large to be moved about, so their positions are sorted.
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(findings[a].compare(&findings[b]), a-b) })
	for start := range order {
		for at := start; order[at] != at; {
			next := order[at]
			if order[at] = at; next != start {
				findings[at], findings[next] = findings[next], findings[at]
				at = next
			}
		}
	}
}

func (f *Finding) compare(other *Finding) int {
	if order := cmp.Or(f.Severity.rank()-other.Severity.rank(), strings.Compare(f.Subject, other.Subject), strings.Compare(f.Path, other.Path)); order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(f.Schema, other.Schema),
		cmp.Compare(f.SubjectKind, other.SubjectKind),
		cmp.Compare(f.Rule, other.Rule),
		cmp.Compare(f.Message, other.Message),
		cmp.Compare(f.File, other.File),
		cmp.Compare(f.Line, other.Line),
		cmp.Compare(f.Address, other.Address),
	)
}
