package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/changelog"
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

// pathFromRoot turns a path on disk into one from the repository's root.
func (w *Workspace) pathFromRoot(onDisk string) string {
	absolute, _ := filepath.Abs(onDisk) // It fails only without a working directory, and then git has failed already.
	relative, err := filepath.Rel(w.repo.Dir, absolute)
	if err != nil {
		return absolute // It is on another drive.
	}
	return filepath.ToSlash(relative)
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

// changelogFile is a changelog on disk. For a series it is all the files joined, and has no path.
type changelogFile struct {
	// Name is for messages, and Path for the file system.
	Name, Path string
	Exists     bool
	*edit.File
	// stored is the file as it was read, whatever has become of File.
	stored *edit.File
}

// changelogOnDisk reads the changelog from the working tree: the file that --file names, or else the repository's own.
// A series is joined into one text. A file that does not exist reads as empty.
func (w *Workspace) changelogOnDisk(ctx context.Context) (changelogFile, error) {
	if w.writesSeries() {
		_, joined, err := w.seriesOnDisk(ctx)
		return changelogFile{Name: w.Changelog.Root() + "/", File: joined}, err
	}
	folder, name := w.flagOrConfigPath(w.File, string(w.Changelog))
	return readChangelogFile(ctx, folder, name)
}

// readChangelogFile reads one file of notes in a folder. One that does not exist reads as empty.
func readChangelogFile(ctx context.Context, folder tree.Disk, name string) (changelogFile, error) {
	file, err := parseFile(ctx, folder, name)
	return changelogFile{Name: name, Path: folder.Path(name), Exists: folder.Has(ctx, name), File: file, stored: file}, err
}

// changelogAtEnd reads the changelog at the end of a plan's range: from disk, unless the request names the end.
func (w *Workspace) changelogAtEnd(ctx context.Context, p *plan.Plan) (*edit.File, error) {
	if w.To != "" {
		return changelog.Read(ctx, tree.At(w.repo, p.Head, w.To), w.Changelog)
	}
	onDisk, err := w.changelogOnDisk(ctx)
	return onDisk.File, err
}

// changelogAtStart reads the changelog at the start of a plan's range. It may have a merge conflict there, since the
// range can be what mends it.
func (w *Workspace) changelogAtStart(ctx context.Context, p *plan.Plan) (*edit.File, error) {
	file, err := changelog.Read(ctx, p.Start, w.Changelog)
	// A file with a conflict is returned along with its error, which is dropped here.
	if file != nil {
		return file, nil
	}
	return nil, err
}

// parseFile opens a file for editing. One that does not exist is empty, and one with a merge conflict is refused.
func parseFile(ctx context.Context, files tree.Files, path string) (*edit.File, error) {
	raw, err := files.ReadFile(ctx, path)
	if err != nil {
		return nil, err
	}
	return changelog.ParseFile(files.Label(path), raw)
}
