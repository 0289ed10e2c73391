package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// scanOf scans one file, m.yaml, against targets such as "1.25" or "1.20-1.25", with the table that is built in.
func scanOf(t *testing.T, targets, content string) *Scan {
	t.Helper()
	releases, err := kuberelease.ParseReleases(targets)
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(k8sversions.Embedded(), releases)
	if err != nil {
		t.Fatal(err)
	}

	s.Check(source.File{Name: "m.yaml", Path: "m.yaml", Data: []byte(content)})
	return s
}

// object returns the YAML of a manifest that is named x. The given lines follow its first three, and so start at line 4.
func object(apiVersion, kind string, lines ...string) string {
	yaml := fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: x}\n", apiVersion, kind)
	for _, line := range lines {
		yaml += line + "\n"
	}
	return yaml
}

// stream joins YAML documents into one file, with a line of "---" between each two.
func stream(documents ...string) string { return strings.Join(documents, "---\n") }

// describe writes a finding as the cases below expect it: "LINE SEVERITY RULE: MESSAGE", without the rule's "manifest-".
func describe(f finding.Finding) string {
	rule := strings.TrimPrefix(string(f.Rule), "manifest-")
	return fmt.Sprintf("%d %s %s: %s", f.Line, f.Severity, rule, phrase.Message(&f))
}

// neverOn ends a finding about a field whose feature gate every release has off.
const neverOn = "; no release up to 1.37 has it on by default"

// findingCase has a file, the releases that it is scanned against, and all the findings that this gives.
type findingCase struct {
	targets, content string
	want             []string
}

var findingCases = map[string]findingCase{
	"removed": {
		targets: "1.16",
		content: object("extensions/v1beta1", "Deployment"),
		want: []string{
			`1 breaking api-removed: kind extensions/v1beta1/Deployment "x" was removed in 1.16, use apps/v1`,
		},
	},
	"removed inside a range": {
		targets: "1.20-1.25",
		content: object("batch/v1beta1", "CronJob"),
		want: []string{
			`1 breaking api-removed: kind batch/v1beta1/CronJob "x" was removed in 1.25, use batch/v1 (only on 1.21 to 1.25)`,
		},
	},
	"removed for something that is no kind": {
		targets: "1.25",
		content: object("policy/v1beta1", "PodSecurityPolicy"),
		want: []string{
			`1 breaking api-removed: kind policy/v1beta1/PodSecurityPolicy "x" was removed in 1.25, use Pod Security Admission`,
		},
	},
	"removed for good": {
		targets: "1.30",
		content: object("settings.k8s.io/v1alpha1", "PodPreset"),
		want: []string{
			`1 breaking api-removed: kind settings.k8s.io/v1alpha1/PodPreset "x" was removed in 1.20, and 1.30 serves no other version of it`,
		},
	},
	"removal that is a plan": {
		targets: "1.60",
		content: object("resource.k8s.io/v1beta1", "DeviceClass"),
		want: []string{
			`1 breaking api-removed: kind resource.k8s.io/v1beta1/DeviceClass "x" is planned to be removed in 1.38, use resource.k8s.io/v1`,
		},
	},
	"too new": {
		targets: "1.20-1.22",
		content: object("batch/v1", "CronJob"),
		want: []string{
			`1 breaking api-not-introduced: kind batch/v1/CronJob "x" arrives in 1.21, use batch/v1beta1`,
		},
	},
	"deprecated": {
		targets: "1.21",
		content: object("batch/v1beta1", "CronJob"),
		want: []string{
			`1 risky api-deprecated: kind batch/v1beta1/CronJob "x" was deprecated in 1.21 and is removed in 1.25, use batch/v1`,
		},
	},
	"not yet deprecated": {
		targets: "1.20",
		content: object("batch/v1beta1", "CronJob"),
	},
	"off by default": {
		targets: "1.34",
		content: object("resource.k8s.io/v1beta2", "DeviceClass"),
		want: []string{
			`1 risky api-off-by-default: kind resource.k8s.io/v1beta2/DeviceClass "x" is off by default, use resource.k8s.io/v1`,
		},
	},
	"wrong group": {
		targets: "1.30",
		content: object("v1", "Deployment"),
		want: []string{
			`1 breaking api-unknown: kind v1/Deployment "x" is served by no release from 1.14 to 1.37, use apps/v1`,
		},
	},
	"wrong case": {
		targets: "1.30",
		content: object("apps/v1", "deployment"),
		want: []string{
			`1 breaking api-unknown: kind apps/v1/deployment "x" is served by no release from 1.14 to 1.37, use apps/v1 Deployment`,
		},
	},
	"field too new": {
		targets: "1.29-1.31",
		content: object("v1", "Service", "spec:", "  trafficDistribution: PreferClose"),
		want: []string{
			`5 risky field-missing: field spec.trafficDistribution of "x" arrives in 1.30`,
		},
	},
	"field removed hides its children": {
		targets: "1.36",
		content: object("v1", "Pod", "spec:", "  workloadRef:", "    name: w"),
		want: []string{
			`5 risky field-missing: field spec.workloadRef of "x" was removed in 1.36`,
		},
	},
	"field on both sides of a range": {
		targets: "1.34-1.36",
		content: object("v1", "Pod", "spec: {workloadRef: {}}"),
		want: []string{
			`4 risky field-off-by-default: field spec.workloadRef of "x" is off by default on 1.35 (feature gate GenericWorkload)` + neverOn,
			`4 risky field-missing: field spec.workloadRef of "x" exists only in 1.35` + neverOn,
		},
	},
	"misspelt field in a list": {
		targets: "1.30",
		content: object("v1", "Pod", "spec:", "  containers:", "  - name: a", "  - imag: b"),
		want: []string{
			`7 breaking field-missing: field spec.containers.imag of "x" exists in no release up to 1.37; the nearest is "image"`,
		},
	},
	"fields that no one release has": {
		targets: "1.30",
		content: stream(
			object("v1", "Pod", "spec: {workloadRef: {}}", "status: {}"),
			"apiVersion: v1\nkind: Pod\nmetadata: {name: z, clusterName: c}\nspec: {workloadRef: {}}",
		),
		want: []string{
			`4 risky field-missing: field spec.workloadRef of "x" arrives in 1.35` + neverOn,
			`9 breaking field-missing: field metadata.clusterName of "z" was removed in 1.25`,
			`10 breaking field-missing: field spec.workloadRef of "z" arrives in 1.35` + neverOn,
		},
	},
	"field under a map": {
		targets: "1.24",
		content: object("apiextensions.k8s.io/v1", "CustomResourceDefinition",
			"spec: {versions: [{schema: {openAPIV3Schema: {properties: {anything: {type: string, colour: red}}}}}]}"),
		want: []string{
			`4 breaking field-missing: field spec.versions.schema.openAPIV3Schema.properties.colour of "x" exists in no release up to 1.37`,
		},
	},
	"free-form values": {
		targets: "1.14-1.37",
		content: stream(
			object("v1", "ConfigMap", "data: {any.key: v}"),
			object("apps/v1", "ControllerRevision", "data: {spec: {a: b}}"),
			object("v1", "Pod", "spec: {containers: [{$patch: delete, resources: {limits: {nvidia.com/gpu: 1}}}], volumes: null}"),
		),
	},
	"not built in": {
		targets: "1.30",
		content: stream(
			object("serving.knative.dev/v1", "Service", "spec: {x: y}"),
			object("v1", "Config"),
			object("skaffold/v4", "Config"),
			object("gateway.networking.k8s.io/v1", "Gateway"),
		),
	},
	"helm template": {
		targets: "1.25",
		content: "---\n# Source: shop/templates/a.yaml\n---\n# Source: shop/templates/b.yaml\n" +
			object("batch/v1beta1", "CronJob"),
		want: []string{
			`5 breaking api-removed: kind batch/v1beta1/CronJob "x" from shop/templates/b.yaml was removed in 1.25, use batch/v1`,
		},
	},
	"list": {
		targets: "1.25",
		content: object("v1", "List", "items:", "- {apiVersion: batch/v1beta1, kind: CronJob}"),
		want: []string{
			`5 breaking api-removed: kind batch/v1beta1/CronJob (no name) was removed in 1.25, use batch/v1`,
		},
	},
	"typed list": {
		targets: "1.25",
		content: `{"apiVersion": "batch/v1beta1", "kind": "CronJobList", "items": [` + "\n" +
			`{"metadata": {"namespace": "n", "name": "x"}}]}`,
		want: []string{
			`2 breaking api-removed: kind batch/v1beta1/CronJob "n/x" was removed in 1.25, use batch/v1`,
		},
	},
}

func TestFindings(t *testing.T) { checkCases(t, findingCases) }

// checkCases checks that each case gives exactly its findings, and has no fault in its input.
func checkCases(t *testing.T, cases map[string]findingCase) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			s := scanOf(t, test.targets, test.content)

			got := lists.Map(s.Result().Findings, describe)
			if difference := cmp.Diff(test.want, got); difference != "" {
				t.Errorf("findings (-want +got):\n%s", difference)
			}
			if len(s.Problems()) > 0 {
				t.Errorf("problems: %v", s.Problems())
			}
		})
	}
}

// The conclusion names the releases that accept all the manifests together, whatever the target was.
func TestConclusion(t *testing.T) {
	cronJob := object("batch/v1", "CronJob")
	tests := []struct{ content, want string }{
		{
			content: stream(cronJob, object("policy/v1beta1", "PodDisruptionBudget")),
			want:    "Kubernetes releases that accept all 2 manifests: 1.21 to 1.24.",
		},
		{
			content: stream(cronJob, object("extensions/v1beta1", "Deployment")),
			want:    "No Kubernetes release from 1.14 to 1.37 accepts all 2 manifests.",
		},
		{
			content: stream(cronJob, object("v1", "Service", "spec: {trafficDistribution: PreferClose}")),
			want: "Kubernetes releases that accept all 2 manifests: 1.30 to 1.37, where the table ends. " +
				"Fields aside, those that serve their apiVersions: 1.21 to 1.37.",
		},
		{
			content: object("v1", "Pod", "spec: {hostUsers: false}"),
			want: "Kubernetes releases that accept the manifest: 1.25 to 1.37, where the table ends. " +
				"Fields aside, those that serve its apiVersion: 1.14 to 1.37. All the fields work by default on 1.33 to 1.37.",
		},
		{
			content: object("v1", "Pod", "spec: {tolerations: [{operator: Gt}]}"),
			want: "Kubernetes releases that accept the manifest: 1.14 to 1.37, where the table ends. " +
				"On none do all the fields work by default.",
		},
		{
			content: crdWith("{items: {x-kubernetes-validations: [{rule: a}]}}"),
			want: "Kubernetes releases that accept the manifest: 1.16 to 1.37, where the table ends. " +
				"All the fields work by default on 1.25 to 1.37.",
		},
		{
			content: autoscalerOf("extensions/v1beta1"),
			want:    "Kubernetes releases that accept the manifest: 1.14 to 1.37, where the table ends.",
		},
		{
			content: object("example.com/v1", "Widget"),
			want:    "No manifest of a built-in kind was checked.",
		},
	}

	for _, test := range tests {
		if got := scanOf(t, "1.33", test.content).Conclusion(); got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

// A target that is later than the table may have kinds and fields that the table lacks, so those are gaps and not findings.
func TestPastTheTableAnUnknownNameIsOnlyAGap(t *testing.T) {
	content := stream(object("apps/v2", "Deployment"), object("v1", "Pod", "spec: {novelty: 1}"))
	result := scanOf(t, "1.60", content).Result()

	if len(result.Findings) > 0 {
		t.Errorf("findings: %+v", result.Findings)
	}
	gaps := strings.Join(findingtest.Sentences(result.Gaps), "\n")
	for _, want := range []string{"no spec past", "apps/v2/Deployment and v1/Pod spec.novelty"} {
		if !strings.Contains(gaps, want) {
			t.Errorf("%q is not in:\n%s", want, gaps)
		}
	}
}

// A faulty document is one problem, which says where it is. The manifests before and after it are still checked.
func TestABadDocumentIsPlacedAndHidesNoOther(t *testing.T) {
	removed := object("batch/v1beta1", "CronJob")
	problemByDocument := map[string]string{
		"a: b\n\tc: d\n":                     "m.yaml:",
		"a: *nowhere\n":                      "m.yaml:4: neither JSON nor valid YAML",
		"kind: A\nkind: B\n":                 `m.yaml:6: the key "kind" appears twice`,
		"kind: Pod\nmetadata: {name: p}\n":   `m.yaml:5: the Pod "p" has no apiVersion`,
		"apiVersion: v1\nmetadata: {}\n":     "m.yaml:5: the manifest (no name) has no kind",
		object("v1", "Pod", "spec: {{ x }}"): "m.yaml:8: this looks like a template",
	}

	for faulty, want := range problemByDocument {
		s := scanOf(t, "1.25", stream(removed, faulty, removed))
		if len(s.Problems()) != 1 || !strings.HasPrefix(s.Problems()[0].Error(), want) {
			t.Errorf("%q: got %v, want %s", faulty, s.Problems(), want)
		}

		// The last manifest follows the first one's three lines, the faulty document and two separators.
		wantLines := []int{1, 6 + strings.Count(faulty, "\n")}
		gotLines := lists.Map(s.Result().Findings, func(f finding.Finding) int { return f.Line })
		if difference := cmp.Diff(wantLines, gotLines); difference != "" {
			t.Errorf("%q: lines of the findings (-want +got):\n%s", faulty, difference)
		}
	}
}

// A file with thousands of faulty documents gives only a few problems, of which the last says that reading stopped.
func TestAFileOfFaultsIsGivenUpOn(t *testing.T) {
	problems := scanOf(t, "1.25", strings.Repeat("a: b: c\n---\n", 5000)).Problems()

	last := problems[len(problems)-1]
	if len(problems) > 20 || !strings.Contains(last.Error(), "too many faults") {
		t.Error(problems)
	}
}

// Whatever a file holds, scanning it does not panic, and each finding and each problem says where in the file it is.
func FuzzScan(f *testing.F) {
	f.Add(object("v1", "Pod", "spec: {containers: [{a: 1}]}") + "---\n# Source: a\nb: [\n---\r\n{}")
	f.Add(object("a.b/v1", "C", "spec: {d: [{apiVersion: apps/v1beta1, kind: Deployment}]}"))
	f.Add(`{"kind": "PodList", "apiVersion": "v1", "items": [1, null, {"spec": []}]}`)

	f.Fuzz(func(t *testing.T, content string) {
		s := scanOf(t, "1.14-1.40", content)

		for _, found := range s.Result().Findings {
			if found.Line < 1 || found.File != "m.yaml" {
				t.Errorf("a finding has no place: %+v", found)
			}
		}
		for _, problem := range s.Problems() {
			// A line follows the file's name at once, where a message alone follows it after a space.
			afterName, namesFile := strings.CutPrefix(problem.Error(), "m.yaml:")
			if !namesFile || strings.HasPrefix(afterName, " ") {
				t.Errorf("a problem has no place: %v", problem)
			}
		}
	})
}
