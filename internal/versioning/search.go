package versioning

import (
	"context"
	"errors"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// search is one look through the history for the release that comes before a commit, the head.
// A line is the releases that share a major and minor version, such as 1.4.x.
type search struct {
	*Releases
	query Query
	// branchLine is what the query's branch ships, and nil unless that is a release branch.
	branchLine *Line
	// headRelease is the release that is asked about, if the head is tagged with it already.
	headRelease Release
	// mergeBases holds the merge base of the head and each commit that was looked at, or "" for none.
	mergeBases map[string]string
	// sawUnrelatedRelease says that a release was looked at which has no ancestor in common with the head.
	sawUnrelatedRelease bool
}

// newSearch prepares to look for the release before the query's head commit. If the head is already tagged with the
// requested version, as in a workflow that a tag started, it keeps that tag as headRelease.
func newSearch(releases *Releases, query Query) *search {
	s := &search{
		Releases:   releases,
		query:      query,
		branchLine: ParseLine(query.Branch),
		mergeBases: map[string]string{},
	}
	if tagged := releases.Find(query.Version); tagged.Commit == query.Head {
		s.headRelease = tagged
	}
	return s
}

// candidates lists the releases that could be the baseline, lowest first.
// Pre-releases promise nothing, so they count only if there is no other candidate.
func (s *search) candidates() []Release {
	earlier := lists.Filter(s.All, s.canPrecede)
	if stable := lists.Reject(earlier, Release.IsPrerelease); len(stable) > 0 {
		return stable
	}
	return earlier
}

// canPrecede reports whether a release's version lets it come before the one that is to be released. If that
// version is not known, a release branch allows its own line and lower ones, and any other branch allows all.
func (s *search) canPrecede(release Release) bool {
	if s.query.Version.Exists() {
		return release.Before(s.query.Version)
	}
	if s.branchLine == nil {
		return true
	}
	return s.branchLine.Holds(release.Version) || release.Version.LessThan(s.branchLine.First())
}

// pickBaseline finds the release before the head commit. It tries each line of releases, highest first (1.5.x, then
// 1.4.x). It takes the line's highest release that the head descends from, or else one that was tagged on another
// branch and still precedes the head. It returns the zero Baseline if no line has either. It sets only the release and
// where that was tagged, and the caller fills in the other fields.
func (s *search) pickBaseline(ctx context.Context) (Baseline, error) {
	remaining := s.candidates()
	for len(remaining) > 0 {
		latest := remaining[len(remaining)-1]
		lineStart := slices.IndexFunc(remaining, func(release Release) bool { return release.SharesLine(latest.Tag) })
		line := remaining[lineStart:]
		remaining = remaining[:lineStart]

		ancestor, err := s.highestAncestorIn(ctx, line)
		if err != nil || ancestor.Is(latest.Tag) {
			return Baseline{Release: ancestor}, err
		}
		isCutFromHead, err := s.endsInPatchCutFromHead(ctx, line)
		if err != nil || isCutFromHead {
			return Baseline{Release: latest, TaggedOn: ShortBranch}, err
		}
		if ancestor.Exists() {
			return Baseline{Release: ancestor}, nil
		}

		// The line was tagged on another branch. Its patches may hold backports of later work, so its first release
		// is the one to compare with. The latest is used for the line's next patch, and among pre-releases.
		representative := line[0]
		if s.isPatchingLineOf(latest.Tag) || latest.IsPrerelease() {
			representative = latest
		}
		precedes, err := s.precedesFromOtherBranch(ctx, representative)
		if err != nil || precedes {
			return Baseline{Release: representative, TaggedOn: LinesBranch}, err
		}
	}
	return Baseline{}, nil
}

// isPatchingLineOf reports whether what is to be released is a patch on a tag's line. For v1.4.2,
// that is so if the version to be released is 1.4.x or, when none is given, the branch is release-1.4.
func (s *search) isPatchingLineOf(tag Tag) bool {
	if s.query.Version.Exists() {
		return s.query.Version.SharesLine(tag)
	}
	if s.branchLine == nil || s.branchLine.WholeMajor {
		return false
	}
	return tag.Exists() && s.branchLine.Holds(tag.Version)
}

// highestAncestorIn returns the highest release that the head commit descends
// from, or the zero Release. line holds the releases of one minor version, lowest first.
func (s *search) highestAncestorIn(ctx context.Context, line []Release) (Release, error) {
	for i, release := range slices.Backward(line) {
		descends, err := s.headDescendsFrom(ctx, release)
		if err != nil || descends {
			return release, err
		}

		// Each question to GitHub is a request. So when the latest of three or more releases
		// fails, the first is tried next: a head that lacks a line's first release lacks them all.
		isLatest := i == len(line)-1
		if s.GitHub != nil && isLatest && len(line) > 2 {
			descendsFromFirst, err := s.headDescendsFrom(ctx, line[0])
			if !descendsFromFirst {
				return Release{}, err
			}
		}
	}
	return Release{}, nil
}

// headDescendsFrom reports whether a release is in the history of the head, the commit that is to be released. It also
// allows for git-flow, which merges a release branch into both main and develop, and tags only the merge on main. Such
// a tag counts if the head contains the merged branch, and the merge has the same files as that branch.
func (s *search) headDescendsFrom(ctx context.Context, release Release) (bool, error) {
	if s.GitHub != nil {
		lacks, err := s.GitHub.Lacks(ctx, s.query.Head, release.Name)
		return !lacks && err == nil, err
	}

	mergeBase, err := s.mergeBaseWithHead(ctx, release.Commit)
	if err != nil || mergeBase == "" {
		return false, err
	}
	if mergeBase == release.Commit {
		return true, nil
	}
	if s.wasTaggedAfterHead(release) {
		return false, nil
	}

	// The second parent of a merge is the branch that was merged.
	parents, err := s.Repo.Parents(ctx, release.Commit)
	mergesBranchThatHeadHas := len(parents) == 2 && parents[1] == mergeBase
	return mergesBranchThatHeadHas && s.Repo.SameFiles(ctx, release.Commit, mergeBase), err
}

// mergeBaseWithHead returns the commit at which the histories of a release's commit and
// of the head part, or "" if they have nothing in common. It asks git once for each commit.
func (s *search) mergeBaseWithHead(ctx context.Context, commit string) (string, error) {
	if mergeBase, known := s.mergeBases[commit]; known {
		return mergeBase, nil
	}

	mergeBase, err := s.Repo.MergeBase(ctx, commit, s.query.Head)
	s.mergeBases[commit] = mergeBase
	if errors.Is(err, git.ErrNoMergeBase) {
		s.sawUnrelatedRelease = true
		return "", nil
	}
	return mergeBase, err
}

// precedesFromOtherBranch reports whether a release can be the baseline although the head commit does not descend from
// it. For example, v1.5.0 is tagged on release-1.5, and still precedes the later work on main. It does not precede an
// old commit, or a branch that maintains 1.4.
func (s *search) precedesFromOtherBranch(ctx context.Context, release Release) (bool, error) {
	// GitHub is asked only about a pull request's base. That is a trunk or a release branch, so the release counts.
	if s.GitHub != nil {
		return true, nil
	}
	mergeBase, err := s.mergeBaseWithHead(ctx, release.Commit)
	if mergeBase == "" {
		return false, err
	}
	headIsBehindRelease := mergeBase == s.query.Head

	switch {
	case s.isPatchingLineOf(release.Tag):
		// The next patch follows the line's last one, unless the head is an older commit and no version was given.
		return !headIsBehindRelease || s.query.Version.Exists(), nil

	case s.headRelease.Exists():
		// The head is already tagged, so only a release that was made before it counts.
		if headIsBehindRelease || s.wasTaggedAfterHead(release) {
			return false, nil
		}
		// If the dates are equal, a release that branched off at an older release's commit is taken for a later backport.
		isBackport := release.taggedAt == s.headRelease.taggedAt && s.hasStableRelease(mergeBase)
		return !isBackport, nil

	case s.query.Version.Exists() || s.branchLine != nil:
		// The version or the release branch has already limited the candidates to lower lines.
		return true, nil
	}
	return s.headFollowsOnTrunk(ctx, release, mergeBase)
}

// wasTaggedAfterHead reports whether a release was tagged later than the head commit was. When a past release is
// checked, a later one cannot be its baseline, even with a lower version. It is false if the head is not yet tagged
// with the requested version.
func (s *search) wasTaggedAfterHead(release Release) bool {
	return s.headRelease.Exists() && release.taggedAt > s.headRelease.taggedAt
}

// hasStableRelease reports whether a commit is tagged with a release that is not a pre-release.
func (s *search) hasStableRelease(commit string) bool {
	return slices.ContainsFunc(s.All, func(release Release) bool {
		return release.Commit == commit && !release.IsPrerelease()
	})
}

// headFollowsOnTrunk decides whether a release that was tagged on its own branch can be the baseline of the head
// commit. It can if the head contains the commit at which that branch left the trunk. So v1.5.0 on release-1.5 precedes
// main and its topic branches, but not a branch that forked earlier, or that maintains 1.4. mergeBase is the last
// commit that the release and the head share.
func (s *search) headFollowsOnTrunk(ctx context.Context, release Release, mergeBase string) (bool, error) {
	maintainsOlderLine, err := s.releasedLowerVersionSince(ctx, release, mergeBase)
	if err != nil || maintainsOlderLine {
		return false, err
	}

	headIsBehindRelease := mergeBase == s.query.Head
	trunks, err := s.trunksOfHead(ctx)
	if len(trunks) == 0 {
		return !headIsBehindRelease, err
	}

	// The real trunk may have an unusual name. That shows when the head
	// shares more history with the release than any of the known trunks does.
	leftAllTrunksAt, _ := s.Repo.MergeBase(ctx, release.Commit, trunks.all()...)
	if leftAllTrunksAt != "" && leftAllTrunksAt != mergeBase && !headIsBehindRelease {
		older, _ := s.Repo.MergeBase(ctx, leftAllTrunksAt, mergeBase)
		if older == leftAllTrunksAt {
			return true, nil
		}
	}

	for _, tips := range trunks {
		// The error for a trunk with no common history is ignored, since "" equals no merge base.
		leftTrunkAt, _ := s.Repo.MergeBase(ctx, release.Commit, tips...)
		if leftTrunkAt == mergeBase {
			return true, nil
		}
	}
	return false, nil
}

// releasedLowerVersionSince reports whether the head's own branch has tagged a lower version than release since
// the two parted at mergeBase. A branch that has made v1.4.3 since v1.5.0 left it maintains 1.4, and does not follow 1.5.
func (s *search) releasedLowerVersionSince(ctx context.Context, release Release, mergeBase string) (bool, error) {
	ownCommits, err := s.Repo.MainLine(ctx, mergeBase, s.query.Head)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(s.All, func(other Release) bool {
		isLower := other.Before(release.Tag) && !other.IsPrerelease()
		return isLower && other.Commit != mergeBase && slices.Contains(ownCommits, other.Commit)
	}), nil
}

// trunksOfHead returns the latest commits of the trunks that the head, the commit to be released, may belong to. That
// is its own branch if that is a trunk, and otherwise every trunk.
func (s *search) trunksOfHead(ctx context.Context) (trunkTips, error) {
	trunks, err := s.trunks(ctx)
	if tips, isTrunk := trunks[s.query.Branch]; isTrunk {
		return trunkTips{s.query.Branch: tips}, err
	}
	return trunks, err
}
