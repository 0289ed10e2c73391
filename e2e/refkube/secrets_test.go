//go:build e2e

package refkube

import (
	"encoding/base64"
	"strings"
	"testing"
)

// No value here is marked secret by the program but the chart's, and none is in the stack's configuration.
const secretsProgram = `
resources:
  typed:
    type: refkube:core/v1:Secret
    properties: {metadata: {name: typed}, stringData: {password: hush-typed-1, spare: hush-spare}}
  written:
    type: refkube:index:Manifest
    properties:
      yaml: |
        {apiVersion: v1, kind: Secret, metadata: {name: written}, stringData: {password: hush-written-1}}
  app:
    type: refkube:index:HelmRelease
    properties: {name: app, chart: ./chart, values: {text: {"fn::secret": hush-chart-1}}}
variables:
  listed: {"fn::invoke": {function: "refkube:index:listObjects", arguments: {apiVersion: v1, kind: Secret, namespace: secrets}}}
outputs:
  data: ${typed.data}
  listed: ${listed.items}
`

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestSecretsAreNowhereInPlainText(t *testing.T) {
	s := newStack(t, current, "secrets")
	var seen strings.Builder
	run := func(args ...string) string {
		out := s.Run(args...)
		seen.WriteString(out + s.Run("stack", "export"))
		return out
	}
	s.setRelease(chartTemplate, "")
	s.SetProgram(secretsProgram)
	run("up", "--yes", "--diff")
	s.expect(secrets+"typed", ".data.password", encoded("hush-typed-1"))
	s.expect(secrets+"written", ".data.password", encoded("hush-written-1"))
	s.expect(configMaps+"app", ".data.text", "hush-chart-1")

	program := strings.NewReplacer("-1", "-2", ", spare: hush-spare", "").Replace(secretsProgram)
	s.SetProgram(program)
	says(t, run("up", "--yes", "--diff"), "3 updated", "~ password: [secret] => [secret]", "- spare : [secret]")
	s.expect(secrets+"typed", ".data", `{"password":"`+encoded("hush-typed-2")+`"}`)

	for _, name := range []string{"typed", "written", "imported"} {
		s.put(secrets+name, `{apiVersion: v1, kind: Secret, data: {password: `+encoded("hush-drift")+`},
			metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: hush-drift}}}`)
	}
	says(t, run("refresh", "--yes", "--skip-preview", "--diff"), "2 updated")
	run("import", "refkube:core/v1:Secret", "imported", "secrets/imported", "--yes", "--diff", "--protect=false", "--generate-code=false")

	s.WriteFile("chart/templates/objects.yaml", `{{ fail (print "refused " .Values.text) }}`)
	refused := s.Fail("up", "--yes", "--skip-preview", "--continue-on-error")
	says(t, refused, "refused [secret]")
	seen.WriteString(refused)
	run("destroy", "--yes", "--skip-preview", "--diff")
	omits(t, seen.String(), "hush-", encoded("hush-t")[:6])
}

func TestAFailedCheckDoesNotQuoteASecret(t *testing.T) {
	s := newStack(t, current, "refused-secret")
	s.setManifest("apiVersion: v1\nkind: Secret\nmetadata: {}\nstringData: {password: hush-refused}\n")
	out := s.Fail("preview")
	says(t, out, "yaml: document 1: metadata.name is missing")
	omits(t, out, "hush-")
}

func TestAValueThatBecomesSecretLeavesTheState(t *testing.T) {
	s := newStack(t, current, "late-secret")
	const program = "resources:\n  settings: {type: \"refkube:core/v1:ConfigMap\", properties: {data: {key: hush-late}}}\n"
	s.SetProgram(program)
	s.Up()
	s.SetProgram(strings.Replace(program, "hush-late", `{"fn::secret": hush-late}`, 1))
	s.Up()
	omits(t, s.Run("stack", "export"), "hush-late")
}
