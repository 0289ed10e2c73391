package workspace

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// uncommittedFragments are the fragments in the working tree that differ from HEAD.
type uncommittedFragments struct {
	// ofChangie count for a release as they are on disk, as they do for changie itself.
	ofChangie []note.File
	// unread are the others. A release only has what was committed of them.
	unread []note.File
}

// uncommittedByTool reads the fragments that differ from HEAD, and parts changie's from the others. There are none
// if the request names the end of the range, since the working tree is then no part of it.
func (w *Workspace) uncommittedByTool(ctx context.Context) (uncommittedFragments, error) {
	var fragments uncommittedFragments
	if w.To != "" {
		return fragments, nil
	}

	files, err := w.readUncommittedFragments(ctx)
	for _, file := range files {
		if w.Reader.KeepsChangie() && w.Reader.SourceOf(file.Path) == note.FromChangie {
			fragments.ofChangie = append(fragments.ofChangie, file)
		} else {
			fragments.unread = append(fragments.unread, file)
		}
	}
	return fragments, err
}

// readUncommittedFragments reads the fragments that differ from HEAD. One that was deleted has nil Data, unless a
// changie batch has just moved it into a version's file: then it is left out, so that it counts as it was committed.
func (w *Workspace) readUncommittedFragments(ctx context.Context) ([]note.File, error) {
	paths, err := w.repo.ChangedPaths(ctx)
	if err != nil {
		return nil, err
	}
	hasUncommittedBatch := slices.ContainsFunc(paths, w.Reader.Changie.IsVersionFile)

	var files []note.File
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if !w.Reader.IsFragment(path) {
			continue
		}
		data, err := w.root.ReadFile(ctx, path)
		if err != nil {
			return nil, err
		}
		wasMovedByBatch := data == nil && hasUncommittedBatch && w.Reader.SourceOf(path) == note.FromChangie
		if !wasMovedByBatch {
			files = append(files, note.File{Path: path, Data: data})
		}
	}
	return files, nil
}
