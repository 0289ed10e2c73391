// Package plan treats a repository as a whole: it finds its schemas and its
// config, picks the release to compare with, and compares two of its states.
package plan

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/source"
)

// Tree is the files of a repository at one moment.
type Tree interface {
	// Name stands for the tree in messages, such as "v1.2.0". It is empty for the working tree.
	Name() string
	// List gives every file, in any order. An entry's Blob is empty where it is not known.
	List(ctx context.Context) ([]git.Entry, error)
	// Read gives the raw bytes of listed files, in order. Those of a symbolic link are its target's path.
	Read(ctx context.Context, files []git.Entry) ([][]byte, error)
}

// Buildable is a Tree in which a generator command can run.
type Buildable interface {
	Tree
	// Export writes the tree into an empty directory.
	Export(ctx context.Context, dir string) error
	// Commit identifies the content for the cache. It is empty when the content may change.
	Commit() string
}

// IsBlob reports whether git gives data the object ID id.
func IsBlob(id string, data []byte) bool {
	hash := sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(data))
	hash.Write(data)
	return fmt.Sprintf("%x", hash.Sum(nil)) == id
}

type commitTree struct {
	repo         git.Repo
	name, commit string
}

// AtRef is the tree of the commit that ref names.
func AtRef(ctx context.Context, repo git.Repo, ref string) (Buildable, error) {
	commit, err := repo.Resolve(ctx, ref)
	return commitTree{repo: repo, name: ref, commit: commit}, err
}

// AtTag is the tree of a tag, even where a branch has the same name.
func AtTag(ctx context.Context, repo git.Repo, tag string) (Buildable, error) {
	commit, err := repo.Resolve(ctx, "refs/tags/"+tag)
	return commitTree{repo: repo, name: tag, commit: commit}, err
}

func (t commitTree) Name() string   { return t.name }
func (t commitTree) Commit() string { return t.commit }

func (t commitTree) List(ctx context.Context) ([]git.Entry, error) {
	return t.repo.Files(ctx, t.commit)
}

func (t commitTree) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	return t.repo.ReadBlobs(ctx, files, source.MaxBytes)
}

func (t commitTree) Export(ctx context.Context, dir string) error {
	return t.repo.Export(ctx, t.commit, dir)
}

type workingTree struct{ repo git.Repo }

// Working is the working tree as it is on disk, without the files that git ignores.
func Working(ctx context.Context, repo git.Repo) (Buildable, error) {
	root, err := repo.Root(ctx)
	return workingTree{git.Repo{Dir: root}}, err
}

func (workingTree) Name() string   { return "" }
func (workingTree) Commit() string { return "" }

func (t workingTree) List(ctx context.Context) ([]git.Entry, error) {
	listed, err := t.repo.WorkingFiles(ctx)
	if err != nil {
		return nil, err
	}
	var present []git.Entry
	for _, entry := range listed {
		switch info, err := os.Lstat(filepath.Join(t.repo.Dir, entry.Path)); {
		case isMissing(err):
			if entry.Blob != "" {
				present = append(present, entry)
			}
		case err != nil:
			return nil, err
		case !info.IsDir():
			present = append(present, git.Entry{Path: entry.Path, Symlink: info.Mode()&fs.ModeSymlink != 0})
		}
	}
	return present, nil
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (t workingTree) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	root, err := os.OpenRoot(t.repo.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	contents := make([][]byte, len(files))
	var sparse []git.Entry
	for i, file := range files {
		if file.Blob != "" {
			sparse = append(sparse, file)
		} else if contents[i], err = readWorkingFile(root, file); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	blobs, err := t.repo.ReadBlobs(ctx, sparse, source.MaxBytes)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		if file.Blob != "" {
			contents[i], blobs = blobs[0], blobs[1:]
		}
	}
	return contents, nil
}

func readWorkingFile(root *os.Root, file git.Entry) ([]byte, error) {
	if file.Symlink {
		target, err := root.Readlink(file.Path)
		return []byte(filepath.ToSlash(target)), err
	}
	switch info, err := root.Stat(file.Path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > source.MaxBytes:
		return nil, source.ErrTooLarge
	}
	return root.ReadFile(file.Path)
}

// Export writes HEAD, and the uncommitted changes over it.
func (t workingTree) Export(ctx context.Context, dir string) error {
	head, err := t.repo.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	if err := t.repo.Export(ctx, head, dir); err != nil {
		return err
	}
	changed, err := t.repo.ChangedPaths(ctx)
	if err != nil {
		return err
	}
	copied, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer copied.Close()
	// Everything goes before anything comes, as a folder may have become a file.
	for _, path := range changed {
		if err := copied.RemoveAll(filepath.Clean(path)); err != nil && !isMissing(err) {
			return err
		}
	}
	for _, path := range changed {
		if err := copyFile(filepath.Join(t.repo.Dir, path), copied, path); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(from string, root *os.Root, to string) error {
	info, err := os.Lstat(from)
	if isMissing(err) {
		return nil
	} else if err != nil || info.IsDir() {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return root.Symlink(target, to)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return root.WriteFile(to, data, info.Mode().Perm())
}
