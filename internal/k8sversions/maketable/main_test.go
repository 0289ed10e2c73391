package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
)

func TestCommittedTableIsCurrent(t *testing.T) {
	made, err := generate(t.Context(), corpus.Path(t, "kubernetes"))
	if err != nil {
		t.Fatal(err)
	}
	if committed, err := k8sversions.Embedded().Encode(); err != nil || !bytes.Equal(made, committed) {
		t.Errorf("table.json is out of date: run go generate ./internal/k8sversions (%v)", err)
	}
}

func TestRefusesAReleaseWithoutACompleteSpec(t *testing.T) {
	folder := t.TempDir()
	for name, version := range map[string]string{"v1.30.json": "v1alpha1", "v1.31.json": "v1", "v1.33.json": "v1alpha1"} {
		spec := `{"definitions": {"Gadget": {"x-kubernetes-group-version-kind": [{"group": "g", "version": "` + version + `", "kind": "Gadget"}]}}}`
		if err := os.WriteFile(filepath.Join(folder, name), []byte(spec), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := generate(t.Context(), folder); err == nil || !strings.Contains(err.Error(), "every API turned on for 1.31 to 1.32") {
		t.Errorf("got %v", err)
	}
}
