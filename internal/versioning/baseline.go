package versioning

import (
	"context"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Query asks which release comes before a commit.
type Query struct {
	// Head is the commit to be released, and HeadName what the user calls it.
	Head, HeadName string
	// Version is the version to be released, if it is known. The baseline is then lower.
	Version Tag
	// Branch is the branch that Head is on, or is for. A release branch limits the baseline to its line and the earlier ones.
	Branch string
	// FirstRelease vouches that, if no earlier release is found, there is none.
	FirstRelease bool
	// Proposed, unless empty, is the commit whose changes are compared, where Head is only their base.
	Proposed string
}

// Baseline is the release that another is compared with, and numbered after.
type Baseline struct {
	// Release is the zero Release before a first one.
	Release
	// Reason says why this is the baseline, as a phrase.
	Reason string
	// Line is nil unless the query's branch is a release branch.
	Line *Line
	// TaggedOn says how the release is related to the head.
	TaggedOn Place
	// LaterPatches are the later releases of the baseline's line, which the head does not descend from, lowest first.
	LaterPatches []Release
	Warnings     []string
	// Releases is nil when the tags are not known.
	Releases *Releases

	// requested is the query's Version.
	requested Tag
	// lineHasOwnBranch says that the patches of the baseline's line are made on another branch than the head's.
	lineHasOwnBranch bool
}

// Place says where a baseline was tagged, as seen from the head.
type Place int

const (
	// HeadsHistory is for a release that the head descends from.
	HeadsHistory Place = iota
	// ShortBranch is for a patch on a branch that was cut from the head's for that one release, and squashed into it again.
	ShortBranch
	// LinesBranch is for a release on the branch of its own line, such as release-1.5, which the head lacks.
	LinesBranch
)

// LastPatch returns the highest of the patch releases that follow the baseline on another branch, such as v1.5.2 on
// release-1.5 when main's baseline is v1.5.0. It returns the zero Release if there are none.
func (b Baseline) LastPatch() Release {
	if len(b.LaterPatches) == 0 {
		return Release{}
	}
	return b.LaterPatches[len(b.LaterPatches)-1]
}

// Commits lists the commits of the baseline and of its later patches. It is empty before a first release.
func (b Baseline) Commits() []string {
	if b.Commit == "" {
		return nil
	}
	ofPatches := lists.Map(b.LaterPatches, func(patch Release) string { return patch.Commit })
	return append([]string{b.Commit}, ofPatches...)
}

// Before finds the baseline for a commit: the previous release, which it is to be compared with. That is usually the
// highest release that the commit descends from. But a higher release may count although it was tagged on another
// branch, as v1.5.0 on release-1.5 does for later work on main.
//
// It fails if a shallow clone or missing tags make the answer doubtful. query.FirstRelease (--first-release) confirms
// that finding no release is correct.
func (r *Releases) Before(ctx context.Context, query Query) (Baseline, error) {
	search := newSearch(r, query)
	baseline, err := search.pickBaseline(ctx)
	if err != nil {
		return Baseline{}, err
	}

	if err := search.requireEnoughHistory(ctx, baseline.Release); err != nil {
		return Baseline{}, err
	}
	if !baseline.Exists() && !query.FirstRelease {
		if err := search.requirePlausibleFirstRelease(ctx); err != nil {
			return Baseline{}, err
		}
	}

	baseline.Line = search.branchLine
	baseline.Releases = r
	baseline.requested = query.Version
	baseline.Reason = search.explain(baseline)
	search.noteSkippedTags(ctx, &baseline)
	baseline.lineHasOwnBranch, err = search.hasOwnBranch(ctx, baseline)
	return baseline, err
}

// BeforeRelease finds the release that came before one that is already tagged. It is no error if there is none.
func (r *Releases) BeforeRelease(ctx context.Context, release Release) (Baseline, error) {
	return r.Before(ctx, Query{Head: release.Commit, HeadName: release.Name, Version: release.Tag, FirstRelease: true})
}

// explain says why a release was chosen as the baseline, in a phrase such as "the highest release reachable from HEAD".
func (s *search) explain(baseline Baseline) string {
	switch {
	case !baseline.Exists():
		return "this is the first release"
	case baseline.IsPrerelease():
		return "the highest pre-release, as there is no release yet"
	case baseline.TaggedOn != HeadsHistory && s.isPatchingLineOf(baseline.Tag):
		return "the last release of this line, which was tagged on another branch"
	case baseline.TaggedOn == ShortBranch:
		return "the last release, which was tagged on a short branch off this one"
	case baseline.TaggedOn == LinesBranch:
		return fmt.Sprintf("the first release of the %s line, which was tagged on its own branch", LineName(baseline.Version))
	case s.query.Version.Exists():
		return "the highest release before " + s.query.Version.Name + " that is reachable from " + s.query.HeadName
	case s.branchLine != nil && s.branchLine.Holds(baseline.Version):
		return fmt.Sprintf("the last release of the %s line, for the branch %s", s.branchLine, s.branchLine.Branch)
	case s.branchLine != nil:
		return fmt.Sprintf("the last release before the %s line, which has none yet", s.branchLine)
	}
	return "the highest release reachable from " + s.query.HeadName
}

// noteSkippedTags records the tags that a user might have expected to be the baseline, so that the report can explain
// why they were not. Later patches of the baseline's line that were made on another branch, such as v1.5.2 when the
// baseline is v1.5.0, become baseline.LaterPatches. It adds warnings for any other unreachable later release, for tags
// that could not be parsed, and if the requested version is already tagged on another commit.
func (s *search) noteSkippedTags(ctx context.Context, baseline *Baseline) {
	sameVersion := s.Find(s.query.Version)
	if sameVersion.Exists() && !s.headRelease.Exists() {
		warning := fmt.Sprintf("The tag %s already exists, on another commit.", sameVersion.Name)
		baseline.Warnings = append(baseline.Warnings, warning)
	}

	isLater := func(release Release) bool {
		isCandidate := !release.IsPrerelease() && s.canPrecede(release) && !s.wasTaggedAfterHead(release)
		return isCandidate && baseline.Before(release.Tag)
	}
	later := s.highest(isLater)
	if later.SharesLine(baseline.Tag) && !s.isPatchingLineOf(baseline.Tag) {
		baseline.LaterPatches = lists.Filter(s.All, isLater)
	} else if later.Exists() && !s.isProposed(ctx, later) {
		warning := fmt.Sprintf("%s is a later release, but it is not reachable from %s, so it was not compared with.",
			later.Name, s.query.HeadName)
		baseline.Warnings = append(baseline.Warnings, warning)
	}

	if warning := s.Unread(baseline.Release); warning != "" {
		baseline.Warnings = append(baseline.Warnings, warning)
	}
}

// isProposed reports whether a release is in the history of the proposed changes, such as a pull request's. The search
// for a baseline then starts from their base, and warns of a later release that it cannot reach from there. A release
// that was tagged among the proposed commits is always out of reach, so the caller spares it that warning. It is false
// if no changes are proposed.
func (s *search) isProposed(ctx context.Context, release Release) bool {
	return s.query.Proposed != "" && s.Repo.Reaches(ctx, s.query.Proposed, release.Commit)
}
