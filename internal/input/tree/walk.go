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

// IsDocument reports whether a name is that of a JSON or YAML file, gzipped or not. Only such
// files are read from a folder, while a file that is named on its own is read whatever its name.
func IsDocument(name string) bool {
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return extension == ".json" || extension == ".yaml" || extension == ".yml"
}

// IsHidden reports whether any part of a path begins with a dot. That covers
// folders such as ".git", and the side files of editors and archivers.
func IsHidden(relative string) bool { return strings.Contains("/"+relative, "/.") }

// MayHoldDocuments guesses from its name whether a symbolic link was meant to lead to JSON or YAML files: it has such
// an extension, or has none and so may be a folder. Callers report a broken link of that kind, since a schema may be
// missing, and ignore other broken links.
func MayHoldDocuments(link string) bool { return IsDocument(link) || path.Ext(link) == "" }

// Within reports whether file is path itself, or lies in the folder at path. The path "." holds every file.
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

// Locate finds the file at target or, if target is a folder, the JSON and YAML files at any depth in it. It follows
// symbolic links and enters submodules. It returns no files and no error when nothing is there. ReadAll reads the
// result.
func (t *Tree) Locate(ctx context.Context, target string) ([]File, error) {
	return t.locate(ctx, target, target, nil)
}

// ReadAll returns the contents of the files that Locate found, in order. They may belong to different trees, because of
// submodules, so each run of files from one tree is read in one batch. It fails on a submodule whose files the clone
// lacks.
func ReadAll(ctx context.Context, files []File) ([][]byte, error) {
	var contents [][]byte
	for len(files) > 0 {
		owner := files[0].tree
		var batch []git.Entry
		for _, file := range files {
			if file.tree != owner {
				break
			}
			if file.Submodule {
				return nil, fmt.Errorf("%s: the clone lacks the commit %.12s of the submodule %s; "+
					`run "git submodule update --init", and fetch its history`,
					owner.Label(file.Shown), file.Blob, file.Path)
			}
			batch = append(batch, file.Entry)
		}
		files = files[len(batch):]

		batchContents, err := owner.Read(ctx, batch)
		if err != nil {
			return nil, err
		}
		contents = append(contents, batchContents...)
	}
	return contents, nil
}

// locate does the work of Locate: it finds the file at target, or the JSON and YAML files in the folder there. shown is
// the path to report to the user, which differs from target behind a symbolic link or in a submodule. followed lists
// the links that were followed to get here, to detect loops.
func (t *Tree) locate(ctx context.Context, target, shown string, followed []string) ([]File, error) {
	entries, err := t.EntriesAt(ctx, target)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	entry := entries[0]
	if !Within(entry.Path, target) {
		return t.locateInFolder(ctx, entries, target, shown, followed)
	}

	// The target itself is a file, or it or a folder above it is a link or a submodule.
	below := path.Clean("." + strings.TrimPrefix(target, entry.Path)) // This is target relative to the entry, or ".".
	switch {
	case entry.Symlink:
		return t.followLink(ctx, entry, below, shown, followed)
	case entry.Submodule:
		return t.enterSubmodule(ctx, entry, below, shown)
	case entry.Path == target:
		return []File{{Entry: entry, Shown: shown, tree: t}}, nil
	}
	return nil, nil
}

// locateInFolder finds the JSON and YAML files among a folder's entries, also behind symbolic links and in submodules,
// and skips hidden files. A submodule that cannot be entered is listed itself, so that reading it gives an error. shown
// is the folder's path as it is reported to the user, and followed lists the links that led to it, to detect loops.
func (t *Tree) locateInFolder(ctx context.Context, entries []git.Entry, folder, shown string, followed []string) ([]File, error) {
	var files []File
	for _, entry := range entries {
		relative := strings.TrimPrefix(entry.Path, folder+"/")
		// A link to one of its own parent folders turns up again in that folder, and is not followed twice.
		isFolderLinkMetAgain := slices.Contains(followed, entry.Path) && !IsDocument(relative)
		if IsHidden(relative) || isFolderLinkMetAgain {
			continue
		}

		entryShown := path.Join(shown, relative)
		var found []File
		var err error
		switch {
		case entry.Symlink:
			found, err = t.followLink(ctx, entry, ".", entryShown, followed)
		case entry.Submodule:
			found, err = t.enterSubmodule(ctx, entry, ".", entryShown)
		default:
			found = []File{{Entry: entry, Shown: entryShown, tree: t}}
		}
		if err != nil {
			return nil, err
		}

		for _, file := range found {
			if file.Submodule || IsDocument(file.Shown) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// maxLinks bounds the symbolic links on the way to one file.
const maxLinks = 8

// followLink finds the files behind a symbolic link. below is the rest of the wanted path after the link, or "." for
// the link's own target. shown is the path to report to the user, and followed lists the links that led here. It fails
// in an untrusted tree, and on a link that leaves the repository, loops, or is broken although its name suggests a
// schema file or a folder.
func (t *Tree) followLink(ctx context.Context, link git.Entry, below, shown string, followed []string) ([]File, error) {
	if t.Untrusted {
		return nil, fmt.Errorf("%s is a symbolic link, which is not followed in %w", link.Path, ErrUntrusted)
	}
	contents, err := t.Read(ctx, []git.Entry{link})
	if err != nil {
		return nil, err
	}

	destination := string(contents[0])
	target := path.Join(path.Dir(link.Path), destination, below)
	if path.IsAbs(destination) || !fs.ValidPath(target) {
		return nil, fmt.Errorf("%s: the link leads out of the repository, to %s", t.Label(link.Path), destination)
	}
	if len(followed) == maxLinks || slices.Contains(followed, link.Path) {
		return nil, fmt.Errorf("%s: the link is part of a loop", t.Label(link.Path))
	}

	files, err := t.locate(ctx, target, shown, append(slices.Clip(followed), link.Path))
	if err != nil {
		return nil, err
	}
	leadsNowhere := below == "." && len(files) == 0 && !t.isFolder(ctx, target)
	if leadsNowhere && MayHoldDocuments(link.Path) {
		return nil, fmt.Errorf("%s: the link leads to %s, which is not in the repository", t.Label(link.Path), destination)
	}
	return files, nil
}

// enterSubmodule finds the files at the path below inside a submodule, where "." is the whole submodule. shown is the
// path to report to the user. If the clone lacks the submodule's commit, or the tree is untrusted, it returns the
// submodule's own entry instead, so that an attempt to read it tells the user what to fetch.
func (t *Tree) enterSubmodule(ctx context.Context, submodule git.Entry, below, shown string) ([]File, error) {
	unavailable := []File{{Entry: submodule, Shown: shown, tree: t}}
	if t.clone == nil || t.Untrusted {
		return unavailable, nil
	}
	dir, err := t.clone.pathOnDisk(ctx, submodule.Path)
	if err != nil || !Disk(dir).Has(ctx, ".git") {
		return unavailable, err
	}
	repo := git.Repo{Dir: dir, Nested: true}

	// In the working tree, the submodule is read from disk too.
	if t.Commit == "" {
		return workingTreeAt(repo).locate(ctx, below, shown, nil)
	}

	_, err = repo.Resolve(ctx, submodule.Blob)
	if git.IsForeign(err) {
		return nil, err
	}
	if err != nil {
		return unavailable, nil //nolint:nilerr // The caller says how to get the commit.
	}
	return At(repo, submodule.Blob, t.Label(submodule.Path)).locate(ctx, below, shown, nil)
}
