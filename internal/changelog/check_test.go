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

func TestWhatANoteNames(t *testing.T) {
	findings := []finding.Finding{
		0:  findingtest.Removal("resource", "acme_queue", "name"),
		1:  findingtest.Removal("data-source", "acme_queue", "name"),
		2:  findingtest.Removal("resource", "acme_topic", "name"),
		3:  findingtest.Removal("resource", "acme_topic", "retry.max_count"),
		4:  findingtest.Removal("resource", "acme_old", ""),
		5:  findingtest.Removal("resource", "acme_old_v2", ""),
		6:  findingtest.Removal("resource", "acme:mq/bus:Bus", "deadLetters"),
		7:  findingtest.Removal("type", "acme:index:Policy", "maxAge", "acme:mq/bus:Bus"),
		8:  findingtest.Removal("kind", "batch/v1beta1/CronJob", ""),
		9:  findingtest.Removal("kind", "policy/v1beta1/Budget", ""),
		10: findingtest.Removal("provider", "acme", "region"),
		11: findingtest.Removal("data-source", "acme_old", ""),
		12: findingtest.Removal("resource", "acme_topic", "retry.name"),
		13: findingtest.Removal("crd", "policies.acme.io", ""),
		14: findingtest.Removal("resource", "acme_topic", "region"),
	}
	for text, want := range map[string][]int{
		"`name` is gone": {0, 1, 2},
		"The name of the provider's binary changed":                                            nil,
		"acme_topic lost its name":                                                             {2},
		"resource/acme_queue: Remove `name`":                                                   {0},
		"`acme_other`: Remove `name`":                                                          nil,
		"`acme_topic` changed":                                                                 nil,
		"In `acme_topic`:\n- `name`\n- `retry.0.max_count`":                                    {2, 3},
		"`backoff.max_count` and `name.first` are gone":                                        nil,
		"Remove `acme_old_v2`":                                                                 {5},
		"Remove `acme_old`; use `acme_old_v2`":                                                 {4, 11},
		"Resource `acme_old` was removed.":                                                     {4},
		"Remove the `acme_old` and `acme_x` data sources":                                      {11},
		"Remove the `acme_old` resource and data source":                                       {4, 11},
		"resource/acme_old: Remove resource":                                                   {4},
		"`acme_old`: Removed in favour of `acme_new`":                                          {4, 11},
		"`acme_old`: Remove `acme_old`":                                                        {4, 11},
		"`acme_old`: Remove `size`":                                                            nil,
		"`resource/acme_old`: Attribute `size` was removed.":                                   nil,
		"Remove the `size` attribute from `acme_old`":                                          nil,
		"`size` was removed from `acme_old`":                                                   nil,
		"Remove `acme_old.size`":                                                               nil,
		"Block `size` was removed. This applies to `resource/acme_x` and `resource/acme_old`.": nil,
		"Remove `name` from the `acme_queue` data source":                                      {1},
		"Remove `name` from `acme_other`":                                                      nil,
		"`acme_topic`: Remove `title`; use `name`":                                             nil,
		"Remove the `acme_old` resource":                                                       {4},
		"Remove `acme_old`. Set `mode` on `acme_new`.":                                         {4, 11},
		"acme_old: remove max_size":                                                            nil,
		"In `acme_old`:\n- `size`":                                                             nil,
		"Remove `name` from:\n- `acme_topic`\n- `acme_old`":                                    {2},
		"Remove `name` from\n`acme_other`":                                                     nil,
		"- `acme_queue`: Remove `size`\n- `acme_topic`: Remove `name`":                         {2},
		"Remove `acme_topic.name` and `acme_queue.size`":                                       {2},
		"Remove `acme_topic.retry[0].name`":                                                    {12},
		"Remove `name` from `acme_topic` and 1 more place":                                     {2},
		"Remove `name` from `acme_topic` and 3 more places":                                    {0, 1, 2, 12},
		"Remove `deadLetters` from `Other`":                                                    nil,
		"Remove `deadLetters` from `s3.Bus`":                                                   nil,
		"Remove `Bus.policy.maxAge`":                                                           {7},
		"See https://example.com/acme_old":                                                     nil,
		"The Policy CRD is gone":                                                               {13},
		"Remove `region`":                                                                      {10, 14},
		"provider: Remove `region`":                                                            {10},
		"**Data sources**\n- `acme_old`":                                                       {11},
		"Remove `acme_old`, use `mode` instead":                                                {4, 11},
		"Remove `acme_old`, deprecated since `v0.9.0`":                                         {4, 11},
		"Remove `acme_old`, replaced by `newThing`":                                            {4, 11},
		"Remove `acme_old` (run `terraform state rm` first)":                                   {4, 11},
		"`acme_old` is removed, as macOS no longer supports it":                                {4, 11},
		"In `acme_old`, remove `size`":                                                         nil,
		"`acme_old`, and `acme_x`: Remove `size`":                                              nil,
		"`acme_old` (beta): Remove `size`":                                                     nil,
		"Remove `size` (from `acme_old`)":                                                      nil,
		"Remove `deadLetters`, which the `Kafka` broker ignores":                               {6},
		"Remove `Name`":                                                                        nil,
		"Remove `name` from `acme_topic`, as on `acme_queue`":                                  {0, 1, 2},
		"Remove the `acme_old`\ndata source":                                                   {11},
		"mq.Bus no longer takes deadLetters or maxAge":                                         {6, 7},
		"batch/v1beta1 is no longer served":                                                    {8},
		"v1beta1 is no longer served":                                                          {8, 9},
		"CronJob v1beta1 is gone":                                                              {8},
		"CronJob v2alpha1 is gone":                                                             nil,
		"The `region` argument of the provider no longer works":                                {10},
	} {
		unnamed := Check(note.Reader{}, findings, []note.Note{{Kind: note.Breaking, Text: text}}, nil, 0).Unnamed
		var got []int
		for i := range findings {
			if !slices.ContainsFunc(unnamed, func(f finding.Finding) bool { return f.Place == findings[i].Place }) {
				got = append(got, i)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q names %v, want %v", text, got, want)
		}
	}
}

func TestAProviderThatActsIsNoOtherSubject(t *testing.T) {
	findings := []finding.Finding{findingtest.Removal("resource", "acme_queue", "max_size")}
	for text, want := range map[string]bool{"The provider no longer accepts `max_size`": true, "provider: Remove `max_size`": false} {
		if got := Check(note.Reader{}, findings, []note.Note{{Kind: note.Breaking, Text: text}}, nil, 0).Passed(); got != want {
			t.Errorf("%q: passed is %v", text, got)
		}
	}
}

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
