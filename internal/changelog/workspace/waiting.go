package workspace

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// deletesFragments reports whether writing the release also deletes the fragments that it consumes, as their own tool
// would. It does so only when it writes a numbered version into the repository's changelog. Unreleased changes, and a
// release that is written to some other file with --file, leave them in place.
func (w *Workspace) deletesFragments() bool {
	if w.wantsUnreleased() {
		return false
	}
	folder, name := w.flagOrConfigPath(w.File, string(w.Changelog))
	if w.Reader.KeepsChangie() {
		return w.isChangiesChangelog(folder.Path(name))
	}
	return w.Changelog.Holds(w.pathFromRoot(folder.Path(name)))
}

// markWaiting sets Waiting on the notes whose fragments would be deleted if the release were written.
// Such a note has to get an entry with its own text, since no other copy of it would remain.
func (w *Workspace) markWaiting(ctx context.Context, notes []note.Note) {
	if !w.deletesFragments() {
		return
	}
	for i, n := range notes {
		notes[i].Waiting = isUnbatched(n) && w.root.Has(ctx, n.File)
	}
}

// isUnbatched reports whether a note's fragment is one that a release deletes, and no commit has done so yet.
func isUnbatched(n note.Note) bool { return n.Consumed && n.BatchedIn == "" }

// batchInputs are the files that a release takes text from, sorted by whether it is safe to delete them afterwards.
type batchInputs struct {
	// written are those whose whole text the changelog has, once the release is written. omitted are the rest.
	written, omitted []note.File
}

// classifyFragments divides the fragments that a release consumes into those that may be deleted once the release is written
// (written), and those that must be kept (omitted). A fragment may be deleted if it is blank, or if the changelog will
// have its whole text, under this release or another. One that was excluded, or that a user's template leaves out, is
// kept, so that no text is lost.
func (w *Workspace) classifyFragments(notes Notes) (batchInputs, error) {
	printed, err := notes.Style.PrintedWhole(notes.Release)
	if err != nil {
		return batchInputs{}, err
	}
	listedByFile := lists.ByKey(slices.Concat(printed, notes.listedElsewhere), fileOf)

	var inputs batchInputs
	for _, file := range notes.fragments {
		if !w.Reader.IsConsumed(file.Path) {
			continue
		}
		own, _ := w.Reader.Read(file) // Its faults were reported when it was first read.
		isBlank := len(bytes.TrimSpace(file.Data)) == 0
		needsNoEntry := len(own) == 1 && own[0].Kind == note.None
		allAreListed := len(own) > 0 && len(listedByFile[file.Path]) >= len(own)
		if isBlank || needsNoEntry || allAreListed {
			inputs.written = append(inputs.written, file)
		} else {
			inputs.omitted = append(inputs.omitted, file)
		}
	}
	return inputs, nil
}

// fileOf returns the path of the fragment that a note was read from, as a key for grouping notes.
func fileOf(n note.Note) string { return n.File }

// classifyHeaderAndFooter decides whether changie's header and footer files may be deleted after a release, and adds
// each to inputs as written (to delete) or omitted (to keep). They are optional files in the fragments' folder, whose
// text opens and closes the next version. One is deleted only if its text went into the new version file, so that no
// text is lost.
func (w *Workspace) classifyHeaderAndFooter(inputs *batchInputs, notes Notes, old changelogFile, versionFileText string) {
	formats := notes.Style.Changie
	if formats == nil || notes.Style.Template != nil {
		// Only changie's own formats use the two files, and a user's template overrides those.
		return
	}

	headerPath, footerPath := w.Reader.Changie.HeaderAndFooterPaths()
	header := note.File{Path: headerPath, Data: []byte(formats.Header)}
	footer := note.File{Path: footerPath, Data: []byte(formats.Footer)}

	// A version file that was rendered from scratch always includes both. One that was merged with the changelog's
	// existing entries may not, so it is searched for their text.
	isFromScratch := !notes.hasEntriesIn(old)
	for _, file := range []note.File{header, footer} {
		if isFromScratch || strings.Contains(versionFileText, strings.TrimSpace(string(file.Data))) {
			inputs.written = append(inputs.written, file)
		} else {
			inputs.omitted = append(inputs.omitted, file)
		}
	}
}

// addDeletions adds to writing the edits that delete the fragments whose text is in the changelog
// (inputs.written), and warns of those that are kept because it is not (inputs.omitted). A file that has changed on
// disk since it was read is left alone. An empty path stands for an optional file that does not exist, such as
// changie's header.
func (w *Workspace) addDeletions(ctx context.Context, writing *Writing, inputs batchInputs) error {
	for _, file := range inputs.written {
		if file.Path == "" {
			continue
		}
		data, isSame := w.compareWithDisk(ctx, file)
		if !isSame {
			continue
		}
		before, err := changelog.ParseFile(w.root.Label(file.Path), data)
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

// compareWithDisk returns a file's content in the working tree, and whether that is still the same as file.Data, so
// that a fragment which someone has edited is not deleted or dropped. Line ends are ignored, since git may convert
// them.
func (w *Workspace) compareWithDisk(ctx context.Context, file note.File) (onDisk []byte, isSame bool) {
	onDisk, _ = w.root.ReadFile(ctx, file.Path) // What cannot be read cannot be shown to be the same.
	withoutCR := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r"), nil) }
	return onDisk, onDisk != nil && bytes.Equal(withoutCR(onDisk), withoutCR(file.Data))
}
