package changelog

import (
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
	"github.com/schemarelease/schemarelease/internal/testkit/goprovider"
)

func TestTheDraftInMarkdownStaysClosed(t *testing.T) {
	findings := []finding.Finding{
		findingtest.Removal("resource", "acme_queue", "```@org/team"),
		findingtest.Removal("resource", "b", "c"),
	}

	result := Pull{}.Check(note.Reader{}, findings)
	result.Draft = Draft{Advice: "Add this:", Parts: []DraftPart{{Text: note.Reader{}.AsBlocks(result.Missing)}}}
	whole := result.Markdown()
	if !strings.Contains(whole, "Add this:") || !strings.HasSuffix(whole, "\n``````\n") {
		t.Errorf("got\n%s", whole)
	}
}

// mustAcceptOwnEntries fails the test unless the entries that are made from some findings are recognised as telling of them,
// and the check passes with its own draft. It also tries the findings as a config could change them, and alters them to do so.
func mustAcceptOwnEntries(t *testing.T, name string, findings []finding.Finding) {
	t.Helper()
	mustNeedNoSecondEntry(t, name, findings)

	// A config can make any rule breaking.
	for i := range findings {
		if findings[i].Severity == finding.Risky {
			findings[i].Severity = finding.Breaking
		}
	}
	mustNeedNoSecondEntry(t, name+", all breaking", findings)

	draft := note.Reader{}.AsBlocks(Pull{}.Check(note.Reader{}, findings).Missing)
	withDraft := Pull{Body: draft}.Check(note.Reader{}, findings)
	if !withDraft.Passed() {
		t.Errorf("%s: the draft does not pass:\n%.1500s", name, withDraft.Text())
	}

	for i := range findings {
		findings[i].Waiver = &finding.Waiver{}
	}
	mustNeedNoSecondEntry(t, name+", waived", findings)
}

// mustNeedNoSecondEntry fails the test if the findings still call for an entry once their own entries are given as notes.
func mustNeedNoSecondEntry(t *testing.T, name string, findings []finding.Finding) {
	t.Helper()
	own := entry.Missing(findings, nil)
	if again := entry.Missing(findings, own); len(again) > 0 {
		t.Errorf("%s: an entry does not cover its own cause: %s", name, again[0].Text)
	}
}

// findingsOfCase compares the two schemas of a rule's example. builtFromGo has those of the examples that are in Go.
func findingsOfCase(t *testing.T, c rulecase.Case, builtFromGo map[string]source.Set) []finding.Finding {
	t.Helper()
	setOf := func(content string) source.Set {
		if c.IsGo() {
			return builtFromGo[content]
		}
		file, err := source.NewFile("schema", "schema", []byte(content))
		if err != nil {
			t.Fatalf("%s: %v", c.File, err)
		}
		return source.Set{Files: []source.File{file}}
	}

	result, err := compare.Sets(setOf(c.Before), setOf(c.After))
	if err != nil {
		t.Fatalf("%s: %v", c.File, err)
	}
	return result.Findings
}

// findingsBetween compares the schemas at two paths.
func findingsBetween(t *testing.T, before, after string) []finding.Finding {
	t.Helper()
	result, err := compare.Sources(t.Context(), &source.Reader{}, before, after, probe.Options{}.Comparer(false))
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

func TestTheDraftForEachRulePasses(t *testing.T) {
	cases, err := rulecase.All()
	if err != nil {
		t.Fatal(err)
	}
	builtFromGo := goprovider.Build(t, rulecase.Scraps(cases)...)
	for _, c := range cases {
		mustAcceptOwnEntries(t, c.File, findingsOfCase(t, c, builtFromGo))
	}
}

func TestTheDraftsForInventedReleasesPass(t *testing.T) {
	for _, topic := range []string{"guide", "kubernetes", "verdicts"} {
		corpus.EachTwin(t, "../../test/testdata/"+topic+"/*.txtar", func(t *testing.T, before, after string) {
			mustAcceptOwnEntries(t, t.Name(), findingsBetween(t, before, after))
		})
	}
}

func TestTheDraftsForRealReleasesPass(t *testing.T) {
	for _, pair := range []struct{ before, after string }{
		{"terraform/aws-5.100.0.json", "terraform/aws-6.0.0.json"},
		{"terraform/kubernetes-1.13.3.json", "terraform/kubernetes-2.0.1.json"},
		{"pulumi/eks-v2.8.1.json", "pulumi/eks-v3.0.0.json"},
		{"pulumi/linode-v4.39.0.json", "pulumi/linode-v5.0.0.json"},
		{"kubernetes/v1.21.json", "kubernetes/v1.22.json"},
		{"crds/cert-manager/v1.5.5", "crds/cert-manager/v1.6.3"},
	} {
		findings := findingsBetween(t, corpus.Path(t, pair.before), corpus.Path(t, pair.after))
		mustAcceptOwnEntries(t, pair.after, findings)
	}
}

func TestWhatTheRealNotesOfHelm3LeaveUnnamed(t *testing.T) {
	findings := findingsBetween(t, corpus.Path(t, "terraform/helm-2.17.0.json"), corpus.Path(t, "terraform/helm-3.0.0.json"))

	const heading = "## 3.0.0 ("
	whole := string(corpus.Read(t, "changelogs/terraform-provider-helm.CHANGELOG.md"))
	_, fromHeading, _ := strings.Cut(whole, "\n"+heading)
	section, _, _ := strings.Cut(fromHeading, "\n## ")
	file, err := ParseFile("CHANGELOG.md", []byte(heading+section))
	if err != nil {
		t.Fatal(err)
	}

	outcome := Check(findings, AddedByHand(&edit.File{}, file), nil)

	var got []string
	for _, f := range outcome.Unnamed {
		got = append(got, f.Whole().Address(finding.AsInChangelog)+" "+f.Path.String())
	}
	want := []string{
		"provider/helm kubernetes.exec", "resource/helm_release metadata", "resource/helm_release postrender",
		"resource/helm_release upgrade_install", "data-source/helm_template postrender", "data-source/helm_template set_string",
	}
	if outcome.Breaking != 15 || !slices.Equal(got, want) {
		t.Errorf("of %d breaks, these are unnamed: %q", outcome.Breaking, got)
	}
}
