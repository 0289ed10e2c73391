package collect

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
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
			c.leaveOut(ch.label(), reasonOtherPaths)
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
		} else if slices.ContainsFunc(part.files, c.belongsToAnyProject) {
			ch.otherProjectParts = append(ch.otherProjectParts, part)
		}
	}
	ch.parts = own
}

// countsForProject reports whether a commit touches the project's files, after changelog.exclude.paths. If that leaves
// it no file in any project, the excluded files decide, so that an exclusion never hides a break from every project.
func (c *collector) countsForProject(commit *commit) bool {
	files := lists.Reject(commit.files, c.isExcludedFile)
	if !slices.ContainsFunc(files, c.belongsToAnyProject) {
		files = commit.files
	}
	return slices.ContainsFunc(files, c.Config.Owns)
}

// isExcludedFile reports whether changelog.exclude.paths matches a file.
func (c *collector) isExcludedFile(file string) bool {
	return slices.ContainsFunc(c.Config.Changelog.Exclude.Paths, func(p config.PathPattern) bool { return p.Matches(file) })
}

// belongsToAnyProject reports whether a file is in the paths of one of the repository's projects.
func (c *collector) belongsToAnyProject(file string) bool {
	return slices.ContainsFunc(c.Config.Projects, func(project config.Project) bool {
		return slices.ContainsFunc(project.Paths, func(path string) bool { return tree.Within(path, file) })
	})
}

// withoutOtherProjectsBreaks removes the breaks of other projects from the notes that describe a pull request as a
// whole, such as those of its title. A break is another project's if only that project's commits declare one, or if the
// pull request has commits of that project and the note has its name as the scope.
func (c *collector) withoutOtherProjectsBreaks(ch *change, notes []note.Note) []note.Note {
	if len(ch.otherProjectParts) == 0 {
		return notes
	}
	noteOf := c.partReader(ch)
	declaresBreak := func(part *commit) bool {
		n, ok := noteOf(part)
		return ok && n.IsBreaking() && !part.isCancelled()
	}
	onlyOthersBreak := slices.ContainsFunc(ch.otherProjectParts, declaresBreak) && !slices.ContainsFunc(ch.parts, declaresBreak)

	return lists.Reject(notes, func(n note.Note) bool {
		return n.IsBreaking() && !c.isProjectsOwnFragment(n) && (onlyOthersBreak || c.isOtherProjectsName(n.Scope))
	})
}

// isOtherProjectsName reports whether the config has a project of that name, other than the one being released.
func (c *collector) isOtherProjectsName(name string) bool {
	hasName := func(project config.Project) bool { return project.Name == name }
	return name != c.Config.Project.Name && slices.ContainsFunc(c.Config.Projects, hasName)
}

// sharedPullNotes returns this project's notes for a pull request that also has commits of other projects, given the
// notes of its title. It reports false if the title serves as it does for any pull request. The project's own commits
// speak instead if they are all Conventional Commits, or if the title tells of another project.
func (c *collector) sharedPullNotes(ch *change, fromTitle []note.Note) ([]note.Note, bool) {
	needsNoEntry := note.NeedsNoEntry(ch.title(), ch.pull.Labels)
	ownOfTitle := c.withoutOtherProjectsBreaks(ch, fromTitle)
	parts := lists.Reject(ch.parts, (*commit).isCancelled)

	noteOf := c.partReader(ch)
	hasNote := func(part *commit) bool {
		_, ok := noteOf(part)
		return ok
	}
	isOthersScope := func(n note.Note) bool { return c.isOtherProjectsName(n.Scope) }
	titleIsOthers := len(ownOfTitle) < len(fromTitle) || slices.ContainsFunc(fromTitle, isOthersScope)
	commitsSuffice := len(parts) > 0 && lists.All(parts, hasNote) && !needsNoEntry
	if !titleIsOthers && !commitsSuffice {
		return nil, false
	}

	// Commits in plain words are often work in progress, so they are listed only where there is nothing else.
	notes := c.innerCommitNotes(ch)
	if len(notes) == 0 {
		for _, part := range parts {
			notes = append(notes, c.Reader.OfChange(part.title, "", nil, true)...)
		}
	}
	chosen, _ := changelog.Choose(notes, lists.Filter(ownOfTitle, note.Note.IsBreaking))
	return chosen, true
}
