//go:build e2e

package refkube

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
)

// victim is what gets kill -9.
type victim string

const (
	theProvider victim = "provider"
	theCLI      victim = "cli"
	both        victim = "both"
)

func forEachVictim(t *testing.T, test func(*testing.T, victim)) {
	t.Parallel()
	for _, who := range []victim{theProvider, theCLI, both} {
		t.Run(string(who), func(t *testing.T) { test(t, who) })
	}
}

// pluginsOf gives the providers that a run of pulumi has started. All its children end with the test.
func (s *stack) pluginsOf(up *exec.Cmd) (providers []*os.Process) {
	lists, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", up.Process.Pid))
	s.must(err)
	for _, list := range lists {
		children, _ := os.ReadFile(list) // The thread may have ended.
		for id := range strings.FieldsSeq(string(children)) {
			pid, err := strconv.Atoi(id)
			s.must(err)
			child, err := os.FindProcess(pid)
			s.must(err)
			s.t.Cleanup(func() { _ = child.Kill() })
			if program, _ := os.Readlink("/proc/" + id + "/exe"); strings.Contains(program, "pulumi-resource-refkube") {
				providers = append(providers, child)
			}
		}
	}
	if len(providers) == 0 {
		s.t.Fatal("pulumi has started no provider")
	}
	return providers
}

// killUp kills an update while it waits for a pod, and gives that pod.
func (s *stack) killUp(who victim) string {
	up, _, pod := s.startUp()
	providers := s.pluginsOf(up)
	if who != theCLI {
		// Neither may have time to notice that the other has died.
		s.must(up.Process.Signal(syscall.SIGSTOP))
		for _, provider := range providers {
			s.must(provider.Kill())
		}
	}
	if who == theProvider {
		s.must(up.Process.Signal(syscall.SIGCONT))
	} else {
		s.must(up.Process.Kill())
	}
	if up.Wait() == nil {
		s.t.Fatal("the update succeeded")
	}
	if who != theProvider {
		says(s.t, s.failUp(), "pulumi cancel")
		s.Run("cancel", "--yes")
	}
	return pod
}

// follow runs the command in backquotes that a message gives, and that starts with these words.
func (s *stack) follow(message, start string) {
	s.t.Helper()
	_, rest, found := strings.Cut(message, "`"+start)
	if !found {
		s.t.Fatalf("there is no command %s in:\n%s", start, message)
	}
	rest, _, _ = strings.Cut(rest, "`")
	if out, err := s.tool(strings.Fields(start + rest)...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s%s: %v\n%s", start, rest, err, out)
	}
}

// tool prepares a run of helm or kubectl against the current control plane.
func (s *stack) tool(words ...string) *exec.Cmd {
	program := strings.Replace(words[0], "kubectl", "kubectl-1.34.3", 1)
	cmd := exec.CommandContext(s.t.Context(), harness.Tool(s.t, program), words[1:]...)
	cmd.Dir, cmd.Env = s.Dir, []string{"HOME=" + s.Dir, "KUBECONFIG=" + current.Kubeconfig}
	return cmd
}

func (s *stack) expectNoMarks(paths ...string) {
	s.t.Helper()
	for _, path := range paths {
		metadata := s.field(path, ".items[*].metadata")
		if !strings.Contains(metadata, `"uid"`) {
			s.t.Errorf("there is nothing in %s", path)
		}
		omits(s.t, metadata, "refkube/creating", "refkube/adopt")
	}
}

const webDeployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}
`

func TestAKilledCreateIsResumed(t *testing.T) {
	forEachVictim(t, func(t *testing.T, who victim) {
		s := newStack(t, current, "killed-object-"+string(who))
		program := deployment("replicas: 1", "customTimeouts: {create: 1m}")
		if who == both {
			program = strings.Replace(program, "metadata: {name: web}", "", 1)
		}
		s.SetProgram(program)
		pod := s.killUp(who)
		uid := s.field(deployments, ".items[*].metadata.uid")
		s.report(pod, podIsReady)
		says(t, s.Run("up", "--yes"), "was left by an interrupted run", "1 created")
		s.expect(deployments, ".items[*].metadata.uid", uid)
		s.expectNoMarks(deployments)
		s.Run("refresh", "--yes", "--skip-preview", "--clear-pending-creates")
		if web := s.state()["web"]; web.ID == "" {
			t.Error("the Deployment is not in the state")
		}
	})
}

func TestAKilledCreateIsMadeAgainWhenAnImmutableFieldHasChanged(t *testing.T) {
	s := newStack(t, current, "killed-job")
	s.SetProgram(strings.Replace(job(""), "metadata: {name: task}", "", 1))
	s.killUp(theProvider)
	s.SetProgram(strings.NewReplacer("metadata: {name: task}", "", "image: task", "image: other").Replace(job("suspend: true")))
	s.Run("up", "--yes")
	s.expect(jobs, ".items[*].spec.template.spec.containers[0].image", "other")
}

// The server gives a Job without labels those of its pods.
func TestTheMarkLeavesNoTraceOnAJob(t *testing.T) {
	s := newStack(t, current, "job-labels")
	program := strings.Replace(job("suspend: true"), "template: {", "template: {metadata: {labels: {app: pods}}, ", 1)
	s.SetProgram(program)
	s.Up()
	s.expect(jobs+"task", ".metadata.labels.app", "pods")
	s.SetProgram(strings.Replace(program, "{name: task}", "{name: task, labels: {app: job}}", 1))
	s.Up()
	s.expect(jobs+"task", ".metadata.labels.app", "job")
}

func TestAKilledCreateIsNotResumedByAnotherStackOfTheSameName(t *testing.T) {
	s := newStack(t, current, "killed-twin")
	s.SetProgram(deployment("replicas: 1", ""))
	s.killUp(theProvider)
	twin := stackIn(t, current, s.namespace, pluginDir(t))
	twin.SetProgram(deployment("replicas: 0", ""))
	says(t, twin.Fail("preview"), "Deployment killed-twin/web already exists")
	says(t, twin.failUp(), "Deployment killed-twin/web already exists")
	s.expect(deployments+"web", ".spec.replicas", "1")
}

func TestAKilledCreateThatIsImportedLosesItsMark(t *testing.T) {
	s := newStack(t, current, "killed-import")
	s.SetProgram(deployment("replicas: 1", ""))
	s.report(s.killUp(both), podIsReady)
	s.Run("refresh", "--yes", "--skip-preview",
		"--import-pending-creates", "urn:pulumi:test::e2e::refkube:apps/v1:Deployment::web", "--import-pending-creates", "killed-import/web")
	s.Up()
	s.expectNoMarks(deployments)
}

func TestAKilledManifestIsResumed(t *testing.T) {
	s := newStack(t, current, "killed-manifest")
	const gadgets = "/apis/example.com/v1/namespaces/NS/gadgets/"
	gadget := strings.NewReplacer("widget", "gadget", "Widget", "Gadget")
	documents := []string{gadget.Replace(widgetCRD), gadget.Replace(widget), frozen, webDeployment}
	s.setManifest(documents...)
	pod := s.killUp(both)
	uid := s.field(gadgets+"first", ".metadata.uid")
	s.report(pod, podIsReady)
	says(t, s.Run("up", "--yes"), "1 created")
	s.expect(gadgets+"first", ".metadata.uid", uid)
	s.expectNoMarks(gadgets, configMaps, deployments)

	// An update creates objects too.
	s.setManifest(documents[:3]...)
	s.Up()
	eventually.Holds(t, "the pod to go", func() bool { return s.field(pods+pod, ".kind") == absent })
	s.setManifest(documents...)
	s.report(s.killUp(theProvider), podIsReady)
	says(t, s.Run("up", "--yes"), "1 updated")
	s.destroy()
	s.expectAbsent(configMaps+"frozen", deployments+"web", gadgets+"first")
}

var scalableChart = strings.Replace(webDeployment, "replicas: 1", "replicas: {{ .Values.replicas }}", 1) + `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: installed, annotations: {helm.sh/hook: post-install}}}
`

func (s *stack) expectRevisions(statuses string) {
	s.t.Helper()
	s.expect(secrets, ".items[*].metadata.labels.status", statuses)
}

func TestAKilledHelmInstallIsResumed(t *testing.T) {
	forEachVictim(t, func(t *testing.T, who victim) {
		s := newStack(t, current, "killed-install-"+string(who))
		s.setRelease(scalableChart, "chart: ./chart, values: {replicas: 1}")
		if who == both {
			s.SetProgram("resources:\n  app: {type: \"refkube:index:HelmRelease\", properties: {chart: ./chart, values: {replicas: 1}}}\n")
		}
		s.report(s.killUp(who), podIsReady)
		uid := s.field(deployments+"web", ".metadata.uid")
		says(t, s.Run("up", "--yes"), "was left by an interrupted run", "1 created")
		s.expectRevisions("failed deployed")
		s.expect(deployments+"web", ".metadata.uid", uid)
		s.expect(configMaps+"installed", ".kind", "ConfigMap")
		s.expectNoMarks(secrets)
		s.Run("preview", "--expect-no-changes")
	})
}

func TestAKilledHelmUpgradeIsResumed(t *testing.T) {
	forEachVictim(t, func(t *testing.T, who victim) {
		s := newStack(t, current, "killed-upgrade-"+string(who))
		s.setRelease(scalableChart, "chart: ./chart, values: {replicas: 0}")
		s.Up()
		s.setRelease(scalableChart, "chart: ./chart, values: {replicas: 1}")
		pod, replicas := s.killUp(who), "1"
		if who == both {
			// The program is as the state has it again, and the cluster is not.
			replicas = "0"
			s.setRelease(scalableChart, "chart: ./chart, values: {replicas: 0}")
		} else {
			s.report(pod, podIsReady)
		}
		says(t, s.Run("up", "--yes"), "1 updated")
		s.expectRevisions("superseded failed deployed")
		s.expect(deployments+"web", ".spec.replicas", replicas)
	})
}

func TestAnUpgradeThatIsStillRunningIsLeftAlone(t *testing.T) {
	s := newStack(t, current, "running-upgrade")
	s.setRelease(scalableChart, "chart: ./chart, values: {replicas: 0}")
	s.Up()
	s.setRelease(scalableChart, "chart: ./chart, values: {replicas: 1}")
	up, _, pod := s.startUp()
	s.Run("cancel", "--yes") // This only takes the lock away.
	says(t, s.failUp(), "another run of refkube is still working on it")
	s.expectRevisions("deployed pending-upgrade")
	s.report(pod, podIsReady)
	s.must(up.Wait())
	s.expectRevisions("superseded deployed")
}

func TestAnUpgradeThatHelmBeganIsLeftToItsUser(t *testing.T) {
	s := newStack(t, current, "their-upgrade")
	s.setRelease(scalableChart, "chart: ./chart, values: {replicas: 0}")
	s.Up()
	helm := s.tool("helm", "upgrade", "app", "./chart", "--namespace", s.namespace, "--set", "replicas=1", "--wait")
	s.must(helm.Start())
	eventually.Holds(t, "the upgrade", func() bool { return s.field(deployments+"web", ".spec.replicas") == "1" })
	s.must(helm.Process.Kill())
	_ = helm.Wait()

	s.setRelease(scalableChart, "chart: ./chart, values: {replicas: 0, more: true}")
	says(t, s.Fail("preview"), "is pending-upgrade")
	refused := s.failUp()
	s.expectRevisions("deployed pending-upgrade")
	s.follow(refused, "helm rollback")
	says(t, s.Up(), "1 updated")
}
