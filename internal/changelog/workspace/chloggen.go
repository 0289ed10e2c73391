package workspace

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// furtherChangelogs lists the changelogs that chloggen keeps beside the main one (w.Changelog), such as one for the
// users of a Go API. It lists none of another project. It lists none at all if the main one is not chloggen's, or if
// the user has named one file to write with --file.
func (w *Workspace) furtherChangelogs() []string {
	tool := w.Reader.Chloggen
	if tool == nil || w.File != "" || !slices.Contains(tool.Paths(), string(w.Changelog)) {
		return nil
	}
	own := lists.Filter(tool.Paths(), w.cfg.Owns)
	return lists.Without(own, []string{string(w.Changelog)})
}

// notesFor narrows a release's notes to those that belong in the changelog at the path file, where chloggen keeps
// several. A chloggen fragment chooses its changelogs, and any other note goes into the main one (w.Changelog).
func (w *Workspace) notesFor(file string, notes Notes) Notes {
	if len(w.furtherChangelogs()) == 0 {
		return notes
	}

	isMain := file == string(w.Changelog)
	notes.Notes = lists.Filter(notes.Notes, func(n note.Note) bool {
		if n.Chloggen == nil {
			return isMain
		}
		return slices.Contains(w.Reader.Chloggen.PathsFor(*n.Chloggen), file)
	})
	return notes
}

// addFurtherChangelogs adds to writing the edits that put a release into chloggen's other changelogs. As with that
// tool, each gets the release's heading, even if it has no entry for it.
func (w *Workspace) addFurtherChangelogs(ctx context.Context, writing *Writing, notes Notes) error {
	for _, name := range w.furtherChangelogs() {
		old, err := readChangelogFile(ctx, w.root, name)
		if err != nil {
			return err
		}
		// A section that was prepared under a version that never got a tag becomes this release's.
		old.File = notes.renumberSuperseded(old.File)
		if err := writing.addInsertion(old, w.notesFor(name, notes)); err != nil {
			return err
		}
	}
	return nil
}
