package changelog

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Pull is a pull request, as far as its notes go.
type Pull struct {
	Change
	Number int
	Body   string
	// Fragments are those that it adds or changes.
	Fragments []note.File
	// ByHand are the entries that it adds to the changelog itself.
	ByHand []note.Note
}

// notes are those that will reach the changelog, and those that say that none is needed.
func (p Pull) notes(reader note.Reader) (notes []note.Note, problems []note.Problem) {
	for _, file := range p.Fragments {
		found, faults := reader.Read(file)
		notes, problems = append(notes, found...), append(problems, faults...)
	}
	body, faults := reader.ReadBody("the pull request's description", p.Body)
	notes, _ = Choose(notes, WithLabels(body, p.Labels), reader.OfChange(p.Title, p.Body, p.Labels, true))
	return append(notes, p.ByHand...), append(problems, faults...)
}

// Check holds findings against the pull request's notes. It needs no repository.
func (p Pull) Check(reader note.Reader, findings []finding.Finding) Result {
	notes, problems := p.notes(reader)
	return Check(reader, findings, notes, problems, p.Number)
}

// LacksNote reports whether the pull request has neither a note nor an excuse. A title is a note only if it declares its type.
func (p Pull) LacksNote(reader note.Reader, excluded config.Exclusions) bool {
	notes, _ := p.notes(reader)
	hasNote := slices.ContainsFunc(notes, func(n note.Note) bool { return n.Source != note.FromTitle && n.Source != note.FromSubject })
	return !hasNote && !note.NeedsNoEntry(p.Title, p.Labels) && p.ExcludedBy(excluded) == ""
}

// WithLabels gives the notes that have no type the kind that their pull request's labels name.
func WithLabels(notes []note.Note, labels []string) []note.Note {
	kind, labelled := note.KindOfLabels(labels)
	notes = slices.Clone(notes)
	for i, n := range notes {
		if labelled && kind != note.None && n.Type == "" && n.Kind != note.None && n.Kind != note.Breaking {
			notes[i].Kind, notes[i].Bump = kind, kind.Bump()
		}
	}
	return notes
}
