package diff

import (
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// RuleID is a rule's stable name. Config files, waivers and saved reports hold it.
type RuleID string

// Rule is one row of the rule table.
type Rule struct {
	ID RuleID
	// Title heads the rule's findings in reports.
	Title   string
	Formats []schema.Format
	// Input and Output are the severity where users write the value, and where they read it.
	// A rule that has no direction gives the same for both.
	Input, Output Severity
	// Effect says what happens to users, Advice what maintainers can do instead, and Remedy what users have to do.
	Effect, Advice, Remedy string
	Marks                  Marks
	Concerns               Audience
	// Event has a review of releases list the finding among the removals, under these words: "No longer served from".
	Event string
	// Lenience says who may do well to lower the rule to risky.
	Lenience string
	// Unproved says why no engine can judge the rule, where its severity does not tell.
	Unproved string
}

// Audience says which users a change concerns.
type Audience uint8

// The audiences.
const (
	// WhoUsesIt declares the subject, or sets or reads the field.
	WhoUsesIt Audience = iota
	WhoSetsIt
	WhoLeavesItOut
	WhoReadsIt
	// WhoExposesIt reads it where Terraform takes nothing sensitive.
	WhoExposesIt
	// WhoHasItsOldShape sets or reads it in a way that no longer fits.
	WhoHasItsOldShape
	// WhoHasAnOldValue sets it to something that is no longer taken.
	WhoHasAnOldValue
	// WhoStoresIt has the resource in state, whatever the code says.
	WhoStoresIt
	// WhoCompiles builds on an SDK, or a provider, that is generated from the schema.
	WhoCompiles
)

// Marks are the facts about a rule that other packages go by.
type Marks uint

// The marks.
const (
	// Addition brings a subject or a field in.
	Addition Marks = 1 << iota
	// Feature is an addition that a changelog announces.
	Feature
	// Deprecation warns that a subject or a field will go.
	Deprecation
	// Removal takes something from users, so a deprecation should precede it.
	Removal
	// Gone says that the subject or field itself no longer exists, and Rename that it has another name.
	Gone
	Rename
	// Announced gets a changelog entry whatever its severity.
	Announced
	// Notable is a risky change that users have to know of, so it gets a changelog entry. Other risks are the maintainers' to judge.
	Notable
	// Optional is an addition that users can do without. A changelog announces it where it is an input.
	Optional
	// FitsPatch is a safe change that a patch release may hold.
	FitsPatch
	// AnyName says that the same change is one cause, whatever the fields are called.
	AnyName
	// AboutStorage concerns what is stored, which no warning to users makes safe.
	AboutStorage
	// OnUpgrade is harm that the upgrade itself does, whatever users were told.
	OnUpgrade
	// AboutManifests judges a user's manifest, not a change to a schema.
	AboutManifests
	// Defect is a fault that nobody plans, such as a state upgrader that crashes. No version number makes it acceptable.
	Defect
)

// Is reports whether the rule has any of the marks.
func (id RuleID) Is(marks Marks) bool { return id.Row().Marks&marks != 0 }

// Row is the rule's row. A saved report may name a rule of a later release, which has none.
func (id RuleID) Row() Rule {
	if rule, known := rulesByID()[id]; known {
		return rule
	}
	return Rule{ID: id, Title: "Other changes"}
}

// The texts that several rows share.
const (
	stopUsing   = "Remove any use of it before upgrading."
	useNewName  = "Use the new name."
	useNewShape = "Update what sets or reads it."
	nowSet      = "Set it wherever it is missing."
	checkValues = "Check the values that you set."
	newImports  = "Update your imports."
	awaitFix    = "Wait for a release that corrects it."
	reimport    = "Stay on the old release, or remove the resource from state and import it again."

	unprovedSpec     = "A server's own spec only describes its validation, so no server can be given another."
	unprovedManifest = "The rule judges a manifest, not a change to a schema, so it has no witness. Instead, make e2e compares the scan with what kube-apiserver says of sample manifests."
)

// Severity judges the rule for a direction. A value used both ways takes the worse verdict.
func (r Rule) Severity(direction schema.Direction) Severity {
	switch {
	case direction == schema.Output:
		return r.Output
	case direction == schema.Input, r.Input.AtLeast(r.Output):
		return r.Input
	}
	return r.Output
}

// RemedyFor is what users have to do about one of the rule's findings.
func (r Rule) RemedyFor(finding *Finding) string {
	if r.ID == ResourceRemoved && finding.SubjectKind != schema.KindResource {
		return stopUsing // Only a resource is kept in state.
	}
	return r.Remedy
}

// AdviceOn is the advice for some of the rule's findings: for users where those are in their
// files, and otherwise for maintainers. What was deprecated needs no deprecating.
func (r Rule) AdviceOn(findings ...*Finding) string {
	if findings[0].IsHit() {
		return r.RemedyFor(findings[0])
	}
	if r.Marks&Removal != 0 && r.Marks&AboutStorage == 0 && !slices.ContainsFunc(findings, func(f *Finding) bool { return !f.WasDeprecated }) {
		return "Users have been warned. Hold the change for the next major version."
	}
	return r.Advice
}

// Rules is the whole table, in the order of the rule reference.
func Rules() []Rule {
	return slices.Concat(commonRules, pulumiRules, terraformRules, kubernetesRules, manifestRules)
}

var rulesByID = sync.OnceValue(func() map[RuleID]Rule {
	byID := map[RuleID]Rule{}
	for _, rule := range Rules() {
		byID[rule.ID] = rule
	}
	return byID
})

// RuleNames lists every rule's ID.
func RuleNames() []string {
	var names []string
	for _, rule := range Rules() {
		names = append(names, string(rule.ID))
	}
	return names
}

var (
	everyFormat    = []schema.Format{schema.Pulumi, schema.Terraform, schema.Kubernetes, schema.CRD}
	providers      = []schema.Format{schema.Pulumi, schema.Terraform}
	onlyPulumi     = []schema.Format{schema.Pulumi}
	onlyTerraform  = []schema.Format{schema.Terraform}
	onlySpecs      = []schema.Format{schema.Kubernetes}
	onlyCRDs       = []schema.Format{schema.CRD}
	withValues     = []schema.Format{schema.Pulumi, schema.Kubernetes, schema.CRD}
	withReferences = []schema.Format{schema.Pulumi, schema.Kubernetes}
	kubernetesAll  = []schema.Format{schema.Kubernetes, schema.CRD}
)
