package schemagen

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
)

func load(t *testing.T, data []byte) *schema.Schema {
	t.Helper()
	loaded, err := compare.Load(source.Set{Name: "spec", Files: []source.File{{Name: "spec", Data: data}}})
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func generate(t *testing.T, names ...string) []byte {
	t.Helper()
	var specs []*schema.Schema
	for _, name := range names {
		specs = append(specs, load(t, corpus.Read(t, "kubernetes/"+name+".json")))
	}
	generated, err := Generate(specs...)
	if err != nil {
		t.Fatal(err)
	}
	return generated
}

func committed(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../cmd/pulumi-resource-refkube/schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// bind checks a schema with Pulumi's own binder.
func bind(t *testing.T, data []byte) pschema.PackageSpec {
	t.Helper()
	var spec pschema.PackageSpec
	if err := json.Unmarshal(data, &spec); err != nil {
		t.Fatal(err)
	}
	if _, diagnostics, err := pschema.BindSpec(spec, pschema.NewNullLoader(), pschema.ValidationOptions{}); err != nil || len(diagnostics) > 0 {
		t.Fatalf("binding: %v %v", err, diagnostics)
	}
	return spec
}

func TestTheCommittedSchemaIsFresh(t *testing.T) {
	if !bytes.Equal(generate(t, "v1.34", "v1.24"), committed(t)) {
		t.Error("cmd/pulumi-resource-refkube/schema.json is stale; run make schema")
	}
}

func TestTheCommittedSchemaBindsAndHasNoUpstreamProse(t *testing.T) {
	spec := bind(t, committed(t))
	for token, generated := range spec.Types {
		if encoded, _ := json.Marshal(generated); token != referenceToken && bytes.Contains(encoded, []byte(`"description":"`)) {
			t.Errorf("%s has a description", token)
		}
	}
	if aliases := spec.Resources["refkube:batch/v1:CronJob"].Aliases; len(aliases) != 1 || aliases[0].Type != "refkube:batch/v1beta1:CronJob" {
		t.Errorf("the aliases of CronJob are %v", aliases)
	}
	if secret := spec.Resources["refkube:core/v1:Secret"]; !secret.InputProperties["stringData"].Secret || !secret.Properties["data"].Secret {
		t.Error("a Secret's data is not marked secret")
	}
}

func TestResourcesFunctionsAndSettingsAreDescribed(t *testing.T) {
	spec := bind(t, committed(t))
	described := func(name, description string, lists ...properties) {
		if description == "" {
			t.Errorf("%s has no description", name)
		}
		for _, list := range lists {
			for field, property := range list {
				if property.Description == "" {
					t.Errorf("%s of %s has no description", field, name)
				}
			}
		}
	}
	described("the provider", spec.Provider.Description, spec.Provider.InputProperties, spec.Config.Variables)
	described(referenceToken, spec.Types[referenceToken].Description, spec.Types[referenceToken].Properties)
	for token, resource := range spec.Resources {
		described(token, resource.Description, resource.InputProperties, resource.Properties)
	}
	for token, function := range spec.Functions {
		described(token, function.Description, function.Inputs.Properties, function.ReturnType.ObjectTypeSpec.Properties)
	}
}

func TestOtherSpecsGiveValidSchemas(t *testing.T) {
	for _, name := range []string{"v1.17", "v1.24", "v1.34-all", "upstream-v1.36", "definitions-only/v1.22"} {
		t.Run(name, func(t *testing.T) { bind(t, generate(t, name)) })
	}
}

func TestWhatIsNotAWholeKubernetesSpecIsRefused(t *testing.T) {
	const onlyJobs = `{"swagger": "2.0", "definitions": {"io.k8s.api.batch.v1.Job": {"properties": {"metadata": METADATA},
		"x-kubernetes-group-version-kind": [{"group": "batch", "version": "v1", "kind": "Job"}]}}}`
	for spec, want := range map[string]string{
		string(committed(t)): "expected a Kubernetes OpenAPI spec",
		strings.Replace(onlyJobs, "METADATA", `{"type": "string"}`, 1):             "no spec serves ConfigMap, CronJob, Deployment",
		strings.Replace(onlyJobs, "METADATA", `{"$ref": "#/definitions/Lost"}`, 1): "refers to Lost but does not define it",
	} {
		if _, err := Generate(load(t, []byte(spec))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
