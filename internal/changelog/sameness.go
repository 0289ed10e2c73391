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

// newFingerprints returns an empty set of the texts and links of notes or changelog entries. The set is used to find out
// whether a note and an entry describe the same change.
func newFingerprints() fingerprints {
	return fingerprints{texts: map[string]bool{}, changes: map[changeID]bool{}}
}

// add records the text of one note or changelog entry, and the pull requests and commits that it refers to, so that has
// can recognise another note or entry for the same change.
func (f fingerprints) add(markdown string, changes []changeID) {
	f.texts[BareText(markdown)] = true
	for _, id := range changes {
		f.changes[id] = true
	}
}

// has reports whether a note or a changelog entry describes the same change as one that was added to the set. It does if
// it has the same words, ignoring case, punctuation and links. Since people reword entries, it also does if it refers to
// one of the same pull requests or commits (changes).
func (f fingerprints) has(markdown string, changes []changeID) bool {
	return f.texts[BareText(markdown)] || slices.ContainsFunc(changes, func(id changeID) bool { return f.changes[id] })
}

// hasEntryAmong returns a function that reports whether a note is already in the changelog, as one of the given entries.
// An entry matches if it has the note's words, or links the note's pull request or commit.
func hasEntryAmong(entries []note.Note) func(note.Note) bool {
	written := newFingerprints()
	for _, e := range entries {
		written.add(e.Text, changesLinkedIn(e.Text))
	}
	return func(n note.Note) bool { return written.has(n.Markdown(), changesOf(n)) }
}

// hasNoteAmong returns a function that reports whether a changelog entry corresponds to one of the given notes, by
// having its words or linking its pull request or commit. An entry that matches none was written directly into the
// changelog.
func hasNoteAmong(notes []note.Note) func(entry note.Note) bool {
	known := newFingerprints()
	for _, n := range notes {
		known.add(n.Markdown(), changesOf(n))
	}
	return func(e note.Note) bool { return known.has(e.Text, changesLinkedIn(e.Text)) }
}

// ListedIn returns a function that reports whether some changelog text links a note's pull request or commit, whatever
// the wording around the link. It shows, for example, that a fix was already listed in a patch release.
func ListedIn(sections string) func(note.Note) bool {
	linked := map[changeID]bool{}
	for _, id := range changesLinkedIn(sections) {
		linked[id] = true
	}
	return func(n note.Note) bool {
		return slices.ContainsFunc(changesOf(n), func(id changeID) bool { return linked[id] })
	}
}

// hasHandWrittenEntryAmong returns a function that reports, for a note made from a pull request's or a commit's title,
// whether that same change also added one of the given entries to the changelog by hand. Such a change needs no second
// entry from its title. A breaking title is only covered by a breaking entry, so that the break is not lost.
func hasHandWrittenEntryAmong(entries []note.Note) func(title note.Note) bool {
	isBreakByLine := map[string]bool{}
	for _, e := range entries {
		line := e.FirstLine()
		isBreakByLine[line] = isBreakByLine[line] || e.IsBreaking()
	}

	return func(title note.Note) bool {
		// title.Entries holds the first line of each list item that the change added to the changelog.
		return slices.ContainsFunc(title.Entries, func(line string) bool {
			isBreak, found := isBreakByLine[line]
			return found && (isBreak || !title.IsBreaking())
		})
	}
}
