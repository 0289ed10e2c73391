package versioning

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// endsInPatchCutFromHead reports whether a line's last release, which the head does not descend from, was made from the
// head's own branch all the same. Some repositories tag each release on a short branch, and then squash that into the
// trunk. Such a patch has work of the trunk that the release before it lacks, while the patches of a release branch all
// leave the trunk at one commit. line holds the releases of one minor version, lowest first.
func (s *search) endsInPatchCutFromHead(ctx context.Context, line []Release) (bool, error) {
	patch := line[len(line)-1]
	if s.GitHub != nil || len(line) < 2 || patch.IsPrerelease() || s.branchLine != nil {
		return false, nil
	}

	cutAt, err := s.mergeBaseWithHead(ctx, patch.Commit)
	if err != nil || cutAt == "" || cutAt == s.query.Head {
		return false, err
	}
	if s.Repo.Reaches(ctx, line[len(line)-2].Commit, cutAt) {
		return false, nil
	}

	// A release branch that is merged back now and then also parts from the head later, but at one of its own commits.
	ownCommits, err := s.Repo.MainLine(ctx, cutAt, s.query.Head)
	if err != nil || !slices.Contains(ownCommits, cutAt) {
		return false, err
	}
	// So does a release branch to which the head itself belongs.
	isOffTrunk, err := s.LeadsOffTrunk(ctx, cutAt)
	if err != nil || isOffTrunk {
		return false, err
	}

	// A release branch that was cut some commits after the line's first release looks the same at its first patch.
	// Its name gives it away, or else its commits, which the head lacks.
	branches, err := s.lineBranchesWith(ctx, patch)
	if err != nil || len(branches) > 0 {
		return false, err
	}
	wasSquashed, err := s.wasSquashedIntoHead(ctx, patch, cutAt)
	if err != nil || !wasSquashed {
		return false, err
	}
	return s.precedesFromOtherBranch(ctx, patch)
}

// lineBranchesWith lists the branches that are named for a release's line, such as release-1.5, and that hold its tag.
func (s *search) lineBranchesWith(ctx context.Context, release Release) ([]git.Branch, error) {
	branches, err := s.Repo.Branches(ctx)
	return lists.Filter(branches, func(branch git.Branch) bool {
		line := ParseLine(branch.Name)
		// A branch such as release/v1.5.0 only prepared that one release.
		_, namesOneVersion := ParseTag(branch.Name)
		isLinesBranch := line != nil && !line.WholeMajor && !namesOneVersion && line.Holds(release.Version)
		return isLinesBranch && s.Repo.Reaches(ctx, branch.Commit, release.Commit)
	}), err
}

// wasSquashedIntoHead reports whether the head has taken over all that a patch changed since its branch was cut at cutAt.
// It has if each of those files got the patch's content in some commit of the head. Otherwise the patch cannot be the
// baseline, since a break that only the patch has made would let the same break pass on the head.
func (s *search) wasSquashedIntoHead(ctx context.Context, patch Release, cutAt string) (bool, error) {
	ofPatch, err := s.Repo.FileChangesBetween(ctx, cutAt, patch.Commit)
	if err != nil {
		return false, err
	}
	ofHead, err := s.Repo.FileChanges(ctx, cutAt, s.query.Head)
	if err != nil {
		return false, err
	}

	type content struct{ path, blob string }
	contentOf := func(change git.FileChange) content { return content{change.Path, change.NewBlob} }
	missing := lists.Without(lists.Map(ofPatch, contentOf), lists.Map(ofHead, contentOf))
	return len(missing) == 0, nil
}

// hasOwnBranch reports whether the patches of a baseline's line are made on another branch than the head's.
// The next release from the head is then no patch.
func (s *search) hasOwnBranch(ctx context.Context, baseline Baseline) (bool, error) {
	switch {
	case baseline.TaggedOn == LinesBranch:
		return true, nil
	case baseline.LastPatch().Exists():
		return s.isPatchedBesideHead(ctx, baseline.LastPatch())
	case baseline.Exists() && baseline.TaggedOn == HeadsHistory:
		return s.wasMergedBack(ctx, baseline.Release)
	}
	return false, nil
}

// wasMergedBack reports whether a release that the head descends from was tagged on its line's branch, such as
// release-1.5, and reached the head only through that branch's merge into a trunk.
func (s *search) wasMergedBack(ctx context.Context, release Release) (bool, error) {
	// GitHub does not tell where a tag was made. A version or a release branch settles the next version without this.
	if s.GitHub != nil || s.query.Version.Exists() || s.branchLine != nil || release.IsPrerelease() {
		return false, nil
	}
	branches, err := s.lineBranchesWith(ctx, release)
	if len(branches) == 0 {
		return false, err
	}
	wasTaggedOnTrunk, err := s.IsOnTrunk(ctx, release.Commit)
	if err != nil || wasTaggedOnTrunk {
		return false, err
	}

	// The head may itself be on the line's branch. It then shares nothing with a trunk that the branch lacks.
	trunks, err := s.trunksOfHead(ctx)
	if len(trunks) == 0 {
		return false, err
	}
	leftTrunkAt, err := s.lastSharedWithTrunks(ctx, s.query.Head, trunks)
	if err != nil || leftTrunkAt == "" {
		return false, err
	}
	return !s.Repo.Reaches(ctx, branches[0].Commit, leftTrunkAt), nil
}

// isPatchedBesideHead reports whether a later patch of the baseline shows that its line has a branch of its own, which
// is not the head's. It does not if the head is only an older commit of the branch that made the patch, or a topic
// branch off that one.
func (s *search) isPatchedBesideHead(ctx context.Context, patch Release) (bool, error) {
	// GitHub is asked only about a pull request's base, which is a trunk or a release branch. A release branch
	// that had the patch's line would be patching it, and so have no later patches.
	if s.GitHub != nil || s.branchLine != nil {
		return true, nil
	}
	leftHeadAt, err := s.mergeBaseWithHead(ctx, patch.Commit)
	if err != nil || leftHeadAt == "" {
		return false, err
	}

	trunks, err := s.trunksOfHead(ctx)
	if len(trunks) == 0 {
		return leftHeadAt != s.query.Head, err
	}
	leftTrunkAt, err := s.lastSharedWithTrunks(ctx, patch.Commit, trunks)
	return leftTrunkAt == leftHeadAt, err
}
