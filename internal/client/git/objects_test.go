package git_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

func TestObjectsListsCommitsAsGitDoes(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Setenv("GIT_DEFAULT_HASH", format)
		r := gittest.New(t)
		commits := []string{r.Commit("Empty")}
		for _, path := range []string{"a/b/c.yaml", "a/d e.yaml", "a.yaml", "z/é.yaml"} {
			r.Write(path, path)
			commits = append(commits, r.Commit("Add"))
		}
		if err := os.RemoveAll(filepath.Join(r.Dir, "a", "b")); err != nil {
			t.Fatal(err)
		}
		r.Write("a/b", "a folder became a file")
		commits = append(commits, r.Commit("Replace"))
		blob := r.Git("rev-parse", "HEAD:a.yaml")
		for mode, id := range map[string]string{"120000": blob, "100755": blob, "160000": commits[0]} {
			r.Git("update-index", "--add", "--cacheinfo", mode+","+id+",z/"+mode)
		}
		r.Git("commit", "--quiet", "--message", "Every kind")

		repo := git.Repo{Dir: filepath.Join(r.Dir, "z")}
		objects := repo.Objects()
		for _, commit := range append(commits, "HEAD", commits[2]) {
			got, gotErr := objects.Entries(t.Context(), commit)
			if want, err := repo.Entries(t.Context(), commit); err != nil || gotErr != nil || !slices.Equal(got, want) {
				t.Errorf("%s: got %v, %v; want %v, %v", commit, got, gotErr, want, err)
			}
		}
		objects.Close()
	}
}

func TestObjectsGoesOnAfterAFileThatItRefused(t *testing.T) {
	r := gittest.New(t)
	r.Write("large", strings.Repeat("x", 1<<20))
	r.Write("small", "y")
	objects := git.Repo{Dir: r.Dir}.Objects()
	defer objects.Close()
	entries, err := objects.Entries(t.Context(), r.Commit("Add"))
	if err != nil {
		t.Fatal(err)
	}
	for want, asked := range map[string][]git.Entry{"large: its 1048576 bytes exceed": entries, "gone: its content": {{Path: "gone", Blob: strings.Repeat("1", 40)}, entries[0]}} {
		if _, err := objects.ReadBlobs(t.Context(), asked, 10); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if blobs, err := objects.ReadBlobs(t.Context(), entries[1:], 10); err != nil || string(blobs[0]) != "y" {
			t.Errorf("after that, got %q, %v", blobs, err)
		}
	}
}
