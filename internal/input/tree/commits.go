package tree

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// Commits gives the trees of many commits of one clone. It reads them all through
// one git process, which is far cheaper than calling At for each. It has to be closed.
type Commits struct {
	clone   *localClone
	objects *git.Objects
}

// OpenCommits prepares to read many commits of a clone through one git process. The result has to be closed.
func OpenCommits(repo git.Repo) *Commits {
	return &Commits{clone: &localClone{Repo: repo}, objects: repo.Objects()}
}

// At returns the files of a commit. name is what the user knows it by, such as "v1.2.0".
func (c *Commits) At(commit, name string) *Tree {
	store := sharedProcessStore{commitStore: commitStore{repo: c.clone.Repo, commit: commit}, objects: c.objects}
	return &Tree{Store: store, Name: name, Commit: commit, clone: c.clone}
}

// Close ends the process that the trees are read through.
func (c *Commits) Close() { c.objects.Close() }

// sharedProcessStore is the Store of a commit that is read through a git process which other commits share.
type sharedProcessStore struct {
	commitStore
	objects *git.Objects
}

// List lists the commit's files and submodules through the shared git process.
func (s sharedProcessStore) List(ctx context.Context) ([]git.Entry, error) {
	return s.objects.Entries(ctx, s.commit)
}

// Read reads the files' contents, in order, through the shared git process.
func (s sharedProcessStore) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	return s.objects.ReadBlobs(ctx, files, MaxBytes)
}
