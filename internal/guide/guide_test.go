package guide

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/impact"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

func write(t *testing.T, name, content string) string {
	t.Helper()
	return filetest.Write(t, filepath.Join(t.TempDir(), name), content)
}

func guideFor(t *testing.T, before, after string) *Guide {
	t.Helper()
	g, err := OfSources(t.Context(), &source.Reader{}, before, after, compare.Schemas, config.Config{}, policy.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

var (
	examplePair = regexp.MustCompile("(?s)Before:\n\n```(\\w+)\n(.*?)```\n\nAfter:\n\n```\\w+\n(.*?)```")
	link        = regexp.MustCompile(`\]\(#([^)]*)\)`)
)

// check holds a guide to what every one has to be: it names each change, its links lead somewhere, and impact hits each "before" and no "after".
func check(t *testing.T, before, after string) (examples int) {
	t.Helper()
	g := guideFor(t, before, after)
	written := g.Markdown()
	for _, f := range g.Verdict.Findings {
		if name := f.Path.Leaf(); f.Severity != finding.Safe && !strings.Contains(written, name+"`") && name != "" || f.Severity != finding.Safe && name == "" && !strings.Contains(written, f.Subject.Name+"`") {
			t.Errorf("nothing tells that the %s:\n%s", phrase.Message(&f), written)
		}
	}
	anchors := &page{anchors: map[string]int{}}
	for line := range strings.Lines(written) {
		if title, isHeading := strings.CutPrefix(strings.TrimPrefix(line, "#"), "## "); isHeading || strings.HasPrefix(line, "## ") {
			anchors.heading(2, strings.TrimSpace(strings.TrimPrefix(title, "# ")))
		}
	}
	for _, match := range link.FindAllStringSubmatch(written, -1) {
		if !strings.Contains(anchors.contents.String(), "(#"+match[1]+")") {
			t.Errorf("#%s leads nowhere", match[1])
		}
	}
	format := g.sides[""][0].Format
	name := map[schema.Format]string{schema.Terraform: "main.tf", schema.Pulumi: "Pulumi.dev.yaml"}[format]
	breaks := func(code string, orMay bool) bool {
		a := &impact.Assessment{Sources: &source.Reader{}, Paths: []string{write(t, name+map[bool]string{true: "m.yaml"}[name == ""], code)}}
		hits, err := a.Compare(t.Context(), before, after, g.sides[""][0], g.sides[""][1])
		if err != nil || a.Unread != nil {
			t.Fatal(err, a.Unread, code)
		}
		return orMay && format == schema.CRD && a.Rest.Undecided > 0 || slices.ContainsFunc(hits.Findings, func(f finding.Finding) bool {
			return f.Severity == finding.Breaking && !f.Hit.IsUncertain() && f.Rule != finding.CRDRefused
		})
	}
	for _, pair := range examplePair.FindAllStringSubmatch(written, 12) {
		// Going from a set to a list takes nothing away.
		if examples++; !breaks(pair[2], true) && !strings.Contains(pair[2], "one(") {
			t.Errorf("nothing breaks in\n%s", pair[2])
		}
		if breaks(pair[3], false) {
			t.Errorf("something still breaks in\n%s", pair[3])
		}
	}
	return examples
}

func TestEachRuleCaseMakesASoundGuide(t *testing.T) {
	cases, err := rulecase.All()
	if err != nil {
		t.Fatal(err)
	}
	shown := map[finding.RuleID]int{}
	for _, c := range slices.DeleteFunc(cases, rulecase.Case.IsProbed) {
		t.Run(c.File, func(t *testing.T) {
			shown[c.Rule] += check(t, write(t, "old.yaml", c.Before), write(t, "new.yaml", c.After))
		})
	}
	for _, rule := range []finding.RuleID{
		finding.ResourceRenamed, finding.FunctionRenamed, finding.PropertyRemoved, finding.PropertyRenamed, finding.RequiredInputAdded, finding.InputRequired, finding.TypeChanged,
		finding.CardinalityChanged, finding.EnumValueRemoved, finding.BecameReadOnly, finding.SyntaxChanged, finding.SensitiveAdded, finding.KindRemoved,
	} {
		if shown[rule] == 0 {
			t.Errorf("no case of %s has an example", rule)
		}
	}
}

func TestInventedReleasesMakeSoundGuides(t *testing.T) {
	for _, topic := range []string{"guide", "kubernetes", "verdicts"} {
		corpus.EachTwin(t, "../../test/testdata/"+topic+"/*.txtar", func(t *testing.T, before, after string) { check(t, before, after) })
	}
}

func TestRealReleasesMakeSoundGuides(t *testing.T) {
	for _, pair := range [][2]string{
		{"terraform/helm-2.17.0.json", "terraform/helm-3.0.0.json"}, {"terraform/kubernetes-1.13.3.json.gz", "terraform/kubernetes-2.0.1.json.gz"},
		{"pulumi/eks-v2.8.1.json", "pulumi/eks-v3.0.0.json"}, {"pulumi/linode-v4.39.0.json.gz", "pulumi/linode-v5.0.0.json.gz"},
		{"crds/cert-manager/v1.5.5", "crds/cert-manager/v1.6.3"}, {"kubernetes/v1.21.json.gz", "kubernetes/v1.22.json.gz"},
	} {
		if check(t, corpus.Path(t, pair[0]), corpus.Path(t, pair[1])) == 0 {
			t.Errorf("%s has no example", pair[1])
		}
	}
}

func TestEveryRuleThatHurtsTellsUsersWhatToDo(t *testing.T) {
	for _, rule := range finding.Rules() {
		if rule.Severity(schema.Both) != finding.Safe && rule.Remedy == "" && !rule.ID.Is(finding.AboutManifests) {
			t.Errorf("%s has no remedy", rule.ID)
		}
	}
}
