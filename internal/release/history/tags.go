package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Range is the releases from one to another, with both. Either may be the zero Tag.
type Range struct{ From, To versioning.Tag }

// ParseRange reads FROM..TO.
func ParseRange(written string) (r Range, err error) {
	first, second, isRange := strings.Cut(written, "..")
	if !isRange && written != "" {
		return r, fmt.Errorf("--tags takes a range such as v3.0.0..v4.1.0, v3.0.0.. or ..v4.1.0, not %q", written)
	}
	if first != "" {
		r.From, err = versioning.ParseVersion(first)
	}
	if second != "" && err == nil {
		r.To, err = versioning.ParseVersion(second)
	}
	if err != nil {
		return r, fmt.Errorf("--tags: %w", err)
	}
	return r, nil
}

// Prefixed is the end whose prefix chooses the tags, or the zero Tag.
func (r Range) Prefixed() versioning.Tag {
	if r.From.Prefix != "" {
		return r.From
	}
	return cmp.Or(r.To, r.From)
}

// holds leaves out the pre-releases that are not an end.
func (r Range) holds(tag versioning.Tag) bool {
	return tag.Is(r.From) || tag.Is(r.To) || !tag.IsPrerelease() && !tag.Before(r.From) && (!r.To.Exists() || tag.Before(r.To))
}

// tagReviewer reviews the releases of a repository.
type tagReviewer struct {
	*reviewer
	*tagComparer
	steps map[string]*step
}

// tagComparer compares many releases of one repository, and loads each once. It has to be closed.
type tagComparer struct {
	*tree.Commits
	options plan.Options
}

func newTagComparer(repo git.Repo, options plan.Options) *tagComparer {
	options.Cache = compare.NewCache()
	return &tagComparer{tree.OpenCommits(repo), options}
}

// OfTags reviews a repository's releases.
func OfTags(ctx context.Context, repo git.Repo, within Range, options plan.Options, now time.Time) (History, error) {
	releases, err := plan.Releases(ctx, versioning.History{Repo: repo}, options, within.Prefixed())
	if err != nil {
		return History{}, err
	}
	reviewed := slices.DeleteFunc(slices.Clone(releases.All), func(release versioning.Release) bool { return !within.holds(release.Tag) })
	unread := releases.Unread(versioning.Release{})
	if len(reviewed) < 2 {
		return History{}, errors.New(strings.TrimSpace(fmt.Sprintf("history needs two releases, and found %s; if tags are missing, run \"git fetch --tags\"\n%s", text.Count(len(reviewed), "release tag"), unread)))
	}
	options.Finder, options.AllowAbsent = discover.NewFinder(repo), true
	// A bare repository has only its commits.
	today, err := tree.Working(ctx, repo)
	if err != nil {
		today = tree.At(repo, "HEAD", "HEAD")
	}
	if options.Past, err = plan.ReadToday(ctx, today, options); err != nil {
		return History{}, err
	}
	r := &tagReviewer{newReviewer(reviewed[0].Tag, options.Config, now), newTagComparer(repo, options), map[string]*step{}}
	defer r.Close()
	// git looks through the history while the schemas are compared.
	previous := make(chan versioning.Release, len(reviewed))
	go func() {
		for i, release := range reviewed[1:] {
			previous <- releaseBefore(ctx, releases, release, reviewed[i])
		}
	}()
	for _, release := range reviewed[1:] {
		if err := r.review(ctx, release, <-previous); err != nil {
			return History{}, err
		}
	}
	if !slices.ContainsFunc(r.Releases, func(release Release) bool { return release.Compared }) {
		if last := r.Releases[len(r.Releases)-1]; r.steps[last.Name].faulty {
			return History{}, errors.New("no release could be compared. " + last.NotCompared[0])
		} else if last.Summary.Safe == 0 {
			return History{}, plan.NoSchemas(ctx, today, options)
		}
	}
	if unread != "" {
		r.Warnings = append(r.Warnings, unread)
	}
	return r.History, nil
}

// releaseBefore is the one that a release is held against. below is the one under it in the series.
func releaseBefore(ctx context.Context, releases *versioning.Releases, release, below versioning.Release) versioning.Release {
	baseline, err := releases.BeforeRelease(ctx, release)
	// A history that was cut or begun again tells nothing, and a range may set out from the release's own candidate.
	if err != nil || !baseline.Exists() || below.IsPrerelease() && versioning.Core(below.Version).Equal(versioning.Core(release.Version)) {
		return below
	}
	return baseline.Release
}

// review adds a release.
func (r *tagReviewer) review(ctx context.Context, release, previous versioning.Release) error {
	if r.steps[previous.Name] == nil {
		r.steps[previous.Name] = newStep(previous, nil)
	}
	s, comparison := r.compare(ctx, release, r.steps[previous.Name])
	// One release that cannot be read must not cost the next one too.
	const maxTries = 10
	for tries, earlier := 0, s.previous.previous; len(comparison.Skipped) > 0 && !comparison.NewUnread && earlier != nil && tries < maxTries; earlier = earlier.previous {
		if earlier.faulty {
			continue
		}
		tries++
		if again, whole := r.compare(ctx, release, earlier); len(whole.Skipped) == 0 && whole.Paired > 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s was compared with %s, since %s could not be read.", release.Name, earlier.release.Name, previous.Name))
			s, comparison = again, whole
		}
	}
	s.faulty, r.steps[release.Name] = len(comparison.Skipped) > 0, s
	compared := comparison.Paired > 0 || slices.ContainsFunc(comparison.Findings, func(f diff.Finding) bool { return f.Rule == diff.SchemaRemoved })
	switch {
	case comparison.IsEmpty():
		comparison.Skipped = []string{"No schema was found in the release, nor in the one before it."}
	case !compared && len(comparison.Skipped) == 0:
		comparison.Skipped = []string{"No schema was found in the release before it."}
	}
	r.add(s, comparison.Result, compared, comparison.Skipped)
	r.Warnings = lists.Union(r.Warnings, comparison.Warnings...)
	return ctx.Err()
}

func (c *tagComparer) compare(ctx context.Context, release versioning.Release, previous *step) (*step, plan.Comparison) {
	s, options := newStep(release, previous), c.options
	options.Inspect, options.Thorough = s.inspect, previous.faulty || previous.previous == nil
	comparison, err := plan.Compare(ctx, c.At(previous.release.Commit, previous.release.Name), c.At(release.Commit, release.Name), options)
	if err != nil {
		comparison.Skipped = []string{fmt.Sprintf("The schemas were not compared: %v.", err)}
	}
	return s, comparison
}
