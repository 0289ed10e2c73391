//go:build e2e

package kubernetes

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/datedcrd"
)

// The scan reports a CRD as refused, or as having an unknown field, exactly where a real server does not install it.
func TestScanKnowsWhichCRDsRealServersInstall(t *testing.T) {
	schemadiff := harness.Build(t, "schemadiff")
	for version := range strings.SplitSeq(*servers, ",") {
		t.Run(version, func(t *testing.T) {
			plane, err := controlplane.Start(t.Context(), version, strictValidationFlags(version)...)
			if err != nil {
				t.Fatal(err)
			}
			defer plane.Stop()

			for _, c := range datedcrd.Cases {
				answer := dryRun(t, plane.Config, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", c.Manifest())
				report := scanManifest(t, schemadiff, version, c.Manifest())
				isRefused := strings.Contains(report, "manifest-crd-refused") || strings.Contains(report, "manifest-field-missing")
				if isRefused == (answer == "accepted") {
					t.Errorf("%s: the server says %q, and the scan says:\n%s", c.Name, answer, report)
				}
			}
		})
	}
}
