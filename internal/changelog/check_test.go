package changelog

import (
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

func TestTheDraftInMarkdownStaysClosed(t *testing.T) {
	result := (Pull{Number: 7}).Check(note.Reader{}, []finding.Finding{findingtest.Removal("resource", "acme_queue", "```@org/team"), findingtest.Removal("resource", "b", "c")})
	whole := result.Markdown()
	if !strings.Contains(whole, "`.changelog/7.txt`") || !strings.HasSuffix(whole, "\n``````\n") {
		t.Errorf("got\n%s", whole)
	}
}

func mustPassWithItsDraft(t *testing.T, name string, result finding.Result, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	mustCoverItself(t, name, result.Findings)
	// A config can make any rule breaking.
	for i := range result.Findings {
		if result.Findings[i].Severity == finding.Risky {
			result.Findings[i].Severity = finding.Breaking
		}
	}
	mustCoverItself(t, name, result.Findings)
	draft := (Pull{}).Check(note.Reader{}, result.Findings).Draft
	if again := (Pull{Body: draft}).Check(note.Reader{}, result.Findings); !again.Passed() {
		t.Errorf("%s: the draft does not pass:\n%.1500s", name, again.Text())
	}
	for i := range result.Findings {
		result.Findings[i].Waiver = &finding.Waiver{}
	}
	mustCoverItself(t, name+", waived", result.Findings)
}

func mustCoverItself(t *testing.T, name string, findings []finding.Finding) {
	t.Helper()
	if left := entry.Missing(findings, entry.Missing(findings, nil)); len(left) > 0 {
		t.Errorf("%s: an entry does not cover its own cause: %s", name, left[0].Text)
	}
}

func TestTheDraftForEachRulePasses(t *testing.T) {
	cases, err := rulecase.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		var sets [2]source.Set
		for i, content := range []string{c.Before, c.After} {
			file, err := source.NewFile("schema", "schema", []byte(content))
			if err != nil {
				t.Fatal(err)
			}
			sets[i].Files = []source.File{file}
		}
		result, err := compare.Sets(sets[0], sets[1])
		mustPassWithItsDraft(t, c.File, result, err)
	}
}

func TestTheDraftsForInventedReleasesPass(t *testing.T) {
	for _, topic := range []string{"guide", "kubernetes", "verdicts"} {
		corpus.EachTwin(t, "../../test/testdata/"+topic+"/*.txtar", func(t *testing.T, before, after string) {
			result, err := compare.Sources(t.Context(), &source.Reader{}, before, after, compare.Schemas)
			mustPassWithItsDraft(t, t.Name(), result, err)
		})
	}
}

func TestTheDraftsForRealReleasesPass(t *testing.T) {
	for _, pair := range [][2]string{
		{"terraform/aws-5.100.0.json", "terraform/aws-6.0.0.json"},
		{"terraform/kubernetes-1.13.3.json", "terraform/kubernetes-2.0.1.json"},
		{"pulumi/eks-v2.8.1.json", "pulumi/eks-v3.0.0.json"},
		{"pulumi/linode-v4.39.0.json", "pulumi/linode-v5.0.0.json"},
		{"kubernetes/v1.21.json", "kubernetes/v1.22.json"},
		{"crds/cert-manager/v1.5.5", "crds/cert-manager/v1.6.3"},
	} {
		result, err := compare.Sources(t.Context(), &source.Reader{}, corpus.Path(t, pair[0]), corpus.Path(t, pair[1]), compare.Schemas)
		mustPassWithItsDraft(t, pair[1], result, err)
	}
}

func TestWhatTheRealNotesOfHelm3LeaveUnnamed(t *testing.T) {
	result, err := compare.Sources(t.Context(), &source.Reader{}, corpus.Path(t, "terraform/helm-2.17.0.json"), corpus.Path(t, "terraform/helm-3.0.0.json"), compare.Schemas)
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(corpus.Read(t, "changelogs/terraform-provider-helm.CHANGELOG.md")), "\n## 3.0.0 (")
	section, _, _ = strings.Cut(section, "\n## ")
	notes, err := AddedByHand("CHANGELOG.md", nil, []byte("## 3.0.0 ("+section))
	if err != nil {
		t.Fatal(err)
	}
	outcome := Check(note.Reader{}, result.Findings, notes, nil, 0)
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
