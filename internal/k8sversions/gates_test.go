package k8sversions

import (
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

// gatedKinds are the kinds whose gates the list covers.
var gatedKinds = []schema.GroupVersionKind{
	schema.KindOf("v1", "Pod"), schema.KindOf("v1", "ReplicationController"),
	schema.KindOf("apps/v1", "DaemonSet"), schema.KindOf("apps/v1", "Deployment"),
	schema.KindOf("apps/v1", "ReplicaSet"), schema.KindOf("apps/v1", "StatefulSet"),
	schema.KindOf("batch/v1", "CronJob"), schema.KindOf("batch/v1", "Job"),
	schema.KindOf("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
	schema.KindOf("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"),
}

// walkGatedKinds calls visit for each field in the specs of gatedKinds, outside any status.
func walkGatedKinds(visit func(kind schema.GroupVersionKind, path string, field, parent Shape)) {
	table := Embedded()
	for _, kind := range gatedKinds {
		table.Shape(table.API(kind)).Field("spec").Walk(func(path string, field, parent Shape) bool {
			visit(kind, "spec."+path, field, parent)
			return !strings.HasSuffix(path, ".status")
		})
	}
}

// taggedField is a field with a "+featureGate" tag: its Go type's name, and its own name in JSON.
type taggedField struct{ goName, name string }

// readTaggedFields returns the tagged fields in the linked source of gatedKinds, with the gate that each tag names.
func readTaggedFields(t *testing.T) map[taggedField]string {
	t.Helper()
	folders, err := exec.Command("go", "list", "-f", "{{.Dir}}",
		"k8s.io/api/core/v1", "k8s.io/api/apps/v1", "k8s.io/api/batch/v1",
		"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1").Output()
	if err != nil {
		t.Fatal(err)
	}

	structs := regexp.MustCompile(`(?ms)^type (\w+) struct \{$(.*?)^\}`)
	tags := regexp.MustCompile(`(?s)// \+featureGate=(\w+).*?json:"([\w-]+)`)
	tagged := map[taggedField]string{}
	for folder := range strings.Lines(string(folders)) {
		files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(folder), "types*.go"))
		for _, file := range files {
			for _, declared := range structs.FindAllStringSubmatch(filetest.Read(t, file), -1) {
				// An EphemeralContainer inlines the struct that has its fields.
				goName := strings.TrimSuffix(declared[1], "Common")
				for _, tag := range tags.FindAllStringSubmatch(declared[2], -1) {
					tagged[taggedField{goName, tag[2]}] = tag[1]
				}
			}
		}
	}
	return tagged
}

func TestEveryTaggedFieldHasAGate(t *testing.T) {
	tagged := readTaggedFields(t)
	reached := map[taggedField]bool{}
	var gatedPaths []string

	walkGatedKinds(func(kind schema.GroupVersionKind, path string, field, parent Shape) {
		place := kind.String() + " " + path
		if len(field.Gates()) > 0 {
			gatedPaths = append(gatedPaths, place+".")
		}
		for holder, releases := range parent.types {
			key := taggedField{holder.goName(), path[strings.LastIndexByte(path, '.')+1:]}
			if tagged[key] == "" || !releases.Has(Embedded().Newest()) {
				continue
			}
			reached[key] = true

			// The gate may be on a field further up, as it is for the claims in a pod's own resources.
			if !slices.ContainsFunc(gatedPaths, func(gated string) bool { return strings.HasPrefix(place+".", gated) }) {
				t.Errorf("gatelist.go lacks %s of %s, which is tagged %s, at %s", key.name, key.goName, tagged[key], place)
			}
		}
	})
	if len(reached) < 25 {
		t.Errorf("only %d tagged fields were reached", len(reached))
	}
}

// A misspelt type or path, or releases in which the field does not exist, would make an entry silently useless.
func TestEveryListedFieldExistsWhileItsGateIsOff(t *testing.T) {
	isFound := map[*gatedField]bool{}
	walkGatedKinds(func(_ schema.GroupVersionKind, _ string, field, _ Shape) {
		for _, use := range field.Gates() {
			if !field.Releases().And(use.Off).IsEmpty() {
				isFound[use.field] = true
			}
		}
	})

	for _, gate := range gates {
		for i, field := range gate.fields {
			if !isFound[&gate.fields[i]] {
				t.Errorf("%s: %s has no field %s in %s", gate.Name, field.in, field.path, gate.Off)
			}
			for _, pattern := range field.only {
				if _, err := path.Match(pattern, ""); err != nil {
					t.Errorf("%s: the pattern %s: %v", gate.Name, pattern, err)
				}
			}
		}
	}
}
