//go:build e2e

package kubernetes

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	extensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
)

// customResource is an object that the old CRDs take, and what the new ones are expected to do with it.
type customResource struct{ apiVersion, kind, plural, spec, fate string }

func (r customResource) manifest() string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: x}\nspec: %s\n", r.apiVersion, r.kind, r.spec)
}

// serve gives a new server the CRDs in a source. Their conversion webhooks are left out, since nothing here would answer.
func serve(t *testing.T, spec string) *controlplane.ControlPlane {
	plane := controlplane.ForTest(t, "1.34.3")
	loaded, err := compare.LoadAll(t.Context(), &source.Reader{}, []string{spec})
	if err != nil {
		t.Fatal(err)
	}
	client, served := extensionsclient.NewForConfigOrDie(plane.Config).CustomResourceDefinitions(), discovery.NewDiscoveryClientForConfigOrDie(plane.Config)
	for _, entry := range loaded.Entries {
		var packaged struct {
			Metadata struct{ Annotations map[string]json.RawMessage }
			Spec     struct {
				extensions.CustomResourceDefinitionSpec
				Conversion struct{}
			}
		}
		if err := json.Unmarshal(entry.Annex.Raw, &packaged); err != nil {
			t.Fatal(err)
		}
		crd := &extensions.CustomResourceDefinition{ObjectMeta: meta.ObjectMeta{Name: entry.Name}, Spec: packaged.Spec.CustomResourceDefinitionSpec}
		crd.Spec.Conversion = nil
		if packaged.Metadata.Annotations[extensions.KubeAPIApprovedAnnotation] != nil {
			crd.Annotations = map[string]string{extensions.KubeAPIApprovedAnnotation: "unapproved, in a test"}
		}
		if _, err := client.Create(t.Context(), crd, meta.CreateOptions{}); err != nil {
			t.Fatal(err)
		}
		version := crd.Spec.Versions[slices.IndexFunc(crd.Spec.Versions, func(v extensions.CustomResourceDefinitionVersion) bool { return v.Served })]
		if err := wait.PollUntilContextTimeout(t.Context(), 25*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
			list, err := served.ServerResourcesForGroupVersion(crd.Spec.Group + "/" + version.Name)
			return err == nil && slices.ContainsFunc(list.APIResources, func(r meta.APIResource) bool { return r.Name == crd.Spec.Names.Plural }), nil
		}); err != nil {
			t.Fatal(err)
		}
	}
	return plane
}

// fateUnder is what a server does with an object: it is accepted, not served, refused or dropped in part.
func fateUnder(t *testing.T, plane *controlplane.ControlPlane, r customResource) string {
	switch said := dryRun(t, plane.Config, collectionOf(r.apiVersion, r.plural), r.manifest()); said {
	case "accepted", "deprecated":
		return "accepted"
	case "not served":
		return said
	case "unknown field":
		return string(finding.Dropped)
	default:
		t.Log(said)
		return string(finding.Refused)
	}
}

func TestImpactAgreesWithARealServer(t *testing.T) {
	const certificate, gateways = "{secretName: a, issuerRef: {name: a}, dnsNames: [example.com]}", "gateway.networking.k8s.io/"
	listener := func(rest string) string {
		return "{gatewayClassName: a, listeners: [{name: a, port: 443, " + rest + "}]}"
	}
	for name, upgrade := range map[string]struct {
		before, after string
		objects       []customResource
	}{
		"cert-manager": {"crds/cert-manager/v1.5.5", "crds/cert-manager/v1.6.3", []customResource{
			{"cert-manager.io/v1", "Certificate", "certificates", certificate, "accepted"},
			{"cert-manager.io/v1alpha2", "Certificate", "certificates", certificate, "not served"},
		}},
		"gateway-api": {"crds/gateway-api/v1.0.0", "crds/gateway-api/v1.2.0", []customResource{
			{gateways + "v1", "Gateway", "gateways", listener("protocol: HTTPS, tls: {certificateRefs: [{name: a}]}"), "accepted"},
			{gateways + "v1", "Gateway", "gateways", listener("protocol: HTTPS, tls: {mode: Passthrough}"), "refused"},
			{gateways + "v1alpha2", "ReferenceGrant", "referencegrants", `{from: [{group: "", kind: A, namespace: a}], to: [{group: "", kind: B}]}`, "not served"},
		}},
		"invented": {"testdata/old.yaml", "testdata/new.yaml", []customResource{
			{"example.com/v1", "Queue", "queues", "{host: shop, depth: 3, ports: [1, 2]}", "accepted"},
			{"example.com/v1", "Queue", "queues", "{host: null}", "accepted"},
			{"example.com/v1", "Queue", "queues", "{host: shop.example.com}", "refused"},
			{"example.com/v1", "Queue", "queues", "{depth: 30}", "refused"},
			{"example.com/v1", "Queue", "queues", "{ports: [1, 1]}", "refused"},
			{"example.com/v1", "Queue", "queues", "{retry: {}}", "accepted"},
			{"example.com/v1", "Queue", "queues", "{retry: {least: 7}}", "refused"},
			{"example.com/v1", "Queue", "queues", "{fifo: true}", "dropped"},
			{"example.com/v1", "Queue", "queues", "{extra: {anything: 1}}", "dropped"},
			{"example.com/v1beta1", "Queue", "queues", "{depth: 3}", "not served"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if name != "invented" {
				upgrade.before, upgrade.after = corpus.Path(t, upgrade.before), corpus.Path(t, upgrade.after)
			}
			was, is, schemadiff := serve(t, upgrade.before), serve(t, upgrade.after), harness.Build(t, "schemadiff")
			for _, r := range upgrade.objects {
				cmd := exec.Command(schemadiff, "impact", upgrade.before, upgrade.after, "-", "--format", "json", "--fail-on", "never")
				cmd.Stdin = strings.NewReader(r.manifest())
				out, err := cmd.Output()
				var report report.JSON
				if err != nil || json.Unmarshal(out, &report) != nil {
					t.Fatalf("%v: %s", err, out)
				}
				foreseen := "accepted"
				if report.Summary.Breaking > 0 {
					foreseen = strings.Replace(string(report.Findings[0].Use), string(finding.Declares), "not served", 1)
				}
				if before, after := fateUnder(t, was, r), fateUnder(t, is, r); before != "accepted" || after != r.fate || foreseen != after {
					t.Errorf("the servers say %s and then %s, and impact says %s, of\n%s", before, after, foreseen, r.manifest())
				}
			}
		})
	}
}
