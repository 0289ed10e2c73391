package collect

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
)

// leaveOutOtherProjects drops the changes that belong to other projects of the repository, so that a project's changelog
// lists only its own. A change is kept if one of its commits counts for the project, or if it has a fragment for the
// project. It does nothing unless the repository has several projects.
func (c *collector) leaveOutOtherProjects(ctx context.Context) error {
	if c.Config.Project == nil {
		return nil
	}
	if err := c.readFilesOfChanges(ctx, c.changes); err != nil {
		return err
	}

	var kept []*change
	for _, ch := range c.changes {
		// A fragment that no commit explains may be any project's.
		hasNoCommits := ch.head == nil && len(ch.parts) == 0
		hasOwnCommit := slices.ContainsFunc(ch.editingCommits(), c.countsForProject)
		// release-please gives every project the version that an empty commit asks for.
		isEmpty := lists.All(ch.editingCommits(), func(commit *commit) bool { return len(commit.files) == 0 })
		isForAll := hasNoCommits || (isEmpty && ch.releaseAs().Exists())
		if hasOwnCommit || isForAll || slices.ContainsFunc(ch.fragmentNotes, c.isProjectsOwnFragment) {
			c.keepOwnParts(ch)
			kept = append(kept, ch)
		} else {
			c.leaveOutChange(ch, reasonOtherPaths)
		}
	}
	c.changes = kept
	return nil
}

// keepOwnParts takes out of a pull request the commits that do not count for the project. A commit without files stays,
// since it can only be about the pull request as a whole.
func (c *collector) keepOwnParts(ch *change) {
	var own []*commit
	for _, part := range ch.parts {
		if len(part.files) == 0 || c.countsForProject(part) {
			own = append(own, part)
		} else if slices.ContainsFunc(part.files, c.Config.Projects.AnyOwns) {
			ch.otherProjectParts = append(ch.otherProjectParts, part)
		}
	}
	ch.parts = own
}

// countsForProject reports whether a commit counts for the project that is being released.
func (c *collector) countsForProject(commit *commit) bool {
	return c.countsFor(*c.Config.Project, commit)
}

// countsFor reports whether a commit touches a project's files, after changelog.exclude.paths. If that leaves
// it no file in any project, the excluded files decide, so that an exclusion never hides a break from every project.
func (c *collector) countsFor(project config.Project, commit *commit) bool {
	files := lists.Reject(commit.files, c.Config.Changelog.Exclude.HasPath)
	if !slices.ContainsFunc(files, c.Config.Projects.AnyOwns) {
		files = commit.files
	}
	cfg := c.Config
	cfg.Project = &project
	return slices.ContainsFunc(files, cfg.Owns)
}

// withoutOtherProjectsBreaks removes the breaks of other projects from the notes that describe a pull request as a
// whole, such as those of its title. It warns of each, since only a person can tell whether it concerns this project too.
func (c *collector) withoutOtherProjectsBreaks(ch *change, notes []note.Note) []note.Note {
	const mostShown = 200

	var kept []note.Note
	for _, n := range notes {
		owners := c.otherOwnersOfBreak(ch, n)
		if len(owners) == 0 {
			kept = append(kept, n)
			continue
		}
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s declares a break that is left to %s, and does not count for %s: %q.",
			ch.label(), text.List(owners, "and"), c.Config.Project.Name, text.Brief(text.SingleSpaced(n.Text), mostShown)))
	}
	return kept
}

// otherOwnersOfBreak names the other projects that list a break of a whole pull request in this project's place. That is
// the project in the note's scope, or else those whose commits declare a break. Each project comes to the same answer,
// so one of them always lists the break. The result is empty if this project does, or if the note is no break.
func (c *collector) otherOwnersOfBreak(ch *change, n note.Note) []string {
	if !n.IsBreaking() || len(ch.otherProjectParts) == 0 || c.isProjectsOwnFragment(n) {
		return nil
	}
	if c.hasOtherProjectsScope(ch, n) {
		return []string{n.Scope}
	}

	noteOf := c.partReader(ch)
	declaresBreak := func(part *commit) bool {
		ofPart, ok := noteOf(part)
		return ok && ofPart.IsBreaking() && !part.isCancelled()
	}
	if n.Scope == c.Config.Project.Name || slices.ContainsFunc(ch.parts, declaresBreak) {
		return nil
	}
	return c.projectsOf(lists.Filter(ch.otherProjectParts, declaresBreak))
}

// hasOtherProjectsScope reports whether a note's scope is the name of another project that has commits in a pull request.
func (c *collector) hasOtherProjectsScope(ch *change, n note.Note) bool {
	return n.Scope != c.Config.Project.Name && slices.Contains(c.projectsOf(ch.editingCommitsOfAllProjects()), n.Scope)
}

// editingCommitsOfAllProjects lists the commits that make a pull request's edits, whichever project they count for.
func (ch *change) editingCommitsOfAllProjects() []*commit {
	return slices.Concat(ch.editingCommits(), lists.Reject(ch.otherProjectParts, (*commit).isCancelled))
}

// projectsOf names the projects that any of some commits counts for.
func (c *collector) projectsOf(commits []*commit) []string {
	var names []string
	for _, project := range c.Config.Projects {
		if slices.ContainsFunc(commits, func(commit *commit) bool { return c.countsFor(project, commit) }) {
			names = append(names, project.Name)
		}
	}
	return names
}

// sharedPullNotes returns this project's notes for a pull request that also has commits of other projects, given the
// notes of its title. It reports false if the title serves as it does for any pull request. The project's own commits
// speak instead if the title tells of another project, or if they say all that it does.
func (c *collector) sharedPullNotes(ch *change, fromTitle []note.Note) ([]note.Note, bool) {
	ownOfTitle := c.withoutOtherProjectsBreaks(ch, fromTitle)
	ownOfTitle = lists.Reject(ownOfTitle, func(n note.Note) bool { return c.hasOtherProjectsScope(ch, n) })
	titleIsOthers := len(ownOfTitle) < len(fromTitle)
	if !titleIsOthers && !c.commitsCoverTitle(ch, fromTitle) {
		return nil, false
	}

	// A break in the title stays unless a commit has the very same words, since its footer may say what users have to do.
	ofCommits := c.notesOfParts(ch, ch.editingCommitsOfAllProjects())
	notes := lists.Reject(ownOfTitle, func(n note.Note) bool {
		if n.IsBreaking() {
			return slices.ContainsFunc(ofCommits, func(other note.Note) bool { return other.IsBreaking() && other.Text == n.Text })
		}
		return c.isCoveredByCommits(ch, n)
	})
	notes = append(notes, c.innerCommitNotes(ch)...)

	// Commits in plain words are often work in progress, so they are listed only where there is nothing else.
	if len(notes) == 0 {
		for _, part := range lists.Reject(ch.parts, (*commit).isCancelled) {
			notes = append(notes, c.Reader.OfChange(part.title, "", nil, true)...)
		}
	}
	return notes, true
}

// commitsCoverTitle reports whether the project's commits in a shared pull request can be listed in place of its title.
// They all have to be Conventional Commits, and nothing that the title tells may be lost.
func (c *collector) commitsCoverTitle(ch *change, fromTitle []note.Note) bool {
	parts := lists.Reject(ch.parts, (*commit).isCancelled)
	areConventional := len(parts) > 0 && len(c.notesOfParts(ch, parts)) == len(parts)
	if !areConventional || note.NeedsNoEntry(ch.title(), ch.pull.Labels) {
		return false
	}
	return lists.All(fromTitle, func(n note.Note) bool { return c.isCoveredByCommits(ch, n) })
}

// isCoveredByCommits reports whether a shared pull request has a commit that is as important as a note of its title, and
// needs as large a bump. So "fix: typo" does not stand for "feat: add queues". The commit may be another project's, which
// the title is then about, unless the note has this project's name as its scope.
func (c *collector) isCoveredByCommits(ch *change, title note.Note) bool {
	parts := ch.editingCommitsOfAllProjects()
	if title.Scope == c.Config.Project.Name {
		parts = ch.editingCommits()
	}
	largeEnough := lists.Reject(c.notesOfParts(ch, parts), func(n note.Note) bool { return title.Bump.Exceeds(n.Bump) })
	return hasAsImportant(largeEnough, title)
}

// notesOfParts returns the notes of those of some commits in a pull request that have one.
func (c *collector) notesOfParts(ch *change, parts []*commit) []note.Note {
	noteOf := c.partReader(ch)
	var notes []note.Note
	for _, part := range parts {
		if n, ok := noteOf(part); ok {
			notes = append(notes, n)
		}
	}
	return notes
}
