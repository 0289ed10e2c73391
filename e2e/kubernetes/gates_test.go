//go:build e2e

package kubernetes

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
	"github.com/schemarelease/schemarelease/e2e/harness"
)

const crdKind = "CustomResourceDefinition"

// The scan has no finding for a probe exactly where a server with default gates takes it and keeps all its fields.
func TestScanKnowsWhichFieldsRealServersKeep(t *testing.T) {
	schemadiff := harness.Build(t, "schemadiff")
	for version := range strings.SplitSeq(*servers, ",") {
		t.Run(version, func(t *testing.T) {
			plane, err := controlplane.Start(t.Context(), version, "--allow-privileged")
			if err != nil {
				t.Fatal(err)
			}
			defer plane.Stop()
			client := dynamic.NewForConfigOrDie(plane.Config)

			counts := map[string]int{}
			for _, probe := range gateProbes {
				object := probe.object(t)
				outcome, refusal := tryOnServer(t, client, probe.plural, object)
				counts[outcome]++

				report, hasFinding := scanObject(t, schemadiff, version, object)
				if hasFinding == (outcome == "kept") {
					t.Errorf("%s {%s} is %s (%v), and the scan says:\n%s", probe.kind, probe.change, outcome, refusal, report)
				}
			}
			t.Logf("%d probes: %v", len(gateProbes), counts)
		})
	}
}

// object returns the probe's whole manifest.
func (p gateProbe) object(t *testing.T) *unstructured.Unstructured {
	t.Helper()
	parse := func(fields string) map[string]any {
		var parsed map[string]any
		if err := yaml.Unmarshal([]byte("{"+fields+"}"), &parsed); err != nil {
			t.Fatal(err)
		}
		return parsed
	}

	spec := parse(p.base)
	holder := spec
	for _, key := range p.path {
		next := holder[key]
		if list, isList := next.([]any); isList {
			next = list[0]
		}
		holder = next.(map[string]any)
	}
	maps.Copy(holder, parse(p.change))

	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": p.apiVersion, "kind": p.kind, "spec": spec}}
	if p.kind == crdKind {
		object.SetName("probes.a.example")
	} else {
		object.SetName("probe")
		object.SetNamespace("default")
	}
	return object
}

// tryOnServer creates an object as a dry run, and says whether its fields were "kept", "dropped" or "refused".
func tryOnServer(t *testing.T, client dynamic.Interface, plural string, object *unstructured.Unstructured) (outcome string, refusal error) {
	t.Helper()
	resource := client.Resource(object.GroupVersionKind().GroupVersion().WithResource(plural)).Namespace(object.GetNamespace())
	created, err := resource.Create(t.Context(), object, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	switch {
	case errors.IsInvalid(err), errors.IsNotFound(err):
		return "refused", err
	case err != nil:
		t.Fatal(err)
	case holdsAll(created.Object["spec"], object.Object["spec"]):
		return "kept", nil
	}
	return "dropped", nil
}

// holdsAll reports whether a value from a server has all that was sent. It may have more, such as defaults.
func holdsAll(got, sent any) bool {
	switch sent := sent.(type) {
	case map[string]any:
		fields, isObject := got.(map[string]any)
		for name, value := range sent {
			if !holdsAll(fields[name], value) {
				return false
			}
		}
		return isObject
	case []any:
		items, _ := got.([]any)
		for i, item := range sent {
			if i >= len(items) || !holdsAll(items[i], item) {
				return false
			}
		}
		return true
	case float64: // The client decodes whole numbers as integers.
		return got == int64(sent)
	}
	return got == sent
}

// scanObject scans an object against a release, and returns the report and whether it has any finding.
func scanObject(t *testing.T, schemadiff, version string, object *unstructured.Unstructured) (report string, hasFinding bool) {
	t.Helper()
	manifest, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	report = scanManifest(t, schemadiff, version, string(manifest))
	return report, strings.Contains(report, "(manifest-")
}
