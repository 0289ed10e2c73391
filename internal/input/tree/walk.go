package tree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// IsDocument reports whether a file in a folder is read: JSON or YAML, gzipped or not.
// A file that is named on its own is read whatever its name.
func IsDocument(name string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")))
}

// IsHidden reports whether a path has a part such as ".git", or is an editor's or an archiver's side file.
func IsHidden(relative string) bool { return strings.Contains("/"+relative, "/.") }

// MayHoldDocuments reports whether a link in a folder would be missed if it led nowhere.
func MayHoldDocuments(link string) bool { return IsDocument(link) || path.Ext(link) == "" }

// Within reports whether file is the path, or is in the folder there.
func Within(path, file string) bool {
	return path == "." || file == path || strings.HasPrefix(file, path+"/")
}

// File is a file that Locate found or, with Submodule set, a submodule whose files the clone lacks.
type File struct {
	git.Entry
	// Shown is the path that led to the file, which differs behind a link and in a submodule.
	Shown string

	tree *Tree
}

// ErrUntrusted ends the errors about what is not done with code that anyone may have written.
var ErrUntrusted = errors.New("untrusted code")

// Locate finds the file at target, or the documents in the folder there. It finds none when nothing is there.
func (t *Tree) Locate(ctx context.Context, target string) ([]File, error) {
	return t.walk(ctx, target, target, nil)
}

// ReadAll gives the contents of located files, in order.
func ReadAll(ctx context.Context, files []File) ([][]byte, error) {
	var contents [][]byte
	for len(files) > 0 {
		var batch []git.Entry
		owner := files[0].tree
		for ; len(files) > 0 && files[0].tree == owner; files = files[1:] {
			if files[0].Submodule {
				return nil, fmt.Errorf(`%s: the clone lacks the commit %.12s of the submodule %s; run "git submodule update --init", and fetch its history`,
					owner.Label(files[0].Shown), files[0].Blob, files[0].Path)
			}
			batch = append(batch, files[0].Entry)
		}
		read, err := owner.Read(ctx, batch)
		if err != nil {
			return nil, err
		}
		contents = append(contents, read...)
	}
	return contents, nil
}

func (t *Tree) search(file string) (int, bool) {
	return slices.BinarySearchFunc(t.entries, file, func(entry git.Entry, file string) int { return strings.Compare(entry.Path, file) })
}

func (t *Tree) under(folder string) []git.Entry {
	if folder == "." {
		return t.entries
	}
	from, _ := t.search(folder + "/")
	to, _ := t.search(folder + "0") // The character after the slash.
	return t.entries[from:to]
}

// walk is Locate for a target that is shown under another path. links are those that led there.
func (t *Tree) walk(ctx context.Context, target, shown string, links []string) ([]File, error) {
	if _, err := t.Entries(ctx); err != nil {
		return nil, err
	}
	for above := target; above != path.Dir(above); above = path.Dir(above) {
		rest := path.Clean("." + strings.TrimPrefix(target, above))
		switch at, found := t.search(above); {
		case !found:
		case t.entries[at].Symlink:
			return t.follow(ctx, t.entries[at], rest, shown, links)
		case t.entries[at].Submodule:
			return t.enter(ctx, t.entries[at], rest, shown)
		case above == target:
			return []File{{t.entries[at], shown, t}}, nil
		}
	}
	var files []File
	for _, entry := range t.under(target) {
		relative := strings.TrimPrefix(entry.Path, target+"/")
		found, err := []File{{entry, path.Join(shown, relative), t}}, error(nil)
		switch {
		case IsHidden(relative), slices.Contains(links, entry.Path) && !IsDocument(relative):
			continue
		case entry.Symlink:
			found, err = t.follow(ctx, entry, ".", found[0].Shown, links)
		case entry.Submodule:
			found, err = t.enter(ctx, entry, ".", found[0].Shown)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(found, func(file File) bool { return !file.Submodule && !IsDocument(file.Shown) })...)
	}
	return files, nil
}

// maxLinks bounds the symbolic links on the way to one file.
const maxLinks = 8

// follow goes on from a symbolic link, to rest below its target.
func (t *Tree) follow(ctx context.Context, link git.Entry, rest, shown string, links []string) ([]File, error) {
	if t.Untrusted {
		return nil, fmt.Errorf("%s is a symbolic link, which is not followed in %w", link.Path, ErrUntrusted)
	}
	contents, err := t.Read(ctx, []git.Entry{link})
	if err != nil {
		return nil, err
	}
	destination := string(contents[0])
	target := path.Join(path.Dir(link.Path), destination, rest)
	switch {
	case path.IsAbs(destination) || !fs.ValidPath(target):
		return nil, fmt.Errorf("%s: the link leads out of the repository, to %s", t.Label(link.Path), destination)
	case len(links) == maxLinks || slices.Contains(links, link.Path):
		return nil, fmt.Errorf("%s: the link is part of a loop", t.Label(link.Path))
	}
	files, err := t.walk(ctx, target, shown, append(slices.Clip(links), link.Path))
	if err == nil && len(files)+len(t.under(target)) == 0 && rest == "." && MayHoldDocuments(link.Path) {
		err = fmt.Errorf("%s: the link leads to %s, which is not in the repository", t.Label(link.Path), destination)
	}
	return files, err
}

// enter goes on to rest inside a submodule. One whose files cannot be had stands for them itself.
func (t *Tree) enter(ctx context.Context, submodule git.Entry, rest, shown string) ([]File, error) {
	unread := []File{{submodule, shown, t}}
	if t.clone == nil || t.Untrusted {
		return unread, nil
	}
	dir, err := t.clone.pathOf(ctx, submodule.Path)
	repo := git.Repo{Dir: dir, Nested: true}
	if err != nil || !Disk(repo.Dir).Has(ctx, ".git") {
		return unread, err
	}
	inner := &Tree{Store: workingStore{repo}, clone: &localClone{Repo: repo}}
	if t.Commit != "" {
		if _, err := repo.Resolve(ctx, submodule.Blob); git.IsForeign(err) {
			return nil, err
		} else if err != nil {
			return unread, nil //nolint:nilerr // The caller says how to get the commit.
		}
		inner = At(repo, submodule.Blob, t.Label(submodule.Path))
	}
	return inner.walk(ctx, rest, shown, nil)
}
