package workspace

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// markWaiting sets Waiting on the notes whose changie fragments would be deleted if the release were written.
// Such a note has to get an entry with its own text, since no other copy of it would remain.
func (w *Workspace) markWaiting(ctx context.Context, notes []note.Note) {
	folder, name := w.flagOrConfigPath(w.File, w.ChangelogPath())
	if !w.isChangiesChangelog(folder.Path(name)) || w.wantsUnreleased() {
		return
	}
	for i, n := range notes {
		notes[i].Waiting = isUnbatched(n) && w.root.Has(ctx, n.File)
	}
}

// isUnbatched reports whether a note is a changie fragment that no commit has moved into a version's file yet.
func isUnbatched(n note.Note) bool { return n.Changie != nil && n.BatchedIn == "" }

// batchInputs are the files that a changie batch reads, sorted by whether it is safe to delete them afterwards.
type batchInputs struct {
	// written are those whose whole text the changelog has, once the release is written. omitted are the rest.
	written, omitted []note.File
}

// sortFragments sorts a release's changie fragments by whether the changelog will have their whole text, under this
// release or another. One that was excluded, or that a template leaves out, must not be deleted.
func (w *Workspace) sortFragments(notes Notes) (batchInputs, error) {
	printed, err := notes.Style.PrintedWhole(notes.Release)
	if err != nil {
		return batchInputs{}, err
	}
	listedByFile := lists.ByKey(slices.Concat(printed, notes.listedElsewhere), fileOf)

	var inputs batchInputs
	for _, file := range notes.fragments {
		if w.Reader.SourceOf(file.Path) != note.FromChangie {
			continue
		}
		own, _ := w.Reader.Read(file) // Its faults were reported when it was first read.
		isBlank := len(bytes.TrimSpace(file.Data)) == 0
		allAreListed := len(own) > 0 && len(listedByFile[file.Path]) >= len(own)
		if isBlank || allAreListed {
			inputs.written = append(inputs.written, file)
		} else {
			inputs.omitted = append(inputs.omitted, file)
		}
	}
	return inputs, nil
}

func fileOf(n note.Note) string { return n.File }

// sortHeaderAndFooter adds to inputs the two files among changie's fragments whose text opens and closes the next
// version. Like a fragment, each counts as written, and so is deleted, only if its text went into the version's file.
func (w *Workspace) sortHeaderAndFooter(inputs *batchInputs, notes Notes, old Changelog, versionFile string) {
	formats := notes.Style.Changie
	if formats == nil || notes.Style.Template != nil {
		return
	}

	headerPath, footerPath := w.Reader.Changie.Frame()
	header := note.File{Path: headerPath, Data: []byte(formats.Header)}
	footer := note.File{Path: footerPath, Data: []byte(formats.Footer)}
	for _, file := range []note.File{header, footer} {
		// Such a file is a template, whose words may change as it is rendered. So they are only looked for
		// where changie's formats did not lay out the whole release.
		isRenderedWhole := !notes.hasEntriesIn(old)
		if isRenderedWhole || strings.Contains(versionFile, strings.TrimSpace(string(file.Data))) {
			inputs.written = append(inputs.written, file)
		} else {
			inputs.omitted = append(inputs.omitted, file)
		}
	}
}

// addDeletions adds the edits that delete the fragments whose text is now in the changelog, and warns of those that
// stay because it is not. A file that has changed on disk since it was read is left alone.
func (w *Workspace) addDeletions(ctx context.Context, writing *Writing, inputs batchInputs) error {
	for _, file := range inputs.written {
		if file.Path == "" {
			continue
		}
		data, isSame := w.compareWithDisk(ctx, file)
		if !isSame {
			continue
		}
		before, err := parseBytes(w.root.Label(file.Path), data)
		if err != nil {
			return err
		}
		writing.add(fileEdit{name: file.Path, path: w.root.Path(file.Path), before: before})
	}

	for _, file := range inputs.omitted {
		if _, isSame := w.compareWithDisk(ctx, file); isSame {
			writing.Warnings = append(writing.Warnings,
				file.Path+" is kept, since the changelog does not have its text. Delete it if it needs no entry.")
		}
	}
	return nil
}

// compareWithDisk returns a file's content in the working tree, and whether that is the same as file.Data.
// Line ends do not count, since git may convert them.
func (w *Workspace) compareWithDisk(ctx context.Context, file note.File) (onDisk []byte, isSame bool) {
	onDisk, _ = w.root.ReadFile(ctx, file.Path) // What cannot be read cannot be shown to be the same.
	withoutCR := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r"), nil) }
	return onDisk, onDisk != nil && bytes.Equal(withoutCR(onDisk), withoutCR(file.Data))
}
