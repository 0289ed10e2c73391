package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// The sentences that say why a release was not compared, where plan.Compare gives none.
const (
	noSchemaInEither   = "No schema was found in the release, nor in the one before it."
	noSchemaInPrevious = "No schema was found in the release before it."
	comparisonFailed   = "The schemas were not compared: %v."
)

// OfTags reviews those of a repository's tagged releases that are within a range.
func OfTags(ctx context.Context, repo git.Repo, within Range, options plan.Options, now time.Time) (History, error) {
	releases, err := plan.Releases(ctx, versioning.History{Repo: repo}, options, within.Prefixed())
	if err != nil {
		return History{}, err
	}
	series := lists.Filter(releases.All, within.Holds)
	unreadTags := releases.Unread(versioning.Release{})
	if len(series) < 2 {
		problem := fmt.Sprintf(`history needs two releases, and found %s; if tags are missing, run "git fetch --tags"`,
			text.Count(len(series), "release tag"))
		return History{}, errors.New(strings.TrimSpace(problem + "\n" + unreadTags))
	}

	options.Finder = discover.NewFinder(repo)
	today := tree.Current(ctx, repo)
	comparer, err := openTagComparer(ctx, repo, today, options)
	if err != nil {
		return History{}, err
	}
	defer comparer.close()

	r := &tagReviewer{
		reviewer: newReviewer(series[0].Tag, options.Config, now),
		comparer: comparer,
		records:  map[string]*releaseRecord{},
	}
	if err := r.reviewSeries(ctx, releases, series); err != nil {
		return History{}, err
	}
	if err := r.requireSomeSchema(ctx, today); err != nil {
		return History{}, err
	}
	if unreadTags != "" {
		r.Warnings = append(r.Warnings, text.Plain(unreadTags))
	}
	return r.History, nil
}

// tagReviewer reviews the tagged releases of a repository.
type tagReviewer struct {
	*reviewer
	comparer *tagComparer
	// records has each release that was reviewed or compared with, by its name.
	records map[string]*releaseRecord
}

// reviewSeries reviews each release of a series but the first, by comparing it with its previous release. Finding those
// in git's history is slow, so a goroutine does that while the schemas are being compared.
func (r *tagReviewer) reviewSeries(ctx context.Context, releases *versioning.Releases, series []versioning.Release) error {
	previous := make(chan versioning.Release, len(series))
	go func() {
		for i := 1; i < len(series); i++ {
			previous <- releaseBefore(ctx, releases, series[i], series[i-1])
		}
	}()

	step := progress.Begin(ctx, "Reviewing releases")
	defer step.End()
	for i, release := range series[1:] {
		step.Set("Reviewing release %d of %d", i+1, len(series)-1)
		r.review(ctx, release, <-previous)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// releaseBefore returns the release to compare a release with. Normally that is its baseline in git's history, which for
// v1.3.0 may be v1.2.0 even if v1.2.1 exists. nextLower, the next lower version among those under review, is used in two
// cases: if git finds no baseline, as in a shallow or restarted history, and if nextLower is the release's own
// pre-release, as v2.0.0-rc.1 is of v2.0.0.
func releaseBefore(
	ctx context.Context, releases *versioning.Releases, release, nextLower versioning.Release,
) versioning.Release {
	isOwnPrerelease := nextLower.IsPrerelease() && versioning.Core(nextLower.Version).Equal(versioning.Core(release.Version))
	baseline, err := releases.BeforeRelease(ctx, release)
	if err != nil || !baseline.Exists() || isOwnPrerelease {
		return nextLower
	}
	return baseline.Release
}

// review compares a release with the one before it, and adds it to the history.
func (r *tagReviewer) review(ctx context.Context, release, previous versioning.Release) {
	if r.records[previous.Name] == nil {
		r.records[previous.Name] = newRecord(previous, nil)
	}
	record, comparison := r.compareWithReadable(ctx, release, r.records[previous.Name])
	record.unreadable = len(comparison.Skipped) > 0
	r.records[release.Name] = record

	r.add(record, changesOf(comparison))
	r.Warnings = lists.Union(r.Warnings, comparison.Warnings...)
}

// maxEarlierTries is how many earlier releases are tried in place of one that cannot be read.
const maxEarlierTries = 10

// compareWithReadable compares a release with the previous one. If that one cannot be read, it takes the nearest
// earlier release that can, and warns of it, so that one broken release does not cost the review of the next one too.
func (r *tagReviewer) compareWithReadable(
	ctx context.Context, release versioning.Release, previous *releaseRecord,
) (*releaseRecord, plan.Comparison) {
	record, comparison := r.comparer.compare(ctx, release, previous)
	// NewUnread means that the release itself is broken, so an earlier one would not help.
	if len(comparison.Skipped) == 0 || comparison.NewUnread {
		return record, comparison
	}

	tries := 0
	for earlier := previous.previous; earlier != nil && tries < maxEarlierTries; earlier = earlier.previous {
		if earlier.unreadable {
			continue
		}
		tries++
		retriedRecord, retried := r.comparer.compare(ctx, release, earlier)
		if len(retried.Skipped) == 0 && retried.Paired > 0 {
			r.Warnings = append(r.Warnings, text.Richf("%s was compared with %s, since %s could not be read.",
				release.Name, earlier.release.Name, previous.release.Name))
			return retriedRecord, retried
		}
	}
	return record, comparison
}

// changesOf converts the comparison of two releases into what the review shows: the findings, whether the later release
// counts as compared, and if not, why not. It counts as compared if both releases have some schema, or if it removes one.
func changesOf(comparison plan.Comparison) releaseChanges {
	removesSchema := func(f finding.Finding) bool { return f.Rule == finding.SchemaRemoved }
	changes := releaseChanges{
		Result:      comparison.Result,
		compared:    comparison.Paired > 0 || slices.ContainsFunc(comparison.Findings, removesSchema),
		notCompared: comparison.Skipped,
	}
	if comparison.IsEmpty() {
		changes.notCompared = []text.Rich{noSchemaInEither}
	} else if !changes.compared && len(comparison.Skipped) == 0 {
		changes.notCompared = []text.Rich{noSchemaInPrevious}
	}
	return changes
}

// requireSomeSchema fails if no release could be compared, since the review would then say nothing. It accepts a series
// whose last release adds the first schema, which shows as a safe change. today is searched for advice on the config.
func (r *tagReviewer) requireSomeSchema(ctx context.Context, today *tree.Tree) error {
	if slices.ContainsFunc(r.Releases, func(release Release) bool { return release.Compared }) {
		return nil
	}
	last := r.Releases[len(r.Releases)-1]
	if r.records[last.Name].unreadable {
		return errors.New("no release could be compared. " + last.NotCompared[0].String())
	}
	if last.Summary.Safe == 0 {
		return plan.NoSchemas(ctx, today, r.comparer.options)
	}
	return nil
}

// tagComparer compares many past releases of one repository.
// It reads them all through one git process, and parses each version of a file once.
type tagComparer struct {
	commits *tree.Commits
	options plan.Options
}

// openTagComparer returns a comparer for a repository's past releases. today is the repository's current tree. The
// caller must close the comparer.
func openTagComparer(ctx context.Context, repo git.Repo, today *tree.Tree, options plan.Options) (*tagComparer, error) {
	options, err := options.ForPast(ctx, today)
	if err != nil {
		return nil, err
	}
	return &tagComparer{commits: tree.OpenCommits(repo), options: options}, nil
}

// close ends the git process that the comparer reads the releases through, and deletes its temporary files.
func (c *tagComparer) close() {
	c.commits.Close()
	c.options.Close()
}

// compare compares a release with an earlier one, and returns a new record for the release along with the comparison. It
// never fails, since one broken release must not end a review: an error is stored in the comparison's Skipped.
func (c *tagComparer) compare(
	ctx context.Context, release versioning.Release, previous *releaseRecord,
) (*releaseRecord, plan.Comparison) {
	record := newRecord(release, previous)
	options := c.options
	options.Inspect = record.inspect
	// Unchanged files are normally not read. They have to be if the earlier release was broken, or is the first
	// and so has not been read yet, or a broken schema would pass as unchanged.
	options.Thorough = previous.unreadable || previous.previous == nil

	before := c.commits.At(previous.release.Commit, previous.release.Name)
	after := c.commits.At(release.Commit, release.Name)
	comparison, err := plan.Compare(ctx, before, after, options)
	if err != nil {
		comparison.Skipped = []text.Rich{text.Richf(comparisonFailed, err)}
	}
	return record, comparison.AsRelease(previous.release.Tag, release.Tag)
}
