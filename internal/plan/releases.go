package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Releases picks the version tags out of tag names, lowest first. With no prefix given it takes
// the tags that have none or, when there are no such tags, those with the only prefix in use.
func Releases(names []string, prefix string) ([]versioning.Tag, error) {
	byPrefix := map[string][]versioning.Tag{}
	for _, name := range names {
		if tag, ok := versioning.ParseTag(name); ok {
			byPrefix[tag.Prefix] = append(byPrefix[tag.Prefix], tag)
		}
	}
	if prefixes := slices.Sorted(maps.Keys(byPrefix)); prefix == "" && len(prefixes) > 0 {
		if prefix = prefixes[0]; prefix != "" && len(prefixes) > 1 {
			return nil, fmt.Errorf("the version tags begin with %s; choose one with release.tagPrefix in %s", text.List(prefixes, "or"), config.File)
		}
	}
	// People write the prefix of sdk/v4.1.0 as "sdk", "sdk/" or "sdk/v".
	tags := byPrefix[strings.TrimSuffix(prefix, "v")]
	for _, separator := range []string{"", "/", "-", "_", "@"} {
		if len(tags) == 0 {
			tags = byPrefix[prefix+separator]
		}
	}
	slices.SortFunc(tags, func(a, b versioning.Tag) int {
		return cmp.Or(a.Version.Compare(b.Version), cmp.Compare(b.Name, a.Name))
	})
	return slices.CompactFunc(tags, func(a, b versioning.Tag) bool { return a.Version.Equal(b.Version) }), nil
}

// CurrentBranch is the branch whose rules apply to HEAD. CI systems detach HEAD and name the
// branch in a variable; for a pull request that is the branch it is to be merged into.
func CurrentBranch(ctx context.Context, repo git.Repo, getenv func(string) string) (string, error) {
	checkedOut, err := repo.CurrentBranch(ctx)
	pushed := ""
	if getenv("GITHUB_REF_TYPE") == "branch" {
		pushed = getenv("GITHUB_REF_NAME")
	}
	return cmp.Or(getenv("GITHUB_BASE_REF"), getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), checkedOut, pushed, getenv("CI_COMMIT_BRANCH")), err
}
