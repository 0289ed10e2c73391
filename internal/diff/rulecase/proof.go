package rulecase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Proof is a rule with the evidence for its verdict.
type Proof struct {
	finding.Rule
	// Engines lists those that judge a witness of the rule. If there is none, Unproved says why.
	Engines []Engine
	// Examples holds the plainest witness for each format and severity, worst first.
	Examples []Witness
}

// unprovedRisk says why a rule that is only ever risky has no witness.
const unprovedRisk = "Its effect depends on the provider, the controller or stored data, and not on the schema alone."

// Proofs returns every rule with the witnesses and engines that prove its severity, in the order of the rule table. The
// rule reference is written from them.
func Proofs() ([]Proof, error) {
	witnesses, err := Witnesses()
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(witnesses, func(a, b Witness) int { return cmp.Compare(a.readingEffort(), b.readingEffort()) })

	var proofs []Proof
	for _, rule := range finding.Rules() {
		proofs = append(proofs, proofOf(rule, witnesses))
	}
	return proofs, nil
}

// readingEffort scores a witness as an example for the rule reference, where the lowest is shown. A short one is best,
// and one from a rule's main case, RULE.txtar, comes before one from a variant, RULE.VARIANT.txtar.
func (w Witness) readingEffort() int {
	const variantPenalty = 1000
	return strings.Count(w.Case.File, ".")*variantPenalty + len(w.Case.Change) + len(w.Program)
}

// proofOf collects the evidence that the rule reference shows for one rule: an example witness for each severity and
// format, and the engines that run its witnesses. all has the witnesses of every rule, sorted so that the best examples
// come first. A rule that is always risky and has no witness gets a standard explanation.
func proofOf(rule finding.Rule, all []Witness) Proof {
	proof := Proof{Rule: rule}
	witnesses := lists.Filter(all, func(w Witness) bool { return w.Rule == rule.ID })

	for _, severity := range finding.Severities() {
		for _, format := range rule.Formats {
			at := slices.IndexFunc(witnesses, func(w Witness) bool {
				return w.Severity == severity && w.Case.Format == format
			})
			if at >= 0 {
				proof.Examples = append(proof.Examples, witnesses[at])
			}
		}
	}

	for _, engine := range []Engine{GoSDK, YAMLHost, Tofu, APIServer} {
		if slices.ContainsFunc(witnesses, func(w Witness) bool { return w.Engine == engine }) {
			proof.Engines = append(proof.Engines, engine)
		}
	}

	isOnlyRisky := rule.Input == finding.Risky && rule.Output == finding.Risky
	if len(proof.Engines) == 0 && proof.Unproved == "" && isOnlyRisky {
		proof.Unproved = unprovedRisk
	}
	return proof
}
