package git

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// ErrNoMergeBase marks two commits with no common ancestor in the repository.
var ErrNoMergeBase = errors.New("no common ancestor")

// lines runs git and splits its output, which must hold nothing but ref names and hashes.
func (r Repo) lines(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.output(ctx, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), err
}

func (r Repo) refNames(ctx context.Context, filters ...string) ([]string, error) {
	return r.lines(ctx, append([]string{"for-each-ref", "--format=%(refname:lstrip=2)"}, filters...)...)
}

// Tags lists every tag's name.
func (r Repo) Tags(ctx context.Context) ([]string, error) {
	return r.refNames(ctx, "refs/tags")
}

// TagsReachable lists the tags on a commit and on its ancestors.
func (r Repo) TagsReachable(ctx context.Context, commit string) ([]string, error) {
	return r.refNames(ctx, "--merged="+commit, "refs/tags")
}

// TagsAt lists the tags on a commit.
func (r Repo) TagsAt(ctx context.Context, commit string) ([]string, error) {
	return r.refNames(ctx, "--points-at="+commit, "refs/tags")
}

// IsOnMainLine reports whether a ref reaches a commit by first parents alone, and so not through a merge of another branch.
func (r Repo) IsOnMainLine(ctx context.Context, ref, commit string) (bool, error) {
	tip, err := r.Resolve(ctx, ref)
	if err != nil {
		return false, err
	}
	commits, err := r.lines(ctx, "rev-list", "--first-parent", tip, "--not", commit+"^@")
	return slices.Contains(commits, commit), err
}

// CurrentBranch is the branch that is checked out, and empty for a detached HEAD.
func (r Repo) CurrentBranch(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "branch", "--show-current")
	return strings.TrimSpace(string(out)), err
}

// Remotes lists the remotes' names.
func (r Repo) Remotes(ctx context.Context) ([]string, error) {
	return r.lines(ctx, "remote")
}

// MergeBase is the best common ancestor of two commits.
func (r Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	out, err := r.output(ctx, "merge-base", "--end-of-options", a, b)
	if exitStatus(err) == 1 {
		return "", ErrNoMergeBase
	}
	return strings.TrimSpace(string(out)), err
}

// IsShallow reports whether the clone lacks part of its history.
func (r Repo) IsShallow(ctx context.Context) (bool, error) {
	out, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(string(out)) == "true", err
}

// IsCutOff reports whether a shallow clone lacks part of the history between since and head.
// An empty since means all of head's history.
func (r Repo) IsCutOff(ctx context.Context, since, head string) (bool, error) {
	if shallow, err := r.IsShallow(ctx); !shallow || since == "" {
		return shallow, err
	}
	// The commits at which a clone is cut look as if they had no parents.
	roots, err := r.lines(ctx, "rev-list", "--max-parents=0", "--end-of-options", head, "^"+since, "--")
	return len(roots) > 0, err
}
