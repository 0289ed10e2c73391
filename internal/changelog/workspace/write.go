package workspace

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/atomicfile"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/text"
)

// Writing is what it takes to put a release into the repository's files. Nothing is changed before Apply.
type Writing struct {
	// Warnings and Remarks are sentences for whoever asked.
	Warnings, Remarks []string

	version string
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

func (c Changelog) becomes(after *edit.File) fileEdit {
	if !c.Exists {
		c.File = nil
	}
	return fileEdit{c.Name, c.Path, c.File, after}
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
	if w.batchesInto(old) && notes.Version != "" {
		err = w.batch(ctx, g, old, notes)
	} else {
		var edited *edit.File
		edited, g.Remarks, err = notes.into(old)
		g.add(old.becomes(edited))
	}
	if err != nil {
		return nil, err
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

// Apply makes the edits, and words those that it made.
func (g *Writing) Apply() (done []string, err error) {
	var written []string
	deleted := 0
	for _, e := range g.edits {
		if e.after == nil {
			if err = os.Remove(e.path); err == nil {
				deleted++
			}
		} else if err = save(e.path, e.after); err == nil {
			written = append(written, e.name)
		}
		if err != nil {
			break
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

// save writes a file in one step, and makes its folder if that is missing.
func save(path string, file *edit.File) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, file.Bytes())
}
