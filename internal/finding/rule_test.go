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
