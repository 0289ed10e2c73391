package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Query asks which release comes before a commit.
type Query struct {
	// Head is the ref to be released. Empty means HEAD.
	Head string
	// Version is the version to be released, if it is known. The baseline is then lower.
	Version versioning.Tag
	// Branch limits the baseline to its line, if it is a release branch and Version is not known.
	Branch    string
	TagPrefix string
	// FirstRelease vouches that, if no earlier release is found, there is none.
	FirstRelease bool
}

// Baseline is the release that another is compared with.
type Baseline struct {
	// Tag is the zero Tag, and Commit empty, before a first release.
	Tag    versioning.Tag
	Commit string
	// Reason says why this is the baseline, as a phrase.
	Reason string
	// Line is nil unless the query's branch is a release branch.
	Line *versioning.Line
	// AtHead is the highest version tag on the head itself, if it has one.
	AtHead versioning.Tag
	// PassedOver is the highest release that would be the baseline if it were reachable, if there is one.
	PassedOver versioning.Tag
	// Earlier lists the releases up to and including Tag, lowest first, without pre-releases.
	Earlier  []versioning.Tag
	Warnings []string
}

// ErrNoBaseline marks a repository with no earlier release, where one seems to be missing.
var ErrNoBaseline = errors.New("no earlier release was found")

// FindBaseline picks the highest release that is reachable from the head and fits the query.
// A pre-release is picked only when there is no release. Without a version, a tag on the head itself counts.
func FindBaseline(ctx context.Context, repo git.Repo, query Query) (Baseline, error) {
	headName := cmp.Or(query.Head, "HEAD")
	head, err := repo.Resolve(ctx, headName)
	if err != nil {
		return Baseline{}, err
	}
	tags, err := readTags(ctx, repo, head, cmp.Or(query.Version.Prefix, query.TagPrefix))
	if err != nil {
		return Baseline{}, err
	}
	baseline := Baseline{Line: versioning.ParseLine(query.Branch), AtHead: last(tags.atHead)}
	candidates := slices.DeleteFunc(slices.Clone(tags.reachable), func(tag versioning.Tag) bool { return !query.admits(tag.Version) })
	baseline.Earlier = slices.DeleteFunc(slices.Clone(candidates), versioning.Tag.IsPrerelease)
	if baseline.Tag = cmp.Or(last(baseline.Earlier), last(candidates)); baseline.Tag.Exists() {
		if baseline.Commit, err = repo.Resolve(ctx, "refs/tags/"+baseline.Tag.Name); err != nil {
			return Baseline{}, err
		}
	}
	if cut, err := repo.IsCutOff(ctx, baseline.Commit, head); err != nil {
		return Baseline{}, err
	} else if cut {
		return Baseline{}, fmt.Errorf("this clone is shallow, so the release before %s cannot be found; %s", headName, unshallowAdvice(ctx, repo))
	}
	if highest := last(tags.reachable); !baseline.Tag.Exists() && !query.FirstRelease && query.Version.Exists() &&
		highest.Exists() && highest.Version.GreaterThan(query.Version.Version) {
		return Baseline{}, fmt.Errorf("no release comes before %s, and %s already follows %s; check the version", query.Version.Name, headName, highest.Name)
	}
	if !baseline.Tag.Exists() && !query.mayBeFirst(remoteOf(ctx, repo) != "", len(tags.all) > 0) {
		return Baseline{}, missingTags(ctx, repo, query, len(tags.all))
	}
	baseline.PassedOver = last(slices.DeleteFunc(slices.Clone(tags.all), func(tag versioning.Tag) bool {
		return tag.IsPrerelease() || !query.admits(tag.Version) || baseline.Tag.Exists() && !tag.Version.GreaterThan(baseline.Tag.Version)
	}))
	baseline.Reason, baseline.Warnings = query.reason(baseline.Tag, headName), query.warnings(baseline.PassedOver, tags, headName)
	return baseline, nil
}

// Tree is the baseline's files, and nil before a first release.
func (b Baseline) Tree(repo git.Repo) Tree {
	if b.Commit == "" {
		return nil
	}
	return commitTree{repo: repo, name: b.Tag.Name, commit: b.Commit}
}

func last(tags []versioning.Tag) versioning.Tag {
	if len(tags) == 0 {
		return versioning.Tag{}
	}
	return tags[len(tags)-1]
}

// tagSets are the release tags of one prefix, lowest first.
type tagSets struct{ all, reachable, atHead []versioning.Tag }

func readTags(ctx context.Context, repo git.Repo, head, prefix string) (tagSets, error) {
	names, namesErr := repo.Tags(ctx)
	reachable, reachableErr := repo.TagsReachable(ctx, head)
	atHead, atHeadErr := repo.TagsAt(ctx, head)
	all, err := Releases(names, prefix)
	if err := cmp.Or(namesErr, reachableErr, atHeadErr, err); err != nil {
		return tagSets{}, err
	}
	among := func(names []string) []versioning.Tag {
		slices.Sort(names)
		return slices.DeleteFunc(slices.Clone(all), func(tag versioning.Tag) bool {
			_, found := slices.BinarySearch(names, tag.Name)
			return !found
		})
	}
	return tagSets{all: all, reachable: among(reachable), atHead: among(atHead)}, nil
}

// admits reports whether a version can come before the one that is to be released.
func (q Query) admits(version *semver.Version) bool {
	if q.Version.Exists() {
		return version.LessThan(q.Version.Version)
	}
	line := versioning.ParseLine(q.Branch)
	return line == nil || line.Holds(version) || version.LessThan(line.First())
}

// mayBeFirst reports whether the lack of an earlier release is believable. A clone without its
// tags looks the same, so it is believed only where the answer could not be "this breaks users".
func (q Query) mayBeFirst(hasRemote, hasTags bool) bool {
	version := q.Version.Version
	if line := versioning.ParseLine(q.Branch); version == nil && line != nil {
		return q.FirstRelease || !hasRemote && !hasTags && isOpening(line.First())
	}
	if version == nil {
		return q.FirstRelease || !hasRemote && !hasTags
	}
	return q.FirstRelease || isOpening(version)
}

// isOpening reports whether projects commonly start at a version.
func isOpening(v *semver.Version) bool {
	return slices.Contains([]string{"0.0.0", "0.0.1", "0.1.0", "1.0.0"}, fmt.Sprintf("%d.%d.%d", v.Major(), v.Minor(), v.Patch()))
}

func (q Query) reason(baseline versioning.Tag, head string) string {
	line := versioning.ParseLine(q.Branch)
	switch {
	case !baseline.Exists():
		return "this is the first release"
	case baseline.IsPrerelease():
		return "the highest pre-release reachable from " + head + ", as there is no release yet"
	case q.Version.Exists():
		return "the highest release before " + q.Version.Name + " that is reachable from " + head
	case line != nil && line.Holds(baseline.Version):
		return fmt.Sprintf("the last release of the %s line, for the branch %s", line, line.Branch)
	case line != nil:
		return fmt.Sprintf("the last release before the %s line, which has none yet", line)
	}
	return "the highest release reachable from " + head
}

func (q Query) warnings(passedOver versioning.Tag, tags tagSets, head string) []string {
	var warnings []string
	for _, tag := range tags.all {
		if q.Version.Exists() && tag.Version.Equal(q.Version.Version) && !slices.Contains(tags.atHead, tag) {
			warnings = append(warnings, fmt.Sprintf("The tag %s already exists, on another commit.", tag.Name))
		}
	}
	if passedOver.Exists() {
		warnings = append(warnings, fmt.Sprintf("%s is a later release, but it is not reachable from %s, so it was not compared with.", passedOver.Name, head))
	}
	return warnings
}

// remoteOf is the remote to fetch from, and empty when there is none.
func remoteOf(ctx context.Context, repo git.Repo) string {
	remotes, _ := repo.Remotes(ctx) // This only words advice.
	if slices.Contains(remotes, "origin") {
		return "origin"
	}
	return cmp.Or(remotes...)
}

func unshallowAdvice(ctx context.Context, repo git.Repo) string {
	return fmt.Sprintf(`run "git fetch --unshallow --tags %s", or give actions/checkout "fetch-depth: 0"`, cmp.Or(remoteOf(ctx, repo), "origin"))
}

func missingTags(ctx context.Context, repo git.Repo, query Query, tagCount int) error {
	cause := "the repository has no version tags"
	if tagCount > 0 {
		cause = "no version tag that could come before this release is reachable from " + cmp.Or(query.Head, "HEAD")
	} else if prefix := cmp.Or(query.Version.Prefix, query.TagPrefix); prefix != "" {
		cause += " that begin with " + prefix
	}
	return fmt.Errorf(`%w: %s; run "git fetch --tags %s"`, ErrNoBaseline, cause, cmp.Or(remoteOf(ctx, repo), "origin"))
}
