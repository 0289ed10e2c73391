package workspace

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Writing is the edits that put a release into the repository's files. Nothing is changed before Apply.
type Writing struct {
	// Warnings and Remarks are sentences for the user.
	Warnings, Remarks []string

	// version is what messages call the release.
	version string
	// superseded names the file of the version that this one takes the place of.
	superseded string
	// edits are in an order in which an interruption loses no text.
	edits []fileEdit
}

// fileEdit changes one file. before is nil for a file that is new, and after is nil for one that is deleted.
type fileEdit struct {
	// name is for messages and commits, and path for the file system.
	name, path    string
	before, after *edit.File
}

// add records an edit, unless it would leave the file as it is.
func (w *Writing) add(change fileEdit) {
	isUnchanged := change.before != nil && change.after != nil && bytes.Equal(change.before.Bytes(), change.after.Bytes())
	if !isUnchanged {
		w.edits = append(w.edits, change)
	}
}

// editOf returns the edit that is already planned for the named file, or nil, so that a further change can build on it.
func (w *Writing) editOf(name string) *fileEdit {
	for i := range w.edits {
		if w.edits[i].name == name {
			return &w.edits[i]
		}
	}
	return nil
}

// editText adds to writing an edit of the named file, whose new text is what rewrite makes of the old. Nothing is saved
// yet. If an earlier step of the release has already planned an edit of that file, rewrite gets that edit's result and
// updates it in place, so that neither change is lost. If that step deletes the file (its after is nil), the deletion
// stands, and the rewritten text is dropped.
func (w *Workspace) editText(ctx context.Context, writing *Writing, name string, rewrite func(string) (string, error)) error {
	before, err := parseFile(ctx, w.root, name)
	if err != nil {
		return err
	}
	after := before.Clone()
	earlier := writing.editOf(name)
	if earlier != nil && earlier.after != nil {
		after = earlier.after
	}

	rewritten, err := rewrite(after.Text())
	if err != nil {
		return err
	}
	after.SetText(rewritten)
	if earlier == nil {
		writing.add(fileEdit{name: name, path: w.root.Path(name), before: before, after: after})
	}
	return nil
}

// IsEmpty reports that no file would change.
func (w *Writing) IsEmpty() bool { return len(w.edits) == 0 }

// editTo returns the edit that replaces the changelog on disk with new content, or creates it.
func (c changelogFile) editTo(after *edit.File) fileEdit {
	change := fileEdit{name: c.Name, path: c.Path, after: after}
	if c.Exists {
		change.before = c.stored
	}
	return change
}

// Writing works out the edits that put a release into the changelog, and delete the fragments that their tool would. It
// changes no file. The section of a release that is already tagged is left alone, unless the request names its version.
func (w *Workspace) Writing(ctx context.Context, notes Notes) (*Writing, error) {
	old, err := w.changelogOnDisk(ctx)
	if err != nil {
		return nil, err
	}
	writing := &Writing{version: cmp.Or(notes.Version, "the unreleased changes")}

	section, _ := old.Section(notes.SemVer())
	isReleased := notes.tagged && section.Body != "" && !section.Unreleased
	if isReleased && w.Version == "" {
		writing.Remarks = []string{fmt.Sprintf(
			"%s is released, so its section in %s stays as it is. --version %s adds what it lacks.",
			notes.Tag, old.Name, notes.Version)}
		return writing, nil
	}

	if err := w.checkWritable(old); err != nil {
		return nil, err
	}
	old.File = notes.renumberSuperseded(old.File)
	if w.isChangiesChangelog(old.Path) && notes.Version != "" {
		err = w.addChangieEdits(ctx, writing, old, notes)
	} else {
		err = w.addChangelogEdits(ctx, writing, old, notes)
	}
	if err != nil {
		return nil, err
	}

	if notes.Supersedes.Exists() {
		writing.Remarks = append(writing.Remarks,
			fmt.Sprintf("%s has no tag, so its section becomes that of %s.", notes.Supersedes.Name, notes.Tag))
	}
	if _, hasSection := old.Section(notes.SemVer()); hasSection && writing.IsEmpty() {
		writing.Remarks = append(writing.Remarks, old.Name+" is up to date for "+writing.version+".")
	}
	return writing, nil
}

// checkWritable refuses to write a release where that would split the repository's notes: into a new changelog beside
// one that is not Markdown, or into a file that only tells where the notes are.
func (w *Workspace) checkWritable(old changelogFile) error {
	const advice = "name a Markdown file as changelog.file in the config"

	if w.Unwritable != "" && w.File == "" {
		return fmt.Errorf("the release notes are kept in a form that relbot does not write, as in %s; "+
			"to start a changelog beside them, %s", w.Unwritable, advice)
	}
	if old.Exists && !w.isChangiesChangelog(old.Path) && locate.IsIndex(old.Bytes()) {
		return fmt.Errorf(`%s only tells where the release notes are; %s, or give this one a heading "## Unreleased"`,
			old.Name, advice)
	}
	return nil
}

// addChangelogEdits adds to writing the edits that insert a release into the changelog's files, and then those that
// delete the fragments whose text is there.
func (w *Workspace) addChangelogEdits(ctx context.Context, writing *Writing, old changelogFile, notes Notes) (err error) {
	if w.writesSeries() {
		err = w.addSeriesEdits(ctx, writing, notes)
	} else {
		err = writing.addInsertion(old, w.notesFor(old.Name, notes))
	}
	if err != nil {
		return err
	}
	if err := w.addFurtherChangelogs(ctx, writing, notes); err != nil {
		return err
	}

	if !w.deletesFragments() {
		return nil
	}
	inputs, err := w.classifyFragments(notes)
	if err != nil {
		return err
	}
	return w.addDeletions(ctx, writing, inputs)
}

// addInsertion adds the edit that puts a release into one file.
func (w *Writing) addInsertion(old changelogFile, notes Notes) error {
	edited, remarks, err := notes.insertInto(old)
	if err != nil {
		return err
	}
	w.Remarks = append(w.Remarks, remarks...)
	w.add(old.editTo(edited))
	return nil
}

// insertInto returns a copy of the changelog that has the release, with remarks for the user.
func (n Notes) insertInto(old changelogFile) (edited *edit.File, remarks []string, err error) {
	edited = old.Clone()
	remarks, err = n.Style.Write(edited, n.Release, n.AtHead)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", old.Name, err)
	}
	return edited, remarks, nil
}

// Diff returns the edits as a unified diff.
func (w *Writing) Diff() string {
	var out strings.Builder
	for _, change := range w.edits {
		out.WriteString(edit.Unified(change.name, change.before, change.after))
	}
	return out.String()
}

// FilesToCommit returns the edits as files to commit on HEAD, with nil Data for one to delete. The edits were made
// from the working tree, so it refuses a file with uncommitted changes, which the commit would take along.
func (w *Workspace) FilesToCommit(ctx context.Context, writing *Writing) ([]note.File, error) {
	uncommitted, err := w.repo.ChangedPaths(ctx)
	if err != nil {
		return nil, err
	}

	var files []note.File
	for _, change := range writing.edits {
		path := w.pathToCommit(change)
		if !fs.ValidPath(path) {
			return nil, fmt.Errorf("%s leads out of the repository", change.name)
		}
		if slices.Contains(uncommitted, path) {
			return nil, fmt.Errorf("%s has changes that are not committed; commit and push them, or undo them", path)
		}

		file := note.File{Path: path}
		if change.after != nil {
			file.Data = append([]byte{}, change.after.Bytes()...) // Even an empty file's Data must not be nil.
		}
		files = append(files, file)
	}
	return files, nil
}

// pathToCommit returns the path, from the repository's root, of the file that an edit changes. As on disk, new content
// goes through a symbolic link to its target, and a deletion removes the link itself.
func (w *Workspace) pathToCommit(change fileEdit) string {
	target, err := filepath.EvalSymlinks(change.path)
	if err != nil || change.after == nil {
		return change.name
	}
	return w.pathFromRoot(target)
}

// Apply makes the edits on disk. It returns sentences that tell which were made, even if a later one has failed.
func (w *Writing) Apply() (done []string, err error) {
	changes := lists.Map(w.edits, func(change fileEdit) atomicfile.Change {
		if change.after == nil {
			return atomicfile.Change{Path: change.path, Delete: true}
		}
		return atomicfile.Change{Path: change.path, Data: change.after.Bytes()}
	})
	made, err := atomicfile.Apply(changes...)

	var written []string
	deletedFragments := 0
	for _, change := range w.edits[:made] {
		if change.after != nil {
			written = append(written, change.name)
		} else if change.name != w.superseded {
			deletedFragments++
		}
	}
	if len(written) > 0 {
		done = append(done, "Wrote "+w.version+" to "+text.List(written, "and")+".")
	}
	if deletedFragments > 0 {
		done = append(done, "Removed "+text.Count(deletedFragments, "batched fragment")+".")
	}
	return done, err
}
