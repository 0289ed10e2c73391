//go:build e2e

package kubernetes

import (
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
	for version, flags := range map[string][]string{"1.24.3": {"--feature-gates=ServerSideFieldValidation=true"}, "1.34.3": nil} {
		t.Run(version, func(t *testing.T) {
			plane, err := controlplane.Start(t.Context(), version, flags...)
			if err != nil {
				t.Fatal(err)
			}
			defer plane.Stop()
			for _, m := range manifests {
				manifest := fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: x}\n%s\n", m.apiVersion, m.kind, m.rest)
				scan := exec.Command(schemadiff, "k8s", "scan", "-", "--target", version, "--fail-on", "never")
				scan.Dir, scan.Stdin = t.TempDir(), strings.NewReader(manifest)
				report, err := scan.Output()
				if err != nil {
					t.Fatal(err)
				}
				if got, want := predicted(string(report)), dryRun(t, plane.Config, m.apiVersion, m.plural, manifest); got != want {
					t.Errorf("the scan expects %q, and the server says %q, of\n%s", got, want, manifest)
				}
			}
		})
	}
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

func dryRun(t *testing.T, config *rest.Config, apiVersion, plural, manifest string) string {
	t.Helper()
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		t.Fatal(err)
	}
	root := "/apis/"
	if apiVersion == "v1" {
		root = "/api/"
	}
	address := config.Host + root + apiVersion + "/namespaces/kube-system/" + plural + "?dryRun=All&fieldValidation=Strict"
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
