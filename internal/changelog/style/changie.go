package style

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Changie lays a release out by the formats of changie's configuration.
type Changie struct {
	Reader note.Reader
	// Versions are the files of the releases so far, newest first.
	Versions []changie.VersionFile
	// Header and Footer are the texts that wait among the fragments to open and close the next release.
	Header, Footer string

	// entriesOnly is for a version whose file has its heading, header and footer already.
	entriesOnly bool
}

// Batch describes a release as "changie batch" would be asked for it, without its changes. Its version has a leading
// "v" if the newest earlier one has or, for the first, if its tag has.
func (c *Changie) Batch(r changelog.Release) changie.Batch {
	batch := changie.Batch{Version: r.SemVer(), Header: c.Header, Footer: c.Footer}
	batch.Time, _ = time.Parse(time.DateOnly, r.Date)

	withV := strings.HasSuffix(r.Tag, "v"+r.Version)
	if len(c.Versions) > 0 {
		withV = strings.HasPrefix(c.Versions[0].Version.Original(), "v")
	}
	if withV {
		batch.Version = semver.MustParse("v" + r.Version)
	}

	for _, file := range c.Versions {
		if file.Version.LessThan(batch.Version) {
			batch.Previous = file.Version
			break
		}
	}
	return batch
}

// Render returns the text of changie's file for a release. fallback gives what changie's formats leave open, such as
// the heading of unreleased changes.
func (c *Changie) Render(r changelog.Release, fallback Style) (string, error) {
	if r.Version == "" || c.entriesOnly {
		body, err := c.renderEntries(r, fallback)
		return fallback.heading(r) + "\n\n" + body, err
	}
	batch := c.Batch(r)
	batch.Changes = c.changesOf(r, fallback)
	return c.Reader.Changie.Render(batch)
}

// renderEntries returns a release's changes under their headings, without what opens and closes a version.
func (c *Changie) renderEntries(r changelog.Release, fallback Style) (string, error) {
	body, err := c.Reader.Changie.RenderChanges(c.changesOf(r, fallback))
	return strings.Trim(body, "\n") + "\n", err
}

// changesOf turns a release's notes into the changes that changie's templates are given. A fragment is passed on as it
// was written, unless its kind hides that it is breaking. That one and all other notes are folded and given a kind.
func (c *Changie) changesOf(r changelog.Release, fallback Style) []changie.Change {
	var changes []changie.Change
	var others []note.Note
	for _, n := range r.Notes {
		if n.Changie != nil && !c.Reader.Understates(n) {
			changes = append(changes, c.changeOfFragment(n, r, fallback))
		} else {
			others = append(others, n)
		}
	}
	for _, n := range changelog.Fold(others) {
		changes = append(changes, c.changeOfNote(n, r, fallback))
	}
	return changes
}

// escapeIfUnsafe returns a value of a fragment as it was written or, if it could act on the page as raw HTML can,
// escaped. A value that escaping would only respace is kept, so that the result is the same as changie's own.
func escapeIfUnsafe(value string) string {
	trimmed := strings.TrimSpace(value)
	escaped := note.Note{Text: trimmed}.Markdown()
	if !slices.Equal(strings.Fields(escaped), strings.Fields(trimmed)) {
		return escaped
	}
	return strings.ReplaceAll(value, "\r", "")
}

// changeOfFragment turns a note that was read from a changie fragment into a change for changie's templates, with its
// values safe to publish.
func (c *Changie) changeOfFragment(n note.Note, r changelog.Release, fallback Style) changie.Change {
	change := c.Reader.Changie.Change(*n.Changie, n.File)
	// changie would fail on a fragment that lacks a custom value. Without its file, it counts as a note from another
	// source, which is written as its Bare text where the format needs that value.
	if c.Reader.Changie.Lacking(*n.Changie) != nil {
		change.Filename = ""
	}
	change.Bare = indent(2, n.Markdown()) + fallback.links(n, r)

	change.Body = escapeIfUnsafe(change.Body)
	change.Component = escapeIfUnsafe(change.Component)
	for key, value := range change.Custom {
		change.Custom[key] = escapeIfUnsafe(value)
	}
	return change
}

// changeOfNote turns a note from another source, such as the schema diff, into a change for changie's templates.
// It gets the nearest of the configured kinds, and a break is marked unless that kind or its text says so.
func (c *Changie) changeOfNote(n note.Note, r changelog.Release, fallback Style) changie.Change {
	kind, isExact := c.Reader.ChangieKindFor(n)
	if kind == "" {
		if configured := c.Reader.Changie.Kinds; len(configured) > 0 {
			kind = configured[0].Name()
		} else {
			kind = fallback.groupTitleOf(n)
		}
	}

	body := indent(2, n.Markdown())
	kindSaysBreaking := isExact && saysBreaking.MatchString(kind)
	if n.Kind == note.Breaking && !kindSaysBreaking && !saysBreaking.MatchString(body) {
		body = breakingMark + body
	}

	// changie sorts by time, so this puts the change after the fragments of its kind.
	afterAllFragments := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	answers := changie.Answers{Number: cmp.Or(n.Numbers...), Time: afterAllFragments}
	// Where a value cannot be worked out, the change is written as its Bare text.
	fragment, _ := c.Reader.Changie.NewFragment(kind, body, answers)
	change := c.Reader.Changie.Change(fragment, "")
	change.Bare = body + fallback.links(n, r)
	return change
}

// VersionFile returns the text of the file that changie keeps for a release, in whatever style.
func (s Style) VersionFile(r changelog.Release) (string, error) {
	if s.usesChangie() {
		return s.Changie.Render(r, s)
	}
	head, body, err := s.Section(r)
	return head + "\n" + s.withGapAbove(body) + "\n", err
}

// Complete adds to changie's existing file for a version the entries that it lacks of the release.
// The remarks are sentences for the user.
func (s Style) Complete(versionFile []byte, r changelog.Release) (data []byte, remarks []string, err error) {
	file, err := edit.Parse(versionFile)
	if err != nil {
		return nil, nil, err
	}

	// changie's heading need not name the version. The file then gets one that does, for as long as it is edited.
	temporaryHeading := ""
	if _, found := file.Section(r.SemVer()); !found {
		temporaryHeading = "## " + r.Version + "\n"
		file, err = edit.Parse([]byte(temporaryHeading + file.Text()))
		if err != nil {
			return nil, nil, err
		}
	}

	before := file.Bytes()
	const takeUnreleased = false
	remarks, err = s.forExistingVersionFile().Write(file, r, takeUnreleased)
	if bytes.Equal(before, file.Bytes()) {
		return versionFile, remarks, err
	}
	return bytes.TrimPrefix(file.Bytes(), []byte(temporaryHeading)), remarks, err
}

// forExistingVersionFile returns a copy of the style that writes only entries into one of changie's version files.
// The file has its header and footer already, and links are defined once, in the changelog.
func (s Style) forExistingVersionFile() Style {
	s.linkTarget = ""
	if s.Changie != nil {
		s.Changie = &Changie{Reader: s.Changie.Reader, entriesOnly: true}
	}
	return s
}

// previewVersionFile returns changie's file for a release as --write would leave it: the existing one, completed, or
// else a new one.
func (s Style) previewVersionFile(r changelog.Release) (string, error) {
	for _, file := range s.Changie.Versions {
		if r.Version != "" && file.Version.Equal(r.SemVer()) {
			data, _, err := s.Complete(file.Data, r)
			return strings.ReplaceAll(string(data), "\r\n", "\n"), err
		}
	}
	return s.Changie.Render(r, s)
}
