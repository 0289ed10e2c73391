package mention

import (
	"slices"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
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

	// Each note is paired with the indexes of the findings that it names.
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
		if got := namedBy(text, findings); !slices.Equal(got, want) {
			t.Errorf("%q names %v, want %v", text, got, want)
		}
	}
}

func TestAProviderThatActsIsNoOtherSubject(t *testing.T) {
	findings := []finding.Finding{findingtest.Removal("resource", "acme_queue", "max_size")}
	for text, want := range map[string][]int{
		"The provider no longer accepts `max_size`": {0},
		"provider: Remove `max_size`":               nil,
	} {
		if got := namedBy(text, findings); !slices.Equal(got, want) {
			t.Errorf("%q names %v, want %v", text, got, want)
		}
	}
}

// namedBy lists the indexes of the breaking findings that a breaking-change note with some text tells of.
// It gives the findings their causes, and each cause is one topic.
func namedBy(text string, findings []finding.Finding) []int {
	for i := range findings {
		findings[i].EnsureCause()
	}
	topics := lists.Map(finding.Causes(findings), func(cause finding.Cause) Topic {
		return Topic{Kind: note.Breaking, Findings: cause.Findings}
	})

	var untold []*finding.Finding
	for _, topic := range Untold(findings, topics, []note.Note{{Kind: note.Breaking, Text: text}}) {
		untold = append(untold, topic.Findings...)
	}

	var named []int
	for i := range findings {
		if !slices.Contains(untold, &findings[i]) {
			named = append(named, i)
		}
	}
	return named
}
