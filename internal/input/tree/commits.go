package tree

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// Commits gives the trees of many commits of one clone, far more cheaply than At. It has to be closed.
type Commits struct {
	clone   *localClone
	objects *git.Objects
}

// OpenCommits starts on a clone's commits.
func OpenCommits(repo git.Repo) *Commits { return &Commits{&localClone{Repo: repo}, repo.Objects()} }

// At is the tree of a commit, under the name that the user knows it by.
func (c *Commits) At(commit, name string) *Tree {
	return &Tree{Store: sharedStore{commitStore{c.clone.Repo, commit}, c.objects}, Name: name, Commit: commit, clone: c.clone}
}

// Close ends the process that the trees are read through.
func (c *Commits) Close() { c.objects.Close() }

type sharedStore struct {
	commitStore
	objects *git.Objects
}

func (s sharedStore) List(ctx context.Context) ([]git.Entry, error) {
	return s.objects.Entries(ctx, s.commit)
}

func (s sharedStore) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	return s.objects.ReadBlobs(ctx, files, MaxBytes)
}
