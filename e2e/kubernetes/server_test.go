//go:build e2e

package kubernetes

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
	"github.com/schemarelease/schemarelease/e2e/harness"
)

var servers = flag.String("servers", "1.24.3,1.34.3", "try feature gates and dated CRDs on kube-apiserver-`VERSIONS` from PATH")

// TestScanAgreesWithRealServers sends each manifest to a server as a dry run, and asks the scan what that release will say.
func TestScanAgreesWithRealServers(t *testing.T) {
	const cronJob = `{schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}`
	manifests := []struct{ apiVersion, kind, plural, rest string }{
		{"batch/v1", "CronJob", "cronjobs", "spec: " + cronJob},
		{"batch/v1beta1", "CronJob", "cronjobs", "spec: " + cronJob},
		{"extensions/v1beta1", "Deployment", "deployments", ""},
		{"policy/v1beta1", "PodDisruptionBudget", "poddisruptionbudgets", "spec: {minAvailable: 1}"},
		{"resource.k8s.io/v1", "ResourceClaim", "resourceclaims", "spec: {}"},
		{"resource.k8s.io/v1beta2", "ResourceClaim", "resourceclaims", "spec: {}"},
		{"v1", "Endpoints", "endpoints", ""},
		{"v1", "Service", "services", "spec: {ports: [{port: 80}], trafficDistribution: PreferClose}"},
		{"v1", "Service", "services", "spec: {ports: [{port: 80, speed: high}]}"},
	}
	schemadiff := harness.Build(t, "schemadiff")
	for _, version := range []string{"1.24.3", "1.34.3"} {
		t.Run(version, func(t *testing.T) {
			plane, err := controlplane.Start(t.Context(), version, strictValidationFlags(version)...)
			if err != nil {
				t.Fatal(err)
			}
			defer plane.Stop()
			for _, m := range manifests {
				manifest := fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: x}\n%s\n", m.apiVersion, m.kind, m.rest)
				got := predicted(scanManifest(t, schemadiff, version, manifest))
				if want := dryRun(t, plane.Config, collectionOf(m.apiVersion, m.plural), manifest); got != want {
					t.Errorf("the scan expects %q, and the server says %q, of\n%s", got, want, manifest)
				}
			}
		})
	}
}

// strictValidationFlags returns the flags with which a server refuses unknown fields, as kubectl's own validation did for
// the releases before 1.25.
func strictValidationFlags(version string) []string {
	if strings.HasPrefix(version, "1.24.") {
		return []string{"--feature-gates=ServerSideFieldValidation=true"}
	}
	return nil
}

// scanManifest returns the scan's report on a manifest, with a server's version as its target.
func scanManifest(t *testing.T, schemadiff, version, manifest string) string {
	t.Helper()
	scan := exec.Command(schemadiff, "k8s", "scan", "-", "--target", version, "--fail-on", "never")
	scan.Dir = t.TempDir()
	scan.Stdin = strings.NewReader(manifest)
	report, err := scan.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(report)
}

// collectionOf returns the path at which a server takes the objects of a namespaced kind.
func collectionOf(apiVersion, plural string) string {
	root := "/apis/"
	if apiVersion == "v1" {
		root = "/api/"
	}
	return root + apiVersion + "/namespaces/kube-system/" + plural
}

func predicted(report string) string {
	switch {
	case strings.Contains(report, "manifest-field-missing"):
		return "unknown field"
	case strings.Contains(report, "BREAKING"), strings.Contains(report, "manifest-api-off-by-default"):
		return "not served"
	case strings.Contains(report, "manifest-api-deprecated"):
		return "deprecated"
	}
	return "accepted"
}

func dryRun(t *testing.T, config *rest.Config, collection, manifest string) string {
	t.Helper()
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		t.Fatal(err)
	}
	address := config.Host + collection + "?dryRun=All&fieldValidation=Strict"
	response, err := client.Post(address, "application/yaml", strings.NewReader(manifest))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	switch {
	case response.StatusCode == http.StatusNotFound:
		return "not served"
	case strings.Contains(string(body), "unknown field"):
		return "unknown field"
	case response.StatusCode != http.StatusCreated:
		return string(body)
	case strings.Contains(response.Header.Get("Warning"), "is deprecated"):
		return "deprecated"
	}
	return "accepted"
}
