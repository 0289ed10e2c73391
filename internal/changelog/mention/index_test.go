package mention

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

func TestAFindingIsHeldAgainstItsOwnNoteAlone(t *testing.T) {
	for name, form := range map[string]struct{ subject, field, note string }{
		"one field in all subjects":  {"acme:index:Queue#", "tagsAll", "`acme:index:Queue#`: Remove `tagsAll`"},
		"all fields of one subject":  {"acme:index:Queue", "limit#", "`Queue`: Remove `limit#`"},
		"namesakes, by their fields": {"acme:m#:Queue", "limit#", "`Queue`: Remove `limit#`"},
		"namesakes, by their module": {"acme:m#:Queue", "tagsAll", "`m#.Queue`: Remove `tagsAll`"},
	} {
		var findings []finding.Finding
		var notes []note.Note
		for i := range 50 {
			findings = append(findings, findingtest.Removal("resource", numbered(form.subject, i), numbered(form.field, i)))
			notes = append(notes, note.New(note.Breaking, note.FromFragment, numbered(form.note, i)))
		}
		c := newChanges(findings)
		var topics []Topic
		for i := range findings {
			topics = append(topics, Topic{note.Breaking, []*finding.Finding{&findings[i]}})
		}
		f := &findings[7]
		offered := c.mentionsIn(notes, topics).of(wanted{Finding: f, callings: c.callings[SubjectOf(f)], path: partsOf(f.Path.String())})
		if len(offered) != 1 || offered[0].note.Text != notes[7].Text {
			t.Errorf("%s: %d passages were offered, want only that of %q", name, len(offered), notes[7].Text)
		}
		if left := c.untold(topics, notes); len(left) > 0 {
			t.Errorf("%s: %s is not named", name, phrase.Message(left[0].Findings[0]))
		}
	}
}

func numbered(form string, i int) string { return strings.ReplaceAll(form, "#", fmt.Sprint(i)) }
