package versioning

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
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
}

// Baseline is the release that another is compared with, and numbered after.
type Baseline struct {
	// Release is the zero Release before a first one.
	Release
	// Reason says why this is the baseline, as a phrase.
	Reason string
	// Line is nil unless the query's branch is a release branch.
	Line *Line
	// Elsewhere says that the release was tagged on another branch, so the head does not descend from it.
	Elsewhere bool
	// LaterPatch, unless it is the zero Release, is the last patch of the baseline's line, which another branch made.
	LaterPatch Release
	Warnings   []string
	// Releases is nil when the tags are not known.
	Releases *Releases

	asked Tag
}

// Before finds the previous release. Going down the lines that can come before the query's, it takes the
// highest release that the head descends from, or the first of a line that left the head's history for a branch.
func (r *Releases) Before(ctx context.Context, query Query) (Baseline, error) {
	s := &search{Releases: r, Query: query, line: ParseLine(query.Branch), forks: map[string]string{}}
	if s.own = r.Find(query.Version); s.own.Commit != query.Head {
		s.own = Release{}
	}
	earlier := slices.DeleteFunc(slices.Clone(r.All), func(release Release) bool { return !s.admits(release.Tag) })
	released := slices.DeleteFunc(slices.Clone(earlier), Release.IsPrerelease)
	if len(released) == 0 {
		released = earlier
	}
	b := Baseline{Line: s.line, Releases: r, asked: query.Version}
	var err error
	if b.Release, b.Elsewhere, err = s.among(ctx, released); err != nil {
		return Baseline{}, err
	}
	if err := s.verify(ctx, b.Release); err != nil {
		return Baseline{}, err
	}
	b.Reason = s.reason(b)
	s.warn(&b)
	return b, nil
}

// BeforeRelease is Before for a release that has been made.
func (r *Releases) BeforeRelease(ctx context.Context, release Release) (Baseline, error) {
	return r.Before(ctx, Query{Head: release.Commit, HeadName: release.Name, Version: release.Tag, FirstRelease: true})
}

// admits reports whether a tag can come before the version that is to be released.
func (s *search) admits(tag Tag) bool {
	if s.Version.Exists() {
		return tag.Before(s.Version)
	}
	return s.line == nil || s.line.Holds(tag.Version) || tag.Version.LessThan(s.line.First())
}

// verify refuses an answer that the clone cannot vouch for.
func (s *search) verify(ctx context.Context, found Release) error {
	if s.mayLackCommits() {
		since := found.Commit
		if s.sawUnrelated {
			since = ""
		}
		if err := s.RequireCommits(ctx, since, s.Head, "the release before "+s.HeadName); err != nil {
			return err
		}
	}
	if found.Exists() || s.FirstRelease {
		return nil
	}
	if later := s.highest(func(release Release) bool {
		if !s.Version.Exists() || !s.Version.Before(release.Tag) {
			return false
		}
		reached, _ := s.reaches(ctx, release) // A failure leaves the plainer error below.
		return reached
	}); later.Exists() {
		return fmt.Errorf("no release comes before %s, and %s already follows %s; check the version", s.Version.Name, s.HeadName, later.Name)
	}
	if s.mayBeFirst(s.Repo.Remote(ctx) != "") {
		return nil
	}
	cause := "the repository has no version tags"
	switch {
	case len(s.All) > 0:
		cause = "no version tag that could come before this release is reachable from " + s.HeadName
	case len(s.unread) > 0:
		cause = "tags such as " + s.unread[len(s.unread)-1].Name + " are no version of three numbers"
	case s.prefix != "":
		cause += " that begin with " + s.prefix
	}
	return fmt.Errorf(`no earlier release was found: %s; run "git fetch --tags %s", or pass --first-release if there is none`, cause, s.remote(ctx))
}

func (s *search) mayLackCommits() bool {
	if s.GitHub != nil {
		return false
	}
	shallow, err := s.isShallow()
	return shallow || err != nil
}

// mayBeFirst reports whether the lack of an earlier release is believable. A clone without its
// tags looks the same, so it is believed only where the answer could not be "this breaks users".
func (s *search) mayBeFirst(hasRemote bool) bool {
	isOpening := func(version fmt.Stringer) bool {
		return slices.Contains([]string{"0.0.0", "0.0.1", "0.1.0", "1.0.0"}, version.String())
	}
	switch {
	case s.Version.Exists():
		// The head's own tag shows that tags were fetched, unless a clone took only that one.
		return isOpening(Core(s.Version.Version)) || s.own.Exists() && (!hasRemote || len(s.All) > 1)
	case hasRemote || len(s.All)+len(s.unread) > 0:
		return false
	}
	return s.line == nil || isOpening(s.line.First())
}

func (s *search) reason(b Baseline) string {
	switch {
	case !b.Exists():
		return "this is the first release"
	case b.IsPrerelease():
		return "the highest pre-release, as there is no release yet"
	case b.Elsewhere && s.continues(b.Tag):
		return "the last release of this line, which was tagged on another branch"
	case b.Elsewhere:
		return fmt.Sprintf("the first release of the %d.%d line, which was tagged on its own branch", b.Version.Major(), b.Version.Minor())
	case s.Version.Exists():
		return "the highest release before " + s.Version.Name + " that is reachable from " + s.HeadName
	case s.line != nil && s.line.Holds(b.Version):
		return fmt.Sprintf("the last release of the %s line, for the branch %s", s.line, s.line.Branch)
	case s.line != nil:
		return fmt.Sprintf("the last release before the %s line, which has none yet", s.line)
	}
	return "the highest release reachable from " + s.HeadName
}

// warn tells of the tags that might have been expected to count, and did not.
func (s *search) warn(b *Baseline) {
	if same := s.Find(s.Version); same.Exists() && !s.own.Exists() {
		b.Warnings = append(b.Warnings, fmt.Sprintf("The tag %s already exists, on another commit.", same.Name))
	}
	switch later := s.highest(func(release Release) bool {
		return !release.IsPrerelease() && s.admits(release.Tag) && b.Before(release.Tag) && !s.cameLater(release)
	}); {
	case later.SharesLine(b.Tag) && !s.continues(b.Tag):
		b.LaterPatch = later
	case later.Exists():
		b.Warnings = append(b.Warnings, fmt.Sprintf("%s is a later release, but it is not reachable from %s, so it was not compared with.", later.Name, s.HeadName))
	}
	if unread := s.Unread(b.Release); unread != "" {
		b.Warnings = append(b.Warnings, unread)
	}
}

// Spell is a version as the repository's tags are written. It keeps leading zeros of its own.
func (b Baseline) Spell(version Tag) Tag {
	model := b.Tag
	if !b.Exists() {
		model.Prefix = cmp.Or(b.Releases, &Releases{}).prefix
	}
	spelt := model.With(version.Version)
	if own := version.Number(); len(own) > len(spelt.Number()) {
		spelt.Name = strings.TrimSuffix(spelt.Name, spelt.Number()) + own
	}
	return spelt
}

// Next is the least version after the baseline that allows a bump and is not below floor, which may be the zero Tag.
// It starts the branch's line if that has no release yet, and is never one that another release has taken.
func (b Baseline) Next(bump Bump, floor Tag) Tag {
	// The patches of a line that has its own branch are made there.
	if b.Elsewhere && (b.Line == nil || b.Line.WholeMajor) && !b.SharesLine(b.asked) {
		bump = Larger(bump, BumpMinor)
	}
	next := b.Spell(b.Tag.Next(bump))
	if b.Line != nil && next.Version.LessThan(b.Line.First()) {
		next = next.With(b.Line.First())
	}
	if next.Before(floor) {
		next = b.Spell(floor)
	}
	for b.Releases.Find(next).Exists() && !next.Is(b.asked) {
		step := BumpMajor
		switch v := next.Version; {
		case v.Patch() > 0, b.Line != nil && b.Line.Holds(v) && !b.Line.WholeMajor:
			step = BumpPatch
		case v.Minor() > 0, b.Line != nil && b.Line.Holds(v):
			step = BumpMinor
		}
		next = next.Next(step)
	}
	return next
}
