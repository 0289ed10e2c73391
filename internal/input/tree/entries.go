package tree

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// Entries lists the tree's files and submodules, sorted by path.
// The list is made once and shared, so the caller must not change it.
func (t *Tree) Entries(ctx context.Context) ([]git.Entry, error) {
	if t.listed {
		return t.entries, nil
	}

	entries, err := t.Store.List(ctx)
	if err != nil {
		return nil, err
	}
	t.entries = sortedByPath(entries)
	t.listed = true
	return t.entries, nil
}

// EntriesAt lists the files that the tree has at a path, sorted. For a folder, those are all that it holds at any
// depth. If the path or one of its parents is a file, a link or a submodule, the result is that one entry: for "a/b/c",
// it may be the link "a/b". The caller must not change the list.
func (t *Tree) EntriesAt(ctx context.Context, target string) ([]git.Entry, error) {
	// A review of many releases needs a few folders of each, and listing the rest would be most of its work.
	store, isOneOfMany := t.Store.(sharedProcessStore)
	if isOneOfMany && !t.listed && target != "." {
		entries, err := store.objects.EntriesAt(ctx, store.commit, target)
		return sortedByPath(entries), err
	}

	entries, err := t.Entries(ctx)
	if err != nil || target == "." {
		return entries, err
	}
	for ancestor := target; ancestor != path.Dir(ancestor); ancestor = path.Dir(ancestor) {
		if index, isFound := indexOf(entries, ancestor); isFound {
			return entries[index : index+1], nil
		}
	}

	// "0" is the character after the slash, so the paths that begin with "a/" are those from "a/" up to "a0".
	start, _ := indexOf(entries, target+"/")
	end, _ := indexOf(entries, target+"0")
	return entries[start:end], nil
}

// isFolder reports whether the tree has a folder at a path, with any kind of file in it.
func (t *Tree) isFolder(ctx context.Context, target string) bool {
	entries, _ := t.EntriesAt(ctx, target) // The callers have just looked this path up, and reported any error.
	if len(entries) == 0 {
		return false
	}

	// The entries are either the files in the folder, or one file, link or submodule that stands at the target or at
	// one of its parents. So the first one tells which.
	isAtOrAboveTarget := Within(entries[0].Path, target)
	return !isAtOrAboveTarget
}

// sortedByPath sorts entries in place, and returns them.
func sortedByPath(entries []git.Entry) []git.Entry {
	slices.SortFunc(entries, func(a, b git.Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries
}

// indexOf returns where a path is among sorted entries, or where it would be, and whether it is there.
func indexOf(entries []git.Entry, file string) (int, bool) {
	comparePath := func(entry git.Entry, file string) int { return strings.Compare(entry.Path, file) }
	return slices.BinarySearchFunc(entries, file, comparePath)
}
