package git_test

import (
	"testing"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

func TestPatchIDs(t *testing.T) {
	repo := gittest.New(t)
	edit := func(path, before, after string) string {
		repo.Write(path, before)
		repo.Commit("Prepare")
		repo.Write(path, after)
		repo.Write("nötes", before+after)
		return repo.Commit("Edit")
	}
	original := edit("code", "1\n2\n3\nb\n", "1\n2\n3\nB\n")
	onOtherLine := edit("code", "0\n1\n2\n3\nb\n", "0\n1\n2\n3\nB\n")
	others := []string{
		edit("code", "x\nb\n", "x\nB\n"),
		edit("code", "a\nb\n", "a\nC\n"), edit("other", "a\nb\n", "a\nB\n"),
		edit("image", "\x00a", "\x00b"), edit("image", "\x00a", "\x00c"),
	}
	empty, onlyNotes := repo.Commit("Nothing"), edit("code", "same\n", "same\n")

	commits := append([]string{empty, original, onlyNotes, onOtherLine}, others...)
	ids, err := git.Repo{Dir: repo.Dir}.PatchIDs(t.Context(), commits, []string{"nötes"})
	if err != nil {
		t.Fatal(err)
	}
	distinct := map[git.PatchID]bool{}
	for _, id := range ids {
		distinct[id] = true
	}
	if ids[original] != ids[onOtherLine] || len(ids) != len(others)+2 || len(distinct) != len(others)+1 {
		t.Errorf("got %x", ids)
	}
}
