package style

import (
	"fmt"
	"strings"
	"text/template"
	"time"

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

// ParseTemplate reads a user's template.
func ParseTemplate(file note.File) (*template.Template, error) {
	data, err := source.Decode(file.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return template.New(file.Path).Option("missingkey=zero").Funcs(template.FuncMap{
		"indent": indent,
		"join":   func(separator string, items []string) string { return strings.Join(items, separator) },
		"date": func(layout, date string) (string, error) {
			day, err := time.Parse(time.DateOnly, date)
			return day.Format(layout), err
		},
	}).Parse(string(data))
}

func (s Style) execute(r changelog.Release) (string, error) {
	data := templateData{Release: r, NotesByKind: map[string][]templateNote{}}
	for _, n := range changelog.Fold(r.Notes) {
		linked := templateNote{n, s.links(n, r)}
		data.Notes, data.NotesByKind[string(n.Kind)] = append(data.Notes, linked), append(data.NotesByKind[string(n.Kind)], linked)
	}
	var out strings.Builder
	err := s.Template.Execute(&out, data)
	return out.String(), err
}

// PrintedWhole lists the release's notes of which the style prints every line. Only a user's template can leave any out.
func (s Style) PrintedWhole(r changelog.Release) ([]note.Note, error) {
	if s.Template == nil {
		return r.Notes, nil
	}
	out, err := s.execute(r)
	isPrinted := func(text string) bool {
		for line := range strings.Lines(text) {
			if !strings.Contains(out, strings.TrimSpace(line)) {
				return false
			}
		}
		return true
	}

	var printed []note.Note
	for _, n := range r.Notes {
		if isPrinted(n.Text) || isPrinted(n.Markdown()) {
			printed = append(printed, n)
		}
	}
	return printed, err
}

// Unprinted lists the notes that a user's template leaves out.
func (s Style) Unprinted(r changelog.Release) ([]note.Note, error) {
	if s.Template == nil {
		return nil, nil
	}
	out, err := s.execute(r)
	var missing []note.Note
	for _, n := range changelog.Fold(r.Notes) {
		if !strings.Contains(out, n.FirstLine()) && !strings.Contains(out, note.Note{Text: n.Markdown()}.FirstLine()) {
			missing = append(missing, n)
		}
	}
	return missing, err
}
