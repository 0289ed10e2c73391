//go:build e2e

package refkube

import (
	"strings"
	"testing"
)

const everyKind = `
resources:
  extra: {type: "refkube:core/v1:Namespace", properties: {metadata: {name: lifecycle-extra, labels: {use: none}}}}
  settings:
    type: refkube:core/v1:ConfigMap
    properties: {metadata: {name: settings}, data: {colour: blue}}
  Generated_Name:
    type: refkube:core/v1:Secret
    properties: {type: example.com/first, stringData: {note: nothing much}}
  front:
    type: refkube:core/v1:Service
    properties: {metadata: {name: front}, spec: {ports: [{port: 80, targetPort: http}]}}
  web:
    type: refkube:apps/v1:Deployment
    properties:
      metadata: {name: web}
      spec:
        replicas: 0
        selector: {matchLabels: {app: one}}
        template:
          metadata: {labels: {app: one}}
          spec: {containers: [{name: web, image: web, resources: {limits: {cpu: 0.5}}}]}
  once:
    type: refkube:batch/v1:Job
    properties:
      metadata: {name: once}
      spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: task, image: "task:1"}]}}}
  nightly:
    type: refkube:batch/v1:CronJob
    properties:
      metadata: {name: nightly}
      spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: task, image: task}]}}}}}
  door:
    type: refkube:networking.k8s.io/v1:Ingress
    properties:
      metadata: {name: door}
      spec: {defaultBackend: {service: {name: "${front.metadata.name}", port: {number: 80}}}}
`

func TestLifecycleOfEveryTypedKind(t *testing.T) {
	s := newStack(t, current, "lifecycle")
	program := everyKind
	edit := func(pairs ...string) {
		program = strings.NewReplacer(pairs...).Replace(program)
		s.SetProgram(program)
	}

	edit()
	says(t, s.Run("up", "--yes"), "9 created")
	all := []string{
		"/api/v1/namespaces/lifecycle-extra", configMaps + "settings", services + "front", deployments + "web", jobs + "once",
		cronJobs + "nightly", ingresses + "door",
	}
	for _, path := range all {
		s.expect(path, `.metadata.managedFields[?(@.operation=="Apply")].manager`, "refkube")
	}
	generated := s.field(secrets, ".items[*].metadata.name")
	if !strings.HasPrefix(generated, "generated-name-") {
		t.Errorf("the generated name is %q", generated)
	}
	s.Run("refresh", "--yes", "--skip-preview", "--expect-no-changes")
	edit("cpu: 0.5", "cpu: 500m", "port: 80,", "port: 80, protocol: TCP,")
	s.Run("preview", "--expect-no-changes")

	uid := s.field(configMaps+"settings", ".metadata.uid")
	edit("colour: blue", "colour: green")
	says(t, s.Run("up", "--yes", "--diff"), `~ colour: "blue" => "green"`, "1 updated")
	s.expect(configMaps+"settings", ".data.colour", "green")
	s.expect(configMaps+"settings", ".metadata.uid", uid)

	uid = s.field(deployments+"web", ".metadata.uid")
	edit("app: one", "app: two", "task:1", "task:2", "example.com/first", "example.com/second")
	says(t, s.Run("up", "--yes"), "3 replaced")
	s.expect(deployments+"web", ".spec.selector.matchLabels.app", "two")
	s.expect(jobs+"once", ".spec.template.spec.containers[0].image", "task:2")
	s.expect(secrets, ".items[*].type", "example.com/second")
	s.expectAbsent(secrets + generated)
	if s.field(deployments+"web", ".metadata.uid") == uid {
		t.Error("the Deployment was not replaced")
	}

	// A selector that matches no pod is refused for a new Deployment too, so the old one must stay.
	uid = s.field(deployments+"web", ".metadata.uid")
	s.SetProgram(strings.Replace(program, "matchLabels: {app: two}", "matchLabels: {app: three}", 1))
	says(t, s.failUp(), "`selector` does not match template `labels`")
	s.expect(deployments+"web", ".metadata.uid", uid)

	s.remove(services + "front")
	s.destroy()
	s.expectAbsent(all...)
	s.expect(secrets, ".items[*].metadata.name", "")
}

func TestDriftAndFieldConflicts(t *testing.T) {
	s := newStack(t, current, "drift")
	s.SetProgram(`
resources:
  settings: {type: "refkube:core/v1:ConfigMap", properties: {metadata: {name: settings}, data: {colour: blue}}}
  lost: {type: "refkube:core/v1:ConfigMap", properties: {metadata: {name: lost}}}
`)
	s.Up()
	s.put(configMaps+"settings", "{apiVersion: v1, kind: ConfigMap, data: {colour: red, theirs: kept}}")
	s.remove(configMaps + "lost")
	says(t, s.Run("refresh", "--yes", "--skip-preview", "--diff"), `~ colour: "blue" => "red"`, "1 updated", "1 deleted")

	says(t, s.Fail("preview"), `data.colour: owned by "somebody"`, "refkube:forceConflicts")
	s.Run("config", "set", "refkube:forceConflicts", "true")
	s.Up()
	s.expect(configMaps+"settings", ".data", `{"colour":"blue","theirs":"kept"}`)
	s.expect(configMaps+"lost", ".kind", "ConfigMap")
}

func TestAnIgnoredFieldIsLeftToItsManager(t *testing.T) {
	s := newStack(t, current, "ignored")
	const program = `
resources:
  settings:
    type: refkube:core/v1:ConfigMap
    properties: {metadata: {name: settings}, data: {size: small, colour: blue}}
    options: {ignoreChanges: [data.size]}
`
	s.SetProgram(program)
	s.Up()
	s.put(configMaps+"settings", "{apiVersion: v1, kind: ConfigMap, data: {size: large}}")
	s.SetProgram(strings.Replace(program, "blue", "green", 1))
	s.Up()
	s.expect(configMaps+"settings", ".data", `{"colour":"green","size":"large"}`)
}

func TestImportAndList(t *testing.T) {
	s := newStack(t, current, "imports")
	s.put(services+"old", "{apiVersion: v1, kind: Service, metadata: {labels: {age: old}}, spec: {ports: [{port: 80}]}}")
	s.put(services+"other", "{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}")
	uid := s.field(services+"old", ".metadata.uid")
	const program = `
variables:
  found:
    fn::invoke:
      function: refkube:index:listObjects
      arguments: {apiVersion: v1, kind: Service, namespace: imports, labelSelector: age=old}
outputs:
  found: ${found.items}
resources:
  old:
    type: refkube:core/v1:Service
    properties: {metadata: {name: old, labels: {age: old}}, spec: {ports: [{port: 80}]}}
`
	s.SetProgram(program)
	says(t, s.failUp(), "Service imports/old already exists")

	s.SetProgram(program + "    options: {import: imports/old}\n")
	out := s.Run("up", "--yes")
	says(t, out, "1 imported", uid)
	omits(t, out, s.field(services+"other", ".metadata.uid"))
	s.Run("preview", "--expect-no-changes")
	s.expect(services+"old", ".metadata.uid", uid)

	says(t, s.Run("import", "refkube:core/v1:Service", "other", "imports/other", "--yes", "--protect=false", "--generate-code=false"), "1 imported")
	s.destroy()
	s.expectAbsent(services+"old", services+"other")
}

func TestDeleteWaitsForFinalizers(t *testing.T) {
	s := newStack(t, current, "finalizers")
	s.SetProgram(`
resources:
  held:
    type: refkube:core/v1:ConfigMap
    properties: {metadata: {name: held}}
    options: {customTimeouts: {delete: 3s}}
`)
	s.Up()
	s.put(configMaps+"held", "{apiVersion: v1, kind: ConfigMap, metadata: {finalizers: [example.com/hold]}}")
	says(t, s.Fail("destroy", "--yes", "--skip-preview"), "timed out after 3s", "held by the finalizer example.com/hold")
	s.put(configMaps+"held", "{apiVersion: v1, kind: ConfigMap}")
	says(t, s.destroy(), "2 deleted")
}
