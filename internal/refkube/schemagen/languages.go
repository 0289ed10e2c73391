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

// addLanguages gives Pulumi's SDK generators their settings. Each SDK asks for the plugin of its own version.
func (g *generator) addLanguages() error {
	// Most Go packages are named v1, and one file imports several.
	aliases := map[string]string{}
	for _, token := range slices.AppendSeq(slices.Collect(maps.Keys(g.pkg.Types)), maps.Keys(g.pkg.Resources)) {
		module := strings.Split(token, ":")[1]
		if group, version, ok := strings.Cut(module, "/"); ok {
			short, _, _ := strings.Cut(group, ".")
			aliases[goImportPath+"/"+module] = short + version
		}
	}
	goSettings, err := json.Marshal(struct {
		RespectSchemaVersion bool              `json:"respectSchemaVersion"`
		ContainerTypes       bool              `json:"generateResourceContainerTypes"`
		Aliases              map[string]string `json:"packageImportAliases"`
	}{true, true, aliases})
	g.pkg.Language = map[string]pschema.RawMessage{
		"csharp": []byte(`{"respectSchemaVersion": true}`),
		"go":     goSettings,
		"nodejs": []byte(`{"respectSchemaVersion": true}`),
		"python": []byte(`{"respectSchemaVersion": true, "pyproject": {"enabled": true}}`),
	}
	return err
}
