package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// marks are the words and the links by which a note and an entry are known to be the same.
type marks map[string]bool

func (m marks) add(words string, ids []string) {
	for _, mark := range append(ids, words) {
		m[mark] = true
	}
}

func (m marks) hasAny(words string, ids []string) bool {
	return m[words] || slices.ContainsFunc(ids, func(id string) bool { return m[id] })
}

// unsaid picks the entries that have neither the words nor the link of any of the release's notes.
func (r Release) unsaid(entries []note.Note) []note.Note {
	said := marks{}
	for _, n := range r.Notes {
		said.add(BareText(n.Markdown()), idsOf(n))
	}
	return slices.DeleteFunc(slices.Clone(entries), func(entry note.Note) bool { return said.hasAny(BareText(entry.Text), idsIn(entry.Text)) })
}

// saidBy gives the test of whether any of some entries has a note's words or its link.
func saidBy(entries []note.Note) func(note.Note) bool {
	said := marks{}
	for _, entry := range entries {
		said.add(BareText(entry.Text), idsIn(entry.Text))
	}
	return func(n note.Note) bool { return said.hasAny(BareText(n.Markdown()), idsOf(n)) }
}

// ListedIn gives a test of whether sections link a note's pull request or commit.
func ListedIn(sections string) func(note.Note) bool {
	links := marks{}
	for _, id := range idsIn(sections) {
		links[id] = true
	}
	return func(n note.Note) bool { return links.hasAny("", idsOf(n)) }
}

// wroteOneOf gives the test of whether the change that a title describes wrote one of the entries.
// Only a break stands for a break.
func wroteOneOf(entries []note.Note) func(title note.Note) bool {
	isBreak := map[string]bool{}
	for _, entry := range entries {
		line := entry.FirstLine()
		isBreak[line] = isBreak[line] || entry.IsBreaking()
	}
	return func(title note.Note) bool {
		return slices.ContainsFunc(title.Entries, func(line string) bool {
			entryIsBreak, found := isBreak[line]
			return found && (entryIsBreak || !title.IsBreaking())
		})
	}
}

// freeLinks holds, for each pull request and commit, the entries whose link to it no note has claimed, in the section's order.
// A link is claimed once, so that one entry does not stand for every note of a pull request.
type freeLinks map[string][]int

// claim takes an entry's links to some pull requests and commits.
func (free freeLinks) claim(entry int, ids []string) {
	for _, id := range ids {
		if at, found := slices.BinarySearch(free[id], entry); found {
			free[id] = slices.Delete(free[id], at, at+1)
		}
	}
}

// claimFirst takes the links of the first entry that has any of them, and reports whether there is such an entry.
func (free freeLinks) claimFirst(ids []string) bool {
	var candidates []int
	for _, id := range ids {
		if entries := free[id]; len(entries) > 0 {
			candidates = append(candidates, entries[0])
		}
	}
	if len(candidates) == 0 {
		return false
	}
	free.claim(slices.Min(candidates), ids)
	return true
}

// OnlyIn lists the entries of a section that the release's notes lack, each with the bump that its heading clearly needs.
func (r Release) OnlyIn(section string) []note.Note {
	var entries []note.Note
	for _, entry := range edit.Entries(section) {
		n := noteOf(entry)
		// "Changed" and "Important" hold entries of every size.
		if n.Kind == note.Enhancement || strings.EqualFold(entry.Heading, "Important") && note.Guess(n.Text, note.Notice) != note.Breaking {
			n.Bump = note.Other.Bump()
		}
		if n.Type = entry.Heading; entry.Item && !IsReportHeading(entry.Heading) {
			entries = append(entries, n)
		}
	}
	return r.unsaid(entries)
}

// Understated lists the written breaks that a section has only as entries of another kind.
func (r Release) Understated(section string) []note.Note {
	entries := handWritten(section)
	isSaid, isSaidAsBreak := saidBy(entries), saidBy(slices.DeleteFunc(slices.Clone(entries), func(entry note.Note) bool { return !entry.IsBreaking() }))
	return slices.DeleteFunc(slices.Clone(r.Notes), func(n note.Note) bool {
		return !n.IsBreaking() || n.Source == note.FromSchema || !isSaid(n) || isSaidAsBreak(n)
	})
}

// Without is the release less what a section already says. An entry stands for a note if it has
// the same words or, since people reword entries, if it links the same pull request or commit.
// The notes that were found only in that way are returned too.
func (r Release) Without(section string) (rest Release, reworded []note.Note) {
	entries := edit.Entries(section)
	links := freeLinks{}
	byWords := map[string]int{}
	var byHand []note.Note
	for i, entry := range entries {
		for _, id := range lists.Without(idsIn(entry.Text), nil) {
			links[id] = append(links[id], i)
		}
		byWords[BareText(entry.Text)] = i
		byHand = append(byHand, noteOf(entry))
	}
	isThere := func(n note.Note) bool {
		i, found := byWords[BareText(n.Markdown())]
		if found {
			links.claim(i, append(idsOf(n), idsIn(n.Text)...))
		}
		return found
	}

	written := slices.DeleteFunc(slices.Clone(r.Notes), func(n note.Note) bool { return n.Source == note.FromSchema })
	wroteItsOwn := wroteOneOf(r.unsaid(byHand))
	rest = r
	rest.Notes = nil
	for _, n := range slices.DeleteFunc(slices.Clone(written), isThere) {
		isLinked := links.claimFirst(idsOf(n))
		if !isLinked && !wroteItsOwn(n) {
			rest.Notes = append(rest.Notes, n)
		} else if !isUpdate(n) {
			reworded = append(reworded, n)
		}
	}
	if r.Verdict != nil && len(written) < len(r.Notes) {
		rest.Notes = append(rest.Notes, slices.DeleteFunc(entry.Missing(r.Verdict.Findings, append(written, byHand...)), isThere)...)
	}
	rest.NewContributors = slices.DeleteFunc(slices.Clone(r.NewContributors), func(c Contributor) bool {
		return strings.Contains(section, "@"+c.Login+" made")
	})
	return rest, reworded
}

// Untold is the findings, less the breaking and risky causes that a release's notes tell all of.
func Untold(findings []finding.Finding, notes string) []finding.Finding {
	return entry.Untold(findings, handWritten(notes))
}
