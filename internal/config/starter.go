package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

const (
	starterExample = `# schemas:
#   - name: widgets
#     path: deploy/crds            # a file or a folder
#   - name: gadgets
#     command: make -s schema      # prints the schema
`
	rulesHeading = `
# Severities by rule: breaking, risky, safe or off. "schemadiff rules" lists the rules.
`
	rulesExample = `# rules:
#   default-changed: breaking
`
	rulesWhenBridged = `rules:
  # A bridged provider's outputs become optional whenever the Terraform provider relaxes an input,
  # which it does in minor releases. Typed programs that read one still need an edit, so it stays in the report.
  output-optional: risky
`
	starterRest = `
github:
  # Most pull requests touch no schema, so comment only where there is something to say.
  comment: changes

# A planned major release. Until it is tagged, breaking changes pass on the trunk.
# release:
#   next: v5.0.0

# Changes that are really harmless. A failing report prints the waiver to paste here.
# waivers:
#   - subject: example_widget
#     path: colour
#     reason: never had any effect
#     until: v5.0.0
`
)

// Proposal is a schema for a first config.
type Proposal struct {
	Schema
	// Remark, unless empty, is a sentence to write above the entry.
	Remark string
	// Bridged says that it is the schema of a Pulumi provider that wraps a Terraform one.
	Bridged bool
}

// Starter returns the text of the config that "schemadiff init" writes. It lists the schemas that were found, and shows
// other common settings as commented examples. If one of the schemas is of a bridged provider (a Pulumi provider that
// wraps a Terraform one), it also lowers the severity of a rule that such providers trigger in minor releases.
func Starter(proposals []Proposal) (string, error) {
	if len(proposals) == 0 {
		return starterExample + rulesHeading + rulesExample + starterRest, nil
	}

	schemas, err := schemasSection(proposals)
	if err != nil {
		return "", err
	}
	rules := rulesExample
	if slices.ContainsFunc(proposals, func(proposal Proposal) bool { return proposal.Bridged }) {
		rules = rulesWhenBridged
	}
	return schemas + rulesHeading + rules + starterRest, nil
}

// schemasSection writes the "schemas" section of a first config as YAML, with each remark as a comment above its entry.
func schemasSection(proposals []Proposal) (string, error) {
	entries := make([]yaml.Node, len(proposals))
	for i, proposal := range proposals {
		if err := entries[i].Encode(proposal.Schema); err != nil {
			return "", err
		}
		entries[i].HeadComment = text.Visible(proposal.Remark)
	}

	var section strings.Builder
	encoder := yaml.NewEncoder(&section)
	encoder.SetIndent(2)
	err := encoder.Encode(map[string][]yaml.Node{"schemas": entries})
	return section.String(), err
}
