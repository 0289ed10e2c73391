// Package tree reads the files of a commit, of the working tree or of a commit
// that only GitHub has, all in one way.
package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/client/git"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// MaxBytes is the most that one file may hold.
const MaxBytes = 1 << 30

// ErrTooLarge marks a file past MaxBytes.
var ErrTooLarge = errors.New("it exceeds the limit of 1 GiB a document")

// Store is where a tree's files are kept.
type Store interface {
	// List gives every file and submodule, in any order.
	List(ctx context.Context) ([]git.Entry, error)
	// Read gives the stored bytes of listed files, in order. Those of a symbolic link are its target's path.
	Read(ctx context.Context, files []git.Entry) ([][]byte, error)
	// Export writes the files into a directory, as a repository in which a command can run. The directory is empty,
	// or holds an earlier export.
	Export(ctx context.Context, dir string) error
}

// Tree is a repository's files at one moment. It lists them once, and is not safe for concurrent use.
type Tree struct {
	Store Store
	// Name stands for the tree in messages, such as "v1.2.0". Both it and Commit are empty for the working tree.
	Name, Commit string
	// Untrusted refuses to follow symbolic links and to enter submodules.
	Untrusted bool

	// clone holds the submodules and the content that is in Git LFS. It is nil where there is no clone.
	clone   *localClone
	entries []git.Entry
	listed  bool
}

// localClone is a repository on this machine.
type localClone struct {
	git.Repo
	// top is the repository at the top of its working tree. It is nil until it is first needed.
	top *git.Repo
}

// pathOnDisk returns where a path from the repository's root is on disk. It asks git for the root only once.
func (c *localClone) pathOnDisk(ctx context.Context, path string) (string, error) {
	if c.top == nil {
		top, err := c.TopOrSelf(ctx)
		if err != nil {
			return "", err
		}
		c.top = &top
	}
	return Disk(c.top.Dir).Path(path), nil
}

// Empty returns a tree with no files, which is what a first release is compared with.
func Empty() *Tree { return &Tree{Name: "any earlier release", listed: true} }

// At returns the files of a commit in a clone. name is what the user knows the commit by, such as "v1.2.0".
func At(repo git.Repo, commit, name string) *Tree {
	store := commitStore{repo: repo, commit: commit}
	return &Tree{Store: store, Name: name, Commit: commit, clone: &localClone{Repo: repo}}
}

// commitStore is the Store of a commit that the clone holds.
type commitStore struct {
	repo   git.Repo
	commit string
}

// List asks git for all of the commit's files and submodules.
func (s commitStore) List(ctx context.Context) ([]git.Entry, error) {
	return s.repo.Entries(ctx, s.commit)
}

// Read asks git for the contents of files, in order.
func (s commitStore) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	return s.repo.ReadBlobs(ctx, files, MaxBytes)
}

// Export checks the commit out into dir, so that a command which generates a schema can run there.
func (s commitStore) Export(ctx context.Context, dir string) error {
	return s.repo.Export(ctx, s.commit, dir)
}

// Distrusted returns a copy of the tree that follows no symbolic links and enters no
// submodules. It is for code that anyone may have written, such as a fork's pull request.
func (t *Tree) Distrusted() *Tree {
	distrusted := *t
	distrusted.Untrusted = true
	return &distrusted
}

// String names the tree in a sentence.
func (t *Tree) String() string { return cmp.Or(t.Name, "the working tree") }

// Label names a path of the tree in errors: "v1.2.0:schema.json", or the bare path in the working tree.
func (t *Tree) Label(path string) string {
	if t.Name == "" {
		return path
	}
	return t.Name + ":" + path
}

// Read gives the contents of listed files, in order. What is in Git LFS is taken from the clone, if that has it.
func (t *Tree) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	if len(files) == 0 {
		return nil, nil
	}

	contents, err := t.Store.Read(ctx, files)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", t, err)
	}
	for i, content := range contents {
		contents[i] = t.resolveLFSPointer(ctx, content)
	}
	return contents, nil
}

// readFromGitOrElse returns the contents of files, in order, for a tree that has only some of its files in the local
// repository. Those for which isInGit is true are read from git in one batch. The rest are read one at a time by
// readOther, which may use the disk or GitHub.
func readFromGitOrElse(
	ctx context.Context,
	repo git.Repo,
	files []git.Entry,
	isInGit func(git.Entry) bool,
	readOther func(git.Entry) ([]byte, error),
) ([][]byte, error) {
	blobs, err := repo.ReadBlobs(ctx, lists.Filter(files, isInGit), MaxBytes)
	if err != nil {
		return nil, err
	}

	contents := make([][]byte, len(files))
	for i, file := range files {
		if isInGit(file) {
			contents[i] = blobs[0]
			blobs = blobs[1:]
			continue
		}
		contents[i], err = readOther(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	return contents, nil
}

// writeFile writes a file under root, and makes the folders above it. If
// mode is that of a symbolic link, it makes a link, and content is the target.
func writeFile(root *os.Root, path string, mode fs.FileMode, content []byte) error {
	if err := root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if mode&fs.ModeSymlink != 0 {
		return root.Symlink(string(content), path)
	}
	return root.WriteFile(path, content, mode.Perm())
}
