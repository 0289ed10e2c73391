package versioning

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Release is a version's tag. Where GitHub answers for the clone, its commit and date are not known.
type Release struct {
	Tag
	Commit string

	// taggedAt is the tag's date, in seconds since 1970.
	taggedAt int64
}

// Releases are the version tags that share a prefix.
type Releases struct {
	History
	// All lists them with the pre-releases, lowest first.
	All    []Release
	prefix string
	// unparsed are the tags with the prefix that look like versions but cannot be ordered, such as v1.2.
	unparsed []git.Tag
	// isShallow asks git once, however many releases are looked up.
	isShallow func() (bool, error)
}

// Prefix returns a tag prefix in its full form, with the separator and without the "v". People
// write that of sdk/v4.1.0 as "sdk", "sdk/" or "sdk/v", and each of those gives "sdk/".
func Prefix(written string) string {
	if tag, ok := ParseTag(written + "0.0.0"); ok {
		return tag.Prefix
	}
	return written + "/"
}

// MatchesPrefix reports whether a tag has the prefix that a user wrote. The
// separator may be left out, so "chart" matches both chart/v1.2.3 and chart-1.2.3.
func (t Tag) MatchesPrefix(written string) bool {
	if t.Prefix == Prefix(written) {
		return true
	}
	if t.Prefix == "" {
		return false
	}
	withoutSeparator := t.Prefix[:len(t.Prefix)-1]
	return withoutSeparator == written
}

// versionLike matches the start of a name that was probably meant as a version: v1.2, V.1_2, 2026-01-15 or 20260115.
var versionLike = lazyregexp.New(`^(?i:v\.?)?(\d+[._-]\d|\d{6})`)

// Releases lists the repository's version tags that have the given prefix, such as "sdk/" for sdk/v4.1.0, lowest first.
// An empty prefix selects tags such as v4.1.0. If there are none of those and guess is set, it uses the one prefix that
// the repository's tags have, and fails if they have several.
func (h History) Releases(ctx context.Context, prefix string, guess bool) (*Releases, error) {
	gitTags, err := h.tags(ctx)
	if err != nil {
		return nil, err
	}
	byPrefix, otherTags := groupByPrefix(gitTags)
	chosen, err := choosePrefix(slices.Sorted(maps.Keys(byPrefix)), prefix, guess)
	if err != nil {
		return nil, err
	}

	releases := &Releases{
		History:   h,
		All:       byPrefix[chosen],
		prefix:    chosen,
		isShallow: sync.OnceValues(func() (bool, error) { return h.Repo.IsShallow(ctx) }),
	}
	// Of two tags for one version, v1.2.3 is sorted before 1.2.3, and is the one that is kept below.
	slices.SortFunc(releases.All, func(a, b Release) int {
		return cmp.Or(a.Version.Compare(b.Version), cmp.Compare(b.Name, a.Name))
	})
	releases.unparsed = lists.Filter(otherTags, releases.looksLikeRelease)
	releases.All = slices.CompactFunc(releases.All, func(a, b Release) bool { return a.Is(b.Tag) })
	return releases, nil
}

// groupByPrefix parses git's tags as releases, and groups them by their prefix,
// such as "sdk/" or "". The tags that do not end in a version are returned apart.
func groupByPrefix(gitTags []git.Tag) (byPrefix map[string][]Release, others []git.Tag) {
	byPrefix = map[string][]Release{}
	for _, gitTag := range gitTags {
		tag, isVersion := ParseTag(gitTag.Name)
		if !isVersion {
			others = append(others, gitTag)
			continue
		}
		release := Release{Tag: tag, Commit: gitTag.Commit, taggedAt: gitTag.Made}
		byPrefix[tag.Prefix] = append(byPrefix[tag.Prefix], release)
	}
	return byPrefix, others
}

// choosePrefix picks the tag prefix, such as "sdk/", that identifies the project's releases. inUse lists the prefixes
// of the repository's version tags, and written is the one that the user configured, perhaps without its separator. If
// the user configured none, every tag has a prefix and guess is set, it picks the only prefix in use, and fails if
// there are several.
func choosePrefix(inUse []string, written string, guess bool) (string, error) {
	exact := Prefix(written)
	if len(inUse) == 0 || slices.Contains(inUse, exact) {
		return exact, nil
	}

	if guess && written == "" {
		if len(inUse) > 1 {
			return "", fmt.Errorf("the version tags begin with %s; "+
				"choose one with release.tagPrefix in the config, or list projects there", text.List(inUse, "or"))
		}
		return inUse[0], nil
	}

	// The tags may have another separator than the slash, as chart-1.2.3 has.
	for _, prefix := range inUse {
		if (Tag{Prefix: prefix}).MatchesPrefix(written) {
			return prefix, nil
		}
	}
	return exact, nil
}

// looksLikeRelease reports whether a tag that could not be parsed as a version, such as v1.2, was probably meant as a
// release of this project. The user is warned that such tags are ignored.
func (r *Releases) looksLikeRelease(tag git.Tag) bool {
	rest, hasPrefix := strings.CutPrefix(tag.Name, r.prefix)
	if !hasPrefix || !versionLike.MatchString(rest) {
		return false
	}
	// A tag such as v1.2 on the same commit as v1.2.3 is only an alias for that release.
	return !r.At(tag.Commit).Exists()
}

// tags lists all of the repository's tags. Where GitHub answers for the clone, only their names are known.
func (h History) tags(ctx context.Context) ([]git.Tag, error) {
	if h.GitHub == nil {
		return h.Repo.Tags(ctx)
	}
	names, err := h.GitHub.Tags(ctx)
	return lists.Map(names, func(name string) git.Tag { return git.Tag{Name: name} }), err
}

// Find returns the release of a version, or the zero Release if it has not been tagged. r may be nil.
func (r *Releases) Find(version Tag) Release {
	return r.highest(func(release Release) bool { return release.Is(version) })
}

// At returns the highest release that is tagged on a commit, or the zero Release.
func (r *Releases) At(commit string) Release {
	return r.highest(func(release Release) bool { return release.Commit == commit })
}

// highest returns the release with the highest version among those that match, or the zero Release. r may be nil.
func (r *Releases) highest(matches func(Release) bool) Release {
	if r == nil {
		return Release{}
	}
	for _, release := range slices.Backward(r.All) {
		if matches(release) {
			return release
		}
	}
	return Release{}
}

// Unread returns a warning about tags that look like releases but were ignored, because they are not versions of three
// numbers (v1.3, for example). It names only those that are no older than the release since, and returns "" if there
// are none.
func (r *Releases) Unread(since Release) string {
	var names []string
	for _, tag := range r.unparsed {
		if tag.Made >= since.taggedAt {
			names = append(names, tag.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "Passed over as no version of three numbers, such as v1.2.3: " + text.Some(names, 5) + "."
}
