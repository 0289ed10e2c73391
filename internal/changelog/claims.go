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

// newClaims indexes the entries of a section, with none of their links claimed.
func newClaims(entries []edit.Entry) claims {
	c := claims{entryByText: map[string]int{}, unclaimed: map[changeID][]int{}}
	for position, e := range entries {
		c.entryByText[BareText(e.Text)] = position
		for _, id := range lists.Without(changesLinkedIn(e.Text), nil) {
			c.unclaimed[id] = append(c.unclaimed[id], position)
		}
	}
	return c
}

// claimByWords has each note claim the entry that has the same words. It returns the notes that found none.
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

// claimByLink has a note claim the first entry with an unclaimed link to one of the note's pull requests or commits.
// It reports whether there was such an entry.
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

// claim marks the links from the entry at a position to some changes as taken.
func (c claims) claim(position int, changes []changeID) {
	for _, id := range changes {
		if at, found := slices.BinarySearch(c.unclaimed[id], position); found {
			c.unclaimed[id] = slices.Delete(c.unclaimed[id], at, at+1)
		}
	}
}
