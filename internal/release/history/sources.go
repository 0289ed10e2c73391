package history

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// OfSources reviews one SOURCE for each release. They are taken in the order of the
// versions in their names or, unless each has a version of its own, in the order given.
func OfSources(ctx context.Context, reader *source.Reader, specs []string, comparer compare.Comparer, cfg config.Config, now time.Time) (History, error) {
	releases, versioned := inOrder(specs)
	var r *reviewer
	var last *step
	var before *schema.Schema
	for _, release := range releases {
		set, err := reader.Read(ctx, release.spec)
		if err != nil {
			return History{}, err
		}
		after, err := compare.Load(set)
		if err != nil {
			return History{}, err
		}
		if !versioned {
			release.tag = versioning.Tag{Name: set.Name}
		}
		if last = newStep(versioning.Release{Tag: release.tag}, last); r == nil {
			r = newReviewer(release.tag, cfg, now)
		} else if err := r.addLoaded(ctx, comparer, last, before, after); err != nil {
			return History{}, err
		}
		before = after
	}
	if !versioned {
		r.Warnings = append(r.Warnings, "The sources' names do not each hold a version of their own, so they were taken in the order given and the bumps they got are not known.")
	}
	return r.History, nil
}

func (r *reviewer) addLoaded(ctx context.Context, comparer compare.Comparer, s *step, before, after *schema.Schema) error {
	result, err := comparer(ctx, s.previous.release.Name, s.release.Name, before, after)
	if err == nil {
		err = s.inspect("", before, after)
	}
	r.add(s, result, true, nil)
	return err
}

type namedSource struct {
	spec string
	tag  versioning.Tag
}

// inOrder sorts by version, since a shell lists 5.100.0 before 5.99.1.
func inOrder(specs []string) (releases []namedSource, versioned bool) {
	versioned = true
	for _, spec := range specs {
		tag := VersionIn(spec)
		versioned = versioned && tag.Exists() && !slices.ContainsFunc(releases, func(other namedSource) bool { return other.tag.Version.Equal(tag.Version) })
		releases = append(releases, namedSource{spec, tag})
	}
	if versioned {
		slices.SortFunc(releases, func(a, b namedSource) int { return a.tag.Version.Compare(b.tag.Version) })
	}
	return releases, versioned
}

var versionPattern = regexp.MustCompile(`(?:^|[^\pL\d.]|[^\d]\.)(v?\d+\.\d+(?:\.\d+)?(?:-(?:alpha|beta|rc|pre|dev)(?:\.?\d+)*)?)`)

// VersionIn finds a source's version: in its ref if it has one, or else last in its path.
func VersionIn(spec string) versioning.Tag {
	if scheme, rest, _ := strings.Cut(spec, ":"); scheme == "git" || scheme == "github" {
		spec, _, _ = strings.Cut(rest, ":")
	} else if address, isURL := strings.CutPrefix(rest, "//"); isURL {
		_, spec, _ = strings.Cut(address, "/")
		spec, _, _ = strings.Cut(spec, "?")
	}
	matches := versionPattern.FindAllStringSubmatch(spec, -1)
	if len(matches) == 0 {
		return versioning.Tag{}
	}
	name := matches[len(matches)-1][1]
	version, err := semver.NewVersion(name)
	if err != nil {
		return versioning.Tag{}
	}
	return versioning.Tag{Name: name, Version: version}
}
