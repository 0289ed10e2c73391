package main

import (
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

func TestTheHistoryOfInventedTypes(t *testing.T) {
	const everyAPI = `definitions:
  io.k8s.api.acme.v1alpha1.Queue:
    x-kubernetes-group-version-kind: [{group: acme, version: v1alpha1, kind: Queue}]
    properties: {metadata: {type: object}}
  io.k8s.api.acme.v1.RouteList: {properties: {items: {type: array, items: {type: string}}}}
  io.k8s.apimachinery.pkg.api.resource.Quantity: {type: string}
`
	byRelease, err := readDefinitions(specsOf(t, map[string]string{
		"v1.30.yaml": everyAPI + `
  io.k8s.api.acme.v1.Route:
    properties:
      legacy: {type: string}
      hops: {type: array, items: {$ref: "#/definitions/io.k8s.api.acme.v1.Route"}}
`,
		"v1.31.yaml": everyAPI + `
  io.k8s.api.acme.v1.Route:
    x-kubernetes-map-type: atomic
    required: [hops]
    properties:
      limits: {type: object, additionalProperties: {$ref: "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity"}}
      hops: {type: array, items: {$ref: "#/definitions/io.k8s.api.acme.v1.Route"}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b, a]}
`,
	}))
	if err != nil {
		t.Fatal(err)
	}
	got, err := typeTable(byRelease).Encode()
	if err != nil {
		t.Fatal(err)
	}

	const want = "{\n" + `"acme.v1.Route":{"atomic":"1.31+","fields":{` +
		`"hops":{"holds":{"[]acme.v1.Route":"1.30+"},"required":"1.31+","merges":{"map by a,b":"1.31+"}},` +
		`"legacy":{"holds":{"string":"1.30"}},"limits":{"holds":{"{}any":"1.31+"}}}}` + "\n}\n"
	if difference := cmp.Diff(want, string(got)); difference != "" {
		t.Error(difference)
	}
}

func TestTheLinkedTypesGiveTheNextReleasesFields(t *testing.T) {
	newest := definitions{"io.k8s.api.core.v1.Binding": {
		Required:   []string{"target"},
		Properties: map[string]*definition{"legacy": {Type: "string"}, "target": {Ref: refPrefix + "io.k8s.api.core.v1.ObjectReference"}},
	}}
	linked := withLinkedFields(newest, []reflect.Type{reflect.TypeFor[corev1.Binding]()})
	table := typeTable(map[kuberelease.Release]definitions{30: newest, 31: linked})

	fields := table["core.v1.Binding"].Fields
	got := []string{fields["legacy"].Holds["string"].String(), fields["kind"].Holds["string"].String(), fields["target"].Required.String()}
	if want := []string{"1.30", "1.31 and later", "1.30 and later"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheListedMarkersAreThoseOfTheLinkedSource(t *testing.T) {
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", "k8s.io/api/core/v1").Output()
	if err != nil {
		t.Fatal(err)
	}
	source := filetest.Read(t, filepath.Join(strings.TrimSpace(string(folder)), "types.go"))

	structs := regexp.MustCompile(`(?ms)^type (\w+) struct \{$(.*?)^\}`)
	defaults := regexp.MustCompile(`(?s)// \+default=.*?json:"(\w+)`)
	var marked, inlining []string
	for _, declared := range structs.FindAllStringSubmatch(source, -1) {
		name, body := "core.v1."+declared[1], declared[2]
		for _, field := range defaults.FindAllStringSubmatch(body, -1) {
			marked = append(marked, name+"."+field[1])
		}
		if strings.Contains(body, "\n\tLocalObjectReference `") {
			inlining = append(inlining, name)
		}
	}

	var listed []string
	for _, declared := range declaredDefaults {
		listed = append(listed, declared.typeName+"."+declared.field)
	}
	sorted := func(names []string) []string { return slices.Sorted(slices.Values(names)) }
	if difference := cmp.Diff(sorted(marked), sorted(listed)); difference != "" {
		t.Errorf("declaredDefaults differs from the source (-source +listed):\n%s", difference)
	}
	if difference := cmp.Diff(sorted(inlining), sorted(inlinesLocalReference)); difference != "" {
		t.Errorf("inlinesLocalReference differs from the source (-source +listed):\n%s", difference)
	}
}
