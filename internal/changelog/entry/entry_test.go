package entry

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

const queue = "acme:index:Queue"

// option alters a finding that a test is making.
type option func(*finding.Finding)

// change is a finding at its rule's severity, on a resource or, given a path, on one of its inputs.
// what is the end of its sentence, such as "was removed".
func change(rule finding.RuleID, subject, path, what string, options ...option) finding.Finding {
	f := findingtest.At(rule, rule.Row().Input, schema.KindResource, subject, path)
	noun := "resource"
	if path != "" {
		noun = "input"
		f.Direction = schema.Input
	}

	f = findingtest.Worded(f, noun, text.Marked(what))
	for _, apply := range options {
		apply(&f)
	}
	return f
}

// added is the finding for a new optional input of a resource.
func added(subject, path string, options ...option) finding.Finding {
	return change(finding.PropertyAdded, subject, path, "was added", options...)
}

// These options waive a finding, lower it as a config can, and move it to an output or into an object's status.

func waived(f *finding.Finding)   { f.Waiver = &finding.Waiver{} }
func lowered(f *finding.Finding)  { f.Severity = finding.Risky }
func asOutput(f *finding.Finding) { f.Direction = schema.Output }
func inStatus(f *finding.Finding) { f.Status = true }

// replacedBy gives a finding the name of what takes the place of its subject or field.
func replacedBy(name string) option { return func(f *finding.Finding) { f.Change.Replacement = name } }

// withWarning gives a finding the deprecation message of its schema.
func withWarning(message string) option {
	return func(f *finding.Finding) { f.Change.Deprecation = message }
}

// title is the notes of a pull request that has only a title.
func title(text string) []note.Note { return []note.Note{note.New(note.Other, note.FromTitle, text)} }

// fragment is the notes of a pull request that has one fragment.
func fragment(kind note.Kind, text string) []note.Note {
	return []note.Note{note.New(kind, note.FromFragment, text)}
}

func TestTheEntriesThatAreMissing(t *testing.T) {
	newDefault := []finding.Finding{change(finding.DefaultChanged, queue, "keepDays", "now defaults to 3")}

	for name, c := range map[string]struct {
		findings []finding.Finding
		written  []note.Note
		want     []string
	}{
		"a risk beside a title": {
			findings: newDefault,
			written:  title("Document keepDays"),
			want: []string{
				"note: `acme:index:Queue`: Input `keepDays` now defaults to 3. Set it yourself to keep the old behaviour.",
			},
		},
		"a risk in a note":    {findings: newDefault, written: fragment(note.Notice, "`keepDays` is shorter")},
		"a risk in its words": {findings: newDefault, written: title("keepDays now defaults to 3")},
		"a maintainer's risk": {findings: []finding.Finding{change(finding.UnexplainedChange, queue, "size", "changed its x-y")}},
		"a lowered break": {
			findings: []finding.Finding{change(finding.InputRequired, queue, "size", "is now required", lowered)},
			want:     []string{"note: `acme:index:Queue`: Input `size` is now required. Set it wherever it is missing."},
		},
		"a waived break": {
			findings: []finding.Finding{change(finding.PropertyRemoved, queue, "size", "was removed", waived)},
			written:  fragment(note.Bug, "Fix `size`"),
			want: []string{
				"note: `acme:index:Queue`: Input `size` was removed. If this affects you, remove any use of it before upgrading.",
			},
		},
		"new inputs": {
			findings: []finding.Finding{
				added(queue, "arn", asOutput), added(queue, "status.ready", inStatus),
				added(queue, "fifo"), added(queue, "keepDays"), added(queue, "zone"),
			},
			written: title("Let users set the keep days"),
			want:    []string{"enhancement: `acme:index:Queue`: Added the inputs `fifo` and `zone`."},
		},
		"a new input as Go spells it": {findings: []finding.Finding{added(queue, "keepDays")}, written: title("Add `KeepDays`")},
		"a warning stays text": {
			findings: []finding.Finding{
				change(finding.Deprecated, queue, "size", "was deprecated", withWarning("Set the  maxSize\ninput <b>")),
			},
			want: []string{"deprecation: `acme:index:Queue`: Input `size` was deprecated. Set the maxSize input &lt;b&gt;."},
		},
		"another subject's new input": {
			findings: []finding.Finding{added("acme_queue", "keep_days")},
			written:  title("acme_topic: Add keepDays"),
			want:     []string{"enhancement: `resource/acme_queue`: Added the argument `keep_days`."},
		},
		"a rename, and its new name": {
			findings: []finding.Finding{
				change(finding.PropertyRenamed, queue, "size", "was renamed to limit", replacedBy("limit")),
				added(queue, "limit"),
				change(finding.Deprecated, queue, "size", "was deprecated"),
			},
			want: []string{"breaking: `acme:index:Queue`: Input `size` was renamed to limit."},
		},
		"a field of a renamed resource": {
			findings: []finding.Finding{
				change(finding.ResourceRenamed, "acme_a", "", "was renamed to `acme_b`", replacedBy("acme_b")),
				added("acme_a", "size"),
			},
			want: []string{
				"breaking: Resource `acme_a` was renamed to `acme_b`.",
				"enhancement: `resource/acme_b`: Added the argument `size`.",
			},
		},
		"a successor in another module": {
			findings: []finding.Finding{
				change(finding.ResourceRemoved, queue, "", "was removed"),
				change(finding.ResourceAdded, "acme:mq:Queue", "", "was added"),
			},
			want: []string{
				"breaking: Resource `acme:index:Queue` was removed. The new `acme:mq:Queue` may take its place.",
				"feature: **New Resource:** `acme:mq:Queue`",
			},
		},
		"a name that was shortened": {
			findings: []finding.Finding{
				change(finding.PropertyRemoved, "acme_a", "queue_name_prefix", "was removed"),
				added("acme_a", "name_prefix"),
				added("acme_a", "prefix"),
			},
			want: []string{
				"breaking: `resource/acme_a`: Input `queue_name_prefix` was removed. The new `name_prefix` may take its place.",
				"enhancement: `resource/acme_a`: Added the arguments `name_prefix` and `prefix`.",
			},
		},
		"a warning that has come true": {
			findings: []finding.Finding{
				change(finding.ResourceRemoved, "acme_a", "", "was removed", withWarning("The `mode` input will replace it")),
			},
			want: []string{"breaking: Resource `acme_a` was removed. Its deprecation said: The `mode` input will replace it."},
		},
	} {
		got := lists.Map(Missing(c.findings, c.written), func(n note.Note) string { return string(n.Kind) + ": " + n.Text })
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
		if again := Missing(c.findings, Missing(c.findings, nil)); len(again) > 0 {
			t.Errorf("%s: an entry does not cover its own cause: %s", name, again[0].Text)
		}
	}
}

func TestHarmToStateComesFirstAmongEntriesOfItsKind(t *testing.T) {
	findings := []finding.Finding{
		change(finding.InputRequired, "acme_a", "size", "is now required"),
		change(finding.PropertyRemoved, "acme_a", "zone", "was removed", waived),
		change(finding.CRDRemoved, "queues.acme.io", "", "was removed"),
		change(finding.DefaultChanged, "acme_a", "delay", "now defaults to 3"),
		change(finding.ReplacingInputAdded, "acme_c", "zone", "was added, and forces a replacement"),
	}

	got := lists.Map(Missing(findings, nil), func(n note.Note) finding.RuleID { return finding.RuleID(n.Type) })

	wantBreaks := []finding.RuleID{finding.CRDRemoved, finding.InputRequired}
	wantNotices := []finding.RuleID{finding.ReplacingInputAdded, finding.PropertyRemoved, finding.DefaultChanged}
	if !slices.Equal(got, slices.Concat(wantBreaks, wantNotices)) {
		t.Errorf("got %v", got)
	}
}

func TestACauseInManyPlacesIsOneShortEntry(t *testing.T) {
	var findings []finding.Finding
	for i := range 581 {
		findings = append(findings, findingtest.Removal(schema.KindResource, fmt.Sprint("acme_r", i), "tags_all"))
	}
	allButOne := findings[:580]

	entries := Missing(allButOne, nil)
	if len(entries) != 1 || len(entries[0].Text) > 300 || !strings.Contains(entries[0].Text, "and 572 more places") {
		t.Fatalf("got %+v", entries)
	}
	if breaks := CheckBreaks(allButOne, entries); len(breaks.Unnamed) > 0 || breaks.Count != 580 {
		t.Errorf("%d of %d breaks are unnamed", len(breaks.Unnamed), breaks.Count)
	}
	if len(CheckBreaks(findings, entries).Unnamed) == 0 {
		t.Error("the count stood for a place that came after it")
	}

	ofTwoPulls := slices.Concat(Missing(findings[:100], nil), Missing(findings[100:], nil))
	if len(CheckBreaks(findings, ofTwoPulls).Unnamed) > 0 {
		t.Error("the counts of two pull requests did not add up")
	}
}

func TestALargeReleaseHasFewEntries(t *testing.T) {
	for rule, want := range map[finding.RuleID]int{finding.PropertyAdded: mostInputEntries, finding.DefaultChanged: 1} {
		var findings []finding.Finding
		for i := range 100 {
			f := change(rule, fmt.Sprint("acme_r", i), fmt.Sprint("field_", i), fmt.Sprint("changed in way ", i))
			findings = append(findings, f)
		}

		entries := Missing(findings, nil)
		if len(entries) != want || slices.ContainsFunc(entries, func(n note.Note) bool { return len(n.Text) > 600 }) {
			t.Errorf("%s: got %+v", rule, entries)
		}
		if again := Missing(findings, entries); len(again) > 0 {
			t.Errorf("%s: an entry does not cover its own cause: %s", rule, again[0].Text)
		}

		withOneMore := append(slices.Clone(findings), change(rule, "acme_late", "zone", "changed"))
		if len(Missing(withOneMore, entries)) == 0 {
			t.Errorf("%s: the count stood for a change that came after it", rule)
		}
	}
}

func TestTheManualListsTheRisksThatGetAnEntry(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/changelog-check.md")
	if err != nil {
		t.Fatal(err)
	}

	for _, rule := range finding.Rules() {
		isListed := strings.Contains(string(manual), "`"+string(rule.ID)+"`")
		if isListed != rule.ID.Is(finding.Notable) {
			t.Errorf("%s is listed: %v", rule.ID, isListed)
		}
	}
}
