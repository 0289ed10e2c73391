package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
)

// committedValidator checks that a committed JSON Schema is current, and validates JSON or YAML against it.
func committedValidator(t *testing.T, name string) func(document string) error {
	t.Helper()
	path := "../../docs/schemas/" + name + ".schema.json"
	committed, err := os.ReadFile(path)
	if got := (commandtest.Call{}).Run(t, newApp, "json-schema", name).Expect(t, 0); err != nil || got.Stdout != string(committed) {
		t.Fatalf("%s is stale; run make docs (%v)", path, err)
	}
	compiled, err := jsonschema.NewCompiler().Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	return func(document string) error {
		asJSON, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
		if err != nil {
			t.Fatal(err)
		}
		return compiled.Validate(value)
	}
}

func TestTheConfigSchemaAgreesWithTheParser(t *testing.T) {
	validate := committedValidator(t, "config")
	for cfg, valid := range map[string]bool{
		"schemas: [{name: a, path: a.json}]\nrules: {default-changed: breaking}\nkubernetes: {versions: 1.32}\ngithub: {checkRun: true}": true,
		"waivers: [{subject: a, path: b, reason: unused, until: v5.0.0}]\nchangelog: {style: pulumi}\nrelease:":                          true,
		"waiver: []":                       false,
		"waivers: [{subject: a}]":          false,
		"rules: {default-change: risky}":   false,
		"rules: {default-changed: severe}": false,
		"github: {checkRun: sometimes}":    false,
	} {
		_, parseErr := config.Parse("config", []byte(cfg))
		if err := validate(cfg); (err == nil) != valid || (parseErr == nil) != valid {
			t.Errorf("%q: the schema says %v, and the parser %v", cfg, err, parseErr)
		}
	}
}

func TestReportsMatchTheReportSchema(t *testing.T) {
	validate := committedValidator(t, "report")
	for _, after := range []string{"old.json", "new.json"} {
		if err := validate(besideTheDemo(t, nil).Run(t, newApp, "diff", "old.json", after, "--format", "json").Stdout); err != nil {
			t.Error(err)
		}
	}
	if validate(`{"formatVersion": 1}`) == nil {
		t.Error("a report without findings is valid")
	}
}
