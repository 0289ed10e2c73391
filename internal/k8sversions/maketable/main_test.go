package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

func TestCommittedTablesAreCurrent(t *testing.T) {
	table, types := filepath.Join(t.TempDir(), "table.json"), filepath.Join(t.TempDir(), "types.json")
	if err := writeTables(t.Context(), corpus.Path(t, "kubernetes"), table, types); err != nil {
		t.Fatal(err)
	}
	for made, committed := range map[string]string{table: "../table.json", types: "../../diff/kubetypes/types.json"} {
		if filetest.Read(t, made) != filetest.Read(t, committed) {
			t.Errorf("%s is out of date: run go generate ./internal/k8sversions", committed)
		}
	}
}

// specsOf reads the specs among some files, which are given by their names.
func specsOf(t *testing.T, files map[string]string) []specFile {
	t.Helper()
	read, err := readSpecs(t.Context(), filetest.Folder(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// specOf is a spec that serves kinds, which have no fields.
func specOf(kinds ...schema.GroupVersionKind) string {
	spec := "definitions:\n"
	for _, k := range kinds {
		spec += fmt.Sprintf("  %q: {x-kubernetes-group-version-kind: [{group: %q, version: %s, kind: %s}]}\n", k, k.Group, k.Version, k.Kind)
	}
	return spec
}

func TestATableOfInventedSpecs(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/table.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var corrected []schema.GroupVersionKind
	for _, c := range corrections {
		for _, kind := range c.kinds {
			if gvk := schema.KindOf(c.apiVersion, kind); !slices.Contains(corrected, gvk) {
				corrected = append(corrected, gvk)
			}
		}
	}
	files := map[string]string{"v1.15-corrected.yaml": specOf(corrected...), "v1.16-corrected.yaml": specOf(corrected...)}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	made, err := generate("specs", specsOf(t, files))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(files["want"]) {
		if !strings.HasPrefix(line, "#") && !strings.Contains(string(made), strings.TrimSpace(line)) {
			t.Errorf("the table lacks %s", line)
		}
	}
	if bytes.Contains(made, []byte("Topic")) {
		t.Error("the table has a kind from a v3 document")
	}
}

func TestRefusesSpecsWithGaps(t *testing.T) {
	alpha, stable := specOf(schema.KindOf("g/v1alpha1", "Gadget")), specOf(schema.KindOf("g/v1", "Gadget"))
	for want, files := range map[string]map[string]string{
		"every API turned on for 1.31 to 1.32":                                  {"v1.30.yaml": alpha, "v1.31.yaml": stable, "v1.33.yaml": alpha},
		"no spec has extensions/v1beta1 DaemonSet, which has a correction from": {"v1.30.yaml": alpha},
	} {
		if _, err := generate("specs", specsOf(t, files)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
