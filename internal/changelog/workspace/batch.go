package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// batchesInto reports whether the changelog at a path is the one that "changie merge" writes.
func (w *Workspace) batchesInto(path string) bool {
	if !w.Reader.KeepsChangie() {
		return false
	}
	ours, _ := filepath.Abs(path) // It fails only without a working directory, and then git has.
	return w.Reader.Changie.Changelog() != "" && ours == w.root.Path(w.Reader.Changie.Changelog())
}

// batch makes the edits of "changie batch" and "changie merge".
func (w *Workspace) batch(ctx context.Context, g *Writing, old Changelog, notes Notes) error {
	tool := w.Reader.Changie
	versions, err := tool.Versions(w.disk())
	if err != nil {
		return err
	}
	at := slices.IndexFunc(versions, func(f changie.VersionFile) bool { return f.Version.Equal(notes.SemVer()) })
	isNew := at < 0
	for _, file := range versions {
		if _, err := parseBytes(file.Path, file.Data); err != nil {
			return err
		}
	}
	var superseded changie.VersionFile
	if from := slices.IndexFunc(versions, func(f changie.VersionFile) bool { return notes.Supersedes.Is(versioning.Tag{Version: f.Version}) }); from >= 0 && isNew {
		superseded, versions = versions[from], slices.Concat(versions[:from], versions[from+1:])
	}
	if isNew && superseded.Data == nil && len(notes.Notes)+notes.ByHand == 0 && w.Version == "" {
		g.Remarks = []string{"There is nothing to batch. --version makes a release without entries."}
		return nil
	}
	if isNew {
		b := (&style.Changie{Versions: versions}).Batch(notes.Release)
		file := changie.VersionFile{Version: b.Version}
		if file.Path, err = tool.PathOf(b); err != nil {
			return err
		}
		if earlier, _ := edit.Parse(superseded.Data); superseded.Data != nil { // It was parsed above.
			file.Data = notes.renumbered(earlier).Bytes()
		}
		at, versions = len(versions), append(versions, file)
	}
	if versions[at].Data, g.Remarks, err = versionFile(versions[at], old, notes); err != nil {
		return err
	}
	if err := cmp.Or(w.rewrite(ctx, g, versions[at].Path, versions[at].Data), w.merge(g, old, notes, versions)); err != nil {
		return err
	}
	replaced, err := tool.Replace(w.disk(), versions)
	for _, name := range slices.Sorted(maps.Keys(replaced)) {
		err = cmp.Or(err, w.rewrite(ctx, g, name, replaced[name]))
	}
	if err != nil {
		return err
	}

	spent, untold, err := w.partFragments(notes)
	if err != nil {
		return err
	}
	spent, g.superseded = append(spent, note.File{Path: superseded.Path, Data: superseded.Data}), superseded.Path
	if formats := notes.Style.Changie; formats != nil && notes.Style.Template == nil && isNew && superseded.Data == nil {
		header, footer := tool.Frame()
		for _, frame := range []note.File{{Path: header, Data: []byte(formats.Header)}, {Path: footer, Data: []byte(formats.Footer)}} {
			// Such a file is a template, so its own words are only looked for where the formats did not lay out the whole release.
			if !notes.startsFrom(old) || strings.Contains(string(versions[at].Data), strings.TrimSpace(string(frame.Data))) {
				spent = append(spent, frame)
			} else {
				untold = append(untold, frame)
			}
		}
	}
	return w.removeSpent(ctx, g, spent, untold)
}

// startsFrom reports whether the changelog has entries for the release already, in its section or under Unreleased.
func (n Notes) startsFrom(old Changelog) bool {
	section, _ := old.Section(n.SemVer())
	return section.Body != "" || n.ByHand > 0 && n.AtHead
}

// versionFile is the new content of a release's file.
func versionFile(file changie.VersionFile, old Changelog, notes Notes) (data []byte, remarks []string, err error) {
	if file.Data != nil {
		if data, remarks, err = notes.Style.Complete(file.Data, notes.Release); err != nil {
			err = fmt.Errorf("%s: %w", file.Path, err)
		}
		return data, remarks, err
	}
	content, err := notes.Style.VersionFile(notes.Release)
	if err != nil || !notes.startsFrom(old) {
		return []byte(content), nil, err
	}
	// What only the changelog says of the release has to be in the file, or the next merge would erase it.
	edited, remarks, err := notes.into(old)
	section, _ := edited.Section(notes.SemVer())
	return []byte(strings.Replace(content, strings.Trim(content, "\n"), section.Text(), 1)), remarks, err
}

// merge makes the changelog of the versions' files or, if that would lose any of its text, inserts the release.
func (w *Workspace) merge(g *Writing, old Changelog, notes Notes, versions []changie.VersionFile) error {
	data, err := w.Reader.Changie.Merge(w.disk(), versions)
	if err != nil {
		return err
	}
	merged, err := parseBytes(old.Name, data)
	if err != nil {
		return err
	}
	merged.SaveLike(old.File)
	if line, lost := old.FirstNotIn(merged); lost {
		g.Warnings = append(g.Warnings, fmt.Sprintf(
			`%s:%d is not what "changie merge" makes of the files in %s, so that command would replace it. The release is inserted, and the rest is kept.`,
			old.Name, line, w.Reader.Changie.VersionDir()))
		merged, _, err = notes.into(old)
	}
	g.add(old.becomes(merged))
	return err
}

// rewrite gives a file of the repository a new content.
func (w *Workspace) rewrite(ctx context.Context, g *Writing, name string, data []byte) (err error) {
	if !fs.ValidPath(name) {
		return fmt.Errorf("%s: %s is outside the repository", w.Reader.Changie.File, name)
	}
	e := fileEdit{name: name, path: w.root.Path(name)}
	if w.root.Has(ctx, name) {
		if e.before, err = parse(ctx, w.root, name); err != nil {
			return err
		}
	}
	e.after, err = parseBytes(name, data)
	g.add(e)
	return err
}

// removeSpent deletes the files whose text has been written, unless they have changed since they were read. It warns of the untold ones, which stay.
func (w *Workspace) removeSpent(ctx context.Context, g *Writing, spent, untold []note.File) error {
	for _, file := range spent {
		if file.Path == "" {
			continue
		}
		data, isSame := w.onDisk(ctx, file)
		if !isSame {
			continue
		}
		before, err := parseBytes(w.root.Label(file.Path), data)
		if err != nil {
			return err
		}
		g.add(fileEdit{name: file.Path, path: w.root.Path(file.Path), before: before})
	}
	for _, file := range untold {
		if _, isSame := w.onDisk(ctx, file); isSame {
			g.Warnings = append(g.Warnings, file.Path+" is kept, since the changelog does not have its text. Delete it if it needs no entry.")
		}
	}
	return nil
}
