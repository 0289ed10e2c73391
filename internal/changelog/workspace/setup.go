package workspace

import (
	"context"
	"path"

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
	w.Setup, err = changelog.ReadSetup(ctx, w.cfg, w.root, entries, tool)
	if err != nil {
		return err
	}
	if w.Changelog.IsSeries() && w.cfg.Changelog.Fragments == "" {
		w.recallPlainFragments(ctx)
	}

	// Whoever lists the sources has chosen where the notes come from.
	if len(w.Reader.Sources) == 0 {
		for _, dir := range w.Unread {
			w.warn("%s", locate.UnreadWarning(dir))
		}
	}
	return nil
}

// recallPlainFragments looks for a folder of plain fragments that the last release has emptied. git keeps no empty
// folder, so between a release and the next fragment only the history shows that the repository writes them.
func (w *Workspace) recallPlainFragments(ctx context.Context) {
	const commits = 20

	if w.Reader.Plain != nil || w.Changelog.Root() == path.Clean(w.Folder) {
		return
	}
	// A repository without commits has no history to ask, which the plan reports.
	paths, _ := w.repo.RecentPaths(ctx, "HEAD", w.Changelog.Root(), commits)
	w.UsePlainFragments(locate.PlainFragments(w.Folder, paths))
}
