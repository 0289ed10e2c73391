package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// podWith returns a Pod whose spec is on line 4.
func podWith(spec string) string { return object("v1", "Pod", "spec: "+spec) }

// crdWith returns a CRD whose only version has a schema, on line 4.
func crdWith(schema string) string {
	return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "spec: {versions: [{schema: {openAPIV3Schema: "+schema+"}}]}")
}

func TestGatedFields(t *testing.T) {
	const off = "4 risky field-off-by-default: field "
	checkCases(t, map[string]findingCase{
		"off": {
			targets: "1.28",
			content: podWith("{hostUsers: false}"),
			want: []string{
				off + `spec.hostUsers of "x" is off by default on 1.28 (feature gate UserNamespacesSupport); it works by default from 1.33`,
			},
		},
		"on": {targets: "1.33-1.40", content: podWith("{hostUsers: false}")},
		"missing, and then off under two names": {
			targets: "1.24-1.34",
			content: podWith("{hostUsers: false}"),
			want: []string{
				off + `spec.hostUsers of "x" is off by default on 1.25 to 1.32 ` +
					`(feature gates UserNamespacesStatelessPodsSupport and UserNamespacesSupport); it works by default from 1.33`,
				`4 risky field-missing: field spec.hostUsers of "x" arrives in 1.25; it works by default from 1.33`,
			},
		},
		"values that lose nothing": {
			targets: "1.28",
			content: stream(
				podWith("{hostUsers: null, resourceClaims: [], containers: [{securityContext: {procMount: Default}}]}"),
				podWith("{hostUsers: true, tolerations: [{operator: Exists}]}"),
			),
		},
		"an empty object that means something": {
			targets: "1.21",
			content: podWith("{affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaceSelector: {}}]}}}"),
			want: []string{
				off + `spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution.namespaceSelector of "x" ` +
					`is off by default on 1.21 (feature gate PodAffinityNamespaceSelector); it works by default from 1.22`,
			},
		},
		"a sidecar in a template": {
			targets: "1.28-1.37",
			content: object("batch/v1", "CronJob", "spec: {jobTemplate: {spec: {template: {spec: {initContainers: [{restartPolicy: Always}]}}}}}"),
			want: []string{
				off + `spec.jobTemplate.spec.template.spec.initContainers.restartPolicy of "x" ` +
					`is off by default on 1.28 (feature gate SidecarContainers); it works by default from 1.29`,
			},
		},
		"the same field in other uses": {
			targets: "1.34",
			content: podWith("{containers: [{restartPolicy: Always}], initContainers: [{restartPolicy: Never}]}"),
			want: []string{
				off + `spec.containers.restartPolicy of "x" is off by default on 1.34 (feature gate ContainerRestartRules); it works by default from 1.35`,
				off + `spec.initContainers.restartPolicy of "x" ` +
					`has a value that is off by default on 1.34 (feature gate ContainerRestartRules); it works by default from 1.35`,
			},
		},
		"before there was a gate": {
			targets: "1.30",
			content: podWith("{containers: [{restartPolicy: Never}], tolerations: [{operator: Gt}]}"),
			want: []string{
				off + `spec.containers.restartPolicy of "x" cannot be used on 1.30; it works by default from 1.35`,
				off + `spec.tolerations.operator of "x" has a value that cannot be used on 1.30` + neverOn,
			},
		},
		"an item of a list in a claim template": {
			targets: "1.26",
			content: object("apps/v1", "StatefulSet", "spec: {volumeClaimTemplates: [{spec: {accessModes: [ReadWriteOncePod]}}]}"),
			want: []string{
				off + `spec.volumeClaimTemplates.spec.accessModes of "x" ` +
					`has a value that is off by default on 1.26 (feature gate ReadWriteOncePod); it works by default from 1.27`,
			},
		},
		"a field that is off hides those inside it": {
			targets: "1.29-1.32",
			content: podWith("{containers: [{lifecycle: {preStop: {sleep: {seconds: 0}}}}]}"),
			want: []string{
				off + `spec.containers.lifecycle.preStop.sleep of "x" ` +
					`is off by default on 1.29 (feature gate PodLifecycleSleepAction); it works by default from 1.30`,
				off + `spec.containers.lifecycle.preStop.sleep.seconds of "x" ` +
					`has a value that is off by default on 1.30 to 1.32 (feature gate PodLifecycleSleepActionAllowZero); it works by default from 1.33`,
			},
		},
		"still only risky beside a misspelling": {
			targets: "1.37",
			content: podWith("{volumes: [{emptyDir: {mode: 448}}], zzzzzz: 1}"),
			want: []string{
				off + `spec.volumes.emptyDir.mode of "x" is off by default on 1.37 (feature gate EmptyDirVolumeMode)` + neverOn,
				`4 breaking field-missing: field spec.zzzzzz of "x" exists in no release up to 1.37`,
			},
		},
		"a CRD's version": {
			targets: "1.30",
			content: object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "spec: {versions: [{selectableFields: [{jsonPath: .a}]}]}"),
			want: []string{
				off + `spec.versions.selectableFields of "x" ` +
					`is off by default on 1.30 (feature gate CustomResourceFieldSelectors); it works by default from 1.31`,
			},
		},
		"a schema under items, where a server ignores unknown keywords": {
			targets: "1.28-1.29",
			content: crdWith("{items: {colour: red, additionalProperties: {x-kubernetes-validations: [{optionalOldSelf: true}]}}}"),
			want: []string{
				off + `spec.versions.schema.openAPIV3Schema.items.additionalProperties.x-kubernetes-validations.optionalOldSelf of "x" ` +
					`is off by default on 1.29 (feature gate CRDValidationRatcheting); it works by default from 1.30`,
				`4 risky field-missing: field spec.versions.schema.openAPIV3Schema.items.additionalProperties.x-kubernetes-validations.optionalOldSelf ` +
					`of "x" arrives in 1.29; it works by default from 1.30`,
			},
		},
		"a property that has a keyword's name": {
			targets: "1.24",
			content: crdWith("{properties: {x-kubernetes-validations: {type: string}}}"),
		},
	})
}

// A CRD has the same few paths again and again, so the walk must not allocate for each key.
func TestTheWalkOfACRDAllocatesByPathsAndNotByKeys(t *testing.T) {
	allocationsFor := func(propertyCount int) float64 {
		var properties strings.Builder
		for i := range propertyCount {
			fmt.Fprintf(&properties, "p%d: {type: array, description: d, items: {type: string}}, ", i)
		}
		file := source.File{Name: "m.yaml", Data: []byte(crdWith("{properties: {" + properties.String() + "}}"))}
		crd := manifest.Read([]source.File{file}).Manifests[0]

		return testing.AllocsPerRun(1, func() {
			s, err := New(k8sversions.Embedded(), kuberelease.Only(30))
			if err != nil {
				t.Fatal(err)
			}
			s.checkManifest(crd)
		})
	}

	if few, many := allocationsFor(10), allocationsFor(2000); many > 2*few {
		t.Errorf("10 properties take %.0f allocations, and 2000 take %.0f", few, many)
	}
}
