//go:build e2e

package refkube

import (
	"strings"
	"testing"
)

const betaCronJobs = `
resources:
  typed:
    type: refkube:batch/v1beta1:CronJob
    properties:
      spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: task, image: task}]}}}}}
  written:
    type: refkube:index:Manifest
    properties:
      yaml: |
        apiVersion: batch/v1beta1
        kind: CronJob
        metadata: {name: written}
        spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: task, image: task}]}}}}}
`

func TestADeprecatedVersionWarnsAndMovesInPlace(t *testing.T) {
	s := newStack(t, older, "deprecated")
	const warning = "batch/v1beta1 CronJob is deprecated since Kubernetes 1.21 and is removed in 1.25; use batch/v1 CronJob"
	s.SetProgram(betaCronJobs)
	says(t, s.Up(), "(typed): warning: "+warning, "(written): warning: "+warning)
	uids := s.field(cronJobs, ".items[*].metadata.uid")
	if len(strings.Fields(uids)) != 2 {
		t.Fatalf("the UIDs are %q", uids)
	}

	s.Run("config", "set", "refkube:suppressDeprecationWarnings", "true")
	omits(t, s.Run("preview"), "deprecated since")

	s.SetProgram(strings.ReplaceAll(betaCronJobs, "v1beta1", "v1"))
	says(t, s.Run("up", "--yes"), "2 updated")
	s.expect(cronJobs, ".items[*].metadata.uid", uids)
	s.expectResources("written", "batch/v1 CronJob NS/written")
	omits(t, s.Run("stack", "export"), `"batch/v1beta1"`)
}

func TestARemovedVersionIsRefusedAtPreview(t *testing.T) {
	s := newStack(t, current, "removed")
	const refusal = "batch/v1beta1 CronJob was removed in Kubernetes 1.25, and this cluster runs 1.34; use batch/v1 CronJob"
	typed, written, _ := strings.Cut(betaCronJobs, "  written:")
	for _, program := range []string{typed, "resources:\n  written:" + written} {
		s.SetProgram(program)
		says(t, s.Fail("preview"), refusal)
	}
	s.setRelease("{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: charted}}", "chart: ./chart")
	says(t, s.Fail("preview"), refusal)
}

func TestAnObjectOutlivesTheVersionThatItWasWrittenIn(t *testing.T) {
	s := newStack(t, current, "upgraded")
	s.SetProgram(strings.ReplaceAll(betaCronJobs, "v1beta1", "v1"))
	s.Up()
	// This is the state that a cluster's upgrade from 1.24 leaves behind.
	s.WriteFile("state.json", strings.NewReplacer(`"batch/v1"`, `"batch/v1beta1"`, "batch/v1:", "batch/v1beta1:", `batch/v1\n`, `batch/v1beta1\n`).
		Replace(s.Run("stack", "export")))
	s.Run("stack", "import", "--file", "state.json")
	says(t, s.Run("refresh", "--yes", "--skip-preview"), "3 unchanged")
	s.destroy()
	s.expect(cronJobs, ".items[*].metadata.name", "")
}
