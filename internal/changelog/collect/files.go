package collect

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// automationPaths are where hosts and CI services look for a repository's workflows and settings.
var automationPaths = []string{".github", ".gitea", ".forgejo", ".gitlab", ".gitlab-ci.yml", ".circleci"}

// readFiles fills in each commit's list of the files that it touches, unless that was read before. A commit without any
// gets an empty list, since nil means "not read yet". It runs git once at most.
func (c *collector) readFiles(ctx context.Context, commits []*commit) error {
	unread := lists.Filter(commits, func(commit *commit) bool { return commit.files == nil })
	edits, err := c.repo.FileChangesOf(ctx, hashesOf(unread))
	if err != nil {
		return err
	}

	editsOf := lists.ByKey(edits, func(edit git.FileChange) string { return edit.Commit })
	for _, commit := range unread {
		commit.files = []string{}
		for _, edit := range editsOf[commit.Hash] {
			commit.files = append(commit.files, edit.Path)
		}
	}
	return nil
}

// editingCommits lists the commits whose diffs make up a change. It leaves out merge commits, which only repeat the
// edits of the commits that they merge.
func (ch *change) editingCommits() []*commit { return lists.Reject(ch.commits(), (*commit).isMerge) }

// readFilesOfChanges fills in the lists of touched files for the commits of some changes, with one run of git.
func (c *collector) readFilesOfChanges(ctx context.Context, changes []*change) error {
	commitsOfEach := lists.Map(changes, (*change).editingCommits)
	return c.readFiles(ctx, slices.Concat(commitsOfEach...))
}

// readTouchedFiles records on changes which of the project's files they touch. That serves to apply
// changelog.exclude.paths, and to recognise a change that touches only CI files (automationPaths). Without that
// setting, it saves time by reading only the changes that touch some CI file.
func (c *collector) readTouchedFiles(ctx context.Context) error {
	changes := c.changes
	if len(c.Config.Changelog.Exclude.Paths) == 0 {
		edits, err := c.repo.FileChanges(ctx, c.From, c.To, automationPaths...)
		if err != nil {
			return err
		}
		changes = lists.Distinct(edits, func(edit git.FileChange) *change { return c.changeOfHash(edit.Commit) })
		changes = lists.Reject(changes, func(ch *change) bool { return ch == nil })
	}
	if err := c.readFilesOfChanges(ctx, changes); err != nil {
		return err
	}

	for _, ch := range changes {
		for _, commit := range ch.editingCommits() {
			ch.files = append(ch.files, lists.Filter(commit.files, c.Config.Owns)...)
		}
	}
	return nil
}

// touchesOnlyAutomation reports whether all of a change's files are the repository's workflows and the like, which its
// users never get. It is false if the files are not known.
func (ch *change) touchesOnlyAutomation() bool {
	isAutomation := func(file string) bool {
		return slices.ContainsFunc(automationPaths, func(path string) bool { return tree.Within(path, file) })
	}
	return len(ch.files) > 0 && lists.All(ch.files, isAutomation)
}
