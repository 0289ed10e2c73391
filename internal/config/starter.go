package config

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/text"
)

const (
	starterExample = `# schemas:
#   - name: widgets
#     path: deploy/crds            # a file or a folder
#   - name: gadgets
#     command: make -s schema      # prints the schema
`
	starterRest = `
# Severities by rule: breaking, risky, safe or off. "schemadiff rules" lists the rules.
# rules:
#   default-changed: breaking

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
}

// Starter is the text of a first config.
func Starter(proposals []Proposal) (string, error) {
	if len(proposals) == 0 {
		return starterExample + starterRest, nil
	}
	items := make([]yaml.Node, len(proposals))
	for i, proposal := range proposals {
		if err := items[i].Encode(proposal.Schema); err != nil {
			return "", err
		}
		items[i].HeadComment = text.Visible(proposal.Remark)
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(map[string][]yaml.Node{"schemas": items})
	return out.String() + starterRest, err
}
