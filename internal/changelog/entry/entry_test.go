package entry

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

// change is a finding on a resource or one of its inputs, at its rule's severity.
func change(rule finding.RuleID, subject, path, what string, edits ...func(*finding.Finding)) finding.Finding {
	f := findingtest.At(rule, rule.Row().Input, schema.KindResource, subject, path)
	noun := "resource"
	if path != "" {
		noun, f.Direction = "input", schema.Input
	}
	f = findingtest.Worded(f, noun, text.Marked(what))
	for _, edit := range edits {
		edit(&f)
	}
	return f
}

func TestSchemaNotes(t *testing.T) {
	const queue = "acme:index:Queue"
	waived := func(f *finding.Finding) { f.Waiver = &finding.Waiver{} }
	replacedBy := func(name string) func(*finding.Finding) {
		return func(f *finding.Finding) { f.Change.Replacement = name }
	}
	title := func(text string) []note.Note { return []note.Note{note.New(note.Other, note.FromTitle, text)} }
	added := func(subject, path string, edits ...func(*finding.Finding)) finding.Finding {
		return change(finding.PropertyAdded, subject, path, "was added", edits...)
	}
	newDefault := change(finding.DefaultChanged, queue, "keepDays", "now defaults to 3")
	const defaultEntry = "note: `acme:index:Queue`: Input `keepDays` now defaults to 3. Set it yourself to keep the old behaviour."
	for name, c := range map[string]struct {
		findings []finding.Finding
		written  []note.Note
		want     []string
	}{
		"a risk beside a title": {[]finding.Finding{newDefault}, title("Document keepDays"), []string{defaultEntry}},
		"a risk in a note":      {[]finding.Finding{newDefault}, []note.Note{note.New(note.Notice, note.FromFragment, "`keepDays` is shorter")}, nil},
		"a risk in its words":   {[]finding.Finding{newDefault}, title("keepDays now defaults to 3"), nil},
		"a maintainer's risk":   {[]finding.Finding{change(finding.UnexplainedChange, queue, "size", "changed its x-y")}, nil, nil},
		"a lowered break": {
			[]finding.Finding{change(finding.InputRequired, queue, "size", "is now required", func(f *finding.Finding) { f.Severity = finding.Risky })}, nil,
			[]string{"note: `acme:index:Queue`: Input `size` is now required. Set it wherever it is missing."},
		},
		"a waived break": {
			[]finding.Finding{change(finding.PropertyRemoved, queue, "size", "was removed", waived)}, []note.Note{note.New(note.Bug, note.FromFragment, "Fix `size`")},
			[]string{"note: `acme:index:Queue`: Input `size` was removed. If this affects you, remove any use of it before upgrading."},
		},
		"new inputs": {
			[]finding.Finding{
				added(queue, "arn", func(f *finding.Finding) { f.Direction = schema.Output }), added(queue, "status.ready", func(f *finding.Finding) { f.Status = true }),
				added(queue, "fifo"), added(queue, "keepDays"), added(queue, "zone"),
			}, title("Let users set the keep days"),
			[]string{"enhancement: `acme:index:Queue`: Added the inputs `fifo` and `zone`."},
		},
		"a new input as Go spells it": {[]finding.Finding{added(queue, "keepDays")}, title("Add `KeepDays`"), nil},
		"a warning stays text": {
			[]finding.Finding{change(finding.Deprecated, queue, "size", "was deprecated", func(f *finding.Finding) {
				f.Change.Deprecation = "Set the  maxSize\ninput <b>"
			})}, nil,
			[]string{"deprecation: `acme:index:Queue`: Input `size` was deprecated. Set the maxSize input &lt;b&gt;."},
		},
		"another subject's new input": {
			[]finding.Finding{added("acme_queue", "keep_days")}, title("acme_topic: Add keepDays"),
			[]string{"enhancement: `resource/acme_queue`: Added the argument `keep_days`."},
		},
		"a rename, and its new name": {
			[]finding.Finding{change(finding.PropertyRenamed, queue, "size", "was renamed to limit", replacedBy("limit")), added(queue, "limit"), change(finding.Deprecated, queue, "size", "was deprecated")}, nil,
			[]string{"breaking: `acme:index:Queue`: Input `size` was renamed to limit."},
		},
		"a field of a renamed resource": {
			[]finding.Finding{change(finding.ResourceRenamed, "acme_a", "", "was renamed to `acme_b`", replacedBy("acme_b")), added("acme_a", "size")}, nil,
			[]string{"breaking: Resource `acme_a` was renamed to `acme_b`.", "enhancement: `resource/acme_b`: Added the argument `size`."},
		},
		"a namesake in another module": {
			[]finding.Finding{change(finding.ResourceRemoved, queue, "", "was removed"), change(finding.ResourceAdded, "acme:mq:Queue", "", "was added")}, nil,
			[]string{"breaking: Resource `acme:index:Queue` was removed. The new `acme:mq:Queue` may take its place.", "feature: **New Resource:** `acme:mq:Queue`"},
		},
		"a name that was shortened": {
			[]finding.Finding{change(finding.PropertyRemoved, "acme_a", "queue_name_prefix", "was removed"), added("acme_a", "name_prefix"), added("acme_a", "prefix")}, nil,
			[]string{"breaking: `resource/acme_a`: Input `queue_name_prefix` was removed. The new `name_prefix` may take its place.", "enhancement: `resource/acme_a`: Added the arguments `name_prefix` and `prefix`."},
		},
		"a warning that has come true": {
			[]finding.Finding{change(finding.ResourceRemoved, "acme_a", "", "was removed", func(f *finding.Finding) { f.Change.Deprecation = "The `mode` input will replace it" })}, nil,
			[]string{"breaking: Resource `acme_a` was removed. Its deprecation said: The `mode` input will replace it."},
		},
	} {
		var got []string
		for _, n := range Missing(c.findings, c.written) {
			got = append(got, string(n.Kind)+": "+n.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
		mustCoverItself(t, name, c.findings)
	}
}

func TestACauseInManyPlacesIsOneShortEntry(t *testing.T) {
	var findings []finding.Finding
	for i := range 581 {
		findings = append(findings, findingtest.Removal("resource", fmt.Sprint("acme_r", i), "tags_all"))
	}
	entries := Missing(findings[:580], nil)
	if len(entries) != 1 || len(entries[0].Text) > 300 || !strings.Contains(entries[0].Text, "and 572 more places") {
		t.Fatalf("got %+v", entries)
	}
	if result := CheckBreaks(findings[:580], entries); result.Unnamed != nil || result.Count != 580 {
		t.Errorf("got %+v", result)
	}
	if CheckBreaks(findings, entries).Unnamed == nil {
		t.Error("the count stood for a place that came after it")
	}
	if split := append(Missing(findings[:100], nil), Missing(findings[100:], nil)...); CheckBreaks(findings, split).Unnamed != nil {
		t.Error("the counts of two pull requests did not add up")
	}
}

func TestALargeReleaseHasFewEntries(t *testing.T) {
	for rule, want := range map[finding.RuleID]int{finding.PropertyAdded: mostInputEntries, finding.DefaultChanged: 1} {
		var findings []finding.Finding
		for i := range 100 {
			findings = append(findings, change(rule, fmt.Sprint("acme_r", i), fmt.Sprint("field_", i), fmt.Sprint("changed in way ", i)))
		}
		entries := Missing(findings, nil)
		if len(entries) != want || slices.ContainsFunc(entries, func(n note.Note) bool { return len(n.Text) > 600 }) {
			t.Errorf("%s: got %+v", rule, entries)
		}
		mustCoverItself(t, string(rule), findings)
		if later := Missing(append(findings, change(rule, "acme_late", "zone", "changed")), entries); len(later) == 0 {
			t.Errorf("%s: the count stood for a change that came after it", rule)
		}
	}
}

func TestTheManualListsTheRisksThatGetAnEntry(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/schema-entries.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range finding.Rules() {
		if listed := strings.Contains(string(manual), "`"+string(rule.ID)+"`"); listed != rule.ID.Is(finding.Notable) {
			t.Errorf("%s is listed: %v", rule.ID, listed)
		}
	}
}

func mustCoverItself(t *testing.T, name string, findings []finding.Finding) {
	t.Helper()
	if left := Missing(findings, Missing(findings, nil)); len(left) > 0 {
		t.Errorf("%s: an entry does not cover its own cause: %s", name, left[0].Text)
	}
}
