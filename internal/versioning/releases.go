package versioning

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// Release is a version's tag. Where GitHub answers for the clone, its commit and date are not known.
type Release struct {
	Tag
	Commit string

	made int64
}

// Releases are the version tags that share a prefix.
type Releases struct {
	History
	// All lists them with the pre-releases, lowest first.
	All    []Release
	prefix string
	// unread are the tags with the prefix that look like versions, and are none that can be ordered.
	unread []git.Tag
	// isShallow asks git once, however many releases are looked up.
	isShallow func() (bool, error)
}

// Prefix is a tag prefix in full. People write that of sdk/v4.1.0 as "sdk", "sdk/" or "sdk/v".
func Prefix(written string) string {
	if tag, ok := ParseTag(written + "0.0.0"); ok {
		return tag.Prefix
	}
	return written + "/"
}

// MatchesPrefix reports whether a tag has a prefix, which may be written without its separator.
func (t Tag) MatchesPrefix(written string) bool {
	return t.Prefix == Prefix(written) || t.Prefix != "" && t.Prefix[:len(t.Prefix)-1] == written
}

var versionLike = regexp.MustCompile(`^(?i:v\.?)?(\d+[._-]\d|\d{6})`)

// Releases reads the tags with a prefix. With none given, and guess set, it takes the tags
// that have none or, when there are no such tags, those with the only prefix in use.
func (h History) Releases(ctx context.Context, prefix string, guess bool) (*Releases, error) {
	tags, err := h.tags(ctx)
	if err != nil {
		return nil, err
	}
	byPrefix := map[string][]Release{}
	var others []git.Tag
	for _, one := range tags {
		if tag, ok := ParseTag(one.Name); ok {
			byPrefix[tag.Prefix] = append(byPrefix[tag.Prefix], Release{tag, one.Commit, one.Made})
		} else {
			others = append(others, one)
		}
	}
	r, inUse := &Releases{History: h, prefix: Prefix(prefix)}, slices.Sorted(maps.Keys(byPrefix))
	r.isShallow = sync.OnceValues(func() (bool, error) { return h.Repo.IsShallow(ctx) })
	guess = guess && prefix == ""
	switch at := slices.IndexFunc(inUse, func(used string) bool { return guess || Tag{Prefix: used}.MatchesPrefix(prefix) }); {
	case at < 0, byPrefix[r.prefix] != nil:
	case guess && len(inUse) > 1:
		return nil, fmt.Errorf("the version tags begin with %s; choose one with release.tagPrefix in the config, or list projects there", text.List(inUse, "or"))
	default:
		r.prefix = inUse[at]
	}
	r.All = byPrefix[r.prefix]
	slices.SortFunc(r.All, func(a, b Release) int { return cmp.Or(a.Version.Compare(b.Version), cmp.Compare(b.Name, a.Name)) })
	r.unread = slices.DeleteFunc(others, func(one git.Tag) bool {
		rest, ours := strings.CutPrefix(one.Name, r.prefix)
		// A tag such as v1.2 that moves along with v1.2.3 is no release of its own.
		return !ours || !versionLike.MatchString(rest) || r.At(one.Commit).Exists()
	})
	r.All = slices.CompactFunc(r.All, func(a, b Release) bool { return a.Is(b.Tag) })
	return r, nil
}

func (h History) tags(ctx context.Context) ([]git.Tag, error) {
	if h.GitHub == nil {
		return h.Repo.Tags(ctx)
	}
	names, err := h.GitHub.Tags(ctx)
	tags := make([]git.Tag, len(names))
	for i, name := range names {
		tags[i].Name = name
	}
	return tags, err
}

// Find is the release of a version, or the zero Release. Nil Releases hold none.
func (r *Releases) Find(version Tag) Release {
	return r.highest(func(release Release) bool { return release.Is(version) })
}

// At is the highest release on a commit, or the zero Release.
func (r *Releases) At(commit string) Release {
	return r.highest(func(release Release) bool { return release.Commit == commit })
}

func (r *Releases) highest(matches func(Release) bool) Release {
	if r != nil {
		for _, release := range slices.Backward(r.All) {
			if matches(release) {
				return release
			}
		}
	}
	return Release{}
}

// Unread is a sentence that names the tags since a release which look like versions and were not read, or "".
func (r *Releases) Unread(since Release) string {
	var names []string
	for _, tag := range r.unread {
		if tag.Made >= since.made {
			names = append(names, tag.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "Passed over as no version of three numbers, such as v1.2.3: " + text.Some(names, 5) + "."
}
