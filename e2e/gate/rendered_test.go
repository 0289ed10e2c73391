//go:build e2e && unix

package gate

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/crdtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

var withColour, withoutColour = crdtest.YAML("Widget", "size", "colour"), crdtest.YAML("Widget", "size")

// expectColourGone releases what is written, edits it, and has a new user run init and check.
func expectColourGone(t *testing.T, repo *gittest.Repo, listed string, edit func()) {
	t.Helper()
	repo.Commit("Release")
	repo.Git("tag", "v1.0.0")
	edit()
	repo.Commit("Drop colour")
	schemadiff := newProgram(t, repo.Dir)
	if _, said := schemadiff.run(t, 0, "init"); !strings.Contains(said, listed) {
		t.Errorf("init says %s", said)
	}
	if out, _ := schemadiff.run(t, 1, "check"); !strings.Contains(out, "\n1 breaking change") || !strings.Contains(out, "field colour was removed") {
		t.Errorf("check says %s", out)
	}
}

func TestInitRendersAChartWithHelm(t *testing.T) {
	harness.Tool(t, "helm")
	repo := gittest.New(t)
	write := func(crd string) {
		repo.Write("chart/templates/crd.yaml", "{{- if and .Values.installCRDs (eq .Values.track \"steady\") }}\n"+crd+"{{- end }}\n")
	}
	repo.Write("chart/Chart.yaml", "apiVersion: v2\nname: acme\nversion: 1.0.0\n")
	repo.Write("chart/values.yaml", "installCRDs: false\ntrack: preview\n")
	write(withColour)
	expectColourGone(t, repo, "helm template", func() { write(withoutColour) })
}

func TestInitRendersAKustomization(t *testing.T) {
	harness.Tool(t, "kustomize")
	repo := gittest.New(t)
	patch := func(field string) {
		repo.Write("config/crd/patch.yaml", "- {op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties/"+field+"}\n")
	}
	repo.Write("config/crd/bases/widget.yaml", crdtest.YAML("Widget", "size", "colour", "hidden"))
	repo.Write("config/crd/kustomization.yaml", "resources: [bases/widget.yaml]\npatches: [{path: patch.yaml, target: {kind: CustomResourceDefinition}}]\n")
	patch("hidden")
	expectColourGone(t, repo, "kustomize build", func() { patch("colour") })
}

func TestASchemaInGitLFSIsCompared(t *testing.T) {
	harness.Tool(t, "git-lfs")
	repo := gittest.New(t)
	repo.Git("lfs", "install", "--local")
	repo.Git("lfs", "track", "crds/*.yaml")
	repo.Write("crds/widget.yaml", withColour)
	expectColourGone(t, repo, "crds: crds", func() { repo.Write("crds/widget.yaml", withoutColour) })
	if stored := repo.Git("cat-file", "blob", "v1.0.0:crds/widget.yaml"); !strings.Contains(stored, "oid sha256:") {
		t.Errorf("git holds the file itself: %s", stored)
	}
}
