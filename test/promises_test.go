package programs_test

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

var record = flag.String("record", "", "write what the programs offer to testdata/promises/`NAME`.txt")

// TestWhatAReleaseOfferedIsStillThere holds the programs to each release's list, which is recorded once and never edited.
func TestWhatAReleaseOfferedIsStillThere(t *testing.T) {
	offered := offers(t)
	if *record != "" {
		if err := os.WriteFile("testdata/promises/"+*record+".txt", []byte(strings.Join(slices.Sorted(maps.Keys(offered)), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	lists, _ := filepath.Glob("testdata/promises/*.txt")
	if len(lists) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, list := range lists {
		promised, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(promised)) {
			if !offered[strings.TrimSpace(line)] {
				t.Errorf("%s is gone, which %s promises", strings.TrimSpace(line), list)
			}
		}
	}
}

var flagName = regexp.MustCompile(`(?m)(?:^ +|, )(--?[a-z][a-z-]*)`)

// offers lists the commands, flags, rule IDs, config keys, JSON fields, and the action's inputs and outputs.
func offers(t *testing.T) map[string]bool {
	offered, r := map[string]bool{}, newWorkRepo(t)
	var visit func(command string)
	visit = func(command string) {
		offered["command "+command] = true
		help, _ := r.run(command + " --help")
		_, options, _ := strings.Cut(help, "OPTIONS:")
		for line := range strings.Lines(options) {
			names, _, _ := strings.Cut(strings.TrimSpace(line), "  ")
			for _, match := range flagName.FindAllStringSubmatch(" "+names, -1) {
				offered["flag "+command+" "+match[1]] = true
			}
		}
		program, words, _ := strings.Cut(command, " ")
		next, _ := r.run(program + " __complete " + words)
		for name := range strings.FieldsSeq(next) {
			if !strings.HasPrefix(name, "-") && name != "help" {
				visit(command + " " + name)
			}
		}
	}
	visit("schemadiff")
	visit("relbot")

	rules, _ := r.run("schemadiff rules --format json")
	for _, rule := range decode[[]struct{ ID string }](t, rules) {
		offered["rule "+rule.ID] = true
	}
	for _, name := range []string{"config", "report"} {
		described, _ := r.run("schemadiff json-schema " + name)
		addKeys(offered, name+" ", decode[jsonSchema](t, described))
	}

	// These outputs have no JSON Schema, so a repository is made that fills them.
	crd := func(version string) string {
		return `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": {"group": "acme.example", "names": {"kind": "A", "plural": "as"}, "versions": [` +
			`{"name": "` + version + `", "served": true, "storage": true, "deprecated": true, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}`
	}
	r.write("package/crds/a.json", crd("v1"))
	r.play("work a b; tag v1.0.0")
	r.write("package/crds/a.json", crd("v2"))
	r.write(".changelog/7.txt", "```release-note:unheard-of\nA note\n```\n")
	r.play("work a; work a; tag v2.0.0")
	for _, command := range []string{
		"schemadiff history --format json", "schemadiff rules --format json", "schemadiff k8s matrix --kind CronJob --versions 1.36 --format json",
		"schemadiff check --format sarif", "relbot changelog --offline --format json", "relbot changelog check --offline --format json",
	} {
		out, _ := r.run(command)
		addFields(offered, "field "+command+": ", json.RawMessage(out))
	}
	addFieldsOfExamples(t, offered)

	var action struct{ Inputs, Outputs map[string]yaml.Node }
	if raw, err := os.ReadFile("../action.yml"); err != nil || yaml.Unmarshal(raw, &action) != nil {
		t.Fatalf("action.yml cannot be read: %v", err)
	}
	for name := range action.Inputs {
		offered["action input "+name] = true
	}
	for name := range action.Outputs {
		offered["action output "+name] = true
	}
	return offered
}

type jsonSchema struct {
	Properties map[string]jsonSchema
	Items      *jsonSchema
}

func addKeys(offered map[string]bool, path string, described jsonSchema) {
	if described.Items != nil {
		addKeys(offered, path, *described.Items)
	}
	for key, inner := range described.Properties {
		offered[path+key] = true
		addKeys(offered, path+key+".", inner)
	}
}

func addFields(offered map[string]bool, path string, value json.RawMessage) {
	var items []json.RawMessage
	var members map[string]json.RawMessage
	// A value is one or the other, or neither.
	_, _ = json.Unmarshal(value, &items), json.Unmarshal(value, &members)
	for _, item := range items {
		addFields(offered, path, item)
	}
	for key, inner := range members {
		offered[path+key] = true
		addFields(offered, path+key+".", inner)
	}
}
