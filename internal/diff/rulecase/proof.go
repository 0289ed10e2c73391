package rulecase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
)

// Proof is a rule with the evidence for its verdict.
type Proof struct {
	diff.Rule
	// Engines lists those that judge a witness of the rule. If there is none, Unproved says why.
	Engines []Engine
	// Examples holds the plainest witness for each format and severity, worst first.
	Examples []Witness
}

const unprovedRisk = "Its effect depends on the provider, the controller or stored data, and not on the schema alone."

// Proofs gives the evidence for every rule, in the order of the rule table.
func Proofs() ([]Proof, error) {
	witnesses, err := Witnesses()
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(witnesses, func(a, b Witness) int { return cmp.Compare(a.weight(), b.weight()) })
	var proofs []Proof
	for _, rule := range diff.Rules() {
		proofs = append(proofs, proofOf(rule, witnesses))
	}
	return proofs, nil
}

// weight is lowest for the witness that reads best: a short one, from a case that is no variant.
func (w Witness) weight() int {
	const variantPenalty = 1000
	return strings.Count(w.Case.File, ".")*variantPenalty + len(w.Case.Change) + len(w.Program)
}

func proofOf(rule diff.Rule, witnesses []Witness) Proof {
	proof := Proof{Rule: rule}
	for _, severity := range diff.Severities() {
		for _, format := range rule.Formats {
			at := slices.IndexFunc(witnesses, func(w Witness) bool {
				return w.Rule == rule.ID && w.Severity == severity && w.Case.Format == format
			})
			if at >= 0 {
				proof.Examples = append(proof.Examples, witnesses[at])
			}
		}
	}
	for _, engine := range []Engine{GoSDK, YAMLHost, Tofu, APIServer} {
		if slices.ContainsFunc(witnesses, func(w Witness) bool { return w.Rule == rule.ID && w.Engine == engine }) {
			proof.Engines = append(proof.Engines, engine)
		}
	}
	if len(proof.Engines) == 0 && proof.Unproved == "" && rule.Input == diff.Risky && rule.Output == diff.Risky {
		proof.Unproved = unprovedRisk
	}
	return proof
}
