package workspace

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// writesSeries reports whether the release goes into a changelog that has a file for each version or line. It does not
// if the user has named one file with --file.
func (w *Workspace) writesSeries() bool { return w.File == "" && w.Changelog.IsSeries() }

// seriesOnDisk reads the files of the changelog's series from the working tree, and joins them. It does so only once,
// since there may be hundreds.
func (w *Workspace) seriesOnDisk(ctx context.Context) (files []changelog.SeriesFile, joined *edit.File, err error) {
	if w.joinedSeries != nil {
		return w.series, w.joinedSeries, nil
	}

	working, err := tree.Working(ctx, w.repo)
	if err != nil {
		return nil, nil, err
	}
	w.series, err = changelog.ReadSeries(ctx, working, w.Changelog)
	if err != nil {
		return nil, nil, err
	}
	w.joinedSeries, err = changelog.JoinSeries(w.series)
	return w.series, w.joinedSeries, err
}

// addSeriesEdits adds to writing the edits that put a release into a changelog that has a file for each version or
// line. If the release's file does not exist, it is started like the newest one. If the release replaces a version that
// was prepared in another file and never tagged, as when 1.3.1 becomes 1.4.0, that section is moved over first.
func (w *Workspace) addSeriesEdits(ctx context.Context, writing *Writing, notes Notes) error {
	if notes.Version == "" {
		return fmt.Errorf("%s has no file for unreleased changes; give a version, or --file", w.Changelog)
	}
	files, joined, err := w.seriesOnDisk(ctx)
	if err != nil {
		return err
	}

	name := w.Changelog.FileFor(notes.SemVer())
	change := fileEdit{name: name, path: w.root.Path(name)}
	own, exists := fileAt(files, name)
	if exists {
		change.before = own.File
	} else {
		own = newSeriesFile(files, notes.SemVer())
	}

	// The replaced version's section gets the new number. It is either in the release's own file, or elsewhere in the
	// series, and is then taken from all the files joined.
	ownRenumbered := notes.renumberSuperseded(own.File) // This never changes its argument, but may return it.
	draft := ownRenumbered.Clone()                      // The draft gets edited, and change.before must not.
	superseded, isMoved := w.supersededElsewhere(files, notes)
	if isMoved {
		allRenumbered := notes.renumberSuperseded(joined)
		section, _ := allRenumbered.Section(notes.SemVer())
		draft = notes.withSection(draft, section, own.IsHeadless)
	}

	// A headless file is all about one release, and has no heading for it.
	var remarks []string
	change.after, remarks, err = notes.writeIntoSeries(draft, own.IsHeadless)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	writing.add(change)
	writing.Remarks = append(writing.Remarks, remarks...)

	if isMoved {
		w.addRemovalOfSuperseded(writing, superseded, notes)
	}
	if !exists {
		return w.remindToLinkNewFile(ctx, writing, files, name)
	}
	return nil
}

// fileAt finds one of a series' files by its path.
func fileAt(files []changelog.SeriesFile, name string) (file changelog.SeriesFile, found bool) {
	at := slices.IndexFunc(files, func(file changelog.SeriesFile) bool { return file.Path == name })
	if at < 0 {
		return changelog.SeriesFile{}, false
	}
	return files[at], true
}

// newSeriesFile starts the file for a version, in a changelog that has one for each version or line. files are the
// existing ones, newest first. The new file copies the newest one's encoding, and its opening text with the numbers
// changed, so "# Changelog 1.3" becomes "# Changelog 1.4".
func newSeriesFile(files []changelog.SeriesFile, version *semver.Version) changelog.SeriesFile {
	file, _ := edit.Parse(nil) // An empty file is text.
	if len(files) == 0 {
		return changelog.SeriesFile{File: file}
	}

	model := files[0]
	introduction := model.Introduction()
	if model.IsHeadless {
		// Such a file has no release's heading, and all of it is about its own release. So only a first line that names
		// the version serves for another.
		introduction, _, _ = strings.Cut(introduction, "\n")
		if !strings.Contains(introduction, model.Version.String()) {
			introduction = ""
		}
	}

	introduction = text.ReplaceNumber(introduction, model.Version.String(), version.String())
	introduction = text.ReplaceNumber(introduction, versioning.LineName(model.Version), versioning.LineName(version))
	if introduction != "" {
		file.Append(introduction)
	}
	file.SaveLike(model.File)
	return changelog.SeriesFile{File: file, IsHeadless: model.IsHeadless}
}

// supersededElsewhere finds the file of a series that has the section which this release replaces: that of a version
// which was prepared and never tagged. It reports false if there is none, or if that is the release's own file. A late
// feature that turns a prepared 1.3.1 into 1.4.0, for example, leaves the section in CHANGELOG-1.3.md.
func (w *Workspace) supersededElsewhere(files []changelog.SeriesFile, notes Notes) (changelog.SeriesFile, bool) {
	if !notes.Supersedes.Exists() {
		return changelog.SeriesFile{}, false
	}
	name := w.Changelog.FileFor(notes.Supersedes.Version)
	file, found := fileAt(files, name)
	return file, found && name != w.Changelog.FileFor(notes.SemVer())
}

// withSection moves a prepared section into the release's file of a series, and returns that file. It is needed when,
// say, 1.3.1 (n.Supersedes) was prepared in CHANGELOG-1.3.md, and a late feature makes the release 1.4.0.
//
// isHeadless says that each file is all about one release, and has no heading for it. The section's body then becomes
// the whole file, and a title on its first line gets the new version.
func (n Notes) withSection(file *edit.File, section edit.Section, isHeadless bool) *edit.File {
	if !isHeadless {
		file.Open(edit.Opening{Version: section.Version, Head: section.Head, Body: "\n" + section.Body}) // This adds the section.
		return file
	}

	title, rest, _ := strings.Cut(section.Body+"\n", "\n")
	if strings.HasPrefix(title, "#") {
		title = versionfile.ReplaceAll(title, n.Supersedes.Number(), n.Version)
	}
	// Parse fails only on bytes that are not text, and these come from a file that it has already accepted.
	whole, _ := edit.Parse([]byte(title + "\n" + rest))
	whole.SaveLike(file) // This writes nothing. It takes over the file's encoding and line ends.
	return whole
}

// writeIntoSeries adds to one file of a series whatever it lacks of the release, with remarks for the user. isHeadless
// says that the whole file is about this release, and has no heading for it, so that the entries are merged into the
// file itself and not into a section.
func (n Notes) writeIntoSeries(file *edit.File, isHeadless bool) (edited *edit.File, remarks []string, err error) {
	form := n.Style
	form.InSeries = true // This keeps a new file from getting a changelog's title.
	if !isHeadless {
		// The entries under Unreleased belong to the release only if it ends at the commit that is checked out.
		takeUnreleased := n.AtHead
		remarks, err = form.Write(file, n.Release, takeUnreleased)
		return file, remarks, err
	}

	data, remarks, err := form.Complete(file.Bytes(), n.Release)
	if err != nil {
		return nil, nil, err
	}
	edited, err = edit.Parse(data)
	return edited, remarks, err
}

// addRemovalOfSuperseded adds to writing an edit that removes the section of notes.Supersedes from file. That version
// was prepared and never tagged, and its section has been moved to the new release's file. If file holds no other
// release, it is deleted, which an edit with a nil after stands for.
func (w *Workspace) addRemovalOfSuperseded(writing *Writing, file changelog.SeriesFile, notes Notes) {
	change := fileEdit{name: file.Path, path: w.root.Path(file.Path), before: file.File}
	// A headless file is all about one release, so any headings in it are not those of others.
	hasOtherReleases := !file.IsHeadless && len(file.Sections()) > 1
	if hasOtherReleases {
		section, _ := file.Section(notes.Supersedes.Version)
		change.after = file.Clone()
		change.after.Remove(section)
	}
	writing.superseded = file.Path
	writing.add(change)
}

// remindToLinkNewFile reminds the user to link the new file of a series (added) from the project's CHANGELOG.md, if
// that is an index which names any of the existing files. relbot does not edit an index, since each has an order and a
// wording of its own.
func (w *Workspace) remindToLinkNewFile(ctx context.Context, writing *Writing, files []changelog.SeriesFile, added string) error {
	name := path.Join(w.Folder, locate.UsualName)
	index, err := w.root.ReadFile(ctx, name)
	isLinked := func(file changelog.SeriesFile) bool { return strings.Contains(string(index), path.Base(file.Path)) }
	if slices.ContainsFunc(files, isLinked) {
		writing.Remarks = append(writing.Remarks, fmt.Sprintf("%s is an index, and has no link to %s yet.", name, added))
	}
	return err
}
