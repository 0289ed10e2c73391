package mention

import (
	"strconv"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

// The check takes linear time only if the index offers few passages, however alike the findings and the notes are.
func TestAFindingIsHeldAgainstItsOwnNoteAlone(t *testing.T) {
	for name, form := range map[string]struct{ subject, field, note string }{
		"one field in all subjects":        {"acme:index:Queue#", "tagsAll", "`acme:index:Queue#`: Remove `tagsAll`"},
		"all fields of one subject":        {"acme:index:Queue", "limit#", "`Queue`: Remove `limit#`"},
		"one short name, different fields": {"acme:m#:Queue", "limit#", "`Queue`: Remove `limit#`"},
		"one short name, with its module":  {"acme:m#:Queue", "tagsAll", "`m#.Queue`: Remove `tagsAll`"},
	} {
		var findings []finding.Finding
		var notes []note.Note
		for i := range 50 {
			findings = append(findings, findingtest.Removal(schema.KindResource, numbered(form.subject, i), numbered(form.field, i)))
			notes = append(notes, note.New(note.Breaking, note.FromFragment, numbered(form.note, i)))
		}
		topics := eachAsBreak(findings)

		const sample = 7
		passages := newIndex(newCatalog(findings), notes, topics)
		offered := passages.candidatesFor(passages.targetOf(&findings[sample], note.Breaking, nil))
		if len(offered) != 1 || offered[0].note.Text != notes[sample].Text {
			t.Errorf("%s: %d passages were offered, want only that of %q", name, len(offered), notes[sample].Text)
		}
		if untold := Untold(findings, topics, notes); len(untold) > 0 {
			t.Errorf("%s: %s is not named", name, untold[0].Lead().Address(finding.Bare))
		}
	}
}

// numbered puts a number in place of each "#" in a form.
func numbered(form string, number int) string {
	return strings.ReplaceAll(form, "#", strconv.Itoa(number))
}

// eachAsBreak gives each finding a topic of its own, which calls for a breaking-change note.
func eachAsBreak(findings []finding.Finding) []Topic {
	var topics []Topic
	for i := range findings {
		topics = append(topics, Topic{Kind: note.Breaking, Findings: []*finding.Finding{&findings[i]}})
	}
	return topics
}
