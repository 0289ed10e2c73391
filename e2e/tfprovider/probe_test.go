//go:build e2e

package tfprovider

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

// probe runs the built program in dir, with nothing on PATH. It lists the findings that have evidence, and gives the coverage.
func probe(t *testing.T, program, dir, pair string) (findings []string, coverage string) {
	t.Helper()
	if err := process.Isolation(); err != nil {
		t.Fatal(err)
	}
	words := strings.Fields(pair)
	cmd := exec.CommandContext(t.Context(), program, "diff", "--probe", "--format", "json", "--fail-on", "never",
		source.ProviderScheme+binary(t, words[0], words[1]), source.ProviderScheme+binary(t, words[0], words[2]))
	cmd.Dir, cmd.Env = dir, []string{"PATH="}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", pair, err)
	}
	verdict, err := report.ReadJSON(source.File{Name: "the report", Data: out})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range verdict.Findings {
		if f.Evidence.Answer != "" {
			findings = append(findings, strings.TrimSpace(fmt.Sprint(f.Rule, " ", f.Subject.Name, " ", f.Path)))
		}
	}
	return findings, findingtest.Sentences(verdict.Gaps)[0]
}

func TestReleasesThatNeededAHotfixAndThoseThatDidNot(t *testing.T) {
	program := harness.Build(t, "schemadiff")
	for _, c := range []struct {
		pair, coverage string
		want           []string
	}{
		{"helm 2.17.0 3.0.0", "the state upgrade for 1 of 1", []string{"state-upgrade-fails helm_release"}},
		{"helm 2.17.0 3.0.1", "the state upgrade for 1 of 1", nil},
		{"kubernetes 2.24.0 2.25.1", "replacement by the upgrade for 80 of 81", []string{
			"replaced-on-upgrade kubernetes_cron_job_v1 spec.job_template.metadata.namespace",
			"replaced-on-upgrade kubernetes_daemon_set_v1 spec.template.metadata.namespace",
			"replaced-on-upgrade kubernetes_daemonset spec.template.metadata.namespace",
			"replaced-on-upgrade kubernetes_stateful_set spec.template.metadata.namespace",
			"replaced-on-upgrade kubernetes_stateful_set_v1 spec.template.metadata.namespace",
		}},
		{"kubernetes 2.24.0 2.25.2", "replacement by the upgrade for 80 of 81", nil},
		{"kubernetes 2.38.0 3.0.0", "replacement by the upgrade for 79 of 80", nil},
		// tls_private_key's upgrader only refuses an invented key.
		{"tls 3.1.0 4.0.4", "the state upgrade for 3 of 4", []string{
			"value-refused tls_certificate url",
			"value-refused tls_locally_signed_cert allowed_uses", "value-refused tls_locally_signed_cert early_renewal_hours", "value-refused tls_locally_signed_cert validity_period_hours",
			"value-refused tls_private_key algorithm", "value-refused tls_private_key ecdsa_curve",
			"value-refused tls_self_signed_cert allowed_uses", "value-refused tls_self_signed_cert early_renewal_hours", "value-refused tls_self_signed_cert validity_period_hours",
		}},
		{"random 3.1.0 3.4.1", "replacement by the upgrade for 7 of 7", []string{
			"replaced-on-upgrade random_password min_upper", "replaced-on-upgrade random_string min_upper",
			"value-refused random_password length", "value-refused random_string length",
		}},
		{"tls 4.0.4 4.0.4", "replacement by the upgrade for 4 of 4", nil},
		{"random 3.1.0 3.1.0", "replacement by the upgrade for 7 of 7", nil},
	} {
		if got, coverage := probe(t, program, t.TempDir(), c.pair); !slices.Equal(got, c.want) || !strings.Contains(coverage, c.coverage) {
			t.Errorf("%s:\n%s\n%s", c.pair, strings.Join(got, "\n"), coverage)
		}
	}
}

func TestHelmIsPlannedOnceItHasAConfigurationAndAChart(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		config.File:  "probe:\n  providers: {helm: {}}\n  seeds: {helm_release: {chart: '${path.root}'}}\n",
		"Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	program := harness.Build(t, "schemadiff")
	for pair, want := range map[string][]string{"helm 2.17.0 3.0.0": {"state-upgrade-fails helm_release"}, "helm 3.0.1 3.0.1": nil} {
		if got, coverage := probe(t, program, dir, pair); !slices.Equal(got, want) || !strings.Contains(coverage, "replacement by the upgrade for 1 of 1") {
			t.Errorf("%s:\n%s\n%s", pair, strings.Join(got, "\n"), coverage)
		}
	}
}

func TestTofuConfirmsFindingsOnRealProviders(t *testing.T) {
	for _, c := range []struct{ pair, body, want string }{
		{"random 3.1.0 3.4.1", "resource \"random_string\" \"s\" {\nlength = 60\nmin_upper = 1\n}", "random_string.s must be replaced"},
		{"tls 3.1.0 4.0.4", "resource \"tls_private_key\" \"k\" {\nalgorithm = \"RSA\"\necdsa_curve = \"probe\"\n}", "ecdsa_curve Value must be one of"},
	} {
		words := strings.Fields(c.pair)
		m := newModule(t, words[0], c.body)
		for _, args := range [][]string{{"apply", "-auto-approve"}, {"plan", "-detailed-exitcode"}} {
			if out, err := m.under(t, "tofu", words[1], args...); err != nil {
				t.Fatal(err, out)
			}
		}
		if out, _ := m.under(t, "tofu", words[2], "plan"); !strings.Contains(out, c.want) {
			t.Error(out)
		}
	}
}

// SDKv2 passes over a block that holds an unknown value, so a probe that left one there would take this for newly refused.
func TestBothHelmReleasesRefuseAnEmptySetType(t *testing.T) {
	for version, set := range map[string]string{"2.17.0": "set {\nname = \"a\"\nvalue = \"b\"\ntype = \"\"\n}", "3.0.0": `set = [{ name = "a", value = "b", type = "" }]`} {
		m := newModule(t, "helm", "resource \"helm_release\" \"web\" {\nname = \"web\"\nchart = \"web\"\n"+set+"\n}")
		if out, err := m.under(t, "tofu", version, "validate"); err == nil || !strings.Contains(out, `be one of`) {
			t.Errorf("%s: %s", version, out)
		}
	}
}
