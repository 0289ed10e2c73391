package versioning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// History is a repository's commits and tags.
type History struct {
	Repo git.Repo
	// GitHub, unless nil, answers in place of a clone that is shallow or absent.
	GitHub *github.Client
}

// HistoryOf is the clone's own history if it is whole and holds the commits, and otherwise GitHub's. client may be nil.
func HistoryOf(ctx context.Context, repo git.Repo, client *github.Client, commits ...string) History {
	// A shallow clone could name an ancestor that is not the best one.
	shallow, err := repo.IsShallow(ctx)
	if err == nil && !shallow && !slices.ContainsFunc(commits, func(commit string) bool { return !repo.Has(ctx, commit) }) {
		client = nil
	}
	return History{Repo: repo, GitHub: client}
}

func (h History) remote(ctx context.Context) string { return cmp.Or(h.Repo.Remote(ctx), "origin") }

// ResolveBase is the commit that --base names. CI clones have the remote's branches, but no local ones.
func (h History) ResolveBase(ctx context.Context, base string) (string, error) {
	remote := h.remote(ctx)
	for _, ref := range []string{base, "refs/remotes/" + remote + "/" + base} {
		if commit, err := h.Repo.Resolve(ctx, ref); !errors.Is(err, git.ErrUnknownRef) {
			return commit, err
		}
	}
	return "", fmt.Errorf(`--base %s names no commit; if it is a branch, run "git fetch %s %s:refs/remotes/%[2]s/%[3]s"`, base, remote, strings.TrimPrefix(base, remote+"/"))
}

// MergeBase is the commit at which head left base.
func (h History) MergeBase(ctx context.Context, base, head string) (string, error) {
	if h.GitHub != nil {
		return h.GitHub.MergeBase(ctx, base, head)
	}
	commit, err := h.Repo.MergeBase(ctx, base, head)
	if errors.Is(err, git.ErrNoMergeBase) {
		if shallow, _ := h.Repo.IsShallow(ctx); shallow {
			return "", h.tooShallow(ctx, "the merge base")
		}
	}
	return commit, err
}

// RequireCommits fails if a shallow clone lacks commits between since, which may be empty, and head. wanted says what needs them.
func (h History) RequireCommits(ctx context.Context, since, head, wanted string) error {
	cut, err := h.Repo.IsCutOff(ctx, since, head)
	if cut {
		return h.tooShallow(ctx, wanted)
	}
	return err
}

func (h History) tooShallow(ctx context.Context, wanted string) error {
	return fmt.Errorf(`this clone is shallow, so %s cannot be found; run "git fetch --unshallow --tags %s", or give actions/checkout "fetch-depth: 0"`, wanted, h.remote(ctx))
}

// CurrentBranch is the branch whose rules apply to HEAD. CI systems detach HEAD and name the
// branch in a variable; for a pull request that is the branch it is to be merged into.
func (h History) CurrentBranch(ctx context.Context, getenv func(string) string) (string, error) {
	checkedOut, err := h.Repo.CurrentBranch(ctx)
	pushed := ""
	if getenv("GITHUB_REF_TYPE") == "branch" {
		pushed = getenv("GITHUB_REF_NAME")
	}
	return cmp.Or(getenv("GITHUB_BASE_REF"), getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), checkedOut, pushed, getenv("CI_COMMIT_BRANCH")), err
}

// IsTrunkName reports whether a branch has one of the names that work goes on under, between releases.
func IsTrunkName(branch string) bool {
	return slices.Contains([]string{"main", "master", "trunk", "develop"}, branch)
}

// trunks gives the tips of each trunk, here and on the remotes. A remote's default branch is one, whatever its name.
func (h History) trunks(ctx context.Context) (map[string][]string, error) {
	branches, err := h.Repo.Branches(ctx)
	tips := map[string][]string{}
	for _, branch := range branches {
		if IsTrunkName(branch.Name) || branch.IsDefault && ParseLine(branch.Name) == nil {
			tips[branch.Name] = nil
		}
	}
	for _, branch := range branches {
		if known, isTrunk := tips[branch.Name]; isTrunk && !slices.Contains(known, branch.Commit) {
			tips[branch.Name] = append(known, branch.Commit)
		}
	}
	return tips, err
}

// IsOnTrunk reports whether a commit was made on a trunk, rather than merged into it later.
func (h History) IsOnTrunk(ctx context.Context, commit string) (bool, error) {
	trunks, err := h.trunks(ctx)
	for _, tips := range trunks {
		for _, tip := range tips {
			if own, err := h.Repo.MainLine(ctx, commit, tip); err != nil || slices.Contains(own, commit) {
				return err == nil, err
			}
		}
	}
	return false, err
}

// LeadsOffTrunk reports whether there is a trunk, and none descends from a commit.
func (h History) LeadsOffTrunk(ctx context.Context, commit string) (bool, error) {
	trunks, err := h.trunks(ctx)
	if len(trunks) == 0 {
		return false, err
	}
	common, _ := h.Repo.MergeBase(ctx, commit, slices.Concat(slices.Collect(maps.Values(trunks))...)...) // None is an answer too.
	return common != commit, nil
}
