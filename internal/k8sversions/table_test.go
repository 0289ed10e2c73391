package k8sversions

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

func TestStatus(t *testing.T) {
	for _, test := range []struct {
		apiVersion, kind string
		at               kuberelease.Release
		want             string
	}{
		{"extensions/v1beta1", "Deployment", 15, "deprecated 1.8, goes in 1.16, use apps/v1/Deployment"},
		{"extensions/v1beta1", "Deployment", 16, "removed 1.16, use apps/v1/Deployment"},
		{"extensions/v1beta1", "Ingress", 18, "deprecated 1.14, goes in 1.22, use networking.k8s.io/v1beta1/Ingress"},
		{"extensions/v1beta1", "Ingress", 22, "removed 1.22, use networking.k8s.io/v1/Ingress"},
		{"extensions/v1beta1", "PodSecurityPolicy", 24, "removed 1.16, use policy/v1beta1/PodSecurityPolicy"},
		{"extensions/v1beta1", "PodSecurityPolicy", 25, "removed 1.16"},
		{"policy/v1beta1", "PodSecurityPolicy", 22, "deprecated 1.21, goes in 1.25"},
		{"networking.k8s.io/v1beta1", "IngressClass", 22, "removed 1.22, use networking.k8s.io/v1/IngressClass"},
		{"flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema", 26, "removed 1.26, use flowcontrol.apiserver.k8s.io/v1beta3/FlowSchema"},
		{"flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema", 32, "removed 1.26, use flowcontrol.apiserver.k8s.io/v1/FlowSchema"},
		{"discovery.k8s.io/v1alpha1", "EndpointSlice", 16, "served 1.16, goes in 1.17, off"},
		{"discovery.k8s.io/v1alpha1", "EndpointSlice", 17, "removed 1.17, use discovery.k8s.io/v1beta1/EndpointSlice"},
		{"batch/v1", "CronJob", 20, "not-yet-introduced 1.21, use batch/v1beta1/CronJob"},
		{"events.k8s.io/v1beta1", "Event", 25, "removed 1.25, use events.k8s.io/v1/Event"},
		{"v1", "Endpoints", 33, "deprecated 1.33, use discovery.k8s.io/v1/EndpointSlice"},
		{"discovery.k8s.io/v1", "EndpointSlice", 15, "not-yet-introduced 1.21"},
		{"resource.k8s.io/v1beta1", "ResourceClaim", 60, "removed 1.38, planned, use resource.k8s.io/v1/ResourceClaim"},
		{"apps/v1", "Deployment", 13, "unknown 1.0"},
		{"example.com/v1", "Widget", 30, "unknown 1.0"},
	} {
		status := Embedded().Status(test.apiVersion, test.kind, test.at)
		got := fmt.Sprint(status.State, " ", status.Release)
		if status.Removal != 0 {
			got += ", goes in " + status.Removal.String()
		}
		if status.OffByDefault {
			got += ", off"
		}
		if status.Planned {
			got += ", planned"
		}
		if status.Replacement != nil {
			got += ", use " + status.Replacement.String()
		}
		if got != test.want {
			t.Errorf("%s %s at %s: got %q, want %q", test.apiVersion, test.kind, test.at, got, test.want)
		}
	}
}

func TestEveryReplacementExistsAtItsTarget(t *testing.T) {
	table := Embedded()
	for _, api := range table.APIs {
		for _, at := range kuberelease.Between(table.Oldest(), table.Newest()+8).List() {
			if other := table.Status(api.APIVersion(), api.Kind, at).Replacement; other != nil && (other == api || !other.Served.Has(at)) {
				t.Errorf("%s at %s is sent to %s", api, at, other)
			}
		}
	}
}

func TestFields(t *testing.T) {
	table := Embedded()
	for _, test := range []struct{ apiVersion, kind, path, want string }{
		{"v1", "Service", "spec.trafficDistribution", "1.30 and later"},
		{"v1", "Pod", "spec.workloadRef", "1.35"},
		{"v1", "Pod", "spec.containers.resources.claims", "1.26 and later"},
		{"v1", "PersistentVolumeClaim", "spec.resources.claims", "1.26 to 1.28"},
		{"v1", "PersistentVolumeClaim", "spec.resources.requests", "1.14 and later"},
		{"batch/v1beta1", "CronJob", "spec.schedule", "1.14 to 1.24"},
		{"apps/v1", "Deployment", "metadata.clusterName", "1.14 to 1.24"},
		{"apps/v1", "Deployment", "spec.nothing", ""},
	} {
		if got := table.Shape(table.API(schema.KindOf(test.apiVersion, test.kind))).Field(test.path).Releases().String(); got != test.want {
			t.Errorf("%s %s: got %q, want %q", test.kind, test.path, got, test.want)
		}
	}
}

func TestEncodingLosesNothing(t *testing.T) {
	again, err := Embedded().Encode()
	if err != nil || !bytes.Equal(again, embedded) {
		t.Errorf("the table changes when it is decoded and encoded (%v)", err)
	}
}

func TestProvider(t *testing.T) {
	pulumi := &schema.Schema{Entries: map[schema.Key]*schema.Entry{schema.TypeKey("p:core/v1:Pod"): {}}}
	for _, token := range []string{
		"p:core/v1:Service", "p:core/v1:ServicePatch", "p:core/v1:ServiceList", "p:batch/v1:CronJob", "p:flowcontrol/v1beta3:FlowSchema",
		"p:helm.sh/v3:Release", "p:index:Service",
	} {
		pulumi.Entries[schema.Key{Kind: schema.KindResource, Name: token}] = &schema.Entry{}
	}
	table := Embedded()
	provider := table.Provider(pulumi)
	if len(provider.Resources) != 3 || provider.Resources[0].Tokens[0] != "p:core/v1:Service" || len(provider.Resources[0].Tokens) != 3 {
		t.Errorf("resources: %v", provider.Resources)
	}
	if want := []string{"p:helm.sh/v3:Release", "p:index:Service"}; !slices.Equal(provider.Others, want) {
		t.Errorf("others: %v", provider.Others)
	}
	if got := provider.ServesAll(table.Specs); got != kuberelease.Between(26, 31) {
		t.Errorf("all are served by %s", got)
	}
	lacks := table.Lacks(provider, kuberelease.Only(30))
	for kind, want := range map[schema.GroupVersionKind]bool{
		schema.KindOf("v1", "Pod"): true, schema.KindOf("v1", "Service"): false, schema.KindOf("batch/v1beta1", "CronJob"): false,
	} {
		if slices.Contains(lacks, table.API(kind)) != want {
			t.Errorf("lacks %s: want %t", kind, want)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	for b.Loop() {
		if _, err := Decode(embedded); err != nil {
			b.Fatal(err)
		}
	}
}
