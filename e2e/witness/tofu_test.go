//go:build e2e

package witness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/rulecase"
)

const providerAddress = "example.com/test/acme"

func tofuTrial(t *testing.T, _ []rulecase.Witness) trial {
	plugins := buildPlugin(t, "terraform-provider-acme")
	return func(t *testing.T, w rulecase.Witness) (underOld, underNew error) {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "main.tf"), w.Program)
		apply := func(dump string) error {
			// A provider is installed when the dump holds it, and required when the witness uses it.
			installed, required := "", ""
			if strings.Contains(dump, providerAddress) {
				installed = fmt.Sprintf("%q = %q", providerAddress, plugins)
			}
			if strings.Contains(w.Program, "acme") {
				required = fmt.Sprintf("acme = { source = %q }", providerAddress)
			}
			write(t, filepath.Join(dir, "providers.tf"), "terraform {\nrequired_providers {\n"+required+"\n}\n}\n")
			write(t, filepath.Join(dir, "schema.json"), asJSON(t, dump))
			return run(tofuCommand(t, dir, installed, "apply", "-auto-approve", "-input=false"))
		}
		return apply(w.Case.Before), apply(w.Case.After)
	}
}

// The reference says this in place of a proof of became-read-only. Helm's provider moved from
// SDKv2 to the plugin framework in 3.0.0, and the status of a release is read-only in both.
func TestBothProviderSDKsRefuseAReadOnlyAttribute(t *testing.T) {
	for version, refusal := range map[string]string{
		"2.17.0": "Value for unconfigurable attribute",
		"3.0.0":  "Invalid Configuration for Read-Only Attribute",
	} {
		dir := t.TempDir()
		must(t, os.Symlink(harness.Tool(t, "terraform-provider-helm-"+version), filepath.Join(dir, "terraform-provider-helm")))
		write(t, filepath.Join(dir, "main.tf"), "resource \"helm_release\" \"web\" {\nname = \"web\"\nchart = \"web\"\nstatus = \"deployed\"\n}\n")
		err := run(tofuCommand(t, dir, fmt.Sprintf(`"hashicorp/helm" = %q`, dir), "validate"))
		if err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("helm %s: want %q, got %v", version, refusal, err)
		}
	}
}

// tofuCommand runs in dir with only the overriding providers, so it has nothing to download.
func tofuCommand(t *testing.T, dir, overrides string, args ...string) *exec.Cmd {
	write(t, filepath.Join(dir, "tofurc"), "provider_installation {\ndev_overrides {\n"+overrides+"\n}\n}\n")
	cmd := exec.CommandContext(t.Context(), harness.Tool(t, "tofu"), append(args, "-no-color")...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "TF_CLI_CONFIG_FILE=tofurc", "ACME_SCHEMA=schema.json"}
	return cmd
}
