package finding

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/schema"
)

func TestEveryRowIsComplete(t *testing.T) {
	for _, rule := range Rules() {
		if len(rule.Formats) == 0 || !rule.Input.IsValid() || !rule.Output.IsValid() {
			t.Errorf("%s lacks its formats or its severities", rule.ID)
		}
		if rule.Title == "" || rule.Effect == "" {
			t.Errorf("%s lacks its title or its effect", rule.ID)
		}
		if rule.Concerns == NoAudience {
			t.Errorf("%s does not say whom it concerns", rule.ID)
		}

		canHurt := rule.Severity(schema.Both) != Safe
		if canHurt && rule.Advice == "" {
			t.Errorf("%s has no advice for maintainers", rule.ID)
		}
		if canHurt && rule.Remedy == "" && !rule.ID.Is(AboutManifests) {
			t.Errorf("%s has no remedy for users", rule.ID)
		}
		for format := range rule.In {
			if !slices.Contains(rule.Formats, format) {
				t.Errorf("%s has texts for %s, which is not among its formats", rule.ID, format)
			}
		}
	}
}

// criteriaByAudience has the audiences that do not say by themselves who is in them, each with the criteria that can.
var criteriaByAudience = map[Audience][]Criterion{
	WhoHasItsOldShape: {ByType, BySyntax},
	WhoHasAnOldValue:  {ByEnum, ByConstraint, ByBeingLiteral, ByValidator},
	WhoStoresIt:       {ByLaterVersion, ByEarlierVersion, ByStoredType, ByUpgrader, ByAlias},
}

// A row whose audience needs a criterion has one that belongs to that audience, and no other row has any.
func TestEveryRowSaysWhatDecidesItsAudience(t *testing.T) {
	for _, rule := range Rules() {
		criteria, needsOne := criteriaByAudience[rule.Concerns]
		switch {
		case needsOne && !slices.Contains(criteria, rule.DecidedBy):
			t.Errorf("%s needs a DecidedBy that belongs to its audience: see Criterion", rule.ID)
		case !needsOne && rule.DecidedBy != NoCriterion:
			t.Errorf("%s has a DecidedBy, which means nothing for its audience", rule.ID)
		}
	}
}

// Each rule for CRDs that can hurt says which answer of the API server shows it, or says that none does.
// Otherwise impact would have to guess whether a manifest that the server accepts is in the clear.
func TestEveryRowForCRDsSaysHowTheAPIServerShowsIt(t *testing.T) {
	for _, rule := range Rules() {
		admission := rule.Admission
		needsOutcome := slices.Contains(rule.Formats, schema.CRD) && rule.Severity(schema.Both) != Safe
		hasObjections := len(admission.Usually) > 0 || len(admission.Sometimes) > 0

		switch {
		case needsOutcome && admission.Outcome == NoOutcome:
			t.Errorf("%s needs an Admission, whose Outcome is Inconclusive if creating an object does not show the change", rule.ID)
		case !needsOutcome && (admission.Outcome != NoOutcome || hasObjections):
			t.Errorf("%s has an Admission, but is no rule for CRDs that can be breaking or risky", rule.ID)
		case admission.Outcome == Conclusive && rule.Input != Safe && len(admission.Usually) == 0:
			t.Errorf("%s says that the API server shows it, but not by which objection", rule.ID)
		}
	}
}

// The rules that usually lead to an objection come before those that only sometimes do, wherever they are in the table.
func TestRulesBehindAnObjectionComeLikeliestFirst(t *testing.T) {
	got := RulesBehind(schema.Repeated)
	usually := slices.Index(got, MergeChanged)
	sometimes := slices.Index(got, ConstraintTightened)
	if usually < 0 || usually > sometimes || slices.Contains(got, PropertyRemoved) {
		t.Errorf("the rules behind a repeated item are %v", got)
	}
}

// foreignTerms matches, for each format, the words that only the users of other formats know.
var foreignTerms = map[schema.Format]*regexp.Regexp{
	schema.Pulumi:     regexp.MustCompile(`(?i)\b(plans?|attributes?|state mover|manifests?|Terraform)\b`),
	schema.Terraform:  regexp.MustCompile(`(?i)\b(alias(es)?|previews?|programs?|stacks?|tokens?|SDKs?|propert(y|ies)|inputs?|manifests?)\b`),
	schema.Kubernetes: regexp.MustCompile(`(?i)\b(alias(es)?|previews?|programs?|Pulumi|propert(y|ies)|inputs?|outputs?|attributes?)\b`),
}

func TestEachFormatIsToldInItsOwnTerms(t *testing.T) {
	for _, rule := range Rules() {
		for _, format := range rule.Formats {
			if format == schema.CRD {
				format = schema.Kubernetes
			}
			guidance := rule.GuidanceIn(format)
			all := strings.Join([]string{guidance.Title, guidance.Effect, guidance.Advice, guidance.Remedy, rule.Says}, " ")
			if term := foreignTerms[format].FindString(all); term != "" {
				t.Errorf("%s speaks of %q to the users of %s", rule.ID, term, format)
			}
			if strings.Count(all, "`")%2 != 0 {
				t.Errorf("%s has a backtick without its partner", rule.ID)
			}
		}
	}
}
