package collect

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// addNotesOf takes a change's notes from its best source, and adds them to the result. Fragments come first,
// then release-note blocks in the description, and then the title. Whatever gets no entry is recorded with the reason.
func (c *collector) addNotesOf(ch *change) {
	chosen, passedOver := changelog.Choose(
		c.withoutOtherProjectsBreaks(ch, ch.fragmentNotes),
		c.withoutOtherProjectsBreaks(ch, c.bodyNotes(ch)),
		c.asUpkeepIfAutomation(ch, c.titleNotes(ch)),
	)

	if shipped := ch.shipment(); shipped.exists() {
		chosen = lists.Filter(chosen, note.Note.IsBreaking)
		if len(chosen) == 0 || shipped.hidesBreaks() {
			c.leaveOutChange(ch, shipped.reason())
			return
		}
	}

	if len(ch.otherProjectNotes) > 0 && len(ch.fragmentNotes) == 0 {
		// The change has fragments only for another project of the repository, so it is left out here.
		// The exception is a break that those fragments do not declare, which may be this project's.
		chosen = lists.Filter(chosen, note.Note.IsBreaking)
		if len(chosen) == 0 || slices.ContainsFunc(ch.otherProjectNotes, note.Note.IsBreaking) {
			c.leaveOutChange(ch, reasonOtherProject)
			return
		}
	}

	if losesDescription(chosen, passedOver) {
		c.leaveOut("the description of "+ch.label(), reasonSuperseded)
	}
	c.addListedNotes(ch, chosen)
}

// losesDescription reports whether a release note in a pull request's description was dropped in favour of a fragment,
// and none of the chosen notes has the same words. The caller then lists it as left out, so that it does not vanish
// silently.
func losesDescription(chosen, passedOver []note.Note) bool {
	for _, n := range passedOver {
		if n.Source != note.FromBody || n.Kind == note.None {
			continue
		}
		saysTheSame := func(kept note.Note) bool { return changelog.SameWords(kept, n) }
		if !slices.ContainsFunc(chosen, saysTheSame) {
			return true
		}
	}
	return false
}

// addListedNotes adds to the result those of a change's notes that the changelog's style lists, and that the config
// does not exclude. A break is never excluded. If no note is left, it records the change as left out, with the reason.
func (c *collector) addListedNotes(ch *change, notes []note.Note) {
	excludedBy := ch.exclusionFacts().ExcludedBy(c.Config.Changelog.Exclude)
	reason := c.reasonForNoNote()
	hasEntry := false

	for _, n := range notes {
		isListed := c.isListed(n)
		switch {
		case !isListed && n.Kind == note.None:
			reason = reasonNotNeeded
		case !isListed:
			reason = reasonUnlisted
		case excludedBy != "" && !n.IsBreaking():
			reason = reasonExcluded + excludedBy
		default:
			if n.Kind == note.None {
				n.Kind = note.Other // The style lists chores, so this one needs a kind that has a heading.
			}
			c.Notes = append(c.Notes, ch.withCredits(n))
			hasEntry = true
		}
	}

	if !hasEntry && ch.label() != "" {
		c.leaveOutChange(ch, reason)
	}
}

// isListed reports whether the changelog should have an entry for a note. The changelog's style decides through the
// option Lists, since some styles include chores and some omit documentation. Without that option, every note is listed
// except one of the kind None.
func (c *collector) isListed(n note.Note) bool {
	if c.Lists != nil {
		return c.Lists(n)
	}
	return n.Kind != note.None
}

// reasonForNoNote returns the explanation that the user is shown for a change with no note at all. It depends on where
// the repository takes its notes from: the sources in the config, fragments only, or the default sources.
func (c *collector) reasonForNoNote() string {
	switch {
	case len(c.Reader.Sources) > 0:
		return reasonSourceOff
	case c.Reader.KeepsFragments:
		return reasonNoFragment
	default:
		return reasonNoNote
	}
}

// bodyNotes reads the release-note blocks in a pull request's description. If that gives no note, as when offline, it
// reads those in the change's commit messages, which may hold a copy of the description. Faults in the blocks are
// recorded. A bot's dependency update gives no notes, since its description quotes another project's.
func (c *collector) bodyNotes(ch *change) []note.Note {
	if ch.isDependencyUpdateByBot() {
		return nil
	}

	notes, problems := c.Reader.ReadBody("the description of "+ch.label(), ch.pull.Body)
	c.Problems = append(c.Problems, problems...)
	if len(notes) > 0 {
		return changelog.WithLabels(notes, ch.pull.Labels)
	}

	for _, commit := range ch.commits() {
		found, problems := c.Reader.ReadBody("the message of "+changelog.ShortHash(commit.Hash), commit.Body)
		notes = append(notes, found...)
		// A message cannot be corrected, so its faults are only warnings.
		for _, problem := range problems {
			c.Warnings = append(c.Warnings, problem.String())
		}
	}
	return changelog.WithLabels(notes, ch.pull.Labels)
}

// titleNotes returns the notes that a change's title gives, which are used if it has no fragment or release-note block.
// If the title is not a Conventional Commit, the Conventional Commits inside the pull request may be used instead, as
// commitsReplaceTitle decides. A break that either declares is always kept.
func (c *collector) titleNotes(ch *change) []note.Note {
	// The commit's message and the description may differ, and either may have a BREAKING CHANGE footer.
	var fromTitle []note.Note
	for _, body := range ch.bodies() {
		fromTitle = c.Reader.OfChange(ch.title(), body, ch.pull.Labels, ch.number > 0)
		if slices.ContainsFunc(fromTitle, note.Note.IsBreaking) {
			break
		}
	}

	if len(fromTitle) == 0 && slices.ContainsFunc(ch.commits(), (*commit).namesWhatItReverts) {
		fromTitle = c.Reader.OfRevert(ch.title(), ch.pull.Labels, ch.number > 0)
	}
	if len(ch.otherProjectParts) > 0 {
		if own, ok := c.sharedPullNotes(ch, fromTitle); ok {
			return own
		}
	}

	fromCommits := c.conventionalCommitNotes(ch)
	if len(fromTitle) == 1 && commitsReplaceTitle(fromCommits, fromTitle[0]) {
		return fromCommits
	}
	chosen, _ := changelog.Choose(fromTitle, fromCommits)
	return chosen
}

// bodies lists the texts to search for a BREAKING CHANGE footer and the like: the message of the change's merge, squash
// or lone commit (ch.head), and the pull request's description if that differs. It always returns at least one, so that
// the caller's loop reads the title. For a bot's dependency update that one is empty, since its texts quote another
// project's notes.
func (ch *change) bodies() []string {
	switch {
	case ch.isDependencyUpdateByBot():
		return []string{""}
	case ch.head == nil:
		return []string{ch.pull.Body}
	case ch.pull.Body == "" || ch.pull.Body == ch.head.Body:
		return []string{ch.head.Body}
	default:
		return []string{ch.head.Body, ch.pull.Body}
	}
}

// conventionalCommitNotes returns the notes of the Conventional Commits inside a pull request, except the chores. Of
// those that have shipped, or if the repository takes no notes from Conventional Commits, it returns only the breaks.
func (c *collector) conventionalCommitNotes(ch *change) []note.Note {
	noteOf := c.partReader(ch)
	var notes []note.Note
	for _, part := range lists.Reject(ch.parts, (*commit).isCancelled) {
		n, ok := noteOf(part)
		if !ok || n.Kind == note.None || part.shipped.hidesBreaks() {
			continue
		}
		if n.IsBreaking() || (c.Reader.Uses(note.FromConventional) && !part.hasShipped()) {
			notes = append(notes, n)
		}
	}
	return notes
}

// partReader returns a function that gives the note of one commit (a part) inside the pull request ch, and reports
// whether it has one. In a bot's dependency update only the subject is read, since the rest of the message quotes the
// dependency's release notes.
func (c *collector) partReader(ch *change) func(part *commit) (note.Note, bool) {
	bodiesAreCopied := ch.isDependencyUpdateByBot()
	return func(part *commit) (note.Note, bool) {
		if bodiesAreCopied {
			return c.Reader.OfPart(part.title, "")
		}
		return c.Reader.OfPart(part.title, part.Body)
	}
}

// asUpkeepIfAutomation reclassifies the notes from a change's title as maintenance (upkeep) if the change touches only
// CI files, such as workflows. "Fix the release job" is then no bug fix for users, whatever its wording suggests.
func (c *collector) asUpkeepIfAutomation(ch *change, notes []note.Note) []note.Note {
	if !ch.touchesOnlyAutomation() {
		return notes
	}
	return c.Reader.AsAutomation(notes)
}

// commitsReplaceTitle reports whether the notes from a pull request's commits should be listed in place of the note from
// its title. The title must be an ordinary one: not a Conventional Commit, not breaking, and not marked as needing no
// entry. One of the commits must also be of a kind at least as important, so that "fix: typo" does not replace
// "Add a resource".
func commitsReplaceTitle(fromCommits []note.Note, title note.Note) bool {
	if title.Source != note.FromTitle || title.Kind == note.None || title.IsBreaking() {
		return false
	}
	return hasAsImportant(fromCommits, title)
}

// hasAsImportant reports whether one of some notes is of a kind at least as important as another note's (a lower Rank).
func hasAsImportant(notes []note.Note, other note.Note) bool {
	return slices.ContainsFunc(notes, func(n note.Note) bool { return n.Kind.Rank() <= other.Kind.Rank() })
}
