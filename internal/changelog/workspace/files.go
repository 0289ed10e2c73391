package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// flagOrConfigPath returns the path that a flag gives or, without one, the config's, with the folder that it is
// relative to: the user's directory for a flag, and the repository's root for the config.
func (w *Workspace) flagOrConfigPath(flag, configured string) (folder tree.Disk, path string) {
	if flag == "" {
		return w.root, configured
	}
	return tree.Disk(w.Dir), flag
}

// filesAtEnd returns the files at the end of a plan's range: those on disk, unless the request names the end.
func (w *Workspace) filesAtEnd(p *plan.Plan) tree.Files {
	if w.To == "" {
		return w.root
	}
	return tree.At(w.repo, p.Head, w.To)
}

// disk returns the working tree as an fs.FS, for code that lists or matches its files.
func (w *Workspace) disk() fs.FS { return os.DirFS(w.repo.Dir) }

// Changelog is the changelog on disk.
type Changelog struct {
	// Name is for messages, and Path for the file system.
	Name, Path string
	Exists     bool
	*edit.File
	// stored is the file as it was read, whatever has become of File.
	stored *edit.File
}

// Changelog reads the changelog from the working tree. One that does not exist reads as empty.
func (w *Workspace) Changelog(ctx context.Context) (Changelog, error) {
	folder, name := w.flagOrConfigPath(w.File, w.ChangelogPath())
	file, err := parseFile(ctx, folder, name)
	return Changelog{Name: name, Path: folder.Path(name), Exists: folder.Has(ctx, name), File: file, stored: file}, err
}

// changelogAtEnd reads the changelog at the end of a plan's range: from disk, unless the request names the end.
func (w *Workspace) changelogAtEnd(ctx context.Context, p *plan.Plan) (*edit.File, error) {
	if w.To != "" {
		return parseFile(ctx, w.filesAtEnd(p), w.ChangelogPath())
	}
	onDisk, err := w.Changelog(ctx)
	return onDisk.File, err
}

// parseFile opens a file for editing. One that does not exist is empty, and one with a merge conflict is refused.
func parseFile(ctx context.Context, files tree.Files, path string) (*edit.File, error) {
	raw, err := files.ReadFile(ctx, path)
	if err != nil {
		return nil, err
	}
	return parseBytes(files.Label(path), raw)
}

// parseBytes opens a file's content for editing, and refuses one with a merge conflict. Errors call the file name.
func parseBytes(name string, raw []byte) (*edit.File, error) {
	file, err := edit.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, file.CheckConflicts(name)
}
