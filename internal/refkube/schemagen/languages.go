package schemagen

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/internal/refkube"
)

// goImportPath is what Pulumi's generator makes of the repository's address, until version 2 adds its suffix.
const goImportPath = "github.com/" + repository + "/sdk/go/" + refkube.Name

// goSettings are the schema's settings for Pulumi's generator of Go SDKs.
type goSettings struct {
	RespectSchemaVersion bool              `json:"respectSchemaVersion"`
	ContainerTypes       bool              `json:"generateResourceContainerTypes"`
	ImportAliases        map[string]string `json:"packageImportAliases"`
}

// addLanguages adds the settings for Pulumi's SDK generators to the schema.
// With respectSchemaVersion, each SDK asks for the plugin of its own version.
func (g *generator) addLanguages() error {
	forGo, err := json.Marshal(goSettings{
		RespectSchemaVersion: true,
		ContainerTypes:       true,
		ImportAliases:        g.goImportAliases(),
	})
	if err != nil {
		return err
	}

	g.pkg.Language = map[string]pschema.RawMessage{
		"csharp": []byte(`{"respectSchemaVersion": true}`),
		"go":     forGo,
		"nodejs": []byte(`{"respectSchemaVersion": true}`),
		"python": []byte(`{"respectSchemaVersion": true, "pyproject": {"enabled": true}}`),
	}
	return nil
}

// goImportAliases gives each versioned package of the Go SDK an alias, such as appsv1 for apps/v1.
// Most of the packages are named v1, and one generated file imports several.
func (g *generator) goImportAliases() map[string]string {
	tokens := slices.Collect(maps.Keys(g.pkg.Types))
	tokens = slices.AppendSeq(tokens, maps.Keys(g.pkg.Resources))

	aliases := map[string]string{}
	for _, token := range tokens {
		module := strings.Split(token, ":")[1]
		if group, version, ok := strings.Cut(module, "/"); ok {
			shortGroup, _, _ := strings.Cut(group, ".")
			aliases[goImportPath+"/"+module] = shortGroup + version
		}
	}
	return aliases
}
