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

// keepOwnParts narrows a pull request's commits (its parts) to those of the project that is being released, so that
// other projects' commits give it no notes. Those move to otherProjectParts, and commits of no project are dropped. A
// commit without files stays, since it can only be about the pull request as a whole.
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

// countsForProject reports whether a commit touches files of the project that is being released, and so belongs in that
// project's changelog.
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

// otherOwnersOfBreak decides whose changelog lists a breaking note n of a pull request that has commits for several
// projects. It returns the names of the other projects that do, or nothing if the break is this project's or n is no
// break. A scope decides first: "feat(sdk)!: …" belongs to the project sdk. Otherwise the break belongs to the projects
// whose own commits declare one, or to all if none does. Each project comes to the same answer, so some project always
// lists the break.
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

// hasOtherProjectsScope reports whether a note is about another project, going by its scope: the "sdk" in "fix(sdk):
// …". That has to be the name of another project for which the pull request ch has commits.
func (c *collector) hasOtherProjectsScope(ch *change, n note.Note) bool {
	if n.Scope == c.Config.Project.Name {
		return false
	}

	touchedProjects := c.projectsOf(ch.nonMergeCommitsOfAllProjects())
	return slices.Contains(touchedProjects, n.Scope)
}

// nonMergeCommitsOfAllProjects lists the commits whose diffs make up a pull request, including those that were set
// aside as other projects'. Merge commits and reverted commits are left out.
func (ch *change) nonMergeCommitsOfAllProjects() []*commit {
	return slices.Concat(ch.editingCommits(), lists.Reject(ch.otherProjectParts, (*commit).isCancelled))
}

// projectsOf returns the names of the repository's projects whose files any of the commits touches.
func (c *collector) projectsOf(commits []*commit) []string {
	var names []string
	for _, project := range c.Config.Projects {
		if slices.ContainsFunc(commits, func(commit *commit) bool { return c.countsFor(project, commit) }) {
			names = append(names, project.Name)
		}
	}
	return names
}

// sharedPullNotes chooses this project's notes for a pull request that also has commits of other projects. fromTitle
// are the notes that its title gives, which may be about one of those projects.
//
// The notes come from this project's commits in two cases: if a note of the title is another project's, or if the
// commits make the title redundant. A note of the title is then kept only if it is this project's, and no commit covers
// it. In any other case it reports false, and the caller uses the title as it does any pull request's.
func (c *collector) sharedPullNotes(ch *change, fromTitle []note.Note) ([]note.Note, bool) {
	ownOfTitle := c.withoutOtherProjectsBreaks(ch, fromTitle)
	ownOfTitle = lists.Reject(ownOfTitle, func(n note.Note) bool { return c.hasOtherProjectsScope(ch, n) })
	hasOtherProjectsNote := len(ownOfTitle) < len(fromTitle)
	if !hasOtherProjectsNote && !c.commitsCoverTitle(ch, fromTitle) {
		return nil, false
	}

	// A break in the title stays unless a commit has the very same words, since its footer may say what users have to do.
	ofAllProjects := c.notesOfParts(ch, ch.nonMergeCommitsOfAllProjects())
	uncoveredOfTitle := lists.Reject(ownOfTitle, func(n note.Note) bool {
		if n.IsBreaking() {
			isSameBreak := func(other note.Note) bool { return other.IsBreaking() && other.Text == n.Text }
			return slices.ContainsFunc(ofAllProjects, isSameBreak)
		}
		return c.isCoveredByCommits(ch, n)
	})
	ofOwnCommits := c.conventionalCommitNotes(ch)
	notes := slices.Concat(uncoveredOfTitle, ofOwnCommits)

	// Commits in plain words are often work in progress, so they are listed only where there is nothing else.
	if len(notes) == 0 {
		for _, part := range lists.Reject(ch.parts, (*commit).isCancelled) {
			const noBody, asPullTitle = "", true
			notes = append(notes, c.Reader.OfChange(part.title, noBody, nil, asPullTitle)...)
		}
	}
	return notes, true
}

// commitsCoverTitle reports whether, in a pull request with commits for several projects, this project's commits can be
// listed in place of the title's notes (fromTitle). Each of them has to give a note, as a Conventional Commit does, and
// each note of the title needs a commit that is as important. It is false for a pull request that is excused from the
// changelog, as by the label skip-changelog, whose commits must not be listed either.
func (c *collector) commitsCoverTitle(ch *change, fromTitle []note.Note) bool {
	parts := lists.Reject(ch.parts, (*commit).isCancelled)
	areConventional := len(parts) > 0 && len(c.notesOfParts(ch, parts)) == len(parts)
	if !areConventional || note.NeedsNoEntry(ch.title(), ch.pull.Labels) {
		return false
	}
	return lists.All(fromTitle, func(n note.Note) bool { return c.isCoveredByCommits(ch, n) })
}

// isCoveredByCommits reports whether the note from the title of a pull request for several projects can be dropped,
// because one of its commits says as much. That commit's note has to be of as important a kind, and need as large a
// version bump. So "fix: typo" does not cover "feat: add queues".
//
// The commits of every project count, apart from merges, since the title may be about any of them. If the title's scope
// names this project, only this project's commits count.
func (c *collector) isCoveredByCommits(ch *change, title note.Note) bool {
	parts := ch.nonMergeCommitsOfAllProjects()
	if title.Scope == c.Config.Project.Name {
		parts = ch.editingCommits()
	}
	largeEnough := lists.Reject(c.notesOfParts(ch, parts), func(n note.Note) bool { return title.Bump.Exceeds(n.Bump) })
	return hasAsImportant(largeEnough, title)
}

// notesOfParts returns the notes of some commits (parts) inside the pull request ch. A commit that is neither a
// Conventional Commit nor marked as a break gives none.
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
