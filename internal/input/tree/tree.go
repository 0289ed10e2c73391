// Package tree reads the files of a commit, of the working tree or of a commit that only GitHub has, all in one way.
package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/git"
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
	// Export writes the files into an empty directory, as a repository in which a command can run.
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
	// top is nil until it is first asked for.
	top *git.Repo
}

// pathOf is where a path of the repository is on disk.
func (c *localClone) pathOf(ctx context.Context, path string) (string, error) {
	if c.top == nil {
		top, err := c.TopOrSelf(ctx)
		if err != nil {
			return "", err
		}
		c.top = &top
	}
	return Disk(c.top.Dir).Path(path), nil
}

// Empty is what comes before a first release.
func Empty() *Tree { return &Tree{Name: "any earlier release", listed: true} }

// At is the tree of a commit in a clone, under the name that the user knows it by.
func At(repo git.Repo, commit, name string) *Tree {
	return &Tree{Store: commitStore{repo, commit}, Name: name, Commit: commit, clone: &localClone{Repo: repo}}
}

type commitStore struct {
	repo   git.Repo
	commit string
}

func (s commitStore) List(ctx context.Context) ([]git.Entry, error) {
	return s.repo.Entries(ctx, s.commit)
}

func (s commitStore) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	return s.repo.ReadBlobs(ctx, files, MaxBytes)
}

func (s commitStore) Export(ctx context.Context, dir string) error {
	return s.repo.Export(ctx, s.commit, dir)
}

// Distrusted is the same files, as Untrusted.
func (t *Tree) Distrusted() *Tree {
	distrusted := *t
	distrusted.Untrusted = true
	return &distrusted
}

// String names the tree in a sentence.
func (t *Tree) String() string { return cmp.Or(t.Name, "the working tree") }

// Label names a path of the tree in errors.
func (t *Tree) Label(path string) string {
	if t.Name == "" {
		return path
	}
	return t.Name + ":" + path
}

// Entries lists the files and submodules by path. The caller must not change the list.
func (t *Tree) Entries(ctx context.Context) ([]git.Entry, error) {
	if !t.listed {
		entries, err := t.Store.List(ctx)
		if err != nil {
			return nil, err
		}
		slices.SortFunc(entries, func(a, b git.Entry) int { return strings.Compare(a.Path, b.Path) })
		t.entries, t.listed = entries, true
	}
	return t.entries, nil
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
		contents[i] = t.fromLFS(ctx, content)
	}
	return contents, nil
}

// readMixed reads the files that are in the clone in one batch, and each of the others by itself.
func readMixed(ctx context.Context, repo git.Repo, files []git.Entry, inClone func(git.Entry) bool, other func(git.Entry) ([]byte, error)) ([][]byte, error) {
	blobs, err := repo.ReadBlobs(ctx, slices.DeleteFunc(slices.Clone(files), func(file git.Entry) bool { return !inClone(file) }), MaxBytes)
	if err != nil {
		return nil, err
	}
	contents := make([][]byte, len(files))
	for i, file := range files {
		if inClone(file) {
			contents[i], blobs = blobs[0], blobs[1:]
		} else if contents[i], err = other(file); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	return contents, nil
}

// writeFile exports a file, or a symbolic link whose content is its target, and makes the folders above it.
func writeFile(root *os.Root, path string, mode fs.FileMode, content []byte) error {
	if err := root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if mode&fs.ModeSymlink != 0 {
		return root.Symlink(string(content), path)
	}
	return root.WriteFile(path, content, mode.Perm())
}
