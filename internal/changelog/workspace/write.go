package workspace

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Writing is what it takes to put a release into the repository's files. Nothing is changed before Apply.
type Writing struct {
	// Warnings and Remarks are sentences for whoever asked.
	Warnings, Remarks []string

	version string
	// superseded names changie's file of the version that this one takes the place of.
	superseded string
	// edits are in an order in which an interruption loses no text.
	edits []fileEdit
}

// fileEdit changes one file. Nil stands for none: before one that is new, and after one that is deleted.
type fileEdit struct {
	name, path    string
	before, after *edit.File
}

func (g *Writing) add(e fileEdit) {
	if e.before == nil || e.after == nil || !bytes.Equal(e.before.Bytes(), e.after.Bytes()) {
		g.edits = append(g.edits, e)
	}
}

func (g *Writing) editOf(name string) *fileEdit {
	if at := slices.IndexFunc(g.edits, func(e fileEdit) bool { return e.name == name }); at >= 0 {
		return &g.edits[at]
	}
	return nil
}

// IsEmpty reports that no file would change.
func (g *Writing) IsEmpty() bool { return len(g.edits) == 0 }

func (c Changelog) becomes(after *edit.File) fileEdit {
	if !c.Exists {
		c.stored = nil
	}
	return fileEdit{c.Name, c.Path, c.stored, after}
}

// Writing works out the edits for a release.
func (w *Workspace) Writing(ctx context.Context, notes Notes) (*Writing, error) {
	old, err := w.Changelog(ctx)
	if err != nil {
		return nil, err
	}
	g := &Writing{version: cmp.Or(notes.Version, "the unreleased changes")}
	if section, _ := old.Section(notes.SemVer()); notes.tagged && w.Version == "" && section.Body != "" && !section.Unreleased {
		g.Remarks = []string{fmt.Sprintf("%s is released, so its section in %s stays as it is. --version %s adds what it lacks.", notes.Tag, old.Name, notes.Version)}
		return g, nil
	}
	old.File = notes.renumbered(old.File)
	if w.batchesInto(old.Path) && notes.Version != "" {
		err = w.batch(ctx, g, old, notes)
	} else {
		var edited *edit.File
		edited, g.Remarks, err = notes.into(old)
		g.add(old.becomes(edited))
	}
	if err != nil {
		return nil, err
	}
	if notes.Supersedes.Exists() {
		g.Remarks = append(g.Remarks, fmt.Sprintf("%s has no tag, so its section becomes that of %s.", notes.Supersedes.Name, notes.Tag))
	}
	if _, has := old.Section(notes.SemVer()); has && len(g.edits) == 0 {
		g.Remarks = append(g.Remarks, old.Name+" is up to date for "+g.version+".")
	}
	return g, nil
}

// into is the changelog with the release inserted.
func (n Notes) into(old Changelog) (edited *edit.File, remarks []string, err error) {
	edited = old.Clone()
	if remarks, err = n.Style.Write(edited, n.Release, n.AtHead); err != nil {
		err = fmt.Errorf("%s: %w", old.Name, err)
	}
	return edited, remarks, err
}

// Diff is the edits as a unified diff.
func (g *Writing) Diff() (diff string) {
	for _, e := range g.edits {
		diff += edit.Unified(e.name, e.before, e.after)
	}
	return diff
}

// FilesToCommit gives the edits as files to commit on HEAD, with nil Data for one to delete. It refuses to take along a change that is not committed.
func (w *Workspace) FilesToCommit(ctx context.Context, g *Writing) (files []note.File, err error) {
	changed, err := w.repo.ChangedPaths(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range g.edits {
		file := note.File{Path: e.name}
		// As on disk, an edit goes through a symbolic link.
		if target, err := filepath.EvalSymlinks(e.path); err == nil && e.after != nil {
			relative, _ := filepath.Rel(w.repo.Dir, target) // On another drive it is empty, and so no valid path.
			file.Path = filepath.ToSlash(relative)
		}
		switch {
		case !fs.ValidPath(file.Path):
			return nil, fmt.Errorf("%s leads out of the repository", e.name)
		case slices.Contains(changed, file.Path):
			return nil, fmt.Errorf("%s has changes that are not committed; commit and push them, or undo them", file.Path)
		case e.after != nil:
			file.Data = append([]byte{}, e.after.Bytes()...)
		}
		files = append(files, file)
	}
	return files, nil
}

// Apply makes the edits, and words those that it made.
func (g *Writing) Apply() (done []string, err error) {
	changes := make([]atomicfile.Change, len(g.edits))
	for i, e := range g.edits {
		if changes[i] = (atomicfile.Change{Path: e.path, Delete: e.after == nil}); e.after != nil {
			changes[i].Data = e.after.Bytes()
		}
	}
	made, err := atomicfile.Apply(changes...)
	var written []string
	deleted := 0
	for _, e := range g.edits[:made] {
		if e.after != nil {
			written = append(written, e.name)
		} else if e.name != g.superseded {
			deleted++
		}
	}
	if len(written) > 0 {
		done = append(done, "Wrote "+g.version+" to "+text.List(written, "and")+".")
	}
	if deleted > 0 {
		done = append(done, "Removed "+text.Count(deleted, "batched fragment")+".")
	}
	return done, err
}
