package plan

import (
	"context"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/source"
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

# Accepted changes. A failing report prints the waiver to paste here.
# waivers:
#   - subject: example_widget
#     path: colour
#     reason: never had any effect
#     until: v5.0.0
`
)

var providerModule = regexp.MustCompile(`(?m)^module\s+"?(?:\S*/)?terraform-provider-([a-z0-9-]+)(?:/v\d+)?"?\s*$`)

// StarterConfig is the text of a first config for a tree, and the schemas that it lists.
func StarterConfig(ctx context.Context, tree Tree) (string, config.Schemas, error) {
	files, err := list(ctx, tree, false)
	if err != nil {
		return "", nil, err
	}
	provider, err := files.terraformProvider(ctx)
	if err != nil {
		return "", nil, err
	}
	schemas, err := files.schemas(ctx, provider)
	if len(schemas) == 0 {
		return starterExample + starterRest, nil, err
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = encoder.Encode(map[string]config.Schemas{"schemas": schemas})
	return out.String() + starterRest, schemas, err
}

// terraformProvider is how to build the provider, in a repository that is one. It is only ever
// proposed, never assumed: a command runs because a config says so.
func (l *listing) terraformProvider(ctx context.Context) (config.Schemas, error) {
	module, _, err := l.readFile(ctx, "go.mod")
	match := providerModule.FindSubmatch(module)
	if match == nil {
		return nil, err
	}
	binary := "bin/terraform-provider-" + string(match[1])
	return config.Schemas{{Name: string(match[1]), Path: source.ProviderScheme + binary, Command: "go build -o " + binary + " ."}}, nil
}
