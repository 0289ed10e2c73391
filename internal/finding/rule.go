package finding

import (
	"cmp"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// RuleID is a rule's stable name. Config files, waivers and saved reports hold it.
type RuleID string

// Rule is one row of the rule table. It holds all that any package needs to know of the rule.
type Rule struct {
	ID      RuleID
	Formats []schema.Format
	// Input and Output are the severity where users write the value, and where they read it.
	// A rule that has no direction gives the same for both.
	Input, Output Severity
	Marks         Marks
	Concerns      Audience
	// DecidedBy says how to tell who is in the audience. The audiences of an old shape, an old value and state need it.
	DecidedBy Criterion
	// Admission says how the API server shows the change. Each rule for CRDs that can be breaking or risky needs it.
	Admission Admission

	// Says is the words for what the rule usually finds, as a template for Fill: "is now an alias of {new}".
	// It is empty for a rule whose findings all name a Form. Reword it freely, since no ID depends on it.
	Says string
	// Guidance is true of every format that has the rule. In has the texts that differ for one format's users,
	// such as "argument" and "plan" for Terraform's. Those for schema.Kubernetes serve CRDs too.
	Guidance
	In map[schema.Format]Guidance
	// OnceProved has the texts that hold once an object is known to be refused, where the general ones for that do not fit.
	OnceProved Guidance
	// Event has a review of releases list the finding among the removals, under these words: "No longer served from".
	Event string
	// Lenience says who may do well to lower the rule to risky.
	Lenience string
	// Unproved says why no engine can judge the rule, where its severity does not tell.
	Unproved string
}

// Guidance is what people are told of a rule. Code in the sentences stands between backticks.
type Guidance struct {
	// Title heads the rule's findings in reports.
	Title string
	// Effect says what happens to users, Advice what maintainers can do instead, and Remedy what users have to do.
	Effect, Advice, Remedy string
}

// GuidanceIn is the rule's guidance in the terms of one format.
func (r Rule) GuidanceIn(format schema.Format) Guidance {
	own := r.In[format]
	return Guidance{
		Title:  cmp.Or(own.Title, r.Title),
		Effect: cmp.Or(own.Effect, r.Effect),
		Advice: cmp.Or(own.Advice, r.Advice),
		Remedy: cmp.Or(own.Remedy, r.Remedy),
	}
}

// Audience says which users a change concerns.
type Audience uint8

// The audiences.
const (
	// NoAudience is in no row, since each has to say whom it concerns.
	NoAudience Audience = iota
	// WhoUsesIt declares the subject, or sets or reads the field.
	WhoUsesIt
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
	// WhoRunsAnOldEngine has a version of Terraform that the provider no longer works with.
	WhoRunsAnOldEngine
)

// Criterion is the fact about a user's value or state that decides whether a change concerns that user.
// Each belongs to one audience. A rule for WhoHasAnOldValue, for example, may be decided by an enum, or by a validator.
type Criterion uint8

// NoCriterion is for the rules whose audience says all there is to say, such as WhoLeavesItOut.
const NoCriterion Criterion = 0

// The criteria.
const (
	// These two are for WhoHasItsOldShape. ByType asks whether a value, or an expression that reads it, fits the new type.
	ByType Criterion = iota + 1
	// BySyntax asks whether it is written as blocks or as an attribute, whatever the value turns out to be.
	BySyntax

	// These four are for WhoHasAnOldValue. ByEnum asks whether the value is among those that the new schema lists.
	ByEnum
	// ByConstraint asks whether it meets some other limit that the schema states, such as a bound, a pattern or a constant.
	ByConstraint
	// ByBeingLiteral asks whether it is written out, and not computed when the program runs.
	ByBeingLiteral
	// ByValidator asks code that only an engine can run, such as a CEL rule or a provider's validator.
	ByValidator

	// These five are for WhoStoresIt. ByLaterVersion asks whether the stored state version is later than the new schema's.
	ByLaterVersion
	// ByEarlierVersion asks whether it is earlier than the new schema's.
	ByEarlierVersion
	// ByStoredType asks whether the provider still reads a stored value of the old type, which it may or may not.
	ByStoredType
	// ByUpgrader asks whether the provider's state upgrader fails on it, as it has been seen to on other state.
	ByUpgrader
	// ByAlias asks whether the resource is stored under a token that is no longer one of its aliases.
	ByAlias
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
	// HarmsState can destroy, replace or strand what users already have, which no edit of their code brings back.
	HarmsState
	// AboutManifests judges a user's manifest, not a change to a schema.
	AboutManifests
	// Defect is a fault that nobody plans, such as a state upgrader that crashes. No version number makes it acceptable.
	Defect
	// Provable is a change of validation. In a CRD, a Proof decides the severity, and the row's holds only where none is found.
	Provable
)

// Is reports whether the rule has any of the marks.
func (id RuleID) Is(marks Marks) bool {
	rule, isKnown := rulesByID()[id]
	return isKnown && rule.Marks&marks != 0
}

// Row returns the rule's row in the rule table. A saved report from a later release may name a rule that this one lacks,
// which gets a placeholder row with the title "Other changes".
func (id RuleID) Row() Rule {
	if rule, known := rulesByID()[id]; known {
		return *rule
	}
	return Rule{ID: id, Concerns: WhoUsesIt, Guidance: Guidance{Title: "Other changes"}}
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

	unprovedSpec         = "A server's own spec only describes its validation, so no server can be given another."
	unprovedInstallation = "A witness has one server, and the rule is about several. Instead, make e2e sends a CRD with each dated feature to an old kube-apiserver and to a new one."
	unprovedManifest     = "The rule judges a manifest, not a change to a schema, so it has no witness. Instead, make e2e compares the scan with what kube-apiserver says of sample manifests."
	unprovedReference    = "The rule judges a manifest, not a change to a schema, so it has no witness. It follows how Kubernetes' controllers look up each reference."
)

// Severity returns the rule's severity for a field that users write (Input) or read (Output). For a field that is both,
// or that has no direction, it returns the worse of the two.
func (r Rule) Severity(direction schema.Direction) Severity {
	switch {
	case direction == schema.Output:
		return r.Output
	case direction == schema.Input:
		return r.Input
	case r.Input.AtLeast(r.Output):
		return r.Input
	}
	return r.Output
}

// IsBreakingByRule reports whether the finding's rule calls it breaking, whatever a proof or the config has made of it.
func (f *Finding) IsBreakingByRule() bool { return f.Rule.Row().Severity(f.Direction) == Breaking }

// IsBreakingByProof reports whether a change to a CRD is known to be breaking only because an object was found that it
// newly refuses. An edited CEL rule is an example, since the rule table alone does not call that breaking.
func (f *Finding) IsBreakingByProof() bool {
	return f.Proof.Result == ProvedBreaking && !f.IsBreakingByRule()
}

// Rules is the whole table, in the order of the rule reference.
func Rules() []Rule {
	return slices.Concat(commonRules, pulumiRules, terraformRules, terraformCodeRules, kubernetesRules, manifestRules)
}

var rulesByID = sync.OnceValue(func() map[RuleID]*Rule {
	byID := map[RuleID]*Rule{}
	for _, rule := range Rules() {
		byID[rule.ID] = &rule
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
