//go:build e2e

package upgrade

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
)

// heredocPattern matches the text of a heredoc that ends in EOT, up to its closing line.
var heredocPattern = regexp.MustCompile(`(?s)<<EOT\n.*?\nEOT\n`)

// Each archive in testdata/helm is a configuration for helm 2, whose every break can be mended without a person.
func TestHelm3AcceptsFixedHelm2Configurations(t *testing.T) {
	oldRelease := release{address: "hashicorp/helm", binary: harness.Tool(t, "terraform-provider-helm-2.17.0")}
	newRelease := release{address: "hashicorp/helm", binary: harness.Tool(t, "terraform-provider-helm-3.0.1")}
	impact := newImpactCommand(t, oldRelease.source(), newRelease.source())

	// tofu's validate does not look into the value of a resource, so only terraform's sees most broken references.
	programs := []string{tofu, terraform}

	archives, err := os.ReadDir(filepath.Join("testdata", "helm"))
	must(t, err)
	for _, archive := range archives {
		t.Run(strings.TrimSuffix(archive.Name(), ".txtar"), func(t *testing.T) {
			original := readArchive(t, filepath.Join("helm", archive.Name()))
			dir := original.write(t)
			oldRelease.mustRun(t, tofu, dir, "get")
			for _, program := range programs {
				oldRelease.mustRun(t, program, dir, "validate")
			}
			said, err := newRelease.command(t, tofu, dir, "validate").CombinedOutput()
			if err == nil {
				t.Fatalf("this needs no fix:\n%s", said)
			}

			impact.mustFix(t, dir)

			fixed := readFiles(t, dir).inNativeSyntax()
			for _, program := range programs {
				said, err := newRelease.command(t, program, dir, "validate").CombinedOutput()
				if err != nil {
					t.Errorf("%s refuses the result:\n%s\n%s", program, said, fixed)
				}
			}
			// Indenting such a heredoc would change its value, which validate cannot notice.
			for name, content := range original {
				for _, heredoc := range heredocPattern.FindAllString(content, -1) {
					if !strings.Contains(fixed[name], heredoc) {
						t.Errorf("%s has lost the heredoc\n%s\n%s", name, heredoc, fixed[name])
					}
				}
			}
		})
	}
}
