package tree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// remoteStore is the Store of a commit that the clone lacks, and that is read from GitHub.
type remoteStore struct {
	*Clone
	tree *Tree
}

// IsRemote reports whether the tree is read from GitHub, where each file may cost a request.
func (t *Tree) IsRemote() bool {
	_, remote := t.Store.(remoteStore)
	return remote
}

// List asks GitHub for the commit's files and submodules, and keeps the answer for later calls.
func (s remoteStore) List(ctx context.Context) ([]git.Entry, error) {
	if known := s.listings[s.tree.Commit]; known != nil {
		return known, nil
	}

	files, err := s.client.Files(ctx, s.tree.Commit)
	if github.IsNotFound(err) || github.IsRefused(err) {
		err = fmt.Errorf("%w; a private repository needs a token with contents: read", err)
	}
	if err != nil {
		return nil, fmt.Errorf("listing the commit %s: %w", s.tree, err)
	}

	s.listings[s.tree.Commit] = files
	return files, nil
}

// Read returns the contents of files, in order. Most are the same in the commit that is
// checked out, and are read from the clone. Only the others are downloaded from GitHub.
func (s remoteStore) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	checkedOut, err := s.checkedOutFiles(ctx)
	if err != nil {
		return nil, err
	}
	localBlobs := map[string]bool{}
	for _, file := range checkedOut {
		localBlobs[file.Blob] = true
	}

	isLocal := func(file git.Entry) bool { return localBlobs[file.Blob] }
	download := func(file git.Entry) ([]byte, error) { return s.download(ctx, file.Blob) }
	return readFromGitOrElse(ctx, s.Repo, files, isLocal, download)
}

// ErrNoClone marks a tree that cannot be exported, since there is no clone to start from.
var ErrNoClone = errors.New("that needs a local clone")

// maxPatchedFiles keeps one run from using up a workflow's 1,000 requests an hour.
const maxPatchedFiles = 100

// Export writes the files of a commit that the clone lacks into dir. To save requests, it exports
// the commit that is checked out, and then removes or downloads only the files that differ.
func (s remoteStore) Export(ctx context.Context, dir string) error {
	if s.Head == "" {
		return ErrNoClone
	}
	wanted, wantedErr := s.tree.Entries(ctx)
	checkedOut, checkedOutErr := s.checkedOutFiles(ctx)
	if err := errors.Join(wantedErr, checkedOutErr); err != nil {
		return err
	}
	missing := FilesNotIn(wanted, checkedOut)
	if len(missing) > maxPatchedFiles {
		return fmt.Errorf("the clone lacks %s, and %d files would have to be downloaded to build it; "+
			`give actions/checkout "fetch-depth: 2"`, s.tree, len(missing))
	}

	if err := s.Repo.Export(ctx, s.Head, dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	for _, file := range FilesNotIn(checkedOut, wanted) {
		if err := removeWithEmptyParents(root, file.Path); err != nil {
			return err
		}
	}

	contents, err := s.Read(ctx, missing)
	if err != nil {
		return err
	}
	for i, file := range missing {
		if err := writeFile(root, file.Path, fileModeOf(file), contents[i]); err != nil {
			return err
		}
	}
	return nil
}

// FilesNotIn lists the entries that others lacks, or has with different content or a different mode. Given the listings
// of two commits, those are the files that the first adds or changes. It leaves out submodules.
func FilesNotIn(entries, others []git.Entry) []git.Entry {
	inOthers := map[git.Entry]bool{}
	for _, entry := range others {
		inOthers[entry] = true
	}
	return lists.Reject(entries, func(entry git.Entry) bool { return inOthers[entry] || entry.Submodule })
}

// removeWithEmptyParents deletes a file, and then each folder above it that this leaves empty.
func removeWithEmptyParents(root *os.Root, file string) error {
	fileErr := root.Remove(file)
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if err := root.Remove(folder); err != nil {
			break // The folder holds something else.
		}
	}
	return fileErr
}

// fileModeOf returns the mode that one of git's entries gets when it is written to disk.
func fileModeOf(file git.Entry) fs.FileMode {
	switch {
	case file.Symlink:
		return fs.ModeSymlink
	case file.Executable:
		return 0o755
	}
	return 0o644
}
