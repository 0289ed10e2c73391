package tree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Files gives single files, such as settings, by their paths. A Tree is one, and so is a Disk.
type Files interface {
	// ReadFile gives nil when there is no such file.
	ReadFile(ctx context.Context, path string) ([]byte, error)
	// Has reports whether a file or a folder is at path.
	Has(ctx context.Context, path string) bool
	// Label names a path in errors.
	Label(path string) string
}

// ReadFirst reads the first of some files that exists, and returns its path too. The data is nil if none does.
func ReadFirst(ctx context.Context, files Files, paths ...string) (path string, data []byte, err error) {
	for _, path := range paths {
		data, err := files.ReadFile(ctx, path)
		if err != nil {
			return "", nil, err
		}
		if data != nil {
			return path, data, nil
		}
	}
	return "", nil, nil
}

// ReadFile returns one file's content, or nil when nothing or a folder is at path.
func (t *Tree) ReadFile(ctx context.Context, path string) ([]byte, error) {
	files, err := t.Locate(ctx, path)
	if err != nil {
		return nil, err
	}
	isOneFile := len(files) == 1 && files[0].Shown == path
	if !isOneFile {
		return nil, nil
	}

	contents, err := ReadAll(ctx, files)
	if err != nil {
		return nil, err
	}
	return contents[0], nil
}

// Has reports whether a file or a folder is at path. A path that cannot be reached, such
// as a broken link, counts too, so that the caller goes on to read it and reports why.
func (t *Tree) Has(ctx context.Context, path string) bool {
	files, err := t.Locate(ctx, path)
	return len(files) > 0 || err != nil || t.isFolder(ctx, path)
}

// Disk is the path of a folder whose files are read as they are, in a repository
// or not, and whether or not git ignores them. Empty means the working directory.
type Disk string

// RootOf finds the root of the repository that holds dir, by looking upwards for ".git", so it needs no git program.
// within is dir's path from that root. Outside a repository, the root is fallback if that is a folder above dir, and
// otherwise dir itself.
func RootOf(ctx context.Context, dir, fallback string) (root, within string) {
	dir, _ = filepath.Abs(dir) // It fails only without a working directory, and then so does any read.

	root = dir
	for folder := dir; ; folder = filepath.Dir(folder) {
		isRepository := Disk(folder).Has(ctx, ".git")
		if isRepository || folder == fallback {
			root = folder
		}
		isTopOfDisk := folder == filepath.Dir(folder)
		if isRepository || isTopOfDisk {
			break
		}
	}

	within, _ = filepath.Rel(root, dir) // One is inside the other.
	return root, filepath.ToSlash(within)
}

// Path returns where a path that is relative to the folder is on disk. An absolute path stays as it is.
func (d Disk) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(string(d), path)
}

// ReadFile returns one file's content, or nil when there is no such
// file. An error names the path as it was given, and not in full.
func (d Disk) ReadFile(ctx context.Context, path string) ([]byte, error) {
	content, err := os.ReadFile(d.Path(path))
	if err != nil && d.Has(ctx, path) {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	return content, nil
}

// Has reports whether anything is at path, even a link that leads nowhere.
func (d Disk) Has(_ context.Context, path string) bool {
	_, err := os.Lstat(d.Path(path))
	return !isMissing(err)
}

// Label names a path in errors. A file on disk needs no more than the path as it was given.
func (Disk) Label(path string) string { return path }
