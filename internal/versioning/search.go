package versioning

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// search is one look through the history for a previous release.
type search struct {
	*Releases
	Query
	line *Line
	// own is the release that is asked about, if the head is tagged with it already.
	own Release
	// forks holds the merge base of the head and each commit that was looked at, or "" for none.
	forks        map[string]string
	sawUnrelated bool
}

// among picks from the releases that can come before the query's. elsewhere says that the head does not descend from it.
func (s *search) among(ctx context.Context, releases []Release) (found Release, elsewhere bool, err error) {
	for len(releases) > 0 {
		last := releases[len(releases)-1]
		start := slices.IndexFunc(releases, func(release Release) bool { return release.SharesLine(last.Tag) })
		line := releases[start:]
		if found, err = s.reachedIn(ctx, line); found.Exists() || err != nil {
			return found, false, err
		}
		// Later patches may be backports of any age, so only a release that continues the line follows them.
		if found = line[0]; s.continues(last.Tag) || last.IsPrerelease() {
			found = last
		}
		if counts, err := s.counts(ctx, found); counts || err != nil {
			return found, true, err
		}
		releases = releases[:start]
	}
	return Release{}, false, nil
}

// continues reports whether what is to be released is a patch of a tag's line.
func (s *search) continues(tag Tag) bool {
	if s.Version.Exists() {
		return s.Version.SharesLine(tag)
	}
	return s.line != nil && !s.line.WholeMajor && tag.Exists() && s.line.Holds(tag.Version)
}

// reachedIn is the highest release of a line that the head descends from, or the zero Release.
func (s *search) reachedIn(ctx context.Context, line []Release) (Release, error) {
	for i, release := range slices.Backward(line) {
		if reached, err := s.reaches(ctx, release); reached || err != nil {
			return release, err
		}
		// Each question to GitHub is a request, and a head that lacks a line's first release lacks them all.
		if s.GitHub != nil && i == len(line)-1 && i > 1 {
			if reached, err := s.reaches(ctx, line[0]); !reached {
				return Release{}, err
			}
		}
	}
	return Release{}, nil
}

func (s *search) reaches(ctx context.Context, release Release) (bool, error) {
	if s.GitHub != nil {
		lacks, err := s.GitHub.Lacks(ctx, s.Head, release.Name)
		return !lacks && err == nil, err
	}
	fork, err := s.fork(ctx, release.Commit)
	if fork == "" || fork == release.Commit || s.cameLater(release) {
		return fork != "" && fork == release.Commit, err
	}
	// git-flow tags the merge of a branch into main, and merges that same branch into develop.
	parents, err := s.Repo.Parents(ctx, release.Commit)
	return len(parents) == 2 && parents[1] == fork && s.Repo.SameFiles(ctx, release.Commit, fork), err
}

// fork is the commit at which a release's history and the head's part, and empty if they have nothing in common.
func (s *search) fork(ctx context.Context, commit string) (string, error) {
	if fork, known := s.forks[commit]; known {
		return fork, nil
	}
	fork, err := s.Repo.MergeBase(ctx, commit, s.Head)
	if errors.Is(err, git.ErrNoMergeBase) {
		s.sawUnrelated, err = true, nil
	}
	s.forks[commit] = fork
	return fork, err
}

// counts reports whether a release that the head does not descend from comes before it all the same.
func (s *search) counts(ctx context.Context, release Release) (bool, error) {
	// GitHub is asked only about a pull request's base, which is a trunk or a release branch.
	if s.GitHub != nil {
		return true, nil
	}
	fork, err := s.fork(ctx, release.Commit)
	switch {
	case fork == "":
		return false, err
	case s.continues(release.Tag):
		// A release branch that is only behind its last release goes on from where it is.
		return fork != s.Head || s.Version.Exists(), nil
	case s.own.Exists():
		// Where the dates cannot tell, a line that set out from an older release's own commit is a backport to it.
		return !s.cameLater(release) && fork != s.Head && (release.made != s.own.made || !s.isReleased(fork)), nil
	case s.Version.Exists(), s.line != nil:
		return true, nil
	}
	return s.followsTrunk(ctx, release, fork)
}

// cameLater reports whether a release was made after the one that is asked about.
func (s *search) cameLater(release Release) bool { return s.own.Exists() && release.made > s.own.made }

func (s *search) isReleased(commit string) bool {
	return s.highest(func(release Release) bool { return release.Commit == commit && !release.IsPrerelease() }).Exists()
}

// followsTrunk reports whether the head has all of the trunk that a release took with it, and has not gone on with an
// older line since. That tells a trunk and its topic branches from a branch that keeps an old line, or lags.
func (s *search) followsTrunk(ctx context.Context, release Release, fork string) (bool, error) {
	since, err := s.Repo.MainLine(ctx, fork, s.Head)
	if err != nil || s.highest(func(other Release) bool {
		return other.Before(release.Tag) && !other.IsPrerelease() && other.Commit != fork && slices.Contains(since, other.Commit)
	}).Exists() {
		return false, err
	}
	trunks, err := s.trunks(ctx)
	if len(trunks) == 0 {
		return fork != s.Head, err
	}
	if own, isTrunk := trunks[s.Branch]; isTrunk {
		trunks = map[string][]string{s.Branch: own}
	}
	// Work may go on under a name that is not known as a trunk's, ahead of them all.
	if left, _ := s.Repo.MergeBase(ctx, release.Commit, slices.Concat(slices.Collect(maps.Values(trunks))...)...); left != "" && left != fork && fork != s.Head {
		if common, _ := s.Repo.MergeBase(ctx, left, fork); common == left {
			return true, nil
		}
	}
	for _, tips := range trunks {
		// A trunk that has nothing in common with the release has no say.
		if left, _ := s.Repo.MergeBase(ctx, release.Commit, tips...); left == fork {
			return true, nil
		}
	}
	return false, nil
}
