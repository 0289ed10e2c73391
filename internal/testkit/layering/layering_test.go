// Package layering_test keeps the project's imports running one way.
package layering_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const internal = "github.com/schemarelease/schemarelease/internal/"

// layers lists the folders of internal/ from the bottom up. A package may import its own folder, and those before it.
var layers = []string{
	"base", "client", "input", "command", "versioning", "schema", "finding", "diff", "k8sversions", "config", "policy",
	"probe", "release", "impact", "report", "changelog", "guide", "dropin", "bot", "refkube", "testkit",
}

// layerOf is the position among the layers of the folder that holds a package.
func layerOf(t *testing.T, importPath string) int {
	t.Helper()
	folder, _, _ := strings.Cut(strings.TrimPrefix(importPath, internal), "/")
	layer := slices.Index(layers, folder)
	if layer < 0 {
		t.Errorf("%s has no place in the layers", folder)
	}
	return layer
}

// list runs "go list" at the repository's root, and gives the lines that it prints.
func list(t *testing.T, args ...string) []string {
	t.Helper()
	command := exec.Command("go", append([]string{"list"}, args...)...)
	command.Dir = "../../.."
	out, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsRunOneWay(t *testing.T) {
	for _, line := range list(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...") {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, internal) && layerOf(t, imported) > layerOf(t, paths[0]) {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
}

func TestNoTwoPackagesShareAName(t *testing.T) {
	seen := map[string]string{}
	for _, imported := range list(t, "./internal/...") {
		if other := seen[path.Base(imported)]; other != "" {
			t.Errorf("%s and %s share a name", other, imported)
		}
		seen[path.Base(imported)] = imported
	}
}

func TestTheToolsLinkNeitherHelmNorPulumiNorAProviderSDK(t *testing.T) {
	unwanted := []string{
		"helm.sh/",
		"github.com/pulumi/",
		"github.com/hashicorp/terraform-plugin-sdk",
		"github.com/hashicorp/terraform-plugin-framework",
	}
	for _, path := range list(t, "-deps", "./cmd/schemadiff", "./cmd/relbot") {
		for _, heavy := range unwanted {
			if strings.HasPrefix(path, heavy) {
				t.Errorf("%s is linked", path)
			}
		}
	}
}
