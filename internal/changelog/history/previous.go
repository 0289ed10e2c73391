package history

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/project"
)

// Previous is the release that notes start after. That is the gate's baseline, unless a later line
// was tagged on a release branch that left this history since: its changes have had their notes.
func Previous(ctx context.Context, repo git.Repo, query project.Query) (project.Baseline, error) {
	baseline, err := project.FindBaseline(ctx, repo, query)
	if err != nil || !baseline.Tag.Exists() {
		return baseline, err
	}
	names, err := repo.Tags(ctx)
	if err != nil {
		return baseline, err
	}
	releases, err := project.Releases(names, baseline.Tag.Prefix)
	later := laterLine(releases, baseline, query)
	if err != nil || !later.Exists() {
		return baseline, err
	}
	commit, tagErr := repo.Resolve(ctx, "refs/tags/"+later.Name)
	head, headErr := repo.Resolve(ctx, cmp.Or(query.Head, "HEAD"))
	if err := cmp.Or(tagErr, headErr); err != nil {
		return baseline, err
	}
	// An unrelated history has no merge base, and so fails both tests.
	fork, _ := repo.MergeBase(ctx, commit, head)
	if common, _ := repo.MergeBase(ctx, commit, baseline.Commit); common != baseline.Commit || fork == head {
		return baseline, nil
	}
	baseline.Tag, baseline.Commit = later, commit
	baseline.Warnings = slices.DeleteFunc(baseline.Warnings, func(warning string) bool { return strings.Contains(warning, "is a later release") })
	return baseline, nil
}

// laterLine is the first release of the highest line after the baseline's that can come before the query's release.
func laterLine(releases []policy.Tag, baseline project.Baseline, query project.Query) (first policy.Tag) {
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
	line := baseline.Tag.Version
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
