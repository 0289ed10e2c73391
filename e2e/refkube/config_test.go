//go:build e2e

package refkube

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
)

const oneConfigMap = "resources:\n  settings: {type: \"refkube:core/v1:ConfigMap\", properties: {metadata: {name: settings}, data: {colour: blue}}}\n"

func (s *stack) kubeconfigText() string {
	text, err := os.ReadFile(current.Kubeconfig)
	s.must(err)
	return string(text)
}

func TestExplicitSettingsBeatTheEnvironment(t *testing.T) {
	s := newStack(t, current, "explicit")
	s.Env = []string{"KUBECONFIG=" + older.Kubeconfig}
	s.WriteFile("kubeconfig", strings.Replace(s.kubeconfigText(), "current-context: local", "current-context: elsewhere", 1))
	s.SetProgram(`
resources:
  cluster:
    type: pulumi:providers:refkube
    properties: {kubeconfig: {"fn::readFile": kubeconfig}, context: local, namespace: explicit}
  settings:
    type: refkube:core/v1:ConfigMap
    properties: {metadata: {name: settings}}
    options: {provider: "${cluster}"}
`)
	out := s.Run("up", "--yes", "--diff")
	s.expect(configMaps+"settings", ".kind", "ConfigMap")
	omits(t, out+s.Run("stack", "export"), current.Config.BearerToken)
}

func TestALostClusterGivesOneErrorAndLeavesTheStateWhole(t *testing.T) {
	s := newStack(t, current, "lost")
	good := s.kubeconfigText()
	s.WriteFile("kubeconfig", good)
	s.Run("config", "set", "refkube:kubeconfig", "kubeconfig")
	s.SetProgram(oneConfigMap)
	s.Up()
	before := s.state()
	s.SetProgram(strings.Replace(oneConfigMap, "blue", "green", 1))

	nowhere := fmt.Sprintf("https://127.0.0.1:%d", harness.FreePort(t))
	for _, c := range []struct{ kubeconfig, want string }{
		{"clusters: [\n", "cannot read the kubeconfig"},
		{strings.Replace(good, current.Config.BearerToken, "expired", 1), "refused the kubeconfig's credentials"},
		{strings.Replace(good, current.Config.Host, nowhere, 1), "cannot reach the cluster at " + nowhere},
	} {
		s.WriteFile("kubeconfig", c.kubeconfig)
		for _, command := range []string{"up", "refresh", "destroy"} {
			_, diagnostics, _ := strings.Cut(s.Fail(command, "--yes", "--skip-preview"), "Diagnostics:")
			t.Log(diagnostics)
			var errors int
			for line := range strings.Lines(diagnostics) {
				if strings.Contains(line, c.want) && !strings.Contains(line, "warning:") {
					errors++
				}
			}
			if errors != 1 {
				t.Errorf("%s says %q %d times", command, c.want, errors)
			}
		}
	}
	says(t, s.Run("preview", "--diff"), "no cluster answers", `~ colour: "blue" => "green"`)
	if after := s.state(); !reflect.DeepEqual(before, after) {
		t.Errorf("the state went from %+v to %+v", before, after)
	}

	s.WriteFile("kubeconfig", good)
	says(t, s.Up(), "1 updated")
	s.expect(configMaps+"settings", ".data.colour", "green")
}
