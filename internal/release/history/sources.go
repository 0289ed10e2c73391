package history

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// OfSources reviews a series of releases that are given as schemas on the command line, such as aws-5.99.1.json and
// aws-5.100.0.json. specs must not be empty. They are sorted by the versions in their names. If a name has no version, or
// two have the same, the given order is kept.
func OfSources(
	ctx context.Context, reader *source.Reader, specs []string, comparer compare.Comparer, cfg config.Config, now time.Time,
) (History, error) {
	series, versioned := inVersionOrder(specs)
	firstTag, before, err := series[0].load(ctx, reader)
	if err != nil {
		return History{}, err
	}
	r := newReviewer(firstTag, cfg, now)
	record := newRecord(versioning.Release{Tag: firstTag}, nil)

	step := progress.Begin(ctx, "Reviewing releases")
	defer step.End()
	for i, next := range series[1:] {
		step.Set("Reviewing release %d of %d", i+1, len(series)-1)
		tag, after, err := next.load(ctx, reader)
		if err != nil {
			return History{}, err
		}
		record = newRecord(versioning.Release{Tag: tag}, record)
		if err := r.compareAndAdd(ctx, comparer, record, before, after); err != nil {
			return History{}, err
		}
		before = after
	}

	if !versioned {
		r.Warnings = append(r.Warnings, "The sources' names do not each hold a version of their own, "+
			"so they were taken in the order given and the bumps they got are not known.")
	}
	return r.History, nil
}

// compareAndAdd compares a release's one schema with that of the release before it, and adds the release to the review.
func (r *reviewer) compareAndAdd(
	ctx context.Context, comparer compare.Comparer, record *releaseRecord, before, after *schema.Schema,
) error {
	result, err := comparer(ctx, record.previous.release.Name, record.release.Name, before, after)
	if err != nil {
		return err
	}
	if err := record.inspect("", before, after); err != nil {
		return err
	}
	r.add(record, releaseChanges{Result: result, compared: true})
	return nil
}

// releaseSource is a SOURCE argument that stands for one release.
type releaseSource struct {
	spec string
	// tag is the version in its name. It is the zero Tag in a series whose sources do not each have their own.
	tag versioning.Tag
}

// load reads and parses the source. It also gives the release's
// tag: the source's version or, without one, a tag that has only the source's name.
func (s releaseSource) load(ctx context.Context, reader *source.Reader) (versioning.Tag, *schema.Schema, error) {
	set, err := reader.Read(ctx, s.spec)
	if err != nil {
		return versioning.Tag{}, nil, err
	}
	loaded, err := compare.Load(set)
	if !s.tag.Exists() {
		return versioning.Tag{Name: set.Name}, loaded, err
	}
	return s.tag, loaded, err
}

// inVersionOrder sorts SOURCE arguments by the versions in their names, since a shell lists 5.100.0 before 5.99.1.
// If one has no version, or two have the same, it leaves them all in the given order and without versions.
func inVersionOrder(specs []string) (series []releaseSource, versioned bool) {
	for _, spec := range specs {
		tag := VersionIn(spec)
		hasSameVersion := func(other releaseSource) bool { return other.tag.Version.Equal(tag.Version) }
		if !tag.Exists() || slices.ContainsFunc(series, hasSameVersion) {
			return lists.Map(specs, func(spec string) releaseSource { return releaseSource{spec: spec} }), false
		}
		series = append(series, releaseSource{spec: spec, tag: tag})
	}
	slices.SortFunc(series, func(a, b releaseSource) int { return a.tag.Version.Compare(b.tag.Version) })
	return series, true
}

// versionPattern captures a version of two or three numbers, with any "v" before it and any usual pre-release part
// after it: "5.100.0" in aws-5.100.0.json, or "v2.0.0-rc.1" in schema.v2.0.0-rc.1.json. The version
// must not go on from a letter or another number, so go1.26 has none.
var versionPattern = lazyregexp.New(
	`(?:^|[^\pL\d.]|[^\d]\.)(v?\d+\.\d+(?:\.\d+)?(?:-(?:alpha|beta|rc|pre|dev)(?:\.?\d+)*)?)`)

// VersionIn finds the version that a SOURCE argument names: in its ref if it has one, or else
// the last in its path. For dumps/aws-5.100.0.json that is 5.100.0. It gives the zero Tag if there is none.
func VersionIn(spec string) versioning.Tag {
	matches := versionPattern.FindAllStringSubmatch(partWithVersion(spec), -1)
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

// partWithVersion is the part of a SOURCE argument that may name its version. Of git:REF:PATH and
// github:OWNER/REPO@REF:PATH, that is what comes before the path. Of a URL it is
// only the path, since an IP address or a query can look like a version. Of anything else it is the whole.
func partWithVersion(spec string) string {
	scheme, rest, _ := strings.Cut(spec, ":")
	if scheme == "git" || scheme == "github" {
		ref, _, _ := strings.Cut(rest, ":")
		return ref
	}
	if address, isURL := strings.CutPrefix(rest, "//"); isURL {
		_, pathAndQuery, _ := strings.Cut(address, "/")
		path, _, _ := strings.Cut(pathAndQuery, "?")
		return path
	}
	return spec
}
