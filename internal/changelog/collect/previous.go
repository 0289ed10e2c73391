package collect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Previous is the release that notes start after. That is the gate's baseline, unless a later line
// was tagged on a release branch that left this history since: its changes have had their notes.
func Previous(ctx context.Context, repo git.Repo, query plan.Query) (plan.Baseline, error) {
	baseline, err := plan.FindBaseline(ctx, repo, query)
	if err == nil {
		return onBranch(ctx, repo, query, baseline)
	}
	if query.FirstRelease || !errors.Is(err, plan.ErrNoBaseline) {
		return baseline, err
	}
	// Where every release is tagged on its branch, none is reachable.
	query.FirstRelease = true
	if branched, branchErr := Previous(ctx, repo, query); branchErr == nil && branched.Tag.Exists() {
		return branched, nil
	}
	return baseline, err
}

// onBranch moves a baseline to the release on a later line's branch, if there is one.
func onBranch(ctx context.Context, repo git.Repo, query plan.Query, baseline plan.Baseline) (plan.Baseline, error) {
	if !baseline.PassedOver.Exists() {
		return baseline, nil
	}
	names, err := repo.Tags(ctx)
	if err != nil {
		return baseline, err
	}
	releases, err := plan.Releases(names, baseline.PassedOver.Prefix)
	later := laterLine(releases, baseline, query)
	if err != nil || !later.Exists() {
		return baseline, err
	}
	commit, tagErr := repo.Resolve(ctx, "refs/tags/"+later.Name)
	head, headErr := repo.Resolve(ctx, cmp.Or(query.Head, "HEAD"))
	if err := cmp.Or(tagErr, headErr); err != nil {
		return baseline, err
	}
	// An unrelated history has no merge base.
	fork, _ := repo.MergeBase(ctx, commit, head)
	if common, _ := repo.MergeBase(ctx, commit, cmp.Or(baseline.Commit, fork)); fork == "" || fork == head || common != cmp.Or(baseline.Commit, fork) {
		return baseline, nil
	}
	baseline.Tag, baseline.Commit = later, commit
	baseline.Warnings = slices.DeleteFunc(baseline.Warnings, func(warning string) bool { return strings.Contains(warning, "is a later release") })
	return baseline, nil
}

// laterLine is the first release of the highest line after the baseline's that can come before the query's release.
func laterLine(releases []versioning.Tag, baseline plan.Baseline, query plan.Query) (first versioning.Tag) {
	var limit *semver.Version
	switch {
	case query.Version.Exists():
		limit = query.Version.Version
	case baseline.Line != nil:
		limit = baseline.Line.First()
	// Any other branch may maintain an old line.
	case !slices.Contains([]string{"main", "master", "trunk", "develop"}, strings.TrimPrefix(query.Branch, "origin/")):
		return first
	}
	line := cmp.Or(baseline.Tag.Version, semver.New(0, 0, 0, "", ""))
	for _, tag := range releases {
		v := tag.Version
		if !tag.IsPrerelease() && v.GreaterThan(line) && (v.Major() != line.Major() || v.Minor() != line.Minor()) && (limit == nil || v.LessThan(limit)) {
			first, line = tag, v
		}
	}
	return first
}

// backported lists the pull requests that the start of the range has by another commit.
func (c *collector) backported(ctx context.Context) (map[int]bool, error) {
	if c.From == "" {
		return nil, nil
	}
	log, err := c.repo.Log(ctx, c.To, c.From)
	commits := readCommits(log)
	cancelReverts(commits)
	numbers := map[int]bool{}
	for _, one := range commits {
		for _, number := range one.numbers {
			numbers[number] = numbers[number] || one.undone() == nil
		}
	}
	return numbers, err
}
