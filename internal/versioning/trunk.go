package versioning

import (
	"context"
	"errors"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// IsTrunkName reports whether a branch has one of the usual names of a trunk, where work goes on between releases.
func IsTrunkName(branch string) bool {
	return slices.Contains([]string{"main", "master", "trunk", "develop"}, branch)
}

// trunkTips holds the latest commits of each trunk, by the branch's name.
// A trunk has several where the local branch and those of the remotes differ.
type trunkTips map[string][]string

// all lists the latest commits of every trunk together.
func (t trunkTips) all() []string {
	var commits []string
	for _, tips := range t {
		commits = append(commits, tips...)
	}
	return commits
}

// trunks finds the repository's trunks, both local and on the remotes. Besides those with
// a usual name such as "main", a remote's default branch is one, unless it is named like a release branch.
func (h History) trunks(ctx context.Context) (trunkTips, error) {
	branches, err := h.Repo.Branches(ctx)

	isTrunk := map[string]bool{}
	for _, branch := range branches {
		if IsTrunkName(branch.Name) || (branch.IsDefault && ParseLine(branch.Name) == nil) {
			isTrunk[branch.Name] = true
		}
	}

	tips := trunkTips{}
	for _, branch := range branches {
		if isTrunk[branch.Name] && !slices.Contains(tips[branch.Name], branch.Commit) {
			tips[branch.Name] = append(tips[branch.Name], branch.Commit)
		}
	}
	return tips, err
}

// IsOnTrunk reports whether a commit was made on a trunk such as main, rather than merged into it later.
func (h History) IsOnTrunk(ctx context.Context, commit string) (bool, error) {
	trunks, err := h.trunks(ctx)
	if err != nil {
		return false, err
	}

	for _, tip := range trunks.all() {
		mainLine, err := h.Repo.MainLine(ctx, commit, tip)
		if err != nil {
			return false, err
		}
		if slices.Contains(mainLine, commit) {
			return true, nil
		}
	}
	return false, nil
}

// LeadsOffTrunk reports whether a commit is on a side branch that has not been
// merged: the repository has a trunk such as main, and no trunk descends from the commit.
func (h History) LeadsOffTrunk(ctx context.Context, commit string) (bool, error) {
	trunks, err := h.trunks(ctx)
	if len(trunks) == 0 {
		return false, err
	}

	leftTrunkAt, err := h.lastSharedWithTrunks(ctx, commit, trunks)
	return leftTrunkAt != commit, err
}

// lastSharedWithTrunks returns the latest commit in a commit's history that one of the trunks has too, or "" for none.
func (h History) lastSharedWithTrunks(ctx context.Context, commit string, trunks trunkTips) (string, error) {
	shared, err := h.Repo.MergeBase(ctx, commit, trunks.all()...)
	if errors.Is(err, git.ErrNoMergeBase) {
		return "", nil
	}
	return shared, err
}
