package collect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// change is a pull request, a commit outside any, or a fragment that no commit of the range explains.
type change struct {
	number int
	// head is the squash, the merge or the lone commit. A rebased pull request has only parts.
	head      *commit
	parts     []*commit
	pull      github.MergedPull
	fragments []note.Note
	// entries are the list items that the change added to the changelog.
	entries []string
	// files are those that it touches, where the config asks about them.
	files []string
	// anothers are the notes that it added for another of changie's projects.
	anothers []note.Note
}

func (c *commit) label() string {
	if c.number() > 0 {
		return "#" + strconv.Itoa(c.number())
	}
	return changelog.ShortHash(c.Hash)
}

func (ch *change) label() string {
	switch {
	case ch.number > 0:
		return "#" + strconv.Itoa(ch.number)
	case ch.head != nil:
		return ch.head.label()
	case len(ch.fragments) > 0:
		return ch.fragments[0].File
	}
	return ""
}

// describe picks a change's notes from its best source.
func (c *collector) describe(ch *change) {
	chosen, passedOver := changelog.Choose(ch.fragments, c.bodyNotes(ch), c.titleNotes(ch))
	if len(ch.anothers) > 0 && len(ch.fragments) == 0 {
		// The other project tells of the change, but a break that it does not own up to may be this one's.
		if chosen = slices.DeleteFunc(chosen, func(n note.Note) bool {
			return !n.IsBreaking() || slices.ContainsFunc(ch.anothers, note.Note.IsBreaking)
		}); len(chosen) == 0 {
			c.leaveOut(ch.label(), reasonAnothers)
			return
		}
	}
	for _, n := range passedOver {
		if n.Source == note.FromBody && n.Kind != note.None && !slices.ContainsFunc(chosen, func(kept note.Note) bool { return changelog.SameWords(kept, n) }) {
			c.leaveOut("the description of "+ch.label(), reasonSuperseded)
			break
		}
	}
	had, reason := len(c.Notes), c.whyNoNote()
	excluded := ch.asExcluded().ExcludedBy(c.Config.Changelog.Exclude)
	for _, n := range chosen {
		switch isListed := c.Lists == nil && n.Kind != note.None || c.Lists != nil && c.Lists(n); {
		case !isListed && n.Kind == note.None:
			reason = reasonNotNeeded
		case !isListed:
			reason = reasonUnlisted
		case excluded != "" && n.Kind != note.Breaking:
			reason = reasonExcluded + excluded
		default:
			if n.Kind == note.None {
				n.Kind = note.Other
			}
			c.Notes = append(c.Notes, ch.credit(n))
		}
	}
	if len(c.Notes) == had && ch.label() != "" {
		c.leaveOut(ch.label(), reason)
	}
}

func (c *collector) whyNoNote() string {
	switch {
	case len(c.Reader.Sources) > 0:
		return reasonSourceOff
	case c.Reader.KeepsFragments:
		return reasonNoFragment
	}
	return reasonNoNote
}

func (ch *change) title() string {
	if ch.head == nil {
		return ch.pull.Title
	}
	return cmp.Or(ch.head.title, ch.pull.Title, ch.head.fallbackTitle())
}

func (ch *change) asExcluded() changelog.Change {
	described := changelog.Change{Title: ch.title(), Authors: []string{ch.author()}, Labels: ch.pull.Labels, Files: ch.files}
	// A merge's author only merged it, so the first of its commits tells.
	if commits := ch.commits(); len(commits) > 0 {
		described.Authors = append(described.Authors, commits[0].AuthorName, commits[0].AuthorEmail)
	}
	return described
}

// credit adds the pull request, or else the commit, and the author.
func (ch *change) credit(n note.Note) note.Note {
	switch {
	case len(n.Numbers) > 0:
	case ch.number > 0:
		n.Numbers = []int{ch.number}
	case ch.head != nil:
		n.Commits = []string{ch.head.Hash}
	}
	if ch.head != nil {
		n.Commit = ch.head.Hash
	}
	if author := ch.author(); author != "" {
		n.Authors = []string{author}
	}
	if n.Labels = ch.pull.Labels; n.Source.IsPlain() {
		n.Entries = ch.entries
	}
	return n
}

func (ch *change) author() string {
	if ch.pull.Author == "" && ch.head != nil {
		return ch.head.login()
	}
	return ch.pull.Author
}

// isBotsUpdate marks messages and descriptions that copy other projects' release notes, in whatever form.
func (ch *change) isBotsUpdate() bool {
	return slices.ContainsFunc(ch.asExcluded().Authors, changelog.IsBot) && (note.IsUpdate(ch.title()) || strings.Contains(ch.title(), "(deps"))
}

// bodyNotes reads the pull request's description, or the copy that a commit's message keeps.
func (c *collector) bodyNotes(ch *change) []note.Note {
	if ch.isBotsUpdate() {
		return nil
	}
	notes, problems := c.Reader.ReadBody("the description of "+ch.label(), ch.pull.Body)
	c.Problems = append(c.Problems, problems...)
	if len(notes) > 0 {
		return changelog.WithLabels(notes, ch.pull.Labels)
	}
	for _, one := range ch.commits() {
		found, problems := c.Reader.ReadBody("the message of "+changelog.ShortHash(one.Hash), one.Body)
		notes = append(notes, found...)
		// A message cannot be corrected, so its faults fail nothing.
		for _, problem := range problems {
			c.Warnings = append(c.Warnings, problem.String())
		}
	}
	return changelog.WithLabels(notes, ch.pull.Labels)
}

func (ch *change) commits() []*commit {
	live := slices.DeleteFunc(slices.Clone(ch.parts), func(part *commit) bool { return part.undone() != nil })
	if ch.head != nil {
		live = append(live, ch.head)
	}
	return live
}

// titleNotes is the change's title or, where that is no Conventional Commit and its commits are, those.
func (c *collector) titleNotes(ch *change) []note.Note {
	bodies, isBotsUpdate := []string{""}, ch.isBotsUpdate()
	if !isBotsUpdate {
		if bodies = []string{ch.pull.Body}; ch.head != nil {
			bodies = []string{ch.head.Body, cmp.Or(ch.pull.Body, ch.head.Body)}
		}
	}
	var titled, inner []note.Note
	for _, body := range slices.Compact(bodies) {
		if titled = c.Reader.OfChange(ch.title(), body, ch.pull.Labels, ch.number > 0); slices.ContainsFunc(titled, note.Note.IsBreaking) {
			break
		}
	}
	for _, part := range ch.commits() {
		body := part.Body
		if isBotsUpdate {
			body = ""
		}
		n, ok := c.Reader.OfPart(part.title, body)
		if ok && part != ch.head && n.Kind != note.None && (c.Reader.Uses(note.FromConventional) || n.IsBreaking()) {
			inner = append(inner, n)
		}
	}
	if len(titled) == 1 && titled[0].Source == note.FromTitle && titled[0].Kind != note.None && titled[0].Kind != note.Breaking && speakFor(inner, titled[0]) {
		return inner
	}
	chosen, _ := changelog.Choose(titled, inner)
	return chosen
}

// speakFor reports whether a pull request's commits tell of a change as large as its title does.
// A "fix: typo" inside "Add a resource" does not.
func speakFor(inner []note.Note, title note.Note) bool {
	return slices.ContainsFunc(inner, func(n note.Note) bool { return n.Kind.Rank() <= title.Kind.Rank() })
}
