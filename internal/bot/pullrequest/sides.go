package pullrequest

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// sides are the repository without and with the pull request.
type sides struct {
	before, after *tree.Tree
	// current is after with what earlier steps have changed on disk, where that commit is checked out and trusted.
	current *tree.Tree
}

// known reports whether the repository's files without and with the pull request were found.
func (s sides) known() bool { return s.before != nil }

// findSides gets the repository's files without and with the pull request, from the clone or else from GitHub.
func (j job) findSides(ctx context.Context) (sides, error) {
	beforeCommit, afterCommit, err := j.commitsToCompare(ctx)
	if err != nil {
		return sides{}, err
	}
	before, err := j.clone.Tree(ctx, beforeCommit)
	if err != nil {
		return sides{}, err
	}
	after, err := j.clone.Tree(ctx, afterCommit)
	if err != nil {
		return sides{}, err
	}

	found := sides{before: before, after: after, current: after}
	// An earlier step of the workflow may have generated a schema on disk.
	if afterCommit == j.clone.Head && j.Head == "" && !j.distrustsHead() {
		found.current, err = tree.Working(ctx, j.clone.Repo)
	}
	return found, err
}

// commitsToCompare picks two commits that differ by the pull request alone. The base branch's tip
// will not do against the head: all that the branch has gained since would seem to be removed.
func (j job) commitsToCompare(ctx context.Context) (before, after string, err error) {
	base, head := j.pull.BaseSHA, j.pull.HeadSHA
	if base == "" || head == "" {
		return "", "", errors.New("the pull request's base and head commits are not known")
	}
	// The merge queue has made its head by putting the pull request on its base.
	if j.event.Name == actions.MergeGroup {
		return base, head, nil
	}
	if parent, ok := j.baseOfTestMerge(ctx); ok {
		return parent, j.event.SHA, nil
	}

	mergeBase, err := j.mergeBase(ctx)
	return mergeBase, head, err
}

// baseOfTestMerge gives the first parent of the test merge, which GitHub makes of the pull request and its
// base branch for a pull_request event. It reports false if that merge is not to be compared: the job
// has checked out the head itself or names another base, or the merge is gone or is of another head.
func (j job) baseOfTestMerge(ctx context.Context) (commit string, ok bool) {
	hasTestMerge := j.event.Name == actions.PullRequest && j.event.SHA != ""
	if !hasTestMerge || j.Base != "" || j.clone.Head == j.pull.HeadSHA {
		return "", false
	}
	parents, err := j.parents(ctx, j.event.SHA)
	if err != nil || len(parents) != 2 || parents[1] != j.pull.HeadSHA {
		return "", false
	}
	return parents[0], true
}

// parents lists a commit's parents. It asks GitHub only if the clone lacks the commit.
func (j job) parents(ctx context.Context, commit string) ([]string, error) {
	if j.Client == nil || j.clone.Repo.Has(ctx, commit) {
		return j.clone.Repo.Parents(ctx, commit)
	}
	return j.Client.Parents(ctx, commit)
}

// history answers questions about commits and tags: from the clone,
// if that has all that leads to the given commits, and otherwise from GitHub.
func (j job) history(ctx context.Context, commits ...string) versioning.History {
	return versioning.HistoryOf(ctx, j.clone.Repo, j.Client, commits...)
}

// mergeBase is the commit at which the pull request's head left its base branch. If the history cannot tell,
// it takes the one that GitHub has on record for the pull request, provided that this is still about the same commits.
func (j job) mergeBase(ctx context.Context) (string, error) {
	base, head := j.pull.BaseSHA, j.pull.HeadSHA
	commit, err := j.history(ctx, base, head).MergeBase(ctx, base, head)
	if err == nil {
		return commit, nil
	}

	if j.Client != nil && j.pull.Number != 0 && j.Base == "" {
		now, pullErr := j.Client.Pull(ctx, j.pull.Number)
		if pullErr == nil && now.MergeBase != "" && !j.isSupersededBy(now) {
			return now.MergeBase, nil
		}
	}
	return "", fmt.Errorf("the merge base of %.12s and %.12s: %w", base, head, err)
}
