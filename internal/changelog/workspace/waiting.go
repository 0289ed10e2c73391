package workspace

import (
	"bytes"
	"context"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/lists"
)

// markWaiting marks the notes whose fragments a batch would delete.
func (w *Workspace) markWaiting(ctx context.Context, notes []note.Note) error {
	if !w.Reader.KeepsChangie() || w.wantsUnreleased() {
		return nil
	}
	target, err := w.Changelog(ctx)
	if err != nil || !w.batchesInto(target) {
		return err
	}
	for i, n := range notes {
		notes[i].Waiting = n.Changie != nil && n.BatchedIn == "" && w.root.Has(ctx, n.File)
	}
	return nil
}

// partFragments tells changie's fragments whose notes are all among those that are told from those that have one which is not.
func (w *Workspace) partFragments(fragments []note.File, told []note.Note) (spent, untold []note.File) {
	toldByFile := lists.ByKey(told, func(n note.Note) string { return n.File })
	for _, file := range fragments {
		if w.Reader.SourceOf(file.Path) != note.FromChangie {
			continue
		}
		own, _ := w.Reader.Read(file) // Its faults were reported when it was first read.
		isBlank := len(bytes.TrimSpace(file.Data)) == 0
		if isBlank || len(own) > 0 && len(toldByFile[file.Path]) >= len(own) {
			spent = append(spent, file)
		} else {
			untold = append(untold, file)
		}
	}
	return spent, untold
}

// isOnDisk reports whether the working tree has a file as it was read, but for the line ends that git may convert.
func (w *Workspace) isOnDisk(ctx context.Context, file note.File) bool {
	data, _ := w.root.ReadFile(ctx, file.Path) // What cannot be read cannot be shown to be the same.
	withoutCR := func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\r"), nil) }
	return data != nil && bytes.Equal(withoutCR(data), withoutCR(file.Data))
}
