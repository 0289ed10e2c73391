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
	// Effect says what happens to users, and Advice what to do instead.
	Effect, Advice string
	// Removal marks the rules that take something away, which a deprecation should precede.
	Removal bool
	// Patch marks a safe change that a patch release may hold.
	Patch bool
	// OneItem marks a rule whose findings a report lists as one item, with their places.
	OneItem bool
}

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

// LookupRule finds a rule by its ID.
func LookupRule(id RuleID) (Rule, bool) {
	rule, ok := rulesByID()[id]
	return rule, ok
}

func ruleByID(id RuleID) Rule { return rulesByID()[id] }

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
