package series

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// OfTags reviews a repository's releases in a range FROM..TO, which includes both ends. Either may be left out.
func OfTags(ctx context.Context, repo git.Repo, tagRange string, options plan.Options, now time.Time) (History, error) {
	tags, err := tagsIn(ctx, repo, tagRange, options.Config.Release.TagPrefix)
	if err != nil {
		return History{}, err
	}
	r, steps := newReviewer(tags[0], options.Config, now), []*step{newStep(tags[0], nil)}
	options.AllowAbsent = true
	compared := 0
	for _, tag := range tags[1:] {
		after, err := plan.AtTag(ctx, repo, tag.Name)
		if err != nil {
			return History{}, err
		}
		previous, err := predecessor(ctx, repo, after.Commit(), steps)
		if err != nil {
			return History{}, err
		}
		before, err := plan.AtTag(ctx, repo, previous.tag.Name)
		if err != nil {
			return History{}, err
		}
		s := newStep(tag, previous)
		options.Inspect = func(name string, before, after *schema.Schema) error { return r.inspect(s, name, before, after) }
		comparison, err := plan.Compare(ctx, before, after, options)
		if err != nil {
			return History{}, err
		}
		r.add(s, comparison.Result)
		r.Warnings = appendNew(r.Warnings, slices.Concat(comparison.Skipped, comparison.Warnings))
		steps, compared = append(steps, s), compared+len(comparison.Schemas)
	}
	if compared == 0 {
		return History{}, plan.ErrNoSchemas
	}
	return r.History, nil
}

// predecessor is the highest earlier release that a commit descends from, so that a major
// release is not blamed for lacking a later backport. Failing that, it is the highest of all.
func predecessor(ctx context.Context, repo git.Repo, commit string, earlier []*step) (*step, error) {
	reachable, err := repo.TagsReachable(ctx, commit)
	for _, candidate := range slices.Backward(earlier) {
		if slices.Contains(reachable, candidate.tag.Name) {
			return candidate, err
		}
	}
	return earlier[len(earlier)-1], err
}

func tagsIn(ctx context.Context, repo git.Repo, tagRange, prefix string) ([]versioning.Tag, error) {
	from, to, err := parseRange(tagRange)
	if err != nil {
		return nil, err
	}
	names, err := repo.Tags(ctx)
	if err != nil {
		return nil, err
	}
	tags, err := plan.Releases(names, cmp.Or(from.Prefix, to.Prefix, prefix))
	if err != nil {
		return nil, err
	}
	tags = slices.DeleteFunc(tags, func(tag versioning.Tag) bool {
		isEnd := func(end versioning.Tag) bool { return end.Exists() && end.Version.Equal(tag.Version) }
		return tag.IsPrerelease() && !isEnd(from) && !isEnd(to) ||
			from.Exists() && tag.Version.LessThan(from.Version) || to.Exists() && tag.Version.GreaterThan(to.Version)
	})
	if len(tags) < 2 {
		return nil, fmt.Errorf(`history needs two releases, and %s has %s; if tags are missing, run "git fetch --tags"`,
			cmp.Or(tagRange, "this repository"), text.Count(len(tags), "release tag"))
	}
	return tags, nil
}

func parseRange(tagRange string) (from, to versioning.Tag, err error) {
	first, second, isRange := strings.Cut(tagRange, "..")
	if !isRange && tagRange != "" {
		return from, to, fmt.Errorf("--tags takes a range such as v3.0.0..v4.1.0, v3.0.0.. or ..v4.1.0, not %q", tagRange)
	}
	if first != "" {
		from, err = versioning.ParseVersion(first)
	}
	if second != "" && err == nil {
		to, err = versioning.ParseVersion(second)
	}
	if err != nil {
		return from, to, fmt.Errorf("--tags: %w", err)
	}
	return from, to, nil
}
