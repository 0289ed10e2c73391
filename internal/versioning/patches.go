package versioning

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// endsInPatchCutFromHead reports whether a line's last release can be the baseline although the head does not descend
// from it, because it was tagged on a short branch that was then squashed into the head's. Here the branch of v1.5.1
// was cut at C, and the commit D repeats all that this branch changed:
//
//	  v1.5.0  v1.5.1
//	 /       /
//	A---B---C---D---head
//
// Such a patch has work of the trunk (B and C) that the release before it lacks, while the patches of a release branch
// all leave the trunk at one commit. line holds the releases of one minor version, lowest first.
func (s *search) endsInPatchCutFromHead(ctx context.Context, line []Release) (bool, error) {
	patch := line[len(line)-1]
	isPatch := len(line) >= 2 && !patch.IsPrerelease()
	// GitHub stands in for a shallow or absent clone, and the tests below need a whole one.
	hasHistory := s.GitHub == nil
	isOnReleaseBranch := s.branchLine != nil
	if !isPatch || !hasHistory || isOnReleaseBranch {
		return false, nil
	}

	cutAt, err := s.mergeBaseWithHead(ctx, patch.Commit)
	if err != nil || cutAt == "" || cutAt == s.query.Head {
		return false, err
	}
	previous := line[len(line)-2]
	if s.Repo.Reaches(ctx, previous.Commit, cutAt) {
		return false, nil // The patch has no more of the head's work than the release before it.
	}

	// A release branch that is merged back now and then also parts from the head later, but at a commit of the release
	// branch. So cutAt has to be a commit of the head's own branch, which first parents lead to. MainLine lists those
	// from the head backwards, and includes cutAt only if it is one.
	headsFirstParents, err := s.Repo.MainLine(ctx, cutAt, s.query.Head)
	if err != nil || !slices.Contains(headsFirstParents, cutAt) {
		return false, err
	}
	// If the trunk lacks cutAt, then the head itself is on a release branch, and the picture does not apply.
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
	// Last comes the test for any baseline on another branch: the head has to be later work, and not an old commit,
	// say.
	return s.precedesFromOtherBranch(ctx, patch)
}

// lineBranchesWith lists the branches that are named for a release's minor version, such as release-1.5, and that hold
// its tag. Such a branch is where that version's patches are made. One for a whole major version, such as 1.x, is left
// out, since it goes on to new minor versions as a trunk does.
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

// wasSquashedIntoHead reports whether the head has taken over all that a patch release changed since its branch left
// the head's, at the commit cutAt. It has if each of those files got the patch's content in some commit of the head.
// Otherwise the patch cannot be the baseline, since a break that only the patch has made would let the same break pass
// on the head.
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

// hasOwnBranch reports whether the patches of a baseline's line are made on another branch than the head's, as 1.5.x on
// release-1.5 is for main. The next release from the head is then no patch. The sign is that the baseline, or a later
// patch of it, was tagged on that branch.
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

// wasMergedBack reports whether a release that the head descends from was tagged on its line's branch, and reached the
// head only through that branch's merge into a trunk:
//
//	  v1.5.0          release-1.5
//	 /      \
//	A---B----C---head main
func (s *search) wasMergedBack(ctx context.Context, release Release) (bool, error) {
	// GitHub, which stands in for a shallow or absent clone, does not tell where a tag was made.
	hasHistory := s.GitHub == nil
	// The answer only serves to pick the next version, which a given version or a release branch settles without it.
	isNextSettled := s.query.Version.Exists() || s.branchLine != nil
	// A pre-release leads to its own final version, wherever it was tagged.
	if !hasHistory || isNextSettled || release.IsPrerelease() {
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

	// The head may itself be on the line's branch, and nothing was merged back then. It is not on that branch if it has
	// a commit of a trunk that the branch lacks, as B is above.
	trunks, err := s.trunksOfHead(ctx)
	if len(trunks) == 0 {
		return false, err
	}
	leftTrunkAt, err := s.lastSharedWithTrunks(ctx, s.query.Head, trunks)
	if err != nil || leftTrunkAt == "" {
		return false, err
	}
	lineBranch := branches[0] // Any others are taken for copies of it, such as a remote's.
	branchHasHeadsTrunkWork := s.Repo.Reaches(ctx, lineBranch.Commit, leftTrunkAt)
	return !branchHasHeadsTrunkWork, nil
}

// isPatchedBesideHead reports whether a patch release that the head lacks was made on another branch than the head's.
// If so, that branch makes the line's patches, and the head's next release is a minor one. The test compares two
// commits: the last that the patch shares with the head, and the last that it shares with the trunk. They have to be
// the same:
//
//	  P---v1.5.1  release-1.5
//	 /
//	A---B         main
//
// For the head B, both are A. For the head P, or a topic branch off P, the first is P: that head is on the patch's own
// branch.
func (s *search) isPatchedBesideHead(ctx context.Context, patch Release) (bool, error) {
	// The search lists later patches only for a minor version that the head is not itself patching. So if the head is
	// on a release branch, another branch made this one.
	isOnReleaseBranch := s.branchLine != nil
	// GitHub is asked in place of a clone only when the head is a pull request's base. Unless that is a release branch,
	// it is a trunk. A patch that a trunk lacks was made on another branch.
	isPullsBase := s.GitHub != nil
	if isOnReleaseBranch || isPullsBase {
		return true, nil
	}
	leftHeadAt, err := s.mergeBaseWithHead(ctx, patch.Commit)
	if err != nil || leftHeadAt == "" {
		return false, err
	}

	trunks, err := s.trunksOfHead(ctx)
	if len(trunks) == 0 {
		// With no trunk to go by, any head counts that is not simply an ancestor of the patch.
		return leftHeadAt != s.query.Head, err
	}
	leftTrunkAt, err := s.lastSharedWithTrunks(ctx, patch.Commit, trunks)
	return leftTrunkAt == leftHeadAt, err
}
