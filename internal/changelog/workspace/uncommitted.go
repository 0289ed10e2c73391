package workspace

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// uncommittedFragments are the fragments in the working tree that differ from HEAD.
type uncommittedFragments struct {
	// consumed are those that a release deletes. They count for it as they are on disk, as they do for their own tools.
	consumed []note.File
	// unread are the others. A release only has what was committed of them.
	unread []note.File
}

// uncommittedByTool reads the fragments that differ from HEAD, and separates those that count as they are on disk from
// the others. There are none if the request names the end of the range, since the working tree is then no part of it.
func (w *Workspace) uncommittedByTool(ctx context.Context) (uncommittedFragments, error) {
	if w.To != "" {
		return uncommittedFragments{}, nil
	}

	files, err := w.readUncommittedFragments(ctx)
	isConsumed := func(file note.File) bool { return w.Reader.IsConsumed(file.Path) }
	return uncommittedFragments{consumed: lists.Filter(files, isConsumed), unread: lists.Reject(files, isConsumed)}, err
}

// readUncommittedFragments reads the fragments in the working tree that differ from HEAD. One that was deleted is
// returned with nil Data, which withdraws its note. The exception is a fragment that a release has deleted which is not
// committed yet: its note still belongs to that release, so it is not returned, and its committed text counts.
func (w *Workspace) readUncommittedFragments(ctx context.Context) ([]note.File, error) {
	paths, err := w.repo.ChangedPaths(ctx)
	if err != nil {
		return nil, err
	}
	releasedDirs := map[string]bool{}
	for _, form := range w.Reader.Forms() {
		if form.IsWrittenTo != nil && slices.ContainsFunc(paths, form.IsWrittenTo) {
			releasedDirs[form.Dir] = true
		}
	}

	var files []note.File
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if !w.Reader.IsFragment(path) {
			continue
		}
		data, err := w.root.ReadFile(ctx, path)
		if err != nil {
			return nil, err
		}
		form, _ := w.Reader.FormOf(path)
		wasMoved := data == nil && form.IsWrittenTo != nil && releasedDirs[form.Dir]
		if !wasMoved {
			files = append(files, note.File{Path: path, Data: data})
		}
	}
	return files, nil
}
