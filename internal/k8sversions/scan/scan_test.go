package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

func scanned(t *testing.T, target, content string) *Scan {
	t.Helper()
	targets, err := k8sversions.ParseReleases(target)
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(k8sversions.Embedded(), targets)
	if err != nil {
		t.Fatal(err)
	}
	s.Check(source.File{Name: "m.yaml", Path: "m.yaml", Data: []byte(content)})
	return s
}

// object is a manifest whose own lines start at line 4.
func object(apiVersion, kind string, lines ...string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: x}\n", apiVersion, kind) + strings.Join(append(lines, ""), "\n")
}

func TestFindings(t *testing.T) {
	for name, test := range map[string]struct {
		target, content string
		want            []string
	}{
		"removed": {"1.16", object("extensions/v1beta1", "Deployment"), []string{
			`1 breaking api-removed: kind extensions/v1beta1/Deployment "x" was removed in 1.16, use apps/v1`}},
		"removed inside a range": {"1.20-1.25", object("batch/v1beta1", "CronJob"), []string{
			`1 breaking api-removed: kind batch/v1beta1/CronJob "x" was removed in 1.25, use batch/v1 (only on 1.21 to 1.25)`}},
		"removed for something that is no kind": {"1.25", object("policy/v1beta1", "PodSecurityPolicy"), []string{
			`1 breaking api-removed: kind policy/v1beta1/PodSecurityPolicy "x" was removed in 1.25, use Pod Security Admission`}},
		"removed for good": {"1.30", object("settings.k8s.io/v1alpha1", "PodPreset"), []string{
			`1 breaking api-removed: kind settings.k8s.io/v1alpha1/PodPreset "x" was removed in 1.20, and 1.30 serves no other version of it`}},
		"removal that is a plan": {"1.60", object("resource.k8s.io/v1beta1", "DeviceClass"), []string{
			`1 breaking api-removed: kind resource.k8s.io/v1beta1/DeviceClass "x" is planned to be removed in 1.38, use resource.k8s.io/v1`}},
		"too new": {"1.20-1.22", object("batch/v1", "CronJob"), []string{
			`1 breaking api-not-introduced: kind batch/v1/CronJob "x" arrives in 1.21, use batch/v1beta1`}},
		"deprecated": {"1.21", object("batch/v1beta1", "CronJob"), []string{
			`1 risky api-deprecated: kind batch/v1beta1/CronJob "x" was deprecated in 1.21 and is removed in 1.25, use batch/v1`}},
		"not yet deprecated": {"1.20", object("batch/v1beta1", "CronJob"), nil},
		"off by default": {"1.34", object("resource.k8s.io/v1beta2", "DeviceClass"), []string{
			`1 risky api-off-by-default: kind resource.k8s.io/v1beta2/DeviceClass "x" is off by default, use resource.k8s.io/v1`}},
		"wrong group": {"1.30", object("v1", "Deployment"), []string{
			`1 breaking api-unknown: kind v1/Deployment "x" is served by no release from 1.14 to 1.36, use apps/v1`}},
		"wrong case": {"1.30", object("apps/v1", "deployment"), []string{
			`1 breaking api-unknown: kind apps/v1/deployment "x" is served by no release from 1.14 to 1.36, use apps/v1 Deployment`}},
		"field too new": {"1.29-1.31", object("v1", "Service", "spec:", "  trafficDistribution: PreferClose"), []string{
			`5 risky field-missing: field spec.trafficDistribution of "x" arrives in 1.30`}},
		"field removed hides its children": {"1.36", object("v1", "Pod", "spec:", "  workloadRef:", "    name: w"), []string{
			`5 risky field-missing: field spec.workloadRef of "x" was removed in 1.36`}},
		"field on both sides of a range": {"1.34-1.36", object("v1", "Pod", "spec: {workloadRef: {}}"), []string{
			`4 risky field-missing: field spec.workloadRef of "x" exists only in 1.35`}},
		"misspelt field in a list": {"1.30", object("v1", "Pod", "spec:", "  containers:", "  - name: a", "  - imag: b"), []string{
			`7 breaking field-missing: field spec.containers.imag of "x" exists in no release up to 1.36; the nearest is "image"`}},
		"fields that no one release has": {"1.30", object("v1", "Pod", "spec: {workloadRef: {}}", "status: {}") + "---\n" +
			"apiVersion: v1\nkind: Pod\nmetadata: {name: z, clusterName: c}\nspec: {workloadRef: {}}", []string{
			`4 risky field-missing: field spec.workloadRef of "x" arrives in 1.35`,
			`9 breaking field-missing: field metadata.clusterName of "z" was removed in 1.25`,
			`10 breaking field-missing: field spec.workloadRef of "z" arrives in 1.35`}},
		"field under a map": {"1.24", object("apiextensions.k8s.io/v1", "CustomResourceDefinition",
			"spec: {versions: [{schema: {openAPIV3Schema: {properties: {anything: {type: string, colour: red}}}}}]}"), []string{
			`4 breaking field-missing: field spec.versions.schema.openAPIV3Schema.properties.colour of "x" exists in no release up to 1.36`}},
		"free-form values": {"1.14-1.36", object("v1", "ConfigMap", "data: {any.key: v}") + "---\n" +
			object("apps/v1", "ControllerRevision", "data: {spec: {a: b}}") + "---\n" +
			object("v1", "Pod", "spec: {containers: [{$patch: delete, resources: {limits: {nvidia.com/gpu: 1}}}], volumes: null}"), nil},
		"not built in": {"1.30", object("serving.knative.dev/v1", "Service", "spec: {x: y}") + "---\n" + object("v1", "Config") + "---\n" +
			object("skaffold/v4", "Config") + "---\n" + object("gateway.networking.k8s.io/v1", "Gateway"), nil},
		"helm template": {"1.25", "---\n# Source: shop/templates/a.yaml\n---\n# Source: shop/templates/b.yaml\n" + object("batch/v1beta1", "CronJob"), []string{
			`5 breaking api-removed: kind batch/v1beta1/CronJob "x" from shop/templates/b.yaml was removed in 1.25, use batch/v1`}},
		"list": {"1.25", object("v1", "List", "items:", "- {apiVersion: batch/v1beta1, kind: CronJob}"), []string{
			`5 breaking api-removed: kind batch/v1beta1/CronJob (no name) was removed in 1.25, use batch/v1`}},
		"typed list": {"1.25", `{"apiVersion": "batch/v1beta1", "kind": "CronJobList", "items": [` + "\n" + `{"metadata": {"namespace": "n", "name": "x"}}]}`, []string{
			`2 breaking api-removed: kind batch/v1beta1/CronJob "n/x" was removed in 1.25, use batch/v1`}},
	} {
		t.Run(name, func(t *testing.T) {
			s := scanned(t, test.target, test.content)
			var got []string
			for _, f := range s.Result().Findings {
				got = append(got, fmt.Sprintf("%d %s %s: %s", f.Line, f.Severity, strings.TrimPrefix(string(f.Rule), "manifest-"), phrase.Message(&f)))
			}
			if difference := cmp.Diff(test.want, got); difference != "" || len(s.Problems()) > 0 {
				t.Error(difference, s.Problems())
			}
		})
	}
}

func TestConclusion(t *testing.T) {
	cronJob, service := object("batch/v1", "CronJob")+"---\n", object("v1", "Service", "spec: {trafficDistribution: PreferClose}")
	for content, want := range map[string]string{
		cronJob + object("policy/v1beta1", "PodDisruptionBudget"): "Kubernetes releases that accept all 2 manifests: 1.21 to 1.24.",
		cronJob + object("extensions/v1beta1", "Deployment"):      "No Kubernetes release from 1.14 to 1.36 accepts all 2 manifests.",
		cronJob + service: "Kubernetes releases that accept all 2 manifests: 1.30 to 1.36, where the table ends. " +
			"Fields aside, those that serve their apiVersions: 1.21 to 1.36.",
		object("example.com/v1", "Widget"): "No manifest of a built-in kind was checked.",
	} {
		if got := scanned(t, "1.33", content).Conclusion(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestPastTheTableNothingNewIsCondemned(t *testing.T) {
	result := scanned(t, "1.60", object("apps/v2", "Deployment")+"---\n"+object("v1", "Pod", "spec: {novelty: 1}")).Result()
	notes := strings.Join(findingtest.Sentences(result.Gaps), "\n")
	if len(result.Findings) > 0 || !strings.Contains(notes, "no spec past") || !strings.Contains(notes, "apps/v2/Deployment and v1/Pod spec.novelty") {
		t.Errorf("%+v", result)
	}
}

func TestABadDocumentIsPlacedAndHidesNoOther(t *testing.T) {
	good := object("batch/v1beta1", "CronJob")
	for bad, want := range map[string]string{
		"a: b\n\tc: d\n":                     "m.yaml:",
		"a: *nowhere\n":                      "m.yaml:4: neither JSON nor valid YAML",
		"kind: A\nkind: B\n":                 `m.yaml:6: the key "kind" appears twice`,
		"kind: Pod\nmetadata: {name: p}\n":   `m.yaml:5: the Pod "p" has no apiVersion`,
		"apiVersion: v1\nmetadata: {}\n":     "m.yaml:5: the manifest (no name) has no kind",
		object("v1", "Pod", "spec: {{ x }}"): "m.yaml:8: this looks like a template",
	} {
		s := scanned(t, "1.25", good+"---\n"+bad+"---\n"+good)
		findings := s.Result().Findings
		if len(s.Problems()) != 1 || !strings.HasPrefix(s.Problems()[0].Error(), want) {
			t.Errorf("%q: got %v, want %s", bad, s.Problems(), want)
		}
		if last := 6 + strings.Count(bad, "\n"); len(findings) != 2 || findings[0].Line != 1 || findings[1].Line != last {
			t.Errorf("%q: findings %+v", bad, findings)
		}
	}
}

func TestAFileOfFaultsIsGivenUpOn(t *testing.T) {
	problems := scanned(t, "1.25", strings.Repeat("a: b: c\n---\n", 5000)).Problems()
	if len(problems) > 20 || !strings.Contains(problems[len(problems)-1].Error(), "too many faults") {
		t.Error(problems)
	}
}

func FuzzScan(f *testing.F) {
	f.Add(object("v1", "Pod", "spec: {containers: [{a: 1}]}") + "---\n# Source: a\nb: [\n---\r\n{}")
	f.Add(`{"kind": "PodList", "apiVersion": "v1", "items": [1, null, {"spec": []}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		s := scanned(t, "1.14-1.40", content)
		for _, found := range s.Result().Findings {
			if found.Line < 1 || found.File != "m.yaml" {
				t.Errorf("a finding has no place: %+v", found)
			}
		}
		for _, problem := range s.Problems() {
			if rest, ok := strings.CutPrefix(problem.Error(), "m.yaml:"); !ok || rest[0] == ' ' {
				t.Errorf("a problem has no place: %v", problem)
			}
		}
	})
}
