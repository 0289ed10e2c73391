//go:build e2e

package refkube

import (
	"strings"
	"testing"
)

func TestAPreviewCountsTheUpdatesThatUpMakes(t *testing.T) {
	s := newStack(t, current, "counted")
	const program = `
resources:
  settings: {type: "refkube:core/v1:ConfigMap", properties: {data: {colour: blue}}}
  follower: {type: "refkube:core/v1:ConfigMap", properties: {data: {seen: "${settings.metadata.resourceVersion}"}}}
  frozen:
    type: refkube:core/v1:ConfigMap
    properties:
      metadata: {name: "${follower.metadata.name}-frozen", namespace: "${follower.metadata.namespace}"}
      immutable: true
      data: {first: "${settings.metadata.uid}", second: "${follower.metadata.uid}", since: "${follower.metadata.creationTimestamp}"}
  front:
    type: refkube:core/v1:Service
    properties: {metadata: {annotations: {seen: "version ${settings.metadata.resourceVersion}"}}, spec: {ports: [{port: 80}]}}
  door: {type: "refkube:core/v1:Service", properties: {spec: {type: ClusterIP, ports: [{port: 80}]}}}
  address:
    type: refkube:core/v1:ConfigMap
    properties: {immutable: true, data: {ip: "${front.spec.clusterIP}", name: "${front.metadata.name}", door: "${door.metadata.uid}"}}
  web:
    type: refkube:apps/v1:Deployment
    properties:
      spec:
        replicas: 0
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
  rollout: {type: "refkube:core/v1:ConfigMap", properties: {data: {seen: "generation ${web.metadata.generation}"}}}
outputs:
  port: ${door.spec.ports[0].nodePort}
`
	s.SetProgram(program)
	s.Up()
	s.SetProgram(strings.NewReplacer("blue", "green", "type: ClusterIP", "type: NodePort", "web:1", "web:2").Replace(program))
	says(t, s.Run("preview", "--diff"), "~ 6 to update 3 unchanged", "port: [unknown]", `" => [unknown]`)
	says(t, s.Up(), "~ 6 updated 3 unchanged")
}

func TestAPreviewRefusesToCreateWhatExists(t *testing.T) {
	s := newStack(t, current, "taken")
	s.put(configMaps+"settings", "{apiVersion: v1, kind: ConfigMap, data: {theirs: kept}}")
	s.SetProgram(oneConfigMap)
	refused := s.Fail("preview")
	says(t, refused, "ConfigMap taken/settings already exists", "`import: taken/settings`")
	s.follow(refused, "kubectl delete")
	s.Run("preview")

	s.put(configMaps+"frozen", "{apiVersion: v1, kind: ConfigMap, data: {key: one, theirs: kept}}")
	s.setManifest(frozen)
	refused = s.Fail("preview")
	omits(t, refused, "import")
	s.follow(refused, "kubectl annotate")
	s.Run("up", "--yes")
	s.expect(configMaps+"frozen", ".data.theirs", "kept")
	s.expectResources("objects", "v1 ConfigMap NS/frozen")
	s.expectNoMarks(configMaps)

	s.put(configMaps+"app", "{apiVersion: v1, kind: ConfigMap}")
	s.setRelease(chartTemplate, "chart: ./chart")
	says(t, s.Fail("preview"), "ConfigMap taken/app already exists", "takeOwnership")
	s.remove(configMaps + "app")
	s.must(s.tool("helm", "install", "app", "./chart", "--namespace", s.namespace).Run())
	says(t, s.Fail("preview"), "release taken/app already exists", "`import: taken/app`")
	says(t, s.failUp(), "release taken/app already exists")
	s.expectRevisions("deployed")
	s.SetProgram("resources:\n  app: {type: \"refkube:index:HelmRelease\", properties: {name: app, chart: ./chart}, options: {import: taken/app}}\n")
	says(t, s.Run("up", "--yes"), "1 imported")
}

func TestAPreviewHoldsCreatesAgainstEachOther(t *testing.T) {
	s := newStack(t, current, "planned")
	s.SetProgram(oneConfigMap + `
  home: {type: "refkube:core/v1:Namespace", properties: {metadata: {name: planned-home}}}
  housed: {type: "refkube:core/v1:ConfigMap", properties: {metadata: {namespace: planned-home}}, options: {dependsOn: ["${home}"]}}
  lost: {type: "refkube:core/v1:ConfigMap", properties: {metadata: {namespace: nowhere}}}
  again:
    type: refkube:index:Manifest
    properties: {yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"}
    options: {dependsOn: ["${settings}", "${housed}", "${lost}"]}
`)
	out := s.Fail("preview")
	says(t, out, "ConfigMap planned/settings is also to be created by the resource settings", "Namespace nowhere does not exist")
	omits(t, out, "planned-home does not exist")
}

// The engine does not tell a provider that a create is part of a replacement that was asked for.
func TestAReplacementIsNotTakenForAnInterruptedCreate(t *testing.T) {
	s := newStack(t, current, "replaced")
	const program = `
resources:
  settings: {type: "refkube:core/v1:ConfigMap", properties: {metadata: {name: settings}}, options: {deleteBeforeReplace: false}}
  app: {type: "refkube:index:HelmRelease", properties: {name: app, chart: ./chart}, options: {deleteBeforeReplace: false}}
`
	s.setRelease(chartTemplate, "")
	s.SetProgram(program)
	s.Up()
	uids := s.field(configMaps, ".items[*].metadata.uid")
	replace := []string{"up", "--yes", "--continue-on-error", "--replace", "**::settings", "--replace", "**::app"}
	says(t, s.Fail(replace...), "ConfigMap replaced/settings already exists", "release replaced/app already exists", "deleteBeforeReplace")
	s.expect(configMaps, ".items[*].metadata.uid", uids)

	s.SetProgram(strings.ReplaceAll(program, "false", "true"))
	says(t, s.Run(replace...), "2 replaced")
}

func TestAnObjectMovesFromOneResourceToAnother(t *testing.T) {
	s := newStack(t, current, "moved")
	s.setRelease(chartTemplate, "chart: ./chart")
	s.Up()
	s.setRelease(strings.Replace(chartTemplate, "{{ .Release.Name }}", "other", 1), "")
	s.SetProgram(`
resources:
  app: {type: "refkube:index:HelmRelease", properties: {name: app, chart: ./chart}}
  heir: {type: "refkube:core/v1:ConfigMap", properties: {metadata: {name: app}}, options: {dependsOn: ["${app}"]}}
`)
	says(t, s.Run("up", "--yes"), "unless an earlier step deletes it", "1 created", "1 updated")
}
