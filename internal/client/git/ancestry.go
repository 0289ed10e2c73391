package git

import (
	"context"
	"errors"
	"strings"
)

// ErrNoMergeBase marks two commits with no common ancestor in the repository.
var ErrNoMergeBase = errors.New("no common ancestor")

// MainLine lists the commits from tip back to and including since. It follows
// only first parents, so it leaves out what was merged in from other branches.
func (r Repo) MainLine(ctx context.Context, since, tip string) ([]string, error) {
	parentsOfSince := since + "^@"
	return r.outputLines(ctx, "rev-list", "--first-parent", tip, "--not", parentsOfSince)
}

// MergeBase returns the best common ancestor of commit and another commit. Given several others, it returns the best
// ancestor that commit shares with any of them, as "git merge-base" does. If there is none, the error is
// ErrNoMergeBase.
func (r Repo) MergeBase(ctx context.Context, commit string, others ...string) (string, error) {
	out, err := r.output(ctx, append([]string{"merge-base", "--end-of-options", commit}, others...)...)
	if exitStatus(err) == statusNotFound {
		return "", ErrNoMergeBase
	}
	return strings.TrimSpace(string(out)), err
}

// Reaches reports whether commit is tip or one of its ancestors. It is false when git cannot tell.
func (r Repo) Reaches(ctx context.Context, tip, commit string) bool {
	_, err := r.output(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

// IsShallow reports whether the clone lacks part of its history.
func (r Repo) IsShallow(ctx context.Context) (bool, error) {
	out, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(string(out)) == "true", err
}

// IsCutOff reports whether a shallow clone lacks part of the history between since and head.
// An empty since means all of head's history.
func (r Repo) IsCutOff(ctx context.Context, since, head string) (bool, error) {
	shallow, err := r.IsShallow(ctx)
	if !shallow || since == "" {
		return shallow, err
	}

	// The commits at which a clone is cut look as if they had no parents.
	roots, err := r.outputLines(ctx, "rev-list", "--max-parents=0", "--end-of-options", head, "^"+since, "--")
	return len(roots) > 0, err
}

// SameFiles reports whether two commits, given by their hashes,
// hold exactly the same files. It is false when git cannot tell.
func (r Repo) SameFiles(ctx context.Context, a, b string) bool {
	trees, _ := r.outputLines(ctx, "rev-parse", a+"^{tree}", b+"^{tree}")
	return len(trees) == 2 && trees[0] == trees[1]
}
