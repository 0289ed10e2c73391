package workspace

import (
	"bytes"
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// markWaiting marks the notes whose fragments a batch would delete.
func (w *Workspace) markWaiting(ctx context.Context, notes []note.Note) {
	from, name := w.given(w.File, w.ChangelogPath())
	if !w.batchesInto(from.Path(name)) || w.wantsUnreleased() {
		return
	}
	for i, n := range notes {
		notes[i].Waiting = n.Changie != nil && n.BatchedIn == "" && w.root.Has(ctx, n.File)
	}
}

// partFragments parts changie's fragments. The changelog has the whole text of the spent ones once the release is written.
func (w *Workspace) partFragments(notes Notes) (spent, untold []note.File, err error) {
	printed, err := notes.Style.PrintedWhole(notes.Release)
	if err != nil {
		return nil, nil, err
	}
	toldByFile := lists.ByKey(slices.Concat(printed, notes.toldElsewhere), func(n note.Note) string { return n.File })
	for _, file := range notes.fragments {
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
	return spent, untold, nil
}

// onDisk is a file's content in the working tree, and whether that is as it was read, but for the line ends that git may convert.
func (w *Workspace) onDisk(ctx context.Context, file note.File) (data []byte, isSame bool) {
	data, _ = w.root.ReadFile(ctx, file.Path) // What cannot be read cannot be shown to be the same.
	withoutCR := func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\r"), nil) }
	return data, data != nil && bytes.Equal(withoutCR(data), withoutCR(file.Data))
}
