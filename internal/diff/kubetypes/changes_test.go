package kubetypes_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// object is the schema of an object with some fields. One that is only a name is a string.
func object(fields ...string) string {
	properties := make([]string, len(fields))
	for i, field := range fields {
		properties[i] = field
		if !strings.Contains(field, ":") {
			properties[i] += ": {type: string}"
		}
	}
	return "{type: object, properties: {" + strings.Join(properties, ", ") + "}}"
}

// list is the schema of a list of objects.
func list(fields ...string) string { return "{type: array, items: " + object(fields...) + "}" }

// with adds keywords to a schema.
func with(schema, keywords string) string { return "{" + keywords + ", " + schema[1:] }

// edit matches an edit in a case's schema: "<old|new>", or "<old|>" and "<|new>" for what only one side has.
var edit = regexp.MustCompile(`<([^<>|]*)\|([^<>|]*)>`)

// crdOf returns one side of a case as a CRD whose spec has the given schema. side is "$1" for the old one, and "$2" for the new.
func crdOf(spec, side string) source.Set {
	spec = strings.NewReplacer(", , ", ", ", "{, ", "{").Replace(edit.ReplaceAllString(spec, side))
	crd := `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.acme.example}
spec:
  group: acme.example
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: ` + spec + "}}}}]\n"
	return source.Set{Name: "crd.yaml", Files: []source.File{{Name: "crd.yaml", Path: "crd.yaml", Data: []byte(crd)}}}
}

func TestWhichChangesAreKubernetesOwn(t *testing.T) {
	const (
		text        = "{type: string}"
		texts       = "{type: array, items: {type: string}}"
		quantities  = "{type: object, additionalProperties: {x-kubernetes-int-or-string: true}}"
		keyedByName = "<|x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]>"
	)
	named := func(fields ...string) string {
		return "{type: array, items: " + with(object(append(fields, "name")...), "required: [name]") + "}"
	}
	resources := func(claims string) string { return object("limits: "+quantities, "requests: "+quantities, claims) }
	lostClaims := "<claims: " + list("name") + "|>"
	// pod has only some of a PodSpec's fields.
	pod := func(fields ...string) string {
		return object(append(fields, "dnsPolicy", "nodeName", "restartPolicy", "schedulerName", "serviceAccountName", "subdomain")...)
	}
	lostWorkload := "<workloadRef: " + object("name", "podGroup", "podGroupReplicaKey") + "|>"

	// Each case has a field of the spec, and then the findings on it.
	for name, c := range map[string][]string{
		"a field that Kubernetes dropped":           {"pod: " + pod(lostWorkload), "risky property-removed pod.workloadRef 1.36"},
		"a field that Kubernetes still has":         {"pod: " + pod("<hostname: "+text+"|>"), "breaking property-removed pod.hostname"},
		"a field of the same name in another shape": {"pod: " + pod("<workloadRef: "+text+"|>"), "breaking property-removed pod.workloadRef"},
		"a field inside one that Kubernetes dropped": {
			"pod: " + pod("workloadRef: "+object("name", "podGroupReplicaKey", "<podGroup: "+text+"|>")),
			"breaking property-removed pod.workloadRef.podGroup",
		},
		"a field that Kubernetes replaced": {
			"pod: " + pod("resourceClaims: "+list("name", "<source: "+object("resourceClaimName", "resourceClaimTemplateName")+"|resourceClaimName: "+text+">")),
			"risky property-removed pod.resourceClaims.source 1.31",
			"safe property-added pod.resourceClaims.resourceClaimName 1.31",
		},

		"the claims of a volume claim": {
			"disk: " + object("accessModes: "+texts, "storageClassName", "volumeMode", "resources: "+resources(lostClaims)),
			"risky property-removed disk.resources.claims 1.29",
		},
		"the claims of a container": {
			"pod: " + pod("containers: "+list("name", "resources: "+resources(lostClaims))),
			"breaking property-removed pod.containers.resources.claims",
		},
		"the claims of resources that stand alone": {"resources: " + resources(lostClaims), "breaking property-removed resources.claims"},

		"a spec that borrows fields from a pod": {"server: " + pod("version", lostWorkload), "breaking property-removed server.workloadRef"},
		"a reference that resembles metadata": {
			"target: " + object("name", "namespace", "uid", "<clusterName: "+text+"|>"),
			"breaking property-removed target.clusterName",
		},
		"a small type that gains a field as one of Kubernetes' did": {
			"owner: " + object("name", "<|request: "+text+">"),
			"safe property-added owner.request",
		},

		"a field that Kubernetes added":        {"quota: " + resources("<|claims: "+list("name")+">"), "safe property-added quota.claims 1.26"},
		"a field that the maintainers added":   {"quota: " + resources("<|burst: "+text+">"), "safe property-added quota.burst"},
		"a field that a partial copy takes up": {"pod: " + pod("<|hostUsers: {type: boolean}>"), "safe property-added pod.hostUsers"},
		"a field that a type with further fields gains": {
			"mounts: " + list("name", "mountPath", "mountPropagation", "subPath", "subPathExpr", "readOnly: {type: boolean}", "owner", "<|recursiveReadOnly: "+text+">"),
			"safe property-added mounts.recursiveReadOnly 1.30",
		},
		"a field of a type that a copied claim has kept": {
			"disk: " + object("accessModes: "+texts, "storageClassName", "volumeMode", "resources: "+resources("claims: "+list("name", "<|request: "+text+">"))),
			"safe property-added disk.resources.claims.request 1.31",
		},

		"Kubernetes' default": {"secret: " + object(`name: {type: string<|, default: "">}`), "safe default-changed secret.name 1.30"},
		"another default":     {"secret: " + object(`name: {type: string<|, default: main>}`), "risky default-changed secret.name"},

		"what Kubernetes always demanded": {
			"hostAliases: {type: array, items: " + with(object("ip", "hostnames: "+texts), "<|required: [ip]>") + "}",
			"safe input-required hostAliases.ip 1.30",
		},
		"what Kubernetes never demanded": {"pod: " + with(pod(), "<|required: [nodeName]>"), "breaking input-required pod.nodeName"},
		"what a patch to a pod could leave out": {
			"pod: " + with(pod("containers: "+list("name")), "<|required: [containers]>"),
			"breaking input-required pod.containers",
		},
		"what Kubernetes no longer demands": {
			"projected: " + with(object("defaultMode: {type: integer}", "sources: "+list("secret: {type: object}")), "<required: [sources]|>"),
			"safe input-optional projected.sources 1.20",
		},
		"a limit of the maintainers'": {"pod: " + pod("hostname: {type: string<|, maxLength: 20>}"), "breaking constraint-tightened pod.hostname"},
		"a type of the maintainers'":  {"pod: " + pod("hostname: {type: <string|boolean>}"), "breaking type-changed pod.hostname"},

		"Kubernetes' list type": {"pod: " + pod("volumes: "+with(named(), keyedByName)), "safe merge-changed pod.volumes 1.30"},
		"Kubernetes' map type": {
			"password: " + with(object("key", "name", "optional: {type: boolean}"), "<|x-kubernetes-map-type: atomic>"),
			"safe merge-changed password 1.22",
		},
		"another map type": {"pod: " + with(pod(), "<|x-kubernetes-map-type: atomic>"), "risky merge-changed pod"},
	} {
		t.Run(name, func(t *testing.T) {
			if difference := cmp.Diff(c[1:], findingsOn(t, c[0])); difference != "" {
				t.Error(difference)
			}
		})
	}

	for name, field := range map[string]string{
		"a list type that Kubernetes does not have": "pod: " + pod("containers: "+list("name", "args: "+with(texts, "<|x-kubernetes-list-type: set>"))),
		"a list of the maintainers' own":            "volumes: " + with(named("emptyDir: {type: object}"), keyedByName),
	} {
		if got := findingsOn(t, field); len(got) != 1 || strings.HasPrefix(got[0], "safe") {
			t.Errorf("%s: got %q, want one finding that is not safe", name, got)
		}
	}
}

func TestAnotherEmbeddedTypeIsOneBreak(t *testing.T) {
	const flag = "{type: boolean}"
	for want, field := range map[int]string{
		// An ObjectReference gives way to a TypedLocalObjectReference.
		1: object("kind", "name", "<apiVersion|apiGroup>: {type: string}", "<fieldPath: {type: string}, namespace: {type: string}, resourceVersion: {type: string}, uid: {type: string}|>"),
		// A VolumeMount only loses two fields.
		2: object("name", "mountPath", "mountPropagation", "subPath", "<subPathExpr: {type: string}, readOnly: "+flag+"|>"),
	} {
		spec := object("target: " + field)
		result, err := compare.Sets(crdOf(spec, "$1"), crdOf(spec, "$2"))
		if err != nil {
			t.Fatal(err)
		}
		breaks := finding.CausesOf(result.Findings, func(f *finding.Finding) bool { return f.Severity == finding.Breaking })
		if len(breaks) != want {
			t.Errorf("got %d breaks, want %d, for %s", len(breaks), want, field)
		}
	}
}

// findingsOn compares the two sides of one field of a spec. It describes each finding by its severity, its rule, its path
// inside the spec and any upstream release.
func findingsOn(t *testing.T, field string) []string {
	t.Helper()
	result, err := compare.Sets(crdOf(object(field), "$1"), crdOf(object(field), "$2"))
	if err != nil {
		t.Fatal(err)
	}

	var described []string
	for _, f := range result.Findings {
		path := strings.TrimPrefix(f.Path.String(), "spec.")
		described = append(described, strings.TrimSpace(fmt.Sprintln(f.Severity, f.Rule, path, f.Upstream)))
	}
	return described
}
