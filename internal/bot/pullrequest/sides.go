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
	// afterWithDiskEdits is the working tree, which has what earlier workflow steps generated, if the commit of after is
	// checked out and trusted. Otherwise it is the same as after.
	afterWithDiskEdits *tree.Tree
}

// known reports whether the repository's files without and with the pull request were found.
func (s sides) known() bool { return s.before != nil }

// findSides gets the repository's files before and after the pull request, from the clone or else from GitHub. If the
// pull request is checked out and trusted, it also reads the working tree, so that generated schemas are compared too.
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

	found := sides{before: before, after: after, afterWithDiskEdits: after}
	// An earlier step of the workflow may have generated a schema on disk.
	if afterCommit == j.clone.Head && j.Head == "" && !j.distrustsHead() {
		found.afterWithDiskEdits, err = tree.Working(ctx, j.clone.Repo)
	}
	return found, err
}

// commitsToCompare picks two commits that differ only by the pull request's changes. Comparing the head with the tip of
// the base branch would be wrong, since everything that the base has gained meanwhile would look removed. So it uses a
// merge queue's commits, or GitHub's test merge and its first parent, or else the merge base and the head.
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

// baseOfTestMerge returns the first parent of the test merge, the commit in which GitHub merges the pull request into
// its base branch for a pull_request event. The two differ by exactly the pull request's changes. ok is false if the
// test merge should not be used: the job has checked out the head itself, --base names another base, or the merge is
// unavailable or is of another head.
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

// history returns an object that answers questions about ancestry and tags. It uses the clone if that has the full
// history of the given commits, and otherwise GitHub, since a workflow's clone is usually shallow.
func (j job) history(ctx context.Context, commits ...string) versioning.History {
	return versioning.HistoryOf(ctx, j.clone.Repo, j.Client, commits...)
}

// mergeBase returns the commit at which the pull request's head branched off its base branch. If neither the clone nor
// the server's comparison can tell, it falls back to the merge base that Gitea records on the pull request. That is
// valid only if --base was not given, and the pull request still has the head and base under review.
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
