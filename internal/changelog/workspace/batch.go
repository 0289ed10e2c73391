package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// isChangiesChangelog reports whether the changelog at a path is the one that "changie merge" writes. That file is
// regenerated from changie's version files, so a release has to go into those too, or the next merge would erase it.
func (w *Workspace) isChangiesChangelog(path string) bool {
	if !w.Reader.KeepsChangie() {
		return false
	}
	return w.pathFromRoot(path) == w.Reader.Changie.Changelog()
}

// addChangieEdits adds to writing the edits that "changie batch" and "changie merge" would make for a release: it
// writes the version's file, rebuilds the changelog, applies the configured replacements, and deletes the fragments.
func (w *Workspace) addChangieEdits(ctx context.Context, writing *Writing, old changelogFile, notes Notes) error {
	versions, err := w.readVersionFiles()
	if err != nil {
		return err
	}

	at := indexOfVersion(versions, notes.SemVer())
	isNew := at < 0
	// superseded is the file of a version that was prepared, never tagged, and is replaced by this release.
	// Its Data is nil if there is none.
	var superseded changie.VersionFile
	if isNew {
		superseded, versions = takeVersionFile(versions, notes.Supersedes)
		isVersionGiven := w.Version != ""
		if superseded.Data == nil && notes.isEmpty() && !isVersionGiven {
			writing.Remarks = []string{"There is nothing to batch. --version makes a release without entries."}
			return nil
		}
		file, err := w.newVersionFile(notes, versions, superseded)
		if err != nil {
			return err
		}
		at = len(versions)
		versions = append(versions, file)
	}

	own := &versions[at]
	own.Data, writing.Remarks, err = versionFileContent(*own, old, notes)
	if err != nil {
		return err
	}
	if err := w.addRewrite(ctx, writing, own.Path, own.Data); err != nil {
		return err
	}
	if err := w.addMergedChangelog(writing, old, notes, versions); err != nil {
		return err
	}
	if err := w.addReplacements(ctx, writing, versions); err != nil {
		return err
	}

	inputs, err := w.classifyFragments(notes)
	if err != nil {
		return err
	}
	// The superseded file is deleted like a fragment, since its text is in the new version's file.
	writing.superseded = superseded.Path
	inputs.written = append(inputs.written, note.File{Path: superseded.Path, Data: superseded.Data})
	if isNew && superseded.Data == nil {
		w.classifyHeaderAndFooter(&inputs, notes, old, string(own.Data))
	}
	return w.addDeletions(ctx, writing, inputs)
}

// readVersionFiles reads the file that changie keeps for each release, newest first. It fails if one of them cannot
// be parsed, or holds a merge conflict.
func (w *Workspace) readVersionFiles() ([]changie.VersionFile, error) {
	versions, err := w.Reader.Changie.Versions(w.disk())
	if err != nil {
		return nil, err
	}
	for _, file := range versions {
		if _, err := changelog.ParseFile(file.Path, file.Data); err != nil {
			return nil, err
		}
	}
	return versions, nil
}

// indexOfVersion returns the index of changie's file for a version, or -1 if that version has not been batched.
func indexOfVersion(files []changie.VersionFile, version *semver.Version) int {
	return slices.IndexFunc(files, func(file changie.VersionFile) bool { return file.Version.Equal(version) })
}

// takeVersionFile separates the file of one version from the rest. taken is the zero value if there is no such file.
func takeVersionFile(
	files []changie.VersionFile, version versioning.Tag,
) (taken changie.VersionFile, rest []changie.VersionFile) {
	for i, file := range files {
		if version.Is(versioning.Tag{Version: file.Version}) {
			return file, slices.Concat(files[:i], files[i+1:])
		}
	}
	return changie.VersionFile{}, files
}

// newVersionFile starts changie's file for a release that has none yet. Its Data is nil, unless the release replaces
// a version that was batched and never tagged: then it starts from that version's text, under the new number.
func (w *Workspace) newVersionFile(
	notes Notes, others []changie.VersionFile, superseded changie.VersionFile,
) (changie.VersionFile, error) {
	batch := (&style.Changie{Versions: others}).Batch(notes.Release)
	path, err := w.Reader.Changie.PathOf(batch)
	if err != nil {
		return changie.VersionFile{}, err
	}

	file := changie.VersionFile{Version: batch.Version, Path: path}
	if superseded.Data != nil {
		earlier, _ := edit.Parse(superseded.Data) // readVersionFiles has checked that it parses.
		file.Data = notes.renumberSuperseded(earlier).Bytes()
	}
	return file, nil
}

// hasEntriesIn reports whether the changelog already has entries for the release, which have to be kept and merged with
// the generated ones. They are in the release's own section, or were written by hand under Unreleased. The latter count
// only for a release of the commit that is checked out.
func (n Notes) hasEntriesIn(old changelogFile) bool {
	section, _ := old.Section(n.SemVer())
	return section.Body != "" || (n.ByHand > 0 && n.AtHead)
}

// versionFileContent returns what changie's file for a release should hold, with remarks for the user. A file that
// exists, and so has Data, keeps its text and only gains the entries that it lacks. A new one is rendered from the
// notes, together with any entries that the changelog already has for the release.
func versionFileContent(file changie.VersionFile, old changelogFile, notes Notes) (data []byte, remarks []string, err error) {
	if file.Data != nil {
		data, remarks, err = notes.Style.Complete(file.Data, notes.Release)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		return data, remarks, nil
	}

	content, err := notes.Style.VersionFile(notes.Release)
	if err != nil {
		return nil, nil, err
	}
	if !notes.hasEntriesIn(old) {
		return []byte(content), nil, nil
	}

	// What only the changelog says of the release has to be in the file, or the next merge would erase it.
	edited, remarks, err := notes.insertInto(old)
	if err != nil {
		return nil, nil, err
	}
	section, _ := edited.Section(notes.SemVer())
	// The file keeps the blank lines that the style puts around a release.
	content = strings.Replace(content, strings.Trim(content, "\n"), section.Text(), 1)
	return []byte(content), remarks, nil
}

// addMergedChangelog adds the edit that rebuilds the changelog from the versions' files, as "changie merge" does.
// If that would lose any of the changelog's text, it warns and only inserts the release.
func (w *Workspace) addMergedChangelog(
	writing *Writing, old changelogFile, notes Notes, versions []changie.VersionFile,
) error {
	data, err := w.Reader.Changie.Merge(w.disk(), versions)
	if err != nil {
		return err
	}
	merged, err := changelog.ParseFile(old.Name, data)
	if err != nil {
		return err
	}
	merged.SaveLike(old.File)

	if line, isLost := old.FirstNotIn(merged); isLost {
		writing.Warnings = append(writing.Warnings, fmt.Sprintf(
			`%s:%d is not what "changie merge" makes of the files in %s, so that command would replace it. `+
				`The release is inserted, and the rest is kept.`,
			old.Name, line, w.Reader.Changie.VersionDir()))
		merged, _, err = notes.insertInto(old)
		if err != nil {
			return err
		}
	}
	writing.add(old.editTo(merged))
	return nil
}

// addReplacements adds the edits for the "replacements" in changie's configuration, which put the newest version
// into other files, such as package.json.
func (w *Workspace) addReplacements(ctx context.Context, writing *Writing, versions []changie.VersionFile) error {
	replaced, err := w.Reader.Changie.Replace(w.disk(), versions)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(replaced)) {
		if err := w.addRewrite(ctx, writing, name, replaced[name]); err != nil {
			return err
		}
	}
	return nil
}

// addRewrite adds the edit that gives a file new content, or creates it. The file's name comes from changie's
// configuration, so one that leads out of the repository is refused.
func (w *Workspace) addRewrite(ctx context.Context, writing *Writing, name string, data []byte) (err error) {
	if !fs.ValidPath(name) {
		return fmt.Errorf("%s: %s is outside the repository", w.Reader.Changie.File, name)
	}

	change := fileEdit{name: name, path: w.root.Path(name)}
	if w.root.Has(ctx, name) {
		change.before, err = parseFile(ctx, w.root, name)
		if err != nil {
			return err
		}
	}
	change.after, err = changelog.ParseFile(name, data)
	if err != nil {
		return err
	}
	writing.add(change)
	return nil
}
