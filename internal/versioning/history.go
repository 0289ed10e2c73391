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

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// History is a repository's commits and tags.
type History struct {
	Repo git.Repo
	// GitHub, unless nil, answers in place of a clone that is shallow or absent.
	GitHub *github.Client
}

// HistoryOf chooses where questions about tags and ancestry are answered. It uses the clone alone if that is not
// shallow and holds the given commits. Otherwise, as is usual in CI, the History asks GitHub, unless client is nil.
func HistoryOf(ctx context.Context, repo git.Repo, client *github.Client, commits ...string) History {
	// A shallow clone could name an ancestor that is not the best one, even if it holds the commits.
	shallow, err := repo.IsShallow(ctx)
	isComplete := err == nil && !shallow
	isInClone := func(commit string) bool { return repo.Has(ctx, commit) }
	if isComplete && lists.All(commits, isInClone) {
		return History{Repo: repo}
	}
	return History{Repo: repo, GitHub: client}
}

// remoteName returns the remote that the user would fetch from, or "origin" if the clone has none.
func (h History) remoteName(ctx context.Context) string { return cmp.Or(h.Repo.Remote(ctx), "origin") }

// ResolveBase returns the commit that the value of --base names. For "main" it also
// tries "origin/main", since CI clones have the remote's branches but no local ones.
func (h History) ResolveBase(ctx context.Context, base string) (string, error) {
	remote := h.remoteName(ctx)
	for _, ref := range []string{base, "refs/remotes/" + remote + "/" + base} {
		commit, err := h.Repo.Resolve(ctx, ref)
		if !errors.Is(err, git.ErrUnknownRef) {
			return commit, err
		}
	}

	branch := strings.TrimPrefix(base, remote+"/")
	refspec := branch + ":refs/remotes/" + remote + "/" + branch
	fetch := fmt.Sprintf(`"git fetch %s %s"`, remote, refspec)
	advice := "if it is a branch, run " + fetch

	trunks, _ := h.trunks(ctx) // They only improve the advice.
	if IsTrunkName(branch) && len(trunks) > 0 && trunks[branch] == nil {
		names := text.List(slices.Sorted(maps.Keys(trunks)), "or")
		advice = fmt.Sprintf("the trunk here is %s, so pass that (or, if %s has %s too, run %s)", names, remote, branch, fetch)
	}
	return "", fmt.Errorf("--base %s names no commit; %s", base, advice)
}

// MergeBase returns the commit at which head branched off from base.
// If a shallow clone does not reach back that far, the error says what to fetch.
func (h History) MergeBase(ctx context.Context, base, head string) (string, error) {
	if h.GitHub != nil {
		return h.GitHub.MergeBase(ctx, base, head)
	}

	commit, err := h.Repo.MergeBase(ctx, base, head)
	if errors.Is(err, git.ErrNoMergeBase) {
		shallow, _ := h.Repo.IsShallow(ctx)
		if shallow {
			return "", h.shallowCloneError(ctx, "the merge base")
		}
	}
	return commit, err
}

// RequireCommits fails if a shallow clone lacks any commit between since and head. An empty since
// means all of head's history. wanted names, for the error, what cannot be found without them.
func (h History) RequireCommits(ctx context.Context, since, head, wanted string) error {
	isCutOff, err := h.Repo.IsCutOff(ctx, since, head)
	if isCutOff {
		return h.shallowCloneError(ctx, wanted)
	}
	return err
}

// shallowCloneError says that something, such as "the merge base",
// cannot be found in a shallow clone, and how to get the whole history.
func (h History) shallowCloneError(ctx context.Context, wanted string) error {
	return fmt.Errorf("this clone is shallow, so %s cannot be found; "+
		`run "git fetch --unshallow --tags %s", or give actions/checkout "fetch-depth: 0"`, wanted, h.remoteName(ctx))
}

// CurrentBranch returns the branch whose rules apply to HEAD. For a pull request that is the branch which it
// is to be merged into. GitHub Actions and GitLab CI detach HEAD, and name the branch in a variable instead.
func (h History) CurrentBranch(ctx context.Context, getenv func(string) string) (string, error) {
	mergeTarget := cmp.Or(getenv("GITHUB_BASE_REF"), getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"))
	checkedOut, err := h.Repo.CurrentBranch(ctx)

	pushedOnGitHub := ""
	if getenv("GITHUB_REF_TYPE") == "branch" {
		pushedOnGitHub = getenv("GITHUB_REF_NAME")
	}
	pushedOnGitLab := getenv("CI_COMMIT_BRANCH")
	return cmp.Or(mergeTarget, checkedOut, pushedOnGitHub, pushedOnGitLab), err
}
