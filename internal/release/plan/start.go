package plan

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// findEnd finds the commit and the files that are to be released, and the branch whose rules apply to them.
func (p *Plan) findEnd(ctx context.Context) (err error) {
	request := p.request
	p.Head, err = p.Repo().Resolve(ctx, request.headName())
	if errors.Is(err, git.ErrUnknownRef) && request.Head == "" {
		return errors.New("the repository has no commit yet")
	}
	if err != nil {
		return err
	}

	p.branch, err = request.rulesBranch(ctx)
	if err != nil {
		return err
	}

	if request.Uncommitted {
		p.End, err = tree.Working(ctx, p.Repo())
		return err
	}
	p.End = tree.At(p.Repo(), p.Head, strings.TrimPrefix(request.headName(), "refs/tags/"))
	return nil
}

// rulesBranch returns the branch whose name decides which versions may be released, as release-1.5 allows
// only 1.5.x. With --base that is the base branch, which the changes will be merged into, unless they are
// on a release branch themselves.
func (r Request) rulesBranch(ctx context.Context) (string, error) {
	branch, err := r.headBranch(ctx)
	if err != nil {
		return "", err
	}
	if r.Base != "" && versioning.ParseLine(branch) == nil {
		return r.Base, nil
	}
	return branch, nil
}

// headBranch is the branch that the request names, or else the ref to be released, or else the current branch.
func (r Request) headBranch(ctx context.Context) (string, error) {
	if r.Branch != "" {
		return r.Branch, nil
	}
	if r.headName() != "HEAD" {
		return r.Head, nil
	}
	return r.History.CurrentBranch(ctx, r.Getenv)
}

// startAtRefOrRelease starts the range at the ref that --from names, or else at the previous release.
// With --from, the previous release only serves to number the next, so the plan can do without it.
func (p *Plan) startAtRefOrRelease(ctx context.Context, trust tagTrust) error {
	p.PreviousErr = p.findPreviousOfHead(ctx, trust)
	if p.request.From != "" {
		return p.startAtRef(ctx)
	}

	if p.Previous.Exists() {
		p.Start = p.treeOf(p.Previous.Release)
	}
	return p.PreviousErr
}

// startAtRef starts the range at the ref that --from names, and checks that the head descends from it.
// If no previous release was found and the ref is a version's tag, the next version is numbered after that.
func (p *Plan) startAtRef(ctx context.Context) error {
	ref, history := p.request.From, p.request.History
	commit, err := p.Repo().Resolve(ctx, ref)
	if err != nil {
		return err
	}

	p.Start = tree.At(p.Repo(), commit, ref)
	if tag, ok := versioning.ParseTag(ref); ok && !p.Previous.Exists() {
		p.Previous.Tag = tag
	}
	// These warnings are about the choice of the baseline, which --from has replaced.
	p.Previous.Warnings = nil

	if err := history.RequireCommits(ctx, commit, p.Head, "the commits since "+ref); err != nil {
		return err
	}
	mergeBase, _ := history.MergeBase(ctx, commit, p.Head) // Unrelated commits get the warning below.
	if mergeBase == commit {
		return nil
	}
	if mergeBase == p.Head {
		return fmt.Errorf("--from %s comes after %s", ref, p.request.headName())
	}
	p.warn("%s is not an ancestor of %s, so what only it has looks removed.", ref, p.request.headName())
	return nil
}

// startAtMergeBase starts the comparison at the commit where the head left the branch that --base names, so that only the
// head's own changes count. It also looks up that branch's last release, to number the next version. Failing to find one
// is not fatal, and is stored in PreviousErr.
func (p *Plan) startAtMergeBase(ctx context.Context) error {
	request := p.request
	base, err := request.History.ResolveBase(ctx, request.Base)
	if err != nil {
		return err
	}
	mergeBase, err := request.History.MergeBase(ctx, base, p.Head)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", request.headName(), request.Base, err)
	}

	query := p.queryFor(base, request.Base)
	query.Proposed = p.Head
	p.PreviousErr = p.findPreviousOfBase(ctx, query)
	p.Start = tree.At(p.Repo(), mergeBase, mergeBase[:12])
	p.startReason = "the merge base of " + request.headName() + " and " + request.Base
	if request.Base == request.headName() {
		p.startReason = "the commit at " + request.Base
	}
	return nil
}

// treeOf is the files of one of the repository's releases.
func (p *Plan) treeOf(release versioning.Release) *tree.Tree {
	return tree.At(p.Repo(), release.Commit, release.Name)
}

// Between lists the releases that users can stop at on their way from the start to the end, lowest first.
// Pre-releases are left out.
func (p *Plan) Between(ctx context.Context) ([]versioning.Release, error) {
	releases, err := Releases(ctx, p.request.History, p.request.Options, p.Version)
	if err != nil {
		return nil, err
	}
	return lists.Filter(releases.All, func(release versioning.Release) bool {
		return !release.IsPrerelease() && p.endsAfter(release) && p.startsBefore(ctx, release)
	}), nil
}

// endsAfter reports whether a release is earlier than the one that the plan is for, so that users could install it on the
// way there. If the plan's version is not known, every release but the head's own counts as earlier.
func (p *Plan) endsAfter(release versioning.Release) bool {
	if release.Commit == p.Head {
		return false
	}
	return !p.Version.Exists() || release.Before(p.Version)
}

// startsBefore reports whether the plan's comparison starts before a release, so that an upgrade passes that
// release. If the start is a version's tag, the version numbers are compared. Otherwise the release has to descend
// from the start's commit.
func (p *Plan) startsBefore(ctx context.Context, release versioning.Release) bool {
	if start, ok := versioning.ParseTag(p.Start.Name); ok {
		return start.Before(release.Tag)
	}
	mergeBase, _ := p.request.History.MergeBase(ctx, p.Start.Commit, release.Commit) // Unrelated commits have none.
	return mergeBase == p.Start.Commit && release.Commit != p.Start.Commit
}
