package versioning

import (
	"context"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
)

// requireEnoughHistory fails if the clone is shallow and lacks commits between the baseline that
// was found and the head. A higher release might then have been missed, so the answer cannot be trusted.
func (s *search) requireEnoughHistory(ctx context.Context, found Release) error {
	if s.GitHub != nil {
		return nil
	}
	shallow, err := s.isShallow()
	if err == nil && !shallow {
		return nil
	}

	since := found.Commit
	if s.sawUnrelatedRelease {
		// That release may only seem unrelated because the history is cut off, so all of it is needed.
		since = ""
	}
	return s.RequireCommits(ctx, since, s.query.Head, "the release before "+s.query.HeadName)
}

// requirePlausibleFirstRelease is for when no earlier release was found. It fails unless this can really be
// the first release, since a mistyped version or a clone without its tags would otherwise pass every check.
func (s *search) requirePlausibleFirstRelease(ctx context.Context) error {
	version := s.query.Version
	if version.Exists() {
		higher := s.highest(func(release Release) bool {
			if !version.Before(release.Tag) {
				return false
			}
			descends, _ := s.headDescendsFrom(ctx, release) // A failure leaves the plainer error below.
			return descends
		})
		if higher.Exists() {
			return fmt.Errorf("no release comes before %s, and %s already follows %s; check the version",
				version.Name, s.query.HeadName, higher.Name)
		}
	}

	if s.mayBeFirstRelease(ctx) {
		return nil
	}
	return fmt.Errorf("no earlier release was found: %s; "+
		`run "git fetch --tags %s", or pass --first-release if there is none`, s.whyNoneWasFound(), s.remoteName(ctx))
}

// mayBeFirstRelease reports whether to believe that this is the project's first release, after no earlier one was
// found. A clone without its tags looks the same, and would let any breaking change pass. So it takes a version such as
// 0.1.0 or 1.0.0, or evidence that no tags are missing: the clone has fetched some, or has no remote to fetch from.
func (s *search) mayBeFirstRelease(ctx context.Context) bool {
	hasRemote := s.Repo.Remote(ctx) != ""

	if s.query.Version.Exists() {
		// The head's own tag shows that tags were fetched, unless a clone took only that one.
		tagsWereFetched := s.headRelease.Exists() && (!hasRemote || len(s.All) > 1)
		return tagsWereFetched || isUsualFirstVersion(Core(s.query.Version.Version))
	}

	hasVersionTags := len(s.All) > 0 || len(s.unparsed) > 0
	if hasRemote || hasVersionTags {
		return false
	}
	return s.branchLine == nil || isUsualFirstVersion(s.branchLine.First())
}

// isUsualFirstVersion reports whether a version is one that projects give their first release.
func isUsualFirstVersion(version *semver.Version) bool {
	return slices.Contains([]string{"0.0.0", "0.0.1", "0.1.0", "1.0.0"}, version.String())
}

// whyNoneWasFound returns the reason for the error "no earlier release was found", which depends on the tags that the
// repository does have.
func (s *search) whyNoneWasFound() string {
	switch {
	case len(s.All) > 0:
		return "no version tag that could come before this release is reachable from " + s.query.HeadName
	case len(s.unparsed) > 0:
		example := s.unparsed[len(s.unparsed)-1]
		return "tags such as " + example.Name + " are no version of three numbers"
	case s.prefix != "":
		return "the repository has no version tags that begin with " + s.prefix
	}
	return "the repository has no version tags"
}
