package changelog

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Pull is all the parts of a pull request that can hold a note, or excuse it from having one.
type Pull struct {
	Change
	// Body is its description.
	Body string
	// Fragments are those that it adds or changes.
	Fragments []note.File
	// ByHand are the entries that it adds to the changelog itself.
	ByHand []note.Note
}

// notes returns the pull request's notes, and the faults found in them. It picks the source as a release will: the
// fragments, or else the description, or else the title. Entries that the pull request adds to the changelog by hand are
// included, and so is a note such as "release-note:none", which says that no entry is needed.
func (p Pull) notes(reader note.Reader) ([]note.Note, []note.Problem) {
	var fromFragments []note.Note
	var problems []note.Problem
	for _, file := range p.Fragments {
		notes, faults := reader.Read(file)
		fromFragments = append(fromFragments, notes...)
		problems = append(problems, faults...)
	}

	fromBody, faults := reader.ReadBody("the pull request's description", p.Body)
	problems = append(problems, faults...)
	const isPull = true
	fromTitle := reader.OfChange(p.Title, p.Body, p.Labels, isPull)

	chosen, _ := Choose(fromFragments, WithLabels(fromBody, p.Labels), fromTitle)
	return append(chosen, p.ByHand...), problems
}

// Check finds the breaking changes that the pull request's notes do not announce. It needs no checkout of the repository.
func (p Pull) Check(reader note.Reader, findings []finding.Finding) Result {
	notes, problems := p.notes(reader)
	return Check(findings, notes, problems)
}

// LacksNote reports whether the pull request needs a release note and has none, for repositories that require one. It
// needs none if a label such as skip-changelog says so, if its title shows that it only prepares a release, or if
// changelog.exclude matches it. A title counts as a note only if it is a Conventional Commit, such as "fix: a crash".
func (p Pull) LacksNote(reader note.Reader, excluded config.Exclusions) bool {
	notes, _ := p.notes(reader)
	hasNote := slices.ContainsFunc(notes, func(n note.Note) bool {
		return n.Source != note.FromTitle && n.Source != note.FromSubject
	})
	return !hasNote && !note.NeedsNoEntry(p.Title, p.Labels) && p.ExcludedBy(excluded) == ""
}

// WithLabels returns a copy of a pull request's notes, in which those that have no type take the kind that its labels name,
// such as "bug". A label never overrides a break, or a note which says that no entry is needed.
func WithLabels(notes []note.Note, labels []string) []note.Note {
	notes = slices.Clone(notes)
	kind, isLabelled := note.KindOfLabels(labels)
	if !isLabelled || kind == note.None {
		return notes
	}

	for i, n := range notes {
		if n.Type == "" && n.Kind != note.None && n.Kind != note.Breaking {
			notes[i].Kind = kind
			notes[i].Bump = kind.Bump()
		}
	}
	return notes
}
