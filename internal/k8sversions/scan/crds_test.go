package scan

import (
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/testkit/datedcrd"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// The scan's last line, and the limits that a table of releases rests on, both give the releases that install a CRD.
func TestEachFeatureOfACRDIsDated(t *testing.T) {
	table := k8sversions.Embedded()
	for _, c := range datedcrd.Cases {
		t.Run(c.Name, func(t *testing.T) {
			var want kuberelease.Releases
			if c.Installs != "" {
				if err := want.UnmarshalText([]byte(c.Installs)); err != nil {
					t.Fatal(err)
				}
			}
			want = want.And(table.Specs)

			wantLine := "accept the manifest: " + want.String()
			if want.IsEmpty() {
				wantLine = "No Kubernetes release from"
			}
			if line := scanOf(t, "1.30", c.Manifest()).Conclusion(); !strings.Contains(line, wantLine) {
				t.Errorf("the last line is %q, and should have %q", line, wantLine)
			}

			accepting := table.Specs
			m := manifest.Read([]source.File{{Data: []byte(c.Manifest())}}).Manifests[0]
			for _, limit := range AcceptanceOf(table, m, EveryFault).Limits {
				accepting = accepting.Without(limit.Refusing)
			}
			if accepting != want {
				t.Errorf("the limits leave %q, want %q", accepting, want)
			}
		})
	}
}

// crdNamed returns the manifest of the dated case that has a name.
func crdNamed(name string) string {
	at := slices.IndexFunc(datedcrd.Cases, func(c datedcrd.Case) bool { return c.Name == name })
	return datedcrd.Cases[at].Manifest()
}

func TestCRDFindings(t *testing.T) {
	const refused = ` breaking crd-refused: kind apiextensions.k8s.io/v1/CustomResourceDefinition "queues.example.com" `
	checkCases(t, map[string]findingCase{
		"a library that the target lacks": {
			targets: "1.30-1.34", content: crdNamed("isIP(self.host)"),
			want: []string{
				"12" + refused + "needs Kubernetes 1.31 or later, because of a CEL rule on spec (undeclared reference to 'isIP')",
			},
		},
		"a library that the target has": {targets: "1.31-1.37", content: crdNamed("isIP(self.host)")},
		"a cost that only later releases count": {
			targets: "1.37", content: crdNamed("matches as a function"),
			want: []string{
				"10" + refused + "needs Kubernetes 1.36 or older, because of a CEL rule on spec (its estimated cost is 31.5 times the limit)",
			},
		},
		"rules that cost too much together": {
			targets: "1.28", content: crdNamed("the cost of all rules"),
			want: []string{
				"10" + refused + "needs Kubernetes 1.29 or later, " +
					"because of its CEL rules (the estimated cost of all its rules is 1.04 times the limit)",
			},
		},
		"a rule that no release compiles is reported once": {
			targets: "1.34", content: crdNamed("self.sise > 0"),
			want: []string{"12" + refused + "installs on no release of Kubernetes, because of a CEL rule on spec (undefined field 'sise')"},
		},
		"another fault": {
			targets: "1.34", content: crdNamed("a field without a type"),
			want: []string{
				"10" + refused + "installs on no release of Kubernetes, " +
					"because of spec (Required value: must not be empty for specified object fields)",
			},
		},
		"a cluster keeps what it has stored": {
			targets: "1.34", content: strings.Replace(crdNamed("a field without a type"), "metadata: {", "metadata: {uid: a, ", 1),
		},
		"a patch is no CRD": {
			targets: "1.34", content: object("apiextensions.k8s.io/v1", crdKind, "spec: {versions: [{name: v1, served: false}]}"),
		},
		"a format that the target does not check": {
			targets: "1.34", content: crdNamed("a new format"),
			want: []string{
				`10 risky format-unchecked: field spec of "queues.example.com" has the format k8s-short-name, which is not checked before 1.35`,
			},
		},
		"a format that the target checks": {targets: "1.35", content: crdNamed("a new format")},
	})
}

func TestATargetThatDropsRulesIsNotSaidToRefuseThem(t *testing.T) {
	findings := scanOf(t, "1.24", crdNamed("isIP(self.host)")).Result().Findings
	if len(findings) != 1 || findings[0].Rule != finding.ManifestFieldOffByDefault {
		t.Errorf("the findings are %+v", findings)
	}
}
