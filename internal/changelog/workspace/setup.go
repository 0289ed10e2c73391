package workspace

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
)

// readSetup finds out from the working tree how the repository keeps its notes, and warns of any that are not read.
// tool is changie's configuration, or nil.
func (w *Workspace) readSetup(ctx context.Context, tool *changie.Config) error {
	entries, err := w.repo.WorkingFiles(ctx)
	if err != nil {
		return err
	}
	w.Setup, err = changelog.ReadSetup(ctx, w.cfg, locate.Repository{Files: w.root, Entries: entries, Clone: w.repo}, tool)
	if err != nil {
		return err
	}

	// Whoever lists the sources has chosen where the notes come from.
	if len(w.Reader.Sources) == 0 {
		for _, dir := range w.Unread {
			w.warn("%s", locate.UnreadWarning(dir))
		}
	}
	return nil
}
