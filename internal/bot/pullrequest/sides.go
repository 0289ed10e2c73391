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

func (s sides) known() bool { return s.before != nil }

func (r *run) findSides(ctx context.Context) (found sides, err error) {
	before, after, err := r.commits(ctx)
	if err != nil {
		return sides{}, err
	}
	if found.before, err = r.clone.Tree(ctx, before); err != nil {
		return sides{}, err
	}
	if found.after, err = r.clone.Tree(ctx, after); err != nil {
		return sides{}, err
	}
	if found.current = found.after; after == r.clone.Head && r.Head == "" && !r.untrusted() {
		found.current, err = tree.Working(ctx, r.clone.Repo)
	}
	return found, err
}

// commits picks two commits that differ by the pull request alone. The base branch's tip
// will not do against the head: all that it gained since would seem to be removed.
func (r *run) commits(ctx context.Context) (before, after string, err error) {
	base, head := r.pull.BaseSHA, r.pull.HeadSHA
	if base == "" || head == "" {
		return "", "", errors.New("the pull request's base and head commits are not known")
	}
	if r.event.Name == actions.MergeGroup {
		return base, head, nil
	}
	if r.event.Name == actions.PullRequest && r.Base == "" && r.clone.Head != head && r.event.SHA != "" {
		// Where the test merge is gone or is of another head, the merge base serves.
		if parents, err := r.parents(ctx, r.event.SHA); err == nil && len(parents) == 2 && parents[1] == head {
			return parents[0], r.event.SHA, nil
		}
	}
	before, err = r.mergeBase(ctx)
	return before, head, err
}

func (r *run) parents(ctx context.Context, commit string) ([]string, error) {
	if r.Client == nil || r.clone.Repo.Has(ctx, commit) {
		return r.clone.Repo.Parents(ctx, commit)
	}
	return r.Client.Parents(ctx, commit)
}

// history is the clone's, if that has all that leads to the commits, and otherwise GitHub's.
func (r *run) history(ctx context.Context, commits ...string) versioning.History {
	return versioning.HistoryOf(ctx, r.clone.Repo, r.Client, commits...)
}

func (r *run) mergeBase(ctx context.Context) (string, error) {
	commit, err := r.history(ctx, r.pull.BaseSHA, r.pull.HeadSHA).MergeBase(ctx, r.pull.BaseSHA, r.pull.HeadSHA)
	if err == nil {
		return commit, nil
	}
	if r.Client != nil && r.pull.Number != 0 && r.Base == "" {
		if now, pullErr := r.Client.Pull(ctx, r.pull.Number); pullErr == nil && now.MergeBase != "" && !r.isSupersededBy(now) {
			return now.MergeBase, nil
		}
	}
	return "", fmt.Errorf("the merge base of %.12s and %.12s: %w", r.pull.BaseSHA, r.pull.HeadSHA, err)
}
