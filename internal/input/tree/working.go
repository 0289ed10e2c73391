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

// Working is the working tree as it is on disk, without the files that git ignores.
func Working(ctx context.Context, repo git.Repo) (*Tree, error) {
	root, err := repo.Root(ctx)
	return &Tree{Store: workingStore{git.Repo{Dir: root}}, clone: &localClone{Repo: git.Repo{Dir: root}}}, err
}

type workingStore struct{ repo git.Repo }

func (s workingStore) List(ctx context.Context) ([]git.Entry, error) {
	listed, err := s.repo.WorkingFiles(ctx)
	if err != nil {
		return nil, err
	}
	var present []git.Entry
	for _, entry := range listed {
		switch info, err := os.Lstat(filepath.Join(s.repo.Dir, entry.Path)); {
		case isMissing(err), entry.Submodule:
			if entry.Blob != "" {
				present = append(present, entry)
			}
		case err != nil:
			return nil, err
		case !info.IsDir():
			entry.Blob, entry.Symlink = "", info.Mode()&fs.ModeSymlink != 0
			present = append(present, entry)
		}
	}
	return present, nil
}

func (s workingStore) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	root, err := os.OpenRoot(s.repo.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	leftOutOfCheckout := func(file git.Entry) bool { return file.Blob != "" }
	return readMixed(ctx, s.repo, files, leftOutOfCheckout, func(file git.Entry) ([]byte, error) { return readWorkingFile(root, file) })
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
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
	case info.Size() > MaxBytes:
		return nil, ErrTooLarge
	}
	return root.ReadFile(file.Path)
}

// Export writes HEAD, and the uncommitted changes over it.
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
		if err := copyFile(filepath.Join(s.repo.Dir, path), copied, path); err != nil {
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
	var content []byte
	if info.Mode()&fs.ModeSymlink != 0 {
		var target string
		target, err = os.Readlink(from)
		content = []byte(target)
	} else {
		content, err = os.ReadFile(from)
	}
	if err != nil {
		return err
	}
	return writeFile(root, to, info.Mode(), content)
}
