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
	// Engines lists those that judge a witness of the rule.
	Engines []Engine
	// Unproved says why no engine can, if none does.
	Unproved string
	// Examples holds the plainest witness for each format and severity, worst first, and then every exception.
	Examples []Witness
}

// unproved gives the reason for each rule that no engine can judge.
var unproved = map[diff.RuleID]string{
	diff.SchemaAdded:          "There is no old schema, so nothing was written against one.",
	diff.SchemaRemoved:        "There is no new schema for an engine to load. The witnesses of resource-removed and crd-removed show what happens to each member.",
	diff.SDKNameChanged:       "Only the C# SDK takes its names from the schema, and none of the engines compiles C#.",
	diff.BecameReadOnly:       "tofu leaves this check to the provider, so a schema alone cannot show it. Providers built on SDKv2 and on the plugin framework both refuse the value.",
	diff.ConstChanged:         "The Go SDK overwrites the value, and the YAML host does not check it. The TypeScript SDK has it as a literal type, but none of the engines compiles TypeScript.",
	diff.DiscriminatorChanged: "Neither the Go SDK nor the YAML host reads a discriminator. Its meaning lies in the provider.",
	diff.EnumDeclared:         unprovedSpec,
	diff.RequiredDeclared:     unprovedSpec,
	diff.UnexplainedChange:    "It stands for any change that no other rule knows.",
	diff.LanguageDropped:      "An overlay is written by hand for each language, so no generated SDK holds it.",
}

const (
	unprovedRisk     = "Its effect depends on the provider, the controller or stored data, and not on the schema alone."
	unprovedSpec     = "A server's own spec only describes its validation, so no server can be given another."
	unprovedManifest = "The rule judges a manifest, not a change to a schema, so it has no witness. Instead, make e2e compares the scan with what kube-apiserver says of sample manifests."
)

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
	proof := Proof{Rule: rule, Unproved: unproved[rule.ID]}
	for _, severity := range diff.Severities() {
		for _, format := range rule.Formats {
			at := slices.IndexFunc(witnesses, func(w Witness) bool {
				return w.Rule == rule.ID && w.Severity == severity && w.Case.Format == format && !w.Exception
			})
			if at >= 0 {
				proof.Examples = append(proof.Examples, witnesses[at])
			}
		}
	}
	for _, w := range witnesses {
		if w.Rule == rule.ID && w.Exception {
			proof.Examples = append(proof.Examples, w)
		}
	}
	for _, engine := range []Engine{GoSDK, YAMLHost, Tofu, APIServer} {
		if slices.ContainsFunc(witnesses, func(w Witness) bool { return w.Rule == rule.ID && w.Engine == engine && !w.Exception }) {
			proof.Engines = append(proof.Engines, engine)
		}
	}
	switch {
	case len(proof.Engines) > 0 || proof.Unproved != "":
	case rule.ID.JudgesManifests():
		proof.Unproved = unprovedManifest
	case rule.Input == diff.Risky && rule.Output == diff.Risky:
		proof.Unproved = unprovedRisk
	}
	return proof
}
