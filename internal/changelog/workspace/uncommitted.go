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

// uncommittedByTool reads the fragments that differ from HEAD, and separates changie's from the others. changie's count
// for a release as they are on disk, as they do for changie itself. The others (unread) count only once they are
// committed. There are none if the request names the end of the range, since the working tree is then no part of it.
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

// readUncommittedFragments reads the fragments in the working tree that differ from HEAD. One that was deleted is
// returned with nil Data, which withdraws its note. The exception is a fragment that an uncommitted "changie batch" has
// deleted: its note still belongs to the release, so it is not returned, and its committed text counts.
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
