//go:build e2e

package witness

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/e2e/pulumicli"
	"github.com/schemarelease/schemarelease/internal/report"
)

func TestImpactReadsARealStackExport(t *testing.T) {
	const schema = `{name: acme, version: 1.0.0, resources: {"acme:index:Queue": {inputProperties: {days: {type: integer, default: %d}%s}}}}`
	project := pulumicli.NewProject(t, buildPlugin(t, "pulumi-resource-acme"))
	project.WriteFile("old.json", asJSON(t, fmt.Sprintf(schema, 4, ", token: {type: string}")))
	project.WriteFile("new.json", asJSON(t, fmt.Sprintf(schema, 7, "")))
	project.Env = []string{"ACME_SCHEMA=" + filepath.Join(project.Dir, "old.json")}
	project.SetProgram(`resources:
  fine: {type: "acme:Queue", properties: {days: 1}}
  secret: {type: "acme:Queue", properties: {days: 1, token: {"fn::secret": hunter2}}}
  bare: {type: "acme:Queue"}
`)
	project.Up()
	project.Run("stack", "export", "--show-secrets", "--file", "stack.json")

	cmd := exec.Command(harness.Build(t, "schemadiff"), "impact", "old.json", "new.json", "stack.json", "--format", "json", "--fail-on", "never")
	cmd.Dir = project.Dir
	out, err := cmd.Output()
	must(t, err)
	var report report.JSON
	must(t, json.Unmarshal(out, &report))
	var got []string
	for _, hit := range report.Findings {
		got = append(got, fmt.Sprint(hit.Rule, " ", hit.Address[strings.LastIndex(hit.Address, ":")+1:], " ", hit.Uncertain))
	}
	if !slices.Equal(got, []string{"property-removed secret false", "default-changed bare true"}) || strings.Contains(string(out), "hunter2") {
		t.Errorf("%q in\n%s", got, out)
	}
}
