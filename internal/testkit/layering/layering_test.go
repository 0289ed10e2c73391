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

// layers lists the packages from the bottom up. Each may import its own subpackages, and those before it.
var layers = []string{
	"lists", "text", "markdown", "buildinfo", "cleanup", "atomicfile", "cachefile", "process", "tfplugin", "git", "github", "tree", "source", "command",
	"document", "celrule", "schema", "diff", "compare", "rulecase", "manifest", "k8sversions", "jsonschema", "versioning", "config", "policy", "discover", "probe", "impact", "plan", "series",
	"report", "k8sversions/matrix", "changelog", "guide", "dropin", "bot", "provider", "testkit",
}

func layerOf(t *testing.T, path string) int {
	t.Helper()
	name := strings.TrimPrefix(path, internal)
	top, _, _ := strings.Cut(name, "/")
	layer := max(slices.Index(layers, name), slices.Index(layers, top))
	if layer < 0 {
		t.Errorf("%s has no place in the layers", name)
	}
	return layer
}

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

func TestTheToolsLinkNeitherHelmNorPulumi(t *testing.T) {
	for _, path := range list(t, "-deps", "./cmd/schemadiff", "./cmd/relbot") {
		for _, heavy := range []string{"helm.sh/", "github.com/pulumi/"} {
			if strings.HasPrefix(path, heavy) {
				t.Errorf("%s is linked", path)
			}
		}
	}
}
