package cluster

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

const mixed = `# A comment alone.
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: first, namespace: shop}}
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: listed}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
--- # The CRD comes last.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
`

func one(t *testing.T, text string) *Object {
	t.Helper()
	objects, err := Parse(text)
	if err != nil || len(objects) != 1 {
		t.Fatalf("Parse(%q) = %v, %v", text, objects, err)
	}
	return objects[0]
}

func TestParsePutsNamespacesAndCRDsFirstHoweverTheFileWasSaved(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(mixed)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{mixed, "\ufeff" + mixed, strings.ReplaceAll(mixed, "\n", "\r\n"), strings.TrimSpace(mixed), string(wide)} {
		objects, err := Parse(text)
		var refs []Ref
		for _, object := range objects {
			refs = append(refs, RefOf(object))
		}
		if got := fmt.Sprint(refs); err != nil || got != "[Namespace shop CustomResourceDefinition widgets.example.com Widget shop/first ConfigMap listed]" {
			t.Errorf("%q gives %s, %v", text[:20], got, err)
		}
	}
}

func TestParseNamesTheDocumentAndTheCause(t *testing.T) {
	const good = "{apiVersion: v1, kind: Pod, metadata: {name: a}}\n"
	for text, want := range map[string]string{
		good + "---\na: b\n c: d\n": "document 2: line 2: mapping values are not allowed in this context",
		"just words":                "document 1: this is not a Kubernetes object",
		"{apiVersion: v1, kind: Pod, metadata: {generateName: a}}":       "document 1: metadata.name is missing, or is not a string",
		"{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: 1}}": "document 1: metadata.namespace is not a string",
		"{apiVersion: a/b/c, kind: Pod, metadata: {name: a}}":            `document 1: "a/b/c" is not an apiVersion`,
		"{apiVersion: v1, kind: List, items: [{}]}":                      "document 1: items[0]: apiVersion is missing, or is not a string",
	} {
		if _, err := Parse(text); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(mixed)
	f.Add("{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: b}, data: 1}")
	f.Fuzz(func(t *testing.T, text string) {
		objects, _ := Parse(text)
		for _, object := range objects {
			if ref := RefOf(RestoreStringData(foldStringData(object), object)); ref != RefOf(object) || ref.Name == "" || ref.GroupVersionKind().Version == "" {
				t.Errorf("accepted %+v", ref)
			}
			readinessOf(object)
		}
	})
}

func TestStringDataIsStoredAsDataAndReadBack(t *testing.T) {
	written := one(t, "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {raw: eA==}, stringData: {text: hello}}")
	stored := foldStringData(written)
	if diff := cmp.Diff(one(t, "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {raw: eA==, text: aGVsbG8=}}"), stored); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(written, RestoreStringData(stored, written)); diff != "" {
		t.Error(diff)
	}
}

func TestReadiness(t *testing.T) {
	const (
		deployment = "apiVersion: apps/v1, kind: Deployment, metadata: {name: a, generation: 2}, "
		job        = "apiVersion: batch/v1, kind: Job, metadata: {name: a}, "
		stalled    = `conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: too slow}]`
	)
	for _, c := range []struct {
		object string
		want   phase
		says   string
	}{
		{deployment + "spec: {replicas: 0}", ready, ""},
		{deployment + "spec: {replicas: 1, paused: true}", ready, ""},
		{deployment + "spec: {replicas: 2}", pending, "Replicas: 0/2"},
		{deployment + "spec: {replicas: 1}, status: {observedGeneration: 2, " + stalled + "}", failed, "ProgressDeadlineExceeded: too slow"},
		{deployment + "spec: {replicas: 1}, status: {observedGeneration: 1, " + stalled + "}", pending, "generation"},
		{job + "spec: {suspend: true}", ready, ""},
		{job + `status: {startTime: "2020-01-01T00:00:00Z", active: 1}`, pending, "in progress"},
		{job + `status: {conditions: [{type: Complete, status: "True"}]}`, ready, ""},
		{job + `status: {conditions: [{type: Failed, status: "True", reason: DeadlineExceeded, message: late}]}`, failed, "DeadlineExceeded: late"},
		{"apiVersion: example.com/v1, kind: Widget, metadata: {name: a}", ready, ""},
		{`apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, status: {conditions: [{type: Ready, status: "False", message: cold}]}`, pending, "cold"},
	} {
		if got := readinessOf(one(t, "{"+c.object+"}")); got.phase != c.want || !strings.Contains(got.message, c.says) {
			t.Errorf("%s: got %+v", c.object, got)
		}
	}
}
