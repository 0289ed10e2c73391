package guide

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/impact"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

// writeFile writes a file into a temporary folder of its own, and returns its path.
func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	return filetest.Write(t, filepath.Join(t.TempDir(), name), content)
}

// guideFor is the guide for the schemas at two paths, with no config.
func guideFor(t testing.TB, before, after string) *Guide {
	t.Helper()
	g, err := OfSources(t.Context(), &source.Reader{}, before, after, probe.Options{}.Comparer(false), config.Config{}, policy.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// expectSoundGuide holds the guide for the schemas at two paths to what every guide has to be: it names
// each change, its links lead somewhere, and its examples are true. It returns the number of examples that it tried.
func expectSoundGuide(t *testing.T, before, after string) (examples int) {
	t.Helper()
	g := guideFor(t, before, after)
	written := g.Markdown()

	expectEachChangeNamed(t, g.Verdict.Findings, written)
	expectLinksToLeadSomewhere(t, written)
	return expectTrueExamples(t, g.schemas[""], written)
}

// expectEachChangeNamed checks that a guide has the name of each field or subject with a breaking or risky finding, as code.
func expectEachChangeNamed(t *testing.T, findings []finding.Finding, written string) {
	t.Helper()
	for _, f := range findings {
		name := cmp.Or(f.Path.Leaf(), f.Subject.Name)
		if f.Severity != finding.Safe && !strings.Contains(written, name+"`") {
			t.Errorf("nothing tells that the %s:\n%s", phrase.Message(&f), written)
		}
	}
}

var (
	headingLine = regexp.MustCompile(`(?m)^###? (.*)$`)
	examplePair = regexp.MustCompile("(?s)Before:\n\n```\\w+\n(.*?)```\n\nAfter:\n\n```\\w+\n(.*?)```")
)

// expectLinksToLeadSomewhere checks that each link within a guide has the anchor of one of its headings.
func expectLinksToLeadSomewhere(t *testing.T, written string) {
	t.Helper()
	p := newPage()
	anchors := map[string]bool{}
	for _, heading := range headingLine.FindAllStringSubmatch(written, -1) {
		anchors[p.newAnchor(heading[1])] = true
	}

	for _, link := range linkInPage.FindAllStringSubmatch(written, -1) {
		if !anchors[link[1]] {
			t.Errorf("#%s leads nowhere", link[1])
		}
	}
}

// expectTrueExamples has "schemadiff impact" judge a guide's first examples. It has to
// find a break in each "before", and none in any "after". It returns the number of examples that it tried.
func expectTrueExamples(t *testing.T, pair schemaPair, written string) int {
	t.Helper()
	const mostTried = 12

	examples := examplePair.FindAllStringSubmatch(written, mostTried)
	for _, example := range examples {
		before := example[1]
		after := example[2]

		// Code that takes one() of a set still works when the set becomes a list.
		readsSet := strings.Contains(before, "one(")
		if breaks, mayBreak := impactOn(t, pair, before); !breaks && !mayBreak && !readsSet {
			t.Errorf("nothing breaks in\n%s", before)
		}
		if breaks, _ := impactOn(t, pair, after); breaks {
			t.Errorf("something still breaks in\n%s", after)
		}
	}
	return len(examples)
}

// impactOn reports whether an upgrade certainly breaks a user's code, and whether
// it may, as with a custom resource that only the API server's code could judge.
func impactOn(t *testing.T, pair schemaPair, code string) (breaks, mayBreak bool) {
	t.Helper()
	fileNames := map[schema.Format]string{schema.Terraform: "main.tf", schema.Pulumi: "Pulumi.dev.yaml"}
	path := writeFile(t, cmp.Or(fileNames[pair.before.Format], "manifest.yaml"), code)

	assessment := &impact.Assessment{Sources: &source.Reader{}, Paths: []string{path}}
	hits, err := assessment.Compare(t.Context(), "old", "new", pair.before, pair.after)
	if err != nil || assessment.Unread != nil {
		t.Fatal(err, assessment.Unread, code)
	}

	breaks = slices.ContainsFunc(hits.Findings, func(f finding.Finding) bool {
		return f.Severity == finding.Breaking && !f.Hit.IsUncertain() && f.Rule != finding.CRDRefused
	})
	return breaks, pair.before.Format == schema.CRD && assessment.Rest.Undecided > 0
}

func TestEachRuleCaseMakesASoundGuide(t *testing.T) {
	cases, err := rulecase.All()
	if err != nil {
		t.Fatal(err)
	}
	examples := map[finding.RuleID]int{}
	for _, c := range lists.Reject(cases, func(c rulecase.Case) bool { return c.IsProbed() || c.IsGo() }) {
		t.Run(c.File, func(t *testing.T) {
			examples[c.Rule] += expectSoundGuide(t, writeFile(t, "old.yaml", c.Before), writeFile(t, "new.yaml", c.After))
		})
	}

	callForEdits := []finding.RuleID{
		finding.ResourceRenamed, finding.FunctionRenamed, finding.PropertyRemoved, finding.PropertyRenamed,
		finding.RequiredInputAdded, finding.InputRequired, finding.TypeChanged, finding.CardinalityChanged,
		finding.EnumValueRemoved, finding.BecameReadOnly, finding.SyntaxChanged, finding.SensitiveAdded, finding.KindRemoved,
	}
	for _, rule := range callForEdits {
		if examples[rule] == 0 {
			t.Errorf("no case of %s has an example", rule)
		}
	}
}

func TestInventedReleasesMakeSoundGuides(t *testing.T) {
	for _, folder := range []string{"guide", "kubernetes", "verdicts"} {
		corpus.EachTwin(t, "../../test/testdata/"+folder+"/*.txtar", func(t *testing.T, before, after string) {
			expectSoundGuide(t, before, after)
		})
	}
}

func TestRealReleasesMakeSoundGuides(t *testing.T) {
	upgrades := []struct{ before, after string }{
		{"terraform/helm-2.17.0.json", "terraform/helm-3.0.0.json"},
		{"terraform/kubernetes-1.13.3.json.gz", "terraform/kubernetes-2.0.1.json.gz"},
		{"pulumi/eks-v2.8.1.json", "pulumi/eks-v3.0.0.json"},
		{"pulumi/linode-v4.39.0.json.gz", "pulumi/linode-v5.0.0.json.gz"},
		{"crds/cert-manager/v1.5.5", "crds/cert-manager/v1.6.3"},
		{"kubernetes/v1.21.json.gz", "kubernetes/v1.22.json.gz"},
	}
	for _, upgrade := range upgrades {
		examples := expectSoundGuide(t, corpus.Path(t, upgrade.before), corpus.Path(t, upgrade.after))
		if examples == 0 {
			t.Errorf("%s has no example", upgrade.after)
		}
	}
}

func TestEveryRuleThatHurtsTellsUsersWhatToDo(t *testing.T) {
	for _, rule := range finding.Rules() {
		hurts := rule.Severity(schema.Both) != finding.Safe
		if hurts && rule.Remedy == "" && !rule.ID.Is(finding.AboutManifests) {
			t.Errorf("%s has no remedy", rule.ID)
		}
	}
}
