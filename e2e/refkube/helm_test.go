//go:build e2e

package refkube

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

const chartTemplate = `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data: {text: {{ .Values.text | default "none" | quote }}}
{{- if .Values.role }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ .Values.role }}}
{{- end }}
`

func (s *stack) setRelease(template, properties string) {
	s.WriteFile("chart/Chart.yaml", "apiVersion: v2\nname: sample\nversion: 1.0.0\n")
	s.WriteFile("chart/templates/objects.yaml", template)
	s.SetProgram("resources:\n  app: {type: \"refkube:index:HelmRelease\", properties: {name: app, " + properties + "}}\n")
}

func TestHelmInstallUpgradeUninstall(t *testing.T) {
	s := newStack(t, current, "helm")
	const role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/helm-reader"
	s.setRelease(chartTemplate, "chart: ./chart, values: {text: 1000000, role: helm-reader}")
	s.Run("up", "--yes")
	s.expect(configMaps+"app", ".data.text", "1000000")
	s.expect(role, ".kind", "ClusterRole")
	s.expectResources("app", "v1 ConfigMap NS/app", "rbac.authorization.k8s.io/v1 ClusterRole /helm-reader")
	s.Run("preview", "--refresh", "--expect-no-changes")

	s.setRelease(chartTemplate, "chart: ./chart")
	s.Up()
	s.expect(configMaps+"app", ".data.text", "none")
	s.expectAbsent(role)
	s.expectResources("app", "v1 ConfigMap NS/app")

	s.setRelease("{{ broken", "chart: ./chart")
	says(t, s.failUp(), "parse error")
	if app := s.state()["app"]; len(app.InitErrors) > 0 {
		t.Errorf("an upgrade that never began is in the state: %+v", app)
	}

	s.setRelease(chartTemplate+"---\n{apiVersion: v1, kind: Secret, metadata: {name: added}}\n", "chart: ./chart")
	says(t, s.Up(), "chartDigest", "1 updated")
	s.expectResources("app", "v1 Secret NS/added", "v1 ConfigMap NS/app")

	s.destroy()
	s.expectAbsent(configMaps + "app")
	s.expect(secrets, ".items[*].metadata.name", "")
	s.expectResources("app")
}

func TestHelmTakesOwnershipOnlyWhenToldTo(t *testing.T) {
	s := newStack(t, current, "ownership")
	s.put(configMaps+"app", "{apiVersion: v1, kind: ConfigMap, data: {text: theirs}}")
	s.setRelease(chartTemplate, "chart: ./chart")
	says(t, s.failUp(), "cannot be imported into the current release")
	s.expect(configMaps+"app", ".data.text", "theirs")

	s.setRelease(chartTemplate, "chart: ./chart, takeOwnership: true")
	s.Up()
	s.expect(configMaps+"app", ".data.text", "none")

	s.Run("state", "delete", "--yes", s.state()["app"].URN)
	says(t, s.Run("import", "refkube:index:HelmRelease", "app", "ownership/app", "--yes", "--generate-code=false"), "1 imported")
	s.expectResources("app", "v1 ConfigMap NS/app")
}

func TestAHelmReleaseThatTimesOutIsKeptAndCanBeRepaired(t *testing.T) {
	s := newStack(t, current, "slow-chart")
	s.setRelease(`apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}
`, "chart: ./chart, timeout: 5, values: {replicas: 1}")
	says(t, s.failUp(), "Deployment/slow-chart/web not ready")
	s.expectResources("app", "apps/v1 Deployment NS/web")

	s.setRelease(chartTemplate, "chart: ./chart")
	s.Up()
	s.expectAbsent(deployments + "web")
	s.expectResources("app", "v1 ConfigMap NS/app")
}

func TestHelmChartFromARepository(t *testing.T) {
	s := newStack(t, current, "repository")
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(s.Dir, "served"))))
	defer server.Close()
	s.setRelease(chartTemplate, `chart: sample, version: "^1", repository: "`+server.URL+`"`)
	s.WriteFile("served/index.yaml", "apiVersion: v1\nentries: {sample: [{apiVersion: v2, name: sample, version: 1.0.0, urls: [sample-1.0.0.tgz]}]}\n")
	chart, err := loader.Load(filepath.Join(s.Dir, "chart"))
	s.must(err)
	_, err = chartutil.Save(chart, filepath.Join(s.Dir, "served"))
	s.must(err)
	s.Up()
	s.expect(configMaps+"app", ".data.text", "none")
}
