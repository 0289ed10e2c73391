//go:build e2e

package refkube

import (
	"strings"
	"testing"
)

const (
	widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}
`
	widget  = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: first}\nsize: 1\n"
	frozen  = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: frozen}\nimmutable: true\ndata: {key: one}\n"
	widgets = "/apis/example.com/v1/namespaces/NS/widgets/"
)

func (s *stack) setManifest(documents ...string) {
	s.WriteFile("objects.yaml", strings.Join(documents, "---\n"))
	s.SetProgram("resources:\n  objects: {type: \"refkube:index:Manifest\", properties: {yaml: {\"fn::readFile\": objects.yaml}}}\n")
}

func TestManifestWithACRDAndItsObject(t *testing.T) {
	s := newStack(t, current, "manifest")
	const crdRef = "apiextensions.k8s.io/v1 CustomResourceDefinition /widgets.example.com"
	s.setManifest(widget, frozen, widgetCRD)
	s.Run("up", "--yes")
	s.expect(widgets+"first", ".size", "1")
	s.expectResources("objects", crdRef, "example.com/v1 Widget NS/first", "v1 ConfigMap NS/frozen")

	s.setManifest("# Reordered.\n"+widgetCRD, frozen, widget)
	s.Run("preview", "--refresh", "--expect-no-changes")

	s.remove(widgets + "first")
	says(t, s.Run("refresh", "--yes", "--skip-preview"), "1 updated")
	s.setManifest(widget, strings.Replace(frozen, "one", "two", 1), widgetCRD)
	says(t, s.Run("up", "--yes"), "ConfigMap manifest/frozen will be deleted and created again")
	s.expect(widgets+"first", ".size", "1")
	s.expect(configMaps+"frozen", ".data.key", "two")

	// The CRD gains the field in the same update that uses it.
	s.setManifest(widget+"shape: round\n", strings.Replace(widgetCRD, "{size:", "{shape: {type: string}, size:", 1))
	s.Run("up", "--yes")
	s.expect(widgets+"first", ".shape", "round")
	s.expectAbsent(configMaps + "frozen")
	s.expectResources("objects", crdRef, "example.com/v1 Widget NS/first")

	s.destroy()
	s.expectAbsent("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com")
}

func TestAManifestThatFailsHalfwayKeepsWhatItMade(t *testing.T) {
	s := newStack(t, current, "halfway")
	s.put(configMaps+"theirs", "{apiVersion: v1, kind: ConfigMap}")
	s.setManifest(frozen, "{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}}\n")
	says(t, s.failUp(), "ConfigMap halfway/theirs already exists")
	s.expectResources("objects", "v1 ConfigMap NS/frozen")
	s.destroy()
	s.expectAbsent(configMaps + "frozen")
	s.expect(configMaps+"theirs", ".kind", "ConfigMap")
}
