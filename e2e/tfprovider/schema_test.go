//go:build e2e

// Package tfprovider holds the plugin client and the probe to real providers, and to what tofu and terraform make of them.
package tfprovider

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// module is a folder whose configuration uses one provider.
type module struct {
	dir, provider string
}

func newModule(t *testing.T, provider, body string) module {
	m := module{t.TempDir(), provider}
	required := fmt.Sprintf("terraform {\nrequired_providers {\n%s = { source = \"local/%[1]s\" }\n}\n}\n", provider)
	if err := os.WriteFile(filepath.Join(m.dir, "main.tf"), []byte(required+body), 0o600); err != nil {
		t.Fatal(err)
	}
	return m
}

// under runs tofu or terraform with one release of the provider. It gives all that was printed.
func (m module) under(t *testing.T, program, version string, args ...string) (string, error) {
	out, err := harness.Terraform(t, program, m.dir, map[string]string{"local/" + m.provider: binary(t, m.provider, version)}, args...).CombinedOutput()
	return string(out), err
}

func binary(t *testing.T, provider, version string) string {
	return harness.Tool(t, "terraform-provider-"+provider+"-"+version)
}

// sectionsOf gives the sections of a dump's one provider that have anything in them.
func sectionsOf(t *testing.T, dump string) map[string]map[string]any {
	var decoded struct {
		Providers map[string]map[string]map[string]any `json:"provider_schemas"`
	}
	if err := json.Unmarshal([]byte(dump), &decoded); err != nil || len(decoded.Providers) != 1 {
		t.Fatalf("%v in %.500s", err, dump)
	}
	sections := map[string]map[string]any{}
	for _, provider := range decoded.Providers {
		for name, section := range provider {
			if len(section) > 0 {
				sections[name] = section
			}
		}
	}
	return sections
}

// Between them these speak both protocols, and have functions, identities, ephemeral resources and actions.
func TestTheSchemaEqualsThatOfTofuAndTerraform(t *testing.T) {
	// OpenTofu does not print these, nor the message of a deprecated attribute.
	later := []string{"resource_identity_schemas", "list_resource_schemas", "action_schemas", "state_store_schemas"}
	for _, release := range []string{"helm 2.17.0", "helm 3.0.0", "kubernetes 3.0.0", "tls 3.1.0", "tls 4.0.4", "local 2.9.0"} {
		provider, version, _ := strings.Cut(release, " ")
		own, _, err := tfplugin.Dump(t.Context(), binary(t, provider, version))
		if err != nil {
			t.Fatal(err)
		}
		for _, program := range []string{"terraform-1.15.5", "tofu"} {
			theirs, err := newModule(t, provider, "").under(t, program, version, "providers", "schema", "-json")
			if err != nil {
				t.Fatal(err, theirs)
			}
			got, want := sectionsOf(t, string(own)), sectionsOf(t, theirs)
			for name := range got {
				if program == "tofu" && want[name] == nil && slices.Contains(later, name) {
					delete(got, name)
				}
			}
			if difference := cmp.Diff(want, got, cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return program == "tofu" && key == "deprecation_message" })); difference != "" {
				t.Errorf("%s, against %s:\n%.3000s", release, program, difference)
			}
		}
	}
}
