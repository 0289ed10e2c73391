package programs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// addFieldsOfExamples adds the JSON fields that only richer input fills, such as those of impact's hits.
func addFieldsOfExamples(t *testing.T, offered map[string]bool) {
	r := newWorkRepo(t)
	err := os.CopyFS(r.dir, os.DirFS(filepath.Join("testdata", "outputs", "inputs")))
	if err != nil {
		t.Fatal(err)
	}
	r.write("provider.json", `{"name": "kubernetes", "resources": {"kubernetes:batch/v1beta1:CronJob": {}, "kubernetes:yaml:ConfigFile": {}}}`)
	r.write(".schemarelease.yaml", "schemas: [{name: acme, path: schema.json}]")
	// The second release cannot be read, so the history has a gap.
	r.play("work a; tag v1.0.0")
	r.write("schema.json", "{")
	r.run("git commit --quiet --all --message Work")
	r.play("tag v1.1.0; work a b; tag v1.2.0")
	r.run("git commit --quiet --allow-empty --message", "feat(queue)!: drain on delete")

	// Each command's fields are listed under its name alone, whatever the input was.
	for _, example := range []struct{ command, args string }{
		{"schemadiff diff --format json", "pulumi/old.yaml pulumi/new.yaml --config pulumi/.schemarelease.yaml"},
		{"schemadiff diff --format json", "crd/old.yaml crd/new.yaml"},
		{"schemadiff diff --format sarif", "pulumi/old.yaml pulumi/new.yaml --config pulumi/.schemarelease.yaml"},
		{"schemadiff check --format json", "--version v1.2.1"},
		{"schemadiff impact --format json", "pulumi/old.yaml pulumi/new.yaml pulumi/app --config pulumi/.schemarelease.yaml"},
		{"schemadiff impact --format json", "terraform/old.yaml terraform/new.yaml terraform/infra"},
		{"schemadiff impact --format json", "crd/old.yaml crd/new.yaml crd/samples"},
		{"schemadiff versions --format json", "crd/old.yaml"},
		{"schemadiff k8s scan --format json", "manifests/deploy --target 1.25"},
		{"schemadiff k8s matrix --format json", "--kind batch/v1/CronJob --field spec.timeZone --versions 1.36"},
		{"schemadiff k8s matrix --format json", "--provider provider.json --versions 1.36"},
		{"schemadiff history --format json", ""},
		{"schemadiff compare --json", "--provider acme --old-path pulumi/old.yaml --new-path pulumi/new.yaml"},
		{"relbot changelog --offline --format json", ""},
	} {
		out, _ := r.run(example.command + " " + example.args)
		fields := decode[map[string]json.RawMessage](t, out)
		for name, value := range fields {
			path := "field " + example.command + ": " + name
			offered[path] = true
			// The keys inside compare's "grouped" are the schema's tokens, not fields. The matrix's "lacks" holds
			// rows, and which of their fields it fills changes with each Kubernetes release.
			if name != "grouped" && name != "lacks" {
				addFields(offered, path+".", value)
			}
		}
	}
}

// keepsReport is the script command "keeps-report NEW STORED". It fails unless the JSON report NEW has every value of STORED.
// NEW may have more fields, and a title of its own, since relbot replaces that.
func keepsReport(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: keeps-report NEW STORED")
	}
	var report, stored map[string]any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &report))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[1])), &stored))
	delete(stored, "title")
	ts.Check(firstLoss("report", report, stored))
}

// firstLoss names the first value in stored that got lacks or has changed. It is nil if there is none.
func firstLoss(path string, got, stored any) error {
	switch stored := stored.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for key, value := range stored {
			err := firstLoss(path+"."+key, members[key], value)
			if err != nil {
				return err
			}
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(stored) {
			return fmt.Errorf("%s has %d items, want %d", path, len(items), len(stored))
		}
		for i, value := range stored {
			err := firstLoss(fmt.Sprintf("%s[%d]", path, i), items[i], value)
			if err != nil {
				return err
			}
		}
	default:
		if got != stored {
			return fmt.Errorf("%s is %v, want %v", path, got, stored)
		}
	}
	return nil
}
