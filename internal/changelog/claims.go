package changelog

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// claims pairs notes with the entries of a section. A note claims its entry's links, and each link can be claimed once.
// So where a pull request has two notes and the section has one entry that links it, one of the notes is found to be missing.
type claims struct {
	// entryByText has the position of an entry under its bare text.
	entryByText map[string]int
	// unclaimed has, for each change, the positions of the entries whose link to it no note has claimed, in order.
	unclaimed map[changeID][]int
}

// newClaims indexes the entries of a changelog section by their text, and by the pull requests and commits that they
// link. The index is used to pair a release's notes with existing entries, and so find the notes that still lack one. A
// note that is paired "claims" the entry's link, so that a second note of the same pull request cannot use it too.
func newClaims(entries []edit.Entry) claims {
	c := claims{entryByText: map[string]int{}, unclaimed: map[changeID][]int{}}
	for position, e := range entries {
		c.entryByText[BareText(e.Text)] = position
		distinctChanges := lists.WithoutRepeats(changesLinkedIn(e.Text))
		for _, id := range distinctChanges {
			c.unclaimed[id] = append(c.unclaimed[id], position)
		}
	}
	return c
}

// claimByWords pairs each note with the changelog entry that has the same words, and returns the notes that have no such
// entry. The entry's links to the note's pull requests and commits are marked as used ("claimed"), so that claimByLink
// cannot pair a second note of the same pull request with that entry.
func (c claims) claimByWords(notes []note.Note) (unmatched []note.Note) {
	for _, n := range notes {
		position, found := c.entryByText[BareText(n.Markdown())]
		if !found {
			unmatched = append(unmatched, n)
			continue
		}
		c.claim(position, append(changesOf(n), changesLinkedIn(n.Text)...))
	}
	return unmatched
}

// claimByLink pairs a note with the first changelog entry that links one of the note's pull requests or commits, and
// reports whether there is one. This recognises an entry that someone has reworded. Each link can be used ("claimed") by
// only one note, so a pull request with two notes needs two entries.
func (c claims) claimByLink(n note.Note) bool {
	changes := changesOf(n)

	var firstPositions []int
	for _, id := range changes {
		if positions := c.unclaimed[id]; len(positions) > 0 {
			firstPositions = append(firstPositions, positions[0])
		}
	}
	if len(firstPositions) == 0 {
		return false
	}

	c.claim(slices.Min(firstPositions), changes)
	return true
}

// claim records that a note has been paired with the changelog entry at an index of the section. It removes that entry's
// links to the note's pull requests and commits (changes) from the unclaimed ones, so that no other note is paired
// through them.
func (c claims) claim(position int, changes []changeID) {
	for _, id := range changes {
		if at, found := slices.BinarySearch(c.unclaimed[id], position); found {
			c.unclaimed[id] = slices.Delete(c.unclaimed[id], at, at+1)
		}
	}
}
