package workspace

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// furtherChangelogs lists the changelogs that chloggen keeps beside the one that the request is about, such as one for
// the users of a Go API. It lists none if that one is not chloggen's, and none of another project.
func (w *Workspace) furtherChangelogs() []string {
	tool := w.Reader.Chloggen
	if tool == nil || w.File != "" || !slices.Contains(tool.Paths(), string(w.Changelog)) {
		return nil
	}
	return lists.Without(lists.Filter(tool.Paths(), w.cfg.Owns), []string{string(w.Changelog)})
}

// notesFor returns a release with only the notes that go into one of the repository's changelogs. chloggen's fragments
// choose theirs, and any other note goes into the one that the request is about.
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
		old.File = notes.renumberSuperseded(old.File)
		if err := writing.addInsertion(old, w.notesFor(name, notes)); err != nil {
			return err
		}
	}
	return nil
}
