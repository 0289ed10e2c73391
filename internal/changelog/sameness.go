package changelog

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// fingerprints is the bare texts and the linked changes of some notes or entries. A note and an entry are taken to be
// the same if they have the same words or, since people reword entries, if they link the same pull request or commit.
type fingerprints struct {
	texts   map[string]bool
	changes map[changeID]bool
}

// newFingerprints makes fingerprints that nothing has been added to.
func newFingerprints() fingerprints {
	return fingerprints{texts: map[string]bool{}, changes: map[changeID]bool{}}
}

// add records the words of one note or entry, which are given in Markdown, and the changes that it is about.
func (f fingerprints) add(markdown string, changes []changeID) {
	f.texts[BareText(markdown)] = true
	for _, id := range changes {
		f.changes[id] = true
	}
}

// has reports whether anything that was added has the same words as some Markdown, or is about one of the changes.
func (f fingerprints) has(markdown string, changes []changeID) bool {
	return f.texts[BareText(markdown)] || slices.ContainsFunc(changes, func(id changeID) bool { return f.changes[id] })
}

// hasEntryAmong returns a test of whether a note has its entry among some that were read from a changelog.
func hasEntryAmong(entries []note.Note) func(note.Note) bool {
	written := newFingerprints()
	for _, e := range entries {
		written.add(e.Text, changesLinkedIn(e.Text))
	}
	return func(n note.Note) bool { return written.has(n.Markdown(), changesOf(n)) }
}

// hasNoteAmong returns a test of whether an entry that was read from a changelog is that of one of some notes.
func hasNoteAmong(notes []note.Note) func(entry note.Note) bool {
	known := newFingerprints()
	for _, n := range notes {
		known.add(n.Markdown(), changesOf(n))
	}
	return func(e note.Note) bool { return known.has(e.Text, changesLinkedIn(e.Text)) }
}

// ListedIn returns a test of whether the text of some sections links a note's pull request or commit, in whatever words.
func ListedIn(sections string) func(note.Note) bool {
	linked := map[changeID]bool{}
	for _, id := range changesLinkedIn(sections) {
		linked[id] = true
	}
	return func(n note.Note) bool {
		return slices.ContainsFunc(changesOf(n), func(id changeID) bool { return linked[id] })
	}
}

// wroteOneOf returns a test of whether the change behind a title added one of some entries to the changelog by hand.
// That entry then takes the title's place, except that only a breaking entry can take the place of a breaking title.
func wroteOneOf(entries []note.Note) func(title note.Note) bool {
	isBreakByLine := map[string]bool{}
	for _, e := range entries {
		line := e.FirstLine()
		isBreakByLine[line] = isBreakByLine[line] || e.IsBreaking()
	}

	return func(title note.Note) bool {
		return slices.ContainsFunc(title.Entries, func(line string) bool {
			isBreak, found := isBreakByLine[line]
			return found && (isBreak || !title.IsBreaking())
		})
	}
}
