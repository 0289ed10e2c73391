package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Without returns the release less what a section of the changelog already says, so that writing it again adds only
// what is missing. An entry stands for a note if it has the same words, if it links the same pull request or commit, or if
// the note is the title of the change that wrote the entry. reworded lists the notes that were found in the last two ways.
func (r Release) Without(section string) (rest Release, reworded []note.Note) {
	entries := edit.Entries(section)
	inSection := lists.Map(entries, noteOf)
	written := lists.Reject(r.Notes, isFromSchema)

	pairing := newClaims(entries)
	wroteItsOwnEntry := wroteOneOf(lists.Reject(inSection, hasNoteAmong(r.Notes)))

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

	// Entries from the schemas link nothing. They are made afresh, for the findings that neither a note nor the section tells of.
	if r.Verdict != nil && slices.ContainsFunc(r.Notes, isFromSchema) {
		generated := entry.Missing(r.Verdict.Findings, slices.Concat(written, inSection))
		missing = append(missing, pairing.claimByWords(generated)...)
	}

	rest = r
	rest.Notes = missing
	rest.NewContributors = lists.Reject(r.NewContributors, func(c Contributor) bool {
		return strings.Contains(section, "@"+c.Login+" made")
	})
	return rest, reworded
}

// isFromSchema reports whether a note was made from findings, and not written by a contributor.
func isFromSchema(n note.Note) bool { return n.Source == note.FromSchema }

// OnlyIn reads, as notes, the list items of a section that stand for none of the release's notes: those that someone
// wrote into the changelog itself. Each has its heading as its type, and only the bump that this heading clearly needs.
func (r Release) OnlyIn(section string) []note.Note {
	var items []note.Note
	for _, e := range edit.Entries(section) {
		if !e.Item || IsReportHeading(e.Heading) {
			continue
		}

		n := noteOf(e)
		n.Type = e.Heading
		if isOfUnknownSize(n, e.Heading) {
			n.Bump = note.Other.Bump()
		}
		items = append(items, n)
	}
	return lists.Reject(items, hasNoteAmong(r.Notes))
}

// isOfUnknownSize reports whether an entry stands under a heading that holds changes of every size, and so tells nothing
// of the next version. Such are "Changed" and "Improvements", and "Important" unless the entry is marked as a break.
func isOfUnknownSize(n note.Note, heading string) bool {
	if n.Kind == note.Enhancement {
		return true
	}
	return strings.EqualFold(heading, "Important") && note.Guess(n.Text, note.Notice) != note.Breaking
}

// Understated lists the breaking changes among the contributors' notes that a section has, but not as breaking changes.
// Their entries may have been moved under "Bug fixes", say.
func (r Release) Understated(section string) []note.Note {
	entries := notesIn(section)
	hasEntry := hasEntryAmong(entries)
	hasBreakingEntry := hasEntryAmong(lists.Filter(entries, note.Note.IsBreaking))

	return lists.Filter(r.Notes, func(n note.Note) bool {
		return n.IsBreaking() && !isFromSchema(n) && hasEntry(n) && !hasBreakingEntry(n)
	})
}
