package rulecase_test

import (
	"slices"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func allWitnesses(t *testing.T) []rulecase.Witness {
	t.Helper()
	witnesses, err := rulecase.Witnesses()
	if err != nil {
		t.Fatal(err)
	}
	return witnesses
}

func TestEveryVerdictHasAWitnessOrAReason(t *testing.T) {
	proofs, err := rulecase.Proofs()
	if err != nil {
		t.Fatal(err)
	}
	witnesses := allWitnesses(t)
	for _, proof := range proofs {
		if proof.Unproved != "" {
			if len(proof.Engines) > 0 {
				t.Errorf("%s is proved by %v, so its reason is out of date", proof.ID, proof.Engines)
			}
			continue
		}
		for _, severity := range []finding.Severity{proof.Input, proof.Output} {
			// A change that was left risky has no witness, or it would have been proved.
			if proof.ID.Is(finding.Provable) && proof.Input == finding.Risky {
				severity = finding.Breaking
			}
			if !slices.ContainsFunc(witnesses, func(w rulecase.Witness) bool {
				return w.Rule == proof.ID && w.Severity == severity && w.Engine != rulecase.NoEngine
			}) {
				t.Errorf("%s has no witness that it is %s, and its row gives no reason", proof.ID, severity)
			}
		}
	}
}

func TestEachWitnessClaimsWhatItsVerdictDoes(t *testing.T) {
	formats := map[rulecase.Engine]schema.Format{
		rulecase.Tofu: schema.Terraform, rulecase.APIServer: schema.CRD, rulecase.GoSDK: schema.Pulumi, rulecase.YAMLHost: schema.Pulumi,
	}
	for _, w := range allWitnesses(t) {
		if !slices.ContainsFunc(findingsOf(t, w.Case, w.Case.Before, w.Case.After), func(f finding.Finding) bool {
			return f.Rule == w.Rule && f.Severity == w.Severity
		}) {
			t.Errorf("%s: the witness's change does not raise %s as %s", w.Case.File, w.Rule, w.Severity)
		}
		if w.Engine == rulecase.NoEngine {
			continue
		}
		if formats[w.Engine] != w.Case.Format {
			t.Errorf("%s: %q does not judge that format", w.Case.File, w.Engine)
		}
		if w.Severity != finding.Risky && (w.Refusal != "") != (w.Severity == finding.Breaking) {
			t.Errorf("%s: %s is %s, but its witness has the refusal %q", w.Case.File, w.Rule, w.Severity, w.Refusal)
		}
		for rule, severity := range w.Case.Verdicts() {
			if rule != w.Rule && severity == finding.Breaking {
				t.Errorf("%s: the witness of %s may be judged for %s instead", w.Case.File, w.Rule, rule)
			}
		}
	}
}
