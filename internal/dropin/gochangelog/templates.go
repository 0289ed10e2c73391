package gochangelog

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// sortNotesByDate returns a copy of the notes, oldest first. Templates call it as sortByDate.
func sortNotesByDate(notes []Note) []Note {
	return slices.SortedStableFunc(slices.Values(notes), func(a, b Note) int { return a.Date.Compare(b.Date) })
}

// templateFunctions are those that changelog-build gives its templates.
var templateFunctions = template.FuncMap{
	"sort":            sortNotes,
	"sortByDate":      sortNotesByDate,
	"combineTypes":    slices.Concat[[]Note],
	"stringHasPrefix": strings.HasPrefix,
}

// Templates is a changelog template, and the note template that it calls.
type Templates struct{ changelog *template.Template }

// ParseTemplates parses changelog-build's two templates into one set, and reports the errors of both.
// The note template goes first, so that the changelog template can redefine what it defines.
func ParseTemplates(changelog, noteTemplate note.File) (Templates, error) {
	root := template.New(changelog.Path).Funcs(templateFunctions)
	// A template can be called by its file's name, as with template.ParseFiles.
	noteErr := parseFileInto(root.New(path.Base(noteTemplate.Path)), noteTemplate)
	changelogErr := parseFileInto(root, changelog)
	return Templates{changelog: root}, errors.Join(noteErr, changelogErr)
}

// parseFileInto makes a file, in UTF-8 or UTF-16, the body of a template.
func parseFileInto(into *template.Template, file note.File) error {
	data, err := source.Decode(file.Data)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	_, err = into.Parse(string(data))
	return err
}

// Render runs the changelog template on the notes. It also returns the notes whose text is nowhere in the output, as
// happens when the template has no section for their type. The caller can then warn that they are missing.
func (t Templates) Render(notes []Note) (out string, unprinted []Note, err error) {
	data := struct {
		Notes       []Note
		NotesByType map[string][]Note
	}{
		Notes:       notes,
		NotesByType: lists.ByKey(notes, func(n Note) string { return n.Type }),
	}
	var rendered strings.Builder
	if err := t.changelog.Execute(&rendered, data); err != nil {
		return "", nil, err
	}

	out = rendered.String()
	unprinted = lists.Filter(notes, func(n Note) bool {
		return n.Type != string(note.None) && !strings.Contains(out, n.Body)
	})
	return out, unprinted, nil
}
