//go:build e2e

package witness

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/goprovider"
)

func TestMain(m *testing.M) {
	acme.Serve()
	m.Run()
}

func tofuTrial(t *testing.T, witnesses []rulecase.Witness) trial {
	cases := lists.Map(witnesses, func(w rulecase.Witness) rulecase.Case { return w.Case })
	builtFromGo := goprovider.Build(t, rulecase.Scraps(cases)...)

	return func(t *testing.T, w rulecase.Witness) (underOld, underNew error) {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "main.tf"), w.Program)
		under := func(dump string, args ...string) error {
			// A provider is installed when the dump holds it, and required when the witness uses it.
			installed, required := map[string]string{}, ""
			if w.Case.IsGo() {
				installed[acme.Address] = builtFromGo[dump].Binary
			} else if strings.Contains(dump, acme.Address) {
				installed[acme.Address] = acme.Build(t, dump)
			}
			if strings.Contains(w.Program, "acme") {
				required = fmt.Sprintf("acme = { source = %q }", acme.Address)
			}
			write(t, filepath.Join(dir, "providers.tf"), "terraform {\nrequired_providers {\n"+required+"\n}\n}\n")
			return run(harness.Terraform(t, "tofu", dir, installed, args...))
		}
		firstLine, _, _ := strings.Cut(w.Program, "\n")
		if command, hasCommand := strings.CutPrefix(firstLine, "# tofu "); hasCommand {
			return under(w.Case.Before, strings.Fields(command)...), under(w.Case.After, strings.Fields(command)...)
		}

		underOld = under(w.Case.Before, "apply", "-auto-approve")
		if !w.Case.IsProbed() && !w.Case.IsGo() {
			return underOld, under(w.Case.After, "apply", "-auto-approve")
		}
		// What a schema does not show is in a second plan, so the old release has to pass one too.
		return errors.Join(underOld, under(w.Case.Before, "plan")), under(w.Case.After, "plan")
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
		write(t, filepath.Join(dir, "main.tf"), "resource \"helm_release\" \"web\" {\nname = \"web\"\nchart = \"web\"\nstatus = \"deployed\"\n}\n")
		err := run(harness.Terraform(t, "tofu", dir, map[string]string{"hashicorp/helm": harness.Tool(t, "terraform-provider-helm-"+version)}, "validate"))
		if err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("helm %s: want %q, got %v", version, refusal, err)
		}
	}
}

// tofu speaks both versions of the plugin protocol, so it takes an older program to show what protocol-raised warns of.
func TestAnOldTerraformRefusesProtocol6(t *testing.T) {
	for protocol, refusal := range map[int]string{5: "", 6: "Incompatible API version with plugin"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "main.tf"), `resource "acme_queue" "jobs" {}`)
		// Terraform 0.12 takes a provider from its working directory.
		dump := acme.Dump(fmt.Sprintf("provider: {block: {}, code: {protocol: %d}}\nresource_schemas: {acme_queue: {block: {}}}", protocol))
		must(t, acme.WriteProgram(filepath.Join(dir, "terraform-provider-acme"), acme.Script(dump)))

		err := errors.Join(run(harness.Terraform(t, "terraform-0.12.31", dir, nil, "init")), run(harness.Terraform(t, "terraform-0.12.31", dir, nil, "plan")))
		if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("protocol %d: want %q, got %v", protocol, refusal, err)
		}
	}
}
