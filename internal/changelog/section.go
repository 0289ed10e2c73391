package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Without returns a copy of the release without the notes and new contributors that an existing changelog section
// already lists, so that writing the release again adds only what is missing.
//
// A note counts as listed if an entry has the same words. It also does if an entry links the same pull request or
// commit, or if the note is a title and its change added an entry by hand. reworded lists the notes of those last two
// cases, whose entries have other words, so that the user can be told.
func (r Release) Without(section string) (rest Release, reworded []note.Note) {
	entries := edit.Entries(section)
	inSection := lists.Map(entries, noteOf)
	written := lists.Reject(r.Notes, isFromSchema)

	pairing := newClaims(entries)
	wroteItsOwnEntry := hasHandWrittenEntryAmong(lists.Reject(inSection, hasNoteAmong(r.Notes)))

	var missing []note.Note
	for _, n := range pairing.claimByWords(written) {
		isLinked := pairing.claimByLink(n)
		switch {
		case !isLinked && !wroteItsOwnEntry(n):
			missing = append(missing, n)
		case !isUpdate(n):
			// The entry for an update has other words whenever updates were folded, which is no rewording to point out.
			reworded = append(reworded, n)
		}
	}

	// Notes that were generated from findings have no links to match by. So they are generated again,
	// for only those findings that neither a contributor's note nor the section describes.
	if r.Verdict != nil && slices.ContainsFunc(r.Notes, isFromSchema) {
		generated := entry.Missing(r.Verdict.Findings, slices.Concat(written, inSection))
		missing = append(missing, pairing.claimByWords(generated)...)
	}

	rest = r
	rest.Notes = missing
	rest.NewContributors = lists.Reject(r.NewContributors, func(c Contributor) bool {
		// The line for a new contributor reads "@login made their first contribution".
		return strings.Contains(section, "@"+c.Login+" made")
	})
	return rest, reworded
}

// isFromSchema reports whether a note was made from findings, and not written by a contributor.
func isFromSchema(n note.Note) bool { return n.Source == note.FromSchema }

// OnlyIn returns, as notes, the list items of a changelog section that match none of the release's notes. Someone wrote
// those directly into the changelog, and they have to count as part of the release too. Each note's Type is the heading
// that it stood under. Under a vague heading such as "Changed", it asks for no more than a patch version.
func (r Release) OnlyIn(section string) []note.Note {
	var items []note.Note
	for _, e := range edit.Entries(section) {
		if !e.Item || IsReportHeading(e.Heading) {
			continue
		}

		n := noteOf(e)
		n.Type = e.Heading
		if impliesNoBump(n, e.Heading) {
			n.Bump = note.Other.Bump() // The smallest bump that a note can have.
		}
		items = append(items, n)
	}
	return lists.Reject(items, hasNoteAmong(r.Notes))
}

// impliesNoBump reports whether a changelog entry's heading is too vague to show which version bump the entry needs, so
// that it must not raise the next version. That is so for "Changed" and "Improvements", whose entries are parsed as
// Enhancement. It is also so for "Important", whose entries are parsed as Breaking, unless the text itself is marked as
// a break.
func impliesNoBump(n note.Note, heading string) bool {
	if n.Kind == note.Enhancement {
		return true
	}
	if !strings.EqualFold(heading, "Important") {
		return false
	}
	isMarkedAsBreak := note.GuessKind(n.Text, note.Notice) == note.Breaking
	return !isMarkedAsBreak
}

// Understated returns the contributors' breaking notes that a changelog section lists, but not as breaking changes:
// someone may have moved the entry under "Bug fixes", say. relbot points these out, since readers would miss the break.
func (r Release) Understated(section string) []note.Note {
	entries := notesIn(section)
	hasEntry := hasEntryAmong(entries)
	hasBreakingEntry := hasEntryAmong(lists.Filter(entries, note.Note.IsBreaking))

	return lists.Filter(r.Notes, func(n note.Note) bool {
		return n.IsBreaking() && !isFromSchema(n) && hasEntry(n) && !hasBreakingEntry(n)
	})
}
