package style

import (
	"fmt"
	"strings"
	"text/template"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// templateData is what a user's template is given: the release, with its notes folded.
type templateData struct {
	changelog.Release
	Notes       []templateNote
	NotesByKind map[string][]templateNote
}

type templateNote struct {
	note.Note
	// Links is the note's pull requests or commits as the style links them, with a space before.
	Links string
}

// ParseTemplate reads a user's Go template for a release. It may call the functions indent, join and date.
func ParseTemplate(file note.File) (*template.Template, error) {
	data, err := source.Decode(file.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}

	functions := template.FuncMap{
		"indent": indent,
		"join":   func(separator string, items []string) string { return strings.Join(items, separator) },
		"date": func(layout, date string) (string, error) {
			day, err := time.Parse(time.DateOnly, date)
			return day.Format(layout), err
		},
	}
	return template.New(file.Path).Option("missingkey=zero").Funcs(functions).Parse(string(data))
}

// executeTemplate renders a release with the user's template. Notes that say the same are folded into one first.
func (s Style) executeTemplate(r changelog.Release) (string, error) {
	notes := lists.Map(changelog.Fold(r.Notes), func(n note.Note) templateNote {
		return templateNote{Note: n, Links: s.links(n, r)}
	})
	byKind := lists.ByKey(notes, func(n templateNote) string { return string(n.Kind) })

	var out strings.Builder
	err := s.Template.Execute(&out, templateData{Release: r, Notes: notes, NotesByKind: byKind})
	return out.String(), err
}

// PrintedWhole lists the release's notes of which the style prints every line, so that their fragments can be deleted
// without loss. Only a template can leave any out, whether it is the user's or chloggen's.
func (s Style) PrintedWhole(r changelog.Release) ([]note.Note, error) {
	chloggenHasTemplate := s.chloggen != nil && s.chloggen.reader.Chloggen.SummaryTemplate != ""
	if s.Template == nil && !chloggenHasTemplate {
		return r.Notes, nil
	}
	out, err := s.Render(r)
	return lists.Filter(r.Notes, func(n note.Note) bool {
		if s.Template == nil {
			fragment := s.chloggen.fragmentOf(n)
			return containsEveryLine(out, fragment.Note+"\n"+fragment.SubText)
		}
		return containsEveryLine(out, n.Text) || containsEveryLine(out, n.Markdown())
	}), err
}

// containsEveryLine reports whether each line of wanted is somewhere in out, however it is indented. It checks that a
// user's template has printed the whole of a note.
func containsEveryLine(out, wanted string) bool {
	for line := range strings.Lines(wanted) {
		if !strings.Contains(out, strings.TrimSpace(line)) {
			return false
		}
	}
	return true
}

// Unprinted lists the notes that a user's template leaves out: those whose first line is not in its output, either as
// it was written or as Markdown. The user is warned of them.
func (s Style) Unprinted(r changelog.Release) ([]note.Note, error) {
	if s.Template == nil {
		return nil, nil
	}
	out, err := s.executeTemplate(r)
	return lists.Reject(changelog.Fold(r.Notes), func(n note.Note) bool {
		return strings.Contains(out, n.FirstLine()) || strings.Contains(out, note.Note{Text: n.Markdown()}.FirstLine())
	}), err
}
