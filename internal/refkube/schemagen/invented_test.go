package schemagen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// bareKind is the definition of a kind that has only metadata, as a member of a spec's definitions.
func bareKind(group, version, kind string) []byte {
	return fmt.Appendf(nil, "  %[2]s.%[3]s: {x-kubernetes-group-version-kind: [{group: %[1]q, version: %[2]s, kind: %[3]s}], properties: {metadata: {type: string}}}\n", group, version, kind)
}

func TestASchemaOfInventedSpecs(t *testing.T) {
	newer, err := os.ReadFile("testdata/spec.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for kind, group := range groupOf {
		if kind != "Job" && kind != "Secret" {
			newer = append(newer, bareKind(group, "v1", kind)...)
		}
	}
	// The older spec's Job is ignored, and its CronJob is one that Kubernetes has removed.
	older := slices.Concat([]byte("definitions:\n"), bareKind("batch", "v1", "Job"), bareKind("batch", "v1beta1", "CronJob"))
	generated, err := Generate(load(t, newer), load(t, older))
	if err != nil {
		t.Fatal(err)
	}
	spec := bind(t, generated)
	if bytes.Contains(generated, []byte("Upstream prose")) || bytes.Contains(generated, []byte("example.com/v")) {
		t.Error("the schema has the spec's prose, or a kind that gets no resource")
	}

	job, secret, oldCronJob := spec.Resources["refkube:batch/v1:Job"], spec.Resources["refkube:core/v1:Secret"], spec.Resources["refkube:batch/v1beta1:CronJob"]
	names := func(of properties) string { return strings.Join(slices.Sorted(maps.Keys(of)), " ") }
	encoded := func(token string) string {
		raw, _ := json.Marshal(spec.Types[token].ObjectTypeSpec)
		return string(raw)
	}
	for _, c := range []struct{ what, got, want string }{
		{"Job's inputs", names(job.InputProperties), "apiVersion kind metadata route"},
		{"Job's outputs", names(job.Properties), "apiVersion kind metadata route status"},
		{"what Job requires", fmt.Sprint(job.RequiredInputs, job.Required), "[route] [apiVersion kind metadata route]"},
		{"Job's constants", fmt.Sprint(job.InputProperties["apiVersion"].Const, " ", job.InputProperties["kind"].Const), "batch/v1 Job"},
		{"Secret's outputs", names(secret.Properties), "apiVersion data kind metadata"},
		{"Secret's marks", fmt.Sprint(secret.InputProperties["stringData"].Secret, secret.Properties["data"].Secret), "true true"},
		{"the old CronJob's warning", oldCronJob.DeprecationMessage, "Kubernetes 1.25 and later do not serve it. Use batch/v1 CronJob."},
		{"the old CronJob's alias", oldCronJob.Aliases[0].Type, "refkube:batch/v1:CronJob"},
		{"ObjectMeta", encoded("refkube:meta/v1:ObjectMeta"), `{"properties":{"labels":{"type":"object","additionalProperties":{"type":"string"}}},"type":"object"}`},
		{"Route", encoded("refkube:networking.k8s.io/v1:Route"), `{"properties":{"extra":{"$ref":"pulumi.json#/Any"},` +
			`"next":{"type":"array","items":{"$ref":"#/types/refkube:networking.k8s.io/v1:Route"}},` +
			`"port":{"oneOf":[{"type":"integer"},{"type":"string"}]},"weight":{"type":"number"}},"type":"object","required":["port"]}`},
	} {
		if difference := cmp.Diff(c.want, c.got); difference != "" {
			t.Errorf("%s (-want +got):\n%s", c.what, difference)
		}
	}
}
