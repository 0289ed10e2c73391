package config

import (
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

// Starter is the text of a first config.
func Starter(proposals []Proposal) (string, error) {
	if len(proposals) == 0 {
		return starterExample + rulesHeading + rulesExample + starterRest, nil
	}
	items, rules := make([]yaml.Node, len(proposals)), rulesExample
	for i, proposal := range proposals {
		if err := items[i].Encode(proposal.Schema); err != nil {
			return "", err
		}
		items[i].HeadComment = text.Visible(proposal.Remark)
		if proposal.Bridged {
			rules = rulesWhenBridged
		}
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(map[string][]yaml.Node{"schemas": items})
	return out.String() + rulesHeading + rules + starterRest, err
}
