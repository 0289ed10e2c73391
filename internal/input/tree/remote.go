package tree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// remoteStore is a commit that the clone lacks.
type remoteStore struct {
	*Clone
	tree *Tree
}

// IsRemote reports whether reading the tree's files may cost a request for each.
func (t *Tree) IsRemote() bool {
	_, remote := t.Store.(remoteStore)
	return remote
}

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

// Read downloads only the blobs that the checked-out commit lacks, each once.
func (s remoteStore) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	local, err := s.checkedOut(ctx)
	if err != nil {
		return nil, err
	}
	inClone := map[string]bool{}
	for _, file := range local {
		inClone[file.Blob] = true
	}
	return readMixed(ctx, s.Repo, files, func(file git.Entry) bool { return inClone[file.Blob] },
		func(file git.Entry) ([]byte, error) { return s.download(ctx, file.Blob) })
}

// ErrNoClone marks a tree that cannot be exported, since there is no clone to start from.
var ErrNoClone = errors.New("that needs a local clone")

// maxPatchedFiles keeps one run from using up a workflow's 1,000 requests an hour.
const maxPatchedFiles = 100

// Export writes the checked-out commit, with what differs put back.
func (s remoteStore) Export(ctx context.Context, dir string) error {
	if s.Head == "" {
		return ErrNoClone
	}
	wanted, wantedErr := s.tree.Entries(ctx)
	local, localErr := s.checkedOut(ctx)
	if err := errors.Join(wantedErr, localErr); err != nil {
		return err
	}
	missing := FilesNotIn(wanted, local)
	if len(missing) > maxPatchedFiles {
		return fmt.Errorf(`the clone lacks %s, and %d files would have to be downloaded to build it; give actions/checkout "fetch-depth: 2"`, s.tree, len(missing))
	}
	if err := s.Repo.Export(ctx, s.Head, dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range FilesNotIn(local, wanted) {
		if err := remove(root, file.Path); err != nil {
			return err
		}
	}
	contents, err := s.Read(ctx, missing)
	for i := 0; err == nil && i < len(missing); i++ {
		err = writeFile(root, missing[i].Path, modeOf(missing[i]), contents[i])
	}
	return err
}

// FilesNotIn lists the files that others lacks, or has with another content or mode.
func FilesNotIn(entries, others []git.Entry) []git.Entry {
	same := map[git.Entry]bool{}
	for _, entry := range others {
		same[entry] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(entry git.Entry) bool { return same[entry] || entry.Submodule })
}

// remove deletes a file, and the folders that this leaves empty.
func remove(root *os.Root, file string) error {
	err := root.Remove(file)
	for folder := path.Dir(file); folder != "." && root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
	return err
}

func modeOf(file git.Entry) fs.FileMode {
	switch {
	case file.Symlink:
		return fs.ModeSymlink
	case file.Executable:
		return 0o755
	}
	return 0o644
}
