package support

import (
	"testing"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

func TestTheVersionsThatAFileTestsWith(t *testing.T) {
	const workflow = ".github/workflows/ci.yml"
	for _, test := range []struct{ name, path, content, want string }{
		{"an image", "hack/up.sh", "kind create cluster --image kindest/node:v1.31.2@sha256:1.22", "1.31"},
		{"kubebuilder's variable", "Makefile", "ENVTEST_K8S_VERSION ?= 1.30.0\r\nGO_VERSION = 1.24\r\n", "1.30"},
		{"envtest's command", "Makefile", "\tsetup-envtest use -p path 1.29.x", "1.29"},
		{"any variable that is used", "Makefile", "CLUSTER = 1.33\nOTHER = 1.20\ntest:\n\t$(ENVTEST) use $(CLUSTER)", "1.33"},
		{"a leftover variable", "Makefile", "ENVTEST_BIN_VERSION ?= 1.24.0\nK8S ?= latest\ntest:\n\t$(ENVTEST) use $(K8S)", ""},
		{"a variable behind another", "Makefile", "ENVTEST_K8S = 1.30\nK8S = $(ENVTEST_K8S)\ntest:\n\t$(ENVTEST) use $(K8S)", "1.30"},
		{"an exported variable", "Makefile", "export ENVTEST_K8S = 1.30\nK8S = 1.31\ntest:\n\t$(ENVTEST) use $(K8S)", "1.30 to 1.31"},
		{"a part of a Makefile", "kube.mk", "ENVTEST_VERSION = 1.30\nK8S = 1.31\ntest:\n\t$(ENVTEST) use $(K8S)", "1.30 to 1.31"},
		{"a Makefile with parts", "Makefile", "ENVTEST_VERSION = 1.30\n-include a.mk\ntest:\n\t$(ENVTEST) use $(K8S)", "1.30"},
		{"the other tool's variable", "Makefile", "KIND_NODE = 1.30\nK8S = 1.31\ntest:\n\t$(ENVTEST) use $(K8S)", "1.30 to 1.31"},
		{"a default in a shell", "hack/up.sh", `TAG=${TAG:-"v1.32.1"}` + "\n" + `kind --image "kindest/node:${TAG}"`, "1.32"},
		{
			"a matrix on lines", workflow,
			"go:\n  - 1.24\nnode:\n  # The oldest.\n  - v1.30.4\n  - v1.31.0\nimage: kindest/node:${{ matrix.node }}", "1.30 to 1.31",
		},
		{"a matrix on one line", workflow, "k8s_version: [v1.34.1, '1.32']\nkubectl_version: 1.20.0", "1.32 and 1.34"},
		{"a file of versions", ".github/kind_versions.json", `["v1.30.1",` + "\n" + `"v1.31.2"]`, "1.30 to 1.31"},
		{"the versions of a test", "hack/test.mk", "E2E_K8S_VERSIONS ?= 1.34.8 1.35.5\nK8S_VERSION = 1.20", "1.34 to 1.35"},
		{"a step's output", workflow, `echo "min_k8s_version=v1.31.14" >> $GITHUB_OUTPUT`, "1.31"},
		{"kind's own version", workflow, "KIND_VERSION: v0.24.0", ""},
		{"a comment", "Makefile", "# ENVTEST_K8S_VERSION = 1.25\nA = b # kindest/node:v1.26.0", ""},
		{"a manifest's kind", "kind.yaml", "kind: Cluster\nversion: 1.25", ""},
	} {
		if !mayRunTests(test.path) {
			t.Errorf("%s: %s is not read", test.name, test.path)
		}
		found := readTestSetup(source.File{Path: test.path, Data: []byte(test.content)})
		if got := (Claims{Tested: found.tested}).TestedReleases().String(); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}

	for _, path := range []string{"docs/kind.yaml", "examples/up.sh", ".github/README.md", "config/manager.yaml"} {
		if mayRunTests(path) {
			t.Errorf("%s is read", path)
		}
	}
}

func TestAChartsKubeVersion(t *testing.T) {
	for constraint, want := range map[string]string{
		`">= 1.22.0-0"`:        "1.22 and later",
		`">=1.25.3 <1.30.0-0"`: "1.25 to 1.29",
		`1.30.x || 1.32.x`:     "1.30 and 1.32",
		`"<1.30.0-0"`:          "up to 1.29",
		`1.30`:                 "1.30",
		`"{{ .Version }}"`:     "",
		`""`:                   "",
	} {
		claim := readChart(source.File{Data: []byte("name: acme\nkubeVersion: " + constraint)}).kubeVersion
		if got := claim.String(); got != want || want != "" && claim.Line != 2 {
			t.Errorf("%s gives %q on line %d, want %q", constraint, got, claim.Line, want)
		}
	}
}

func TestTheReleaseOfClientGo(t *testing.T) {
	for directives, want := range map[string]string{
		"require k8s.io/client-go v0.31.2":      "1.31",
		"require k8s.io/client-go v0.33.0-rc.1": "1.33",
		"require k8s.io/client-go v12.0.0+incompatible\nreplace k8s.io/client-go => k8s.io/client-go v0.29.4": "1.29",
		"require k8s.io/client-go v0.31.2\nreplace k8s.io/client-go => ../fork":                               "",
		"require k8s.io/client-go v0.0.0-20190620085101-78d2af792bab":                                         "",
		"require k8s.io/api v0.31.2": "",
	} {
		module := source.File{Path: "go.mod", Data: []byte("module acme.example/operator\n" + directives + "\n")}
		if got := readGoModule(module).clientGo.Releases.String(); got != want {
			t.Errorf("%s gives %q, want %q", directives, got, want)
		}
	}
}
