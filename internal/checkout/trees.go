package checkout

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/github"
	"github.com/schemarelease/schemarelease/internal/plan"
)

// namedTree is a commit in the clone, under a shorter name.
type namedTree struct {
	plan.Buildable
	name string
}

func (t namedTree) Name() string { return t.name }

// remoteTree is a commit that the clone lacks.
type remoteTree struct {
	*Checkout
	name, commit string
}

func (t remoteTree) Name() string { return t.name }

func (t remoteTree) List(ctx context.Context) ([]git.Entry, error) {
	files, err := t.list(ctx)
	entries := make([]git.Entry, len(files))
	for i, file := range files {
		entries[i] = file.Entry
	}
	return entries, err
}

func (t remoteTree) list(ctx context.Context) ([]github.File, error) {
	if files, ok := t.files[t.commit]; ok {
		return files, nil
	}
	files, err := t.client.Files(ctx, t.commit)
	if github.IsNotFound(err) || github.IsRefused(err) {
		err = fmt.Errorf("%w; a private repository needs a token with contents: read", err)
	}
	if err != nil {
		return nil, fmt.Errorf("listing the commit %s: %w", t.name, err)
	}
	t.files[t.commit] = files
	return files, nil
}

func (t remoteTree) Read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	return t.read(ctx, files)
}

// patchedTree is a remoteTree in which a generator can run: the checked-out commit, with what differs put back.
type patchedTree struct{ remoteTree }

// maxPatchedFiles keeps one run from using up a workflow's 1,000 requests an hour.
const maxPatchedFiles = 100

func (t patchedTree) Commit() string { return t.commit }

func (t patchedTree) Export(ctx context.Context, dir string) error {
	wanted, err := t.list(ctx)
	if err != nil {
		return err
	}
	local, err := t.headFiles(ctx)
	if err != nil {
		return err
	}
	surplus := map[git.Entry]bool{}
	for _, file := range local {
		surplus[file] = true
	}
	missing := slices.DeleteFunc(slices.Clone(wanted), func(file github.File) bool {
		defer delete(surplus, file.Entry)
		return surplus[file.Entry]
	})
	if len(missing) > maxPatchedFiles {
		return fmt.Errorf(`the clone lacks %s, and %d files would have to be downloaded to build it; give actions/checkout "fetch-depth: 2"`, t.name, len(missing))
	}
	if err := t.Repo.Export(ctx, t.Head, dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for file := range surplus {
		if err := remove(root, file.Path); err != nil {
			return err
		}
	}
	return t.write(ctx, root, missing)
}

// remove deletes a file, and the folders that this leaves empty.
func remove(root *os.Root, file string) error {
	err := root.Remove(file)
	for folder := path.Dir(file); folder != "." && root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
	return err
}

func (t patchedTree) write(ctx context.Context, root *os.Root, files []github.File) error {
	entries := make([]git.Entry, len(files))
	for i, file := range files {
		entries[i] = file.Entry
	}
	contents, err := t.read(ctx, entries)
	for i := 0; err == nil && i < len(files); i++ {
		err = writeFile(root, files[i], contents[i])
	}
	return err
}

func writeFile(root *os.Root, file github.File, content []byte) error {
	if err := root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
		return err
	}
	if file.Symlink {
		return root.Symlink(string(content), file.Path)
	}
	mode := fs.FileMode(0o644)
	if file.Executable {
		mode = 0o755
	}
	return root.WriteFile(file.Path, content, mode)
}
