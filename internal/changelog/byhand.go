package changelog

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// notesIn reads the entries of a changelog's section as notes. It passes over comments, which readers do not see.
func notesIn(section string) []note.Note {
	visible := lists.Reject(edit.Entries(section), func(e edit.Entry) bool { return e.Hidden })
	return lists.Map(visible, noteOf)
}

// noteOf converts an entry of an existing changelog to a note, so that it can be compared with a release's notes and
// findings. The note's kind is the one that the entry's heading stands for, such as Bug under "Bug fixes". If the
// heading is not recognised, or the text has a mark such as "**Breaking:**", the kind is guessed from the text. The
// source is given as FromFragment because the entry, like a fragment, is Markdown written for the changelog.
func noteOf(e edit.Entry) note.Note {
	words := strings.TrimSpace(references.ReplaceAllString(e.Text, ""))
	guessed := note.GuessKind(words, note.Notice)

	kind, isKnownHeading := note.KindOfHeading(e.Heading)
	if !isKnownHeading || guessed == note.Breaking {
		return note.Guessed(guessed, note.FromFragment, e.Text)
	}
	return note.New(kind, note.FromFragment, e.Text)
}

// AddedByHand lists the entries that an edit has added to a changelog, given the file before and after. An entry that was
// only moved is not listed, unless its kind has changed. The changelog check counts these entries as notes, since some
// projects edit the changelog directly.
func AddedByHand(before, after *edit.File) []note.Note {
	return addedNotes(notesInFile(after), notesInFile(before))
}

// notesInFile reads the entries of all of a changelog's sections as notes.
func notesInFile(file *edit.File) []note.Note {
	var notes []note.Note
	for _, section := range file.Sections() {
		notes = append(notes, notesIn(section.Body)...)
	}
	return notes
}

// addedNotes compares the entries of a changelog after an edit (notes) with those before it (old), and returns the new
// ones. Entries match if they have the same kind and text. Each old entry matches only once, so a second
// "Update the SDK" counts as new although an earlier release has those words too.
func addedNotes(notes, old []note.Note) []note.Note {
	type key struct {
		kind note.Kind
		text string
	}
	unmatched := map[key]int{}
	for _, n := range old {
		unmatched[key{n.Kind, n.Text}]++
	}

	var added []note.Note
	for _, n := range notes {
		if same := (key{n.Kind, n.Text}); unmatched[same] > 0 {
			unmatched[same]--
		} else {
			added = append(added, n)
		}
	}
	return added
}

// Untold returns the findings without the changes that a release's notes, given as Markdown, already describe in full.
// A schema report that is published below the notes lists only these, so as not to repeat the notes.
func Untold(findings []finding.Finding, markdown string) []finding.Finding {
	return entry.Untold(findings, notesIn(markdown))
}
