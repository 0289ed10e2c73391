package compare_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

func corpusDiff(t *testing.T, pattern, before, after string) finding.Result {
	t.Helper()
	path := func(version string) string { return corpus.Path(t, strings.Replace(pattern, "*", version, 1)) }
	result, err := compare.Sources(t.Context(), &source.Reader{}, path(before), path(after), probe.Options{}.Comparer(false))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// named lists the findings that have a severity or a rule, as "rule subject path".
func named[T finding.Severity | finding.RuleID](result finding.Result, wanted T) []string {
	var names []string
	for _, f := range result.Findings {
		if string(f.Severity) == string(wanted) || string(f.Rule) == string(wanted) {
			names = append(names, strings.TrimSpace(string(f.Rule)+" "+f.Subject.Name+" "+f.Path.String()))
		}
	}
	return names
}

func expectNames(t *testing.T, got []string, want ...string) {
	t.Helper()
	if difference := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}
}

func expectCount(t *testing.T, got []string, want int) {
	t.Helper()
	if len(got) != want {
		t.Errorf("got %d findings, want %d: %q", len(got), want, got)
	}
}

const (
	eks      = "pulumi/eks-v*.json"
	liveSpec = "kubernetes/v1.*.json"
)

func TestReleasesThatBreakNothing(t *testing.T) {
	for _, pair := range [][3]string{
		{"terraform/kubernetes-*.json", "2.37.1", "2.38.0"}, {"terraform/kubernetes-*.json", "3.0.0", "3.0.1"},
		{"terraform/kubernetes-*.json", "2.38.0", "2.38.0-opentofu"}, {"terraform/kubernetes-*.json", "2.38.0-opentofu", "2.38.0"},
		{liveSpec, "23", "24"}, {liveSpec, "29", "30"}, {liveSpec, "33", "34"}, {"kubernetes/v3-1.*", "33", "34"},
		{"crds/provider-upjet-gcp/v*", "1.1.0", "1.2.0"},
	} {
		expectNames(t, named(corpusDiff(t, pair[0], pair[1], pair[2]), finding.Breaking))
	}
}

func TestSpecsOfOneReleaseFromDifferentOriginsAgree(t *testing.T) {
	for _, pair := range [][2]string{{"upstream-v1.34.json", "v1.34-all.json"}, {"v1.34.json", "v3-1.34"}} {
		for _, result := range []finding.Result{corpusDiff(t, "kubernetes/*", pair[0], pair[1]), corpusDiff(t, "kubernetes/*", pair[1], pair[0])} {
			if len(result.Findings) > 0 || len(findingtest.Sentences(result.Gaps)) != 1 {
				t.Errorf("%s: got %+v", pair, result)
			}
		}
	}
}

func TestEKSDependencyBumpsAreOneSafeFindingEach(t *testing.T) {
	for pair, bumps := range map[[2]string]int{{"3.6.0", "3.7.0"}: 2, {"3.8.1", "3.9.0"}: 1, {"3.9.0", "3.9.1"}: 1, {"4.0.1", "4.1.0"}: 1} {
		result := corpusDiff(t, eks, pair[0], pair[1])
		expectNames(t, slices.Concat(named(result, finding.Breaking), named(result, finding.Risky)))
		expectCount(t, named(result, finding.DependencyBumped), bumps)
	}
}

func TestEKSLostDefaultIsRisky(t *testing.T) {
	result := corpusDiff(t, eks, "3.4.0", "3.5.0")
	expectNames(t, named(result, finding.Breaking))
	expectNames(t, named(result, finding.Risky), "default-changed eks:index:KubeProxyAddonOptions enabled")
}

func TestEKSMajorRelease(t *testing.T) {
	expectNames(t, named(corpusDiff(t, eks, "3.9.1", "4.0.0"), finding.Breaking),
		"property-removed eks:index:Cluster defaultAddonsToRemove", "dependency-incompatible aws", "import-path-changed eks language.go.importBasePath")
}

func TestLinodeFlipsAreOneFindingEach(t *testing.T) {
	const flip = "cardinality-changed linode:index/"
	result := corpusDiff(t, "pulumi/linode-v*.json", "4.39.0", "5.0.0")
	// The published Python and C# SDKs require these three in their constructors.
	const config = "sdk-type-changed linode:index/getNodebalancerConfigsNodebalancerConfig:getNodebalancerConfigsNodebalancerConfig "
	expectNames(t, named(result, finding.Risky), config+"udpCheckPort", config+"udpSessionTimeout",
		"sdk-type-changed linode:index/getNodebalancersNodebalancer:getNodebalancersNodebalancer clientUdpSessThrottle")
	expectNames(t, named(result, finding.Breaking), "import-path-changed linode language.go.importBasePath",
		flip+"getInstanceType:getInstanceType addons", flip+"getInstanceType:getInstanceType price", flip+"getProfile:getProfile referrals",
		flip+"instance:Instance backups", flip+"instance:Instance backups.schedule", flip+"instance:Instance specs")
}

func TestHelmMajorRelease(t *testing.T) {
	want := []string{
		"property-removed helm_release upgrade_install", "property-removed helm_template set_string", "property-renamed helm registry",
		"cardinality-changed helm_release metadata", "syntax-changed helm experiments", "syntax-changed helm kubernetes", "syntax-changed helm kubernetes.exec",
	}
	for _, block := range []string{"postrender", "set", "set_list", "set_sensitive"} {
		want = append(want, "syntax-changed helm_release "+block, "syntax-changed helm_template "+block)
	}
	expectNames(t, named(corpusDiff(t, "terraform/helm-*.json", "2.17.0", "3.0.0"), finding.Breaking), want...)
}

func TestTerraformKubernetesMajorRelease(t *testing.T) {
	result := corpusDiff(t, "terraform/kubernetes-*.json", "2.38.0", "3.0.0")
	expectNames(t, named(result, finding.Breaking), "resource-removed kubernetes_pod_security_policy", "resource-removed kubernetes_pod_security_policy_v1beta1")
	expectCount(t, named(result, finding.Deprecated), 43)
}

func TestAWSMinorReleaseThatBroke(t *testing.T) {
	expectNames(t, named(corpusDiff(t, "terraform/aws-*.json", "5.99.1", "5.100.0"), finding.Breaking), "type-changed aws_neptune_engine_version exportable_log_types")
}

func TestKubernetesRemovals(t *testing.T) {
	want := []string{"property-removed io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta clusterName"}
	for _, kind := range []string{
		"autoscaling/v2beta1/HorizontalPodAutoscaler", "batch/v1beta1/CronJob", "discovery.k8s.io/v1beta1/EndpointSlice", "events.k8s.io/v1beta1/Event",
		"node.k8s.io/v1beta1/RuntimeClass", "policy/v1beta1/PodDisruptionBudget", "policy/v1beta1/PodSecurityPolicy",
	} {
		want = append(want, "kind-removed "+kind)
	}
	expectNames(t, named(corpusDiff(t, liveSpec, "24", "25"), finding.Breaking), want...)
	expectNames(t, named(corpusDiff(t, "kubernetes/definitions-only/v1.*.json", "24", "25"), finding.Breaking), want...)
	expectCount(t, named(corpusDiff(t, liveSpec, "21", "22"), finding.KindRemoved), 23)
}

func TestAFieldThatRefersToANewDefinitionTakesItsDifferences(t *testing.T) {
	expectNames(t, named(corpusDiff(t, "kubernetes/upstream-v1.*.json", "28", "29"), finding.PropertyRemoved),
		"property-removed io.k8s.api.core.v1.PersistentVolumeClaimSpec resources.claims", "property-removed io.k8s.api.networking.v1alpha1.ParentReference uid")
}

func TestCRDVersionsThatStopBeingServed(t *testing.T) {
	result := corpusDiff(t, "crds/cert-manager/v*", "1.5.5", "1.6.3")
	expectCount(t, named(result, finding.Breaking), 18)
	expectCount(t, named(result, finding.KindRemoved), 18)
	// That release also has a rule that refuses an HTTPS listener which passes TLS through.
	expectNames(t, named(corpusDiff(t, "crds/gateway-api/v*", "1.0.0", "1.1.0"), finding.Breaking),
		"kind-removed gateway.networking.k8s.io/v1alpha2/ReferenceGrant",
		"validation-changed gateway.networking.k8s.io/v1/Gateway spec.listeners",
		"validation-changed gateway.networking.k8s.io/v1beta1/Gateway spec.listeners")
	expectCount(t, named(corpusDiff(t, "crds/provider-upjet-gcp/v*", "1.1.0", "1.2.0"), finding.KindAdded), 5)
}

// decodedInFull makes every entry of a schema look edited, so that none is skipped for its bytes.
func decodedInFull(loaded *schema.Schema) *schema.Schema {
	for _, entry := range loaded.Entries {
		entry.Value.Raw = append(slices.Clip(entry.Value.Raw), ' ')
		if !entry.Value.IsObject() {
			entry.Value.Raw = []byte("{}")
		}
	}
	return loaded
}

func TestEverySchemaAgainstItselfGivesNothing(t *testing.T) {
	root := corpus.Path(t, ".")
	for _, pattern := range []string{"pulumi/*", "terraform/*", "kubernetes/*v1.*", "kubernetes/v3-*", "kubernetes/definitions-only/*", "crds/*/v*[0-9]"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		if len(paths) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, "bridge-metadata") }) {
			t.Run(strings.TrimPrefix(path, root), func(t *testing.T) {
				t.Parallel()
				load := func() *schema.Schema {
					loaded, err := compare.LoadAll(t.Context(), &source.Reader{}, []string{path})
					if err != nil {
						t.Fatal(err)
					}
					return loaded
				}
				if result, err := diff.Compare(load(), decodedInFull(load())); err != nil || len(result.Findings) > 0 {
					t.Errorf("got %v, %+v", err, result.Findings)
				}
			})
		}
	}
}
