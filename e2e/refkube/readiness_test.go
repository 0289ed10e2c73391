//go:build e2e

package refkube

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
)

func deployment(spec, options string) string {
	return fmt.Sprintf(`
resources:
  web:
    type: refkube:apps/v1:Deployment
    properties:
      metadata: {name: web}
      spec:
        %s
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}
    options: {%s}
`, spec, options)
}

func job(spec string) string {
	return fmt.Sprintf(`
resources:
  task:
    type: refkube:batch/v1:Job
    properties:
      metadata: {name: task}
      spec:
        %s
        template: {spec: {restartPolicy: Never, containers: [{name: task, image: task}]}}
`, spec)
}

// startUp begins an update and returns once its pod exists.
func (s *stack) startUp() (up *exec.Cmd, output *bytes.Buffer, pod string) {
	up, output = s.Command(s.t.Context(), "up", "--yes", "--skip-preview"), &bytes.Buffer{}
	up.Stdout, up.Stderr = output, output
	s.must(up.Start())
	eventually.Holds(s.t, "a pod", func() bool { pod = s.field(pods, ".items[*].metadata.name"); return pod != "" })
	return up, output, pod
}

// report does a kubelet's part.
func (s *stack) report(pod, status string) {
	s.put(pods+pod+"/status", "{apiVersion: v1, kind: Pod, status: "+status+"}")
}

const podIsReady = `{phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]}`

func TestADeploymentBecomesReady(t *testing.T) {
	s := newStack(t, current, "ready")
	s.SetProgram(deployment("replicas: 1", "") + "outputs:\n  available: ${web.status.availableReplicas}\n")
	up, output, pod := s.startUp()
	s.report(pod, podIsReady)
	err := up.Wait()
	says(t, output.String(), "waiting for Deployment ready/web", "available: 1")
	s.must(err)
}

func TestADeploymentThatTimesOutStaysInTheState(t *testing.T) {
	s := newStack(t, current, "timeout")
	s.SetProgram(deployment("replicas: 1", "customTimeouts: {create: 3s, update: 2s}"))
	says(t, s.failUp(), "timed out after 3s while waiting for Deployment timeout/web")
	if web := s.state()["web"]; web.ID != "timeout/web" || len(web.InitErrors) != 1 {
		t.Fatalf("the state has %+v", web)
	}
	uid := s.field(deployments+"web", ".metadata.uid")

	var pod string
	eventually.Holds(s.t, "a pod", func() bool { pod = s.field(pods, ".items[*].metadata.name"); return pod != "" })
	s.report(pod, "{containerStatuses: [{name: web, state: {waiting: {reason: ErrImagePull, message: no such image}}}]}")
	says(t, s.Run("refresh", "--yes", "--skip-preview"), "Deployment timeout/web is not ready")
	says(t, s.failUp(), "timed out after 2s", "container web: ErrImagePull: no such image")

	s.report(pod, podIsReady)
	s.SetProgram(deployment("replicas: 1", ""))
	says(t, s.Up(), "1 updated")
	s.expect(deployments+"web", ".metadata.uid", uid)
}

func TestAnInterruptEndsTheWaitAndKeepsTheObject(t *testing.T) {
	s := newStack(t, current, "interrupt")
	s.SetProgram(deployment("replicas: 1", ""))
	up, output, _ := s.startUp()
	s.must(up.Process.Signal(os.Interrupt))
	if up.Wait() == nil {
		t.Error("the update succeeded")
	}
	says(t, output.String(), "cancelled while waiting for Deployment interrupt/web")
	if web := s.state()["web"]; web.ID != "interrupt/web" {
		t.Errorf("the state has %+v", web)
	}
}

func TestAFailedRolloutGivesItsCause(t *testing.T) {
	s := newStack(t, current, "rollout")
	s.SetProgram(deployment("progressDeadlineSeconds: 1", ""))
	says(t, s.failUp(), "Deployment rollout/web failed", "ProgressDeadlineExceeded")
}

func TestAJobIsAwaitedToItsEnd(t *testing.T) {
	s := newStack(t, current, "job")
	s.SetProgram(job("backoffLimit: 0"))
	up, output, pod := s.startUp()
	s.report(pod, "{phase: Failed, containerStatuses: [{name: task, state: {terminated: {exitCode: 3, reason: Error}}}]}")
	if up.Wait() == nil {
		t.Error("the update succeeded")
	}
	says(t, output.String(), "Job job/task failed", "BackoffLimitExceeded", "container task exited with 3")

	s.destroy()
	eventually.Holds(s.t, "the pod to go", func() bool { return s.field(pods+pod, ".kind") == absent })
	up, output, pod = s.startUp()
	s.report(pod, "{phase: Succeeded}")
	err := up.Wait()
	says(t, output.String(), "2 created")
	s.must(err)
	s.expect(jobs+"task", `.status.conditions[?(@.type=="Complete")].status`, "True")
}
