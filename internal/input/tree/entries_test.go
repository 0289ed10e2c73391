package tree_test

import (
	"slices"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// A tree of Commits reads only the folders on the way, and any other looks the path up in its whole listing.
func TestBothWaysOfListingAPathAgree(t *testing.T) {
	r := gittest.New(t)
	for _, path := range []string{"a/b/c.yaml", "a/b.yaml", "a/b0", "a.yaml", "ab/c.yaml"} {
		r.Write(path, path)
	}
	first := r.Commit("Add the files")
	r.Git("update-index", "--add", "--cacheinfo", "120000,"+r.Git("rev-parse", "HEAD:a.yaml")+",link")
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+first+",a/module")
	r.Git("commit", "--quiet", "--message", "Add a link and a submodule")

	repo := git.Repo{Dir: r.Dir}
	commits := tree.OpenCommits(repo)
	defer commits.Close()

	for path, want := range map[string][]string{
		"a":             {"a/b.yaml", "a/b/c.yaml", "a/b0", "a/module"},
		"a/b":           {"a/b/c.yaml"},
		"a/b.yaml":      {"a/b.yaml"},
		"a.yaml/below":  {"a.yaml"},
		"link/below":    {"link"},
		"a/module/crds": {"a/module"},
		"a/absent":      {},
		"absent/below":  {},
		".":             {"a.yaml", "a/b.yaml", "a/b/c.yaml", "a/b0", "a/module", "ab/c.yaml", "link"},
	} {
		for _, in := range []*tree.Tree{tree.At(repo, "HEAD", "the whole listing"), commits.At("HEAD", "folder by folder")} {
			entries, err := in.EntriesAt(t.Context(), path)
			got := lists.Map(entries, func(entry git.Entry) string { return entry.Path })
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%s in %s: got %q, %v; want %q", path, in, got, err, want)
			}
		}
	}
}
