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

// ReadFile gives one file's content, and nil when there is no such file.
func (t *Tree) ReadFile(ctx context.Context, path string) ([]byte, error) {
	files, err := t.Locate(ctx, path)
	if err != nil || len(files) != 1 || files[0].Shown != path {
		return nil, err
	}
	contents, err := ReadAll(ctx, files)
	if err != nil {
		return nil, err
	}
	return contents[0], nil
}

// Has reports whether anything is at path. What cannot be reached counts, so that reading it reports why.
func (t *Tree) Has(ctx context.Context, path string) bool {
	files, err := t.Locate(ctx, path)
	return len(files) > 0 || err != nil || len(t.under(path)) > 0
}

// Disk is a folder as it is, in a repository or not, with what git ignores. Empty means the working directory.
type Disk string

// RootOf is the root of the repository that holds dir, and dir's path from there. It needs no git.
// Outside a repository the root is otherwise, if that is above dir, or else dir itself.
func RootOf(ctx context.Context, dir, otherwise string) (root, within string) {
	dir, _ = filepath.Abs(dir) // It fails only without a working directory, and then so does any read.
	root = dir
	for above := dir; ; above = filepath.Dir(above) {
		isRepository := Disk(above).Has(ctx, ".git")
		if isRepository || above == otherwise {
			root = above
		}
		if isRepository || above == filepath.Dir(above) {
			within, _ = filepath.Rel(root, dir) // One is inside the other.
			return root, filepath.ToSlash(within)
		}
	}
}

// Path is where a path that starts at the folder, or an absolute one, is on disk.
func (d Disk) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(string(d), path)
}

// ReadFile gives one file's content, and nil when there is no such file.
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

// Label is the path as it was given.
func (Disk) Label(path string) string { return path }
