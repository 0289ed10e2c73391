package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
)

// widgetCRD is a CRD with the given versions. The one that ends in "*" is stored.
func widgetCRD(versions ...string) string {
	crd := `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
`
	for _, version := range versions {
		name, stored := strings.CutSuffix(version, "*")
		crd += fmt.Sprintf("  - {name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object}}}\n", name, stored)
	}
	return crd
}

// squeezed has the columns of a table one space apart.
func squeezed(outcome commandtest.Outcome) commandtest.Outcome {
	outcome.Stdout = strings.Join(strings.Fields(outcome.Stdout), " ")
	return outcome
}

func historyOfCorpus(t *testing.T, names ...string) commandtest.Outcome {
	args := []string{"history"}
	for _, name := range names {
		args = append(args, corpus.Path(t, name))
	}
	return squeezed(commandtest.Call{Dir: t.TempDir()}.Run(t, newApp, args...))
}

func TestHistoryOfTerraformAWS(t *testing.T) {
	// In the order in which a shell lists them.
	historyOfCorpus(t, "terraform/aws-5.100.0.json", "terraform/aws-5.99.1.json", "terraform/aws-6.0.0.json").
		Expect(t, 0, "after 5.99.1. 5.100.0 needed a larger bump than it got.", "major minor (too small) 6.0.0 5.100.0", "Removed in 6.0.0, deprecated in 5.99.1 or earlier")
}

func TestHistoryOfCertManager(t *testing.T) {
	const first = ", not marked deprecated (18) - acme.cert-manager.io/v1alpha2/Challenge"
	historyOfCorpus(t, "crds/cert-manager/v1.5.5", "crds/cert-manager/v1.6.3", "crds/cert-manager/v1.7.3").
		Expect(t, 0, "No longer served from v1.6.3"+first, "Dropped from the CRD in v1.7.3"+first, "cert-manager.io/v1beta1/Issuer")
}

func TestHistoryOfTags(t *testing.T) {
	repo := newProviderRepo(t)
	repo.release("v1.0.0", "keep old! late sudden")
	repo.release("v1.1.0", "keep old! late! sudden born!")
	repo.Git("checkout", "--quiet", "-b", "release-1.1")
	repo.release("v1.1.1", "keep old! late! sudden born! backported")
	repo.Git("checkout", "--quiet", "main")
	repo.release("v2.0.0-rc.1", "keep")
	repo.release("v2.0.0", "keep")
	squeezed(repo.run("history")).Expect(t, 0,
		"3 releases after v1.0.0. v1.1.1 needed a larger bump",
		"v1.1.0 v1.0.0 0 0 2 0 minor minor v1.1.1 v1.1.0 0 0 1 0 minor patch (too small) v2.0.0 v1.1.0 4 0 0 0 major major",
		"Removed in v2.0.0, deprecated in v1.1.0 (2) - resource widgets:index:Widget.born - resource widgets:index:Widget.late",
		"deprecated in v1.0.0 or earlier (1) - resource widgets:index:Widget.old",
		"not marked deprecated (1) - resource widgets:index:Widget.sudden")
	repo.run("history", "--tags", "v1.1.0..v1.1.1", "--format", "markdown").Expect(t, 0, "1 release after v1.1.0.", "| v1.1.1 | v1.1.0 | 0 | 0 | 1 | 0 | minor | patch (too small) |")
	repo.run("history", "--tags", "v1.0.0..", "--format", "json").Expect(t, 0, `"tooSmall": true`, `"deprecatedIn": "v1.1.0"`, `"subject": "widgets:index:Widget"`)
	repo.run("history", "git:v1.1.0:"+providerSchema, "git:v1.0.0:"+providerSchema).Expect(t, 0, "1 release after v1.0.0. None needed")
	repo.run("history", "--tags", "v2.0.0..").Expect(t, 2, "history needs two releases")
	repo.run("history", "--tags", "main").Expect(t, 2, "--tags takes a range")
	repo.run("history", providerSchema).Expect(t, 2, "at least two sources")
}

func TestHistoryFindsUpgradesThatNeedAStop(t *testing.T) {
	repo := newProviderRepo(t)
	for i, versions := range [][]string{{"v1alpha1", "v1beta1*"}, {"v1beta1*", "v1"}, {"v1beta1", "v1*"}, {"v1beta1", "v1*"}, {"v1*"}, {"v2*"}} {
		repo.Write("package/crds/widget.yaml", widgetCRD(versions...))
		repo.Commit("Release")
		repo.Git("tag", fmt.Sprintf("v0.%d.0", i+1))
	}
	got := repo.run("history").Expect(t, 0,
		"widgets.example.com stored v1beta1 until v0.2.0, and v0.5.0 drops it. Upgrade to v0.3.0 or v0.4.0 first",
		"widgets.example.com stored v1 until v0.5.0, and v0.6.0 drops it. No release in between")
	if strings.Contains(got.Stdout, "stored v1alpha1") {
		t.Error("a version that was never stored needs a stop")
	}
}

func TestHistoryOfSourcesWithoutVersions(t *testing.T) {
	repo := newProviderRepo(t)
	repo.Write("then.yaml", widgetCRD("v1*"))
	repo.Write("now.yaml", widgetCRD("v1*", "v2"))
	squeezed(repo.run("history", "then.yaml", "now.yaml")).Expect(t, 0, "now.yaml then.yaml 0 0 1 0 minor unknown", "taken in the order given")
}
