package tree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// Working returns the working tree as it is on disk, without the files that git ignores.
func Working(ctx context.Context, repo git.Repo) (*Tree, error) {
	root, err := repo.Root(ctx)
	return workingTreeAt(git.Repo{Dir: root}), err
}

// Current returns the working tree or, in a bare repository, which has none, the files of HEAD.
func Current(ctx context.Context, repo git.Repo) *Tree {
	working, err := Working(ctx, repo)
	if err != nil {
		return At(repo, "HEAD", "HEAD")
	}
	return working
}

// workingTreeAt returns the working tree of a repository whose Dir is already its root.
func workingTreeAt(root git.Repo) *Tree {
	return &Tree{Store: workingStore{repo: root}, clone: &localClone{Repo: root}}
}

// workingStore is the Store of a working tree. Its repo's Dir is the root.
type workingStore struct{ repo git.Repo }

// List lists the working tree's files that git does not ignore, and leaves out those that the user has deleted. A file
// on disk gets an empty Blob, which tells Read to read it from there. Submodules, and files that a sparse checkout
// leaves out, keep their git object IDs.
func (s workingStore) List(ctx context.Context) ([]git.Entry, error) {
	listed, err := s.repo.WorkingFiles(ctx)
	if err != nil {
		return nil, err
	}

	var present []git.Entry
	for _, entry := range listed {
		info, err := os.Lstat(filepath.Join(s.repo.Dir, entry.Path))
		if isMissing(err) || entry.Submodule {
			// Without an object ID, this is a tracked file that the user has deleted.
			if entry.Blob != "" {
				present = append(present, entry)
			}
			continue
		}
		if err != nil {
			return nil, err
		}

		if !info.IsDir() {
			entry.Blob = ""
			entry.Symlink = info.Mode()&fs.ModeSymlink != 0
			present = append(present, entry)
		}
	}
	return present, nil
}

// Read returns the contents of files, in order. They come from disk,
// except those that a sparse checkout leaves out, which come from git.
func (s workingStore) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	root, err := os.OpenRoot(s.repo.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	isLeftOutOfCheckout := func(file git.Entry) bool { return file.Blob != "" }
	readFromDisk := func(file git.Entry) ([]byte, error) { return readWorkingFile(root, file) }
	return readFromGitOrElse(ctx, s.repo, files, isLeftOutOfCheckout, readFromDisk)
}

// isMissing reports whether err says that nothing is at a path, which
// includes that one of the folders on the way is really a file.
func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// readWorkingFile reads a file from disk as git would store it, so a symbolic link gives
// its target's path. It refuses a pipe or a device, and a file of more than MaxBytes.
func readWorkingFile(root *os.Root, file git.Entry) ([]byte, error) {
	if file.Symlink {
		target, err := root.Readlink(file.Path)
		return []byte(filepath.ToSlash(target)), err
	}

	info, err := root.Stat(file.Path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	if info.Size() > MaxBytes {
		return nil, ErrTooLarge
	}
	return root.ReadFile(file.Path)
}

// Export copies the working tree into dir, so that a command can run there without touching
// the user's files. It checks out HEAD, and then applies the uncommitted changes.
func (s workingStore) Export(ctx context.Context, dir string) error {
	head, err := s.repo.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	if err := s.repo.Export(ctx, head, dir); err != nil {
		return err
	}

	changed, err := s.repo.ChangedPaths(ctx)
	if err != nil {
		return err
	}
	exported, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer exported.Close()

	// All the old files are removed before any is copied, since a folder may have become a file.
	for _, path := range changed {
		if err := exported.RemoveAll(filepath.Clean(path)); err != nil && !isMissing(err) {
			return err
		}
	}
	for _, path := range changed {
		if err := copyFile(filepath.Join(s.repo.Dir, path), exported, path); err != nil {
			return err
		}
	}
	return nil
}

// copyFile copies a file, with its permissions, to a path under root. A symbolic
// link is copied as a link. Nothing is done if from is missing or is a folder.
func copyFile(from string, root *os.Root, to string) error {
	info, err := os.Lstat(from)
	if isMissing(err) {
		return nil
	}
	if err != nil || info.IsDir() {
		return err
	}

	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return writeFile(root, to, info.Mode(), []byte(target))
	}

	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(root, to, info.Mode(), content)
}
