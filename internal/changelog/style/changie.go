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
	// markOfLine is set while entries are merged into a section. See withMarks.
	markOfLine map[string]string
}

// Batch returns what changie's templates need to know of a release, apart from its changes: the version, the date, the
// previous version, and the header and footer. The version gets a leading "v" if the newest existing version file has
// one or, where there is no such file, if the release's tag has.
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

// Render returns the text of changie's version file for a release, laid out by the formats in changie's configuration.
// Unreleased changes have no version for those formats, and a file that exists has its header and footer already
// (entriesOnly). In both cases only the entries are rendered, under a heading in the fallback style.
func (c *Changie) Render(r changelog.Release, fallback Style) (string, error) {
	if r.Version == "" || c.entriesOnly {
		body, err := c.renderEntries(r, fallback)
		return fallback.heading(r) + "\n\n" + body, err
	}
	batch := c.Batch(r)
	batch.Changes = c.changesOf(r, fallback)
	out, err := c.Reader.Changie.Render(batch)
	return c.withMarks(out), err
}

// renderEntries renders a release's notes under their headings by changie's formats, without the version's heading,
// header and footer. It is for adding entries to a section that exists. fallback supplies links that the formats do
// not.
func (c *Changie) renderEntries(r changelog.Release, fallback Style) (string, error) {
	body, err := c.Reader.Changie.RenderChanges(c.changesOf(r, fallback))
	return c.withMarks(strings.Trim(body, "\n")) + "\n", err
}

// changesOf converts a release's notes to the changes that changie's templates receive. A changie fragment is passed on
// as it was written, so that the output matches changie's own. Notes from other sources have their duplicates merged,
// and are given one of changie's kinds. So is a fragment with a harmless kind whose pull request declared a breaking
// change, since the break would otherwise not show.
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

// escapeIfUnsafe makes a value from a contributor's fragment safe to publish, by escaping markup such as raw
// HTML. If escaping would change only white space, the value is returned as it was written, without carriage returns,
// so that the output matches that of the fragment's own tool.
func escapeIfUnsafe(value string) string {
	trimmed := strings.TrimSpace(value)
	escaped := note.Note{Text: trimmed}.Markdown()
	if !slices.Equal(strings.Fields(escaped), strings.Fields(trimmed)) {
		return escaped
	}
	return strings.ReplaceAll(value, "\r", "")
}

// changeOfFragment converts a note that was read from a changie fragment to the change that changie's templates
// receive, and escapes unsafe markup in its values. It also sets Bare, the note's text with its links, which is printed
// in place of changie's format if that format needs a value that the change lacks.
func (c *Changie) changeOfFragment(n note.Note, r changelog.Release, fallback Style) changie.Change {
	change := c.Reader.Changie.Change(*n.Changie, n.File)
	// changie would fail on a fragment that lacks a custom value. Only a change without a file name may fall back on
	// its Bare text, so the name is cleared.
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

// changeOfNote converts a note that is not a changie fragment, such as one about a schema change, to a change that
// changie's templates can print. It gets the configured kind that is nearest in meaning, or else the first configured
// kind, or else the fallback style's heading. A breaking change is prefixed with "**Breaking:**" unless its kind or its
// text says so.
func (c *Changie) changeOfNote(n note.Note, r changelog.Release, fallback Style) changie.Change {
	kind, isExact := c.Reader.OwnForm().TypeFor(n)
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
	// A required custom value may be unknown. The change is then printed as Bare, which is just its text and links.
	fragment, _ := c.Reader.Changie.NewFragment(kind, body, answers)
	change := c.Reader.Changie.Change(fragment, "")
	change.Bare = body + fallback.links(n, r)
	return change
}

// VersionFile returns the text of a new file for one release, such as .changes/v1.2.0.md, of which changie keeps one
// for each version. It is laid out by changie's formats if they apply, and otherwise like a section of the changelog.
func (s Style) VersionFile(r changelog.Release) (string, error) {
	if s.usesChangie() {
		return s.Changie.Render(r, s)
	}
	head, body, err := s.Section(r)
	return head + "\n" + s.withBlankLinesAbove(body) + "\n", err
}

// Complete adds a release's missing entries to a file that holds just that version, as each of changie's does, and
// returns the new content. What the file says already is kept, since people may have edited it. A footer is cut off and
// put back, so that new entries go above it. The remarks are sentences for the user.
func (s Style) Complete(versionFile []byte, r changelog.Release) (data []byte, remarks []string, err error) {
	var footer []byte
	if s.usesChangie() {
		versionFile, footer = s.Changie.cutFooter(versionFile, r.Notes)
	}
	data, remarks, err = s.complete(versionFile, r)
	return slices.Concat(data, footer), remarks, err
}

// complete does the work of Complete, for a file that ends with its entries.
func (s Style) complete(versionFile []byte, r changelog.Release) (data []byte, remarks []string, err error) {
	file, err := edit.Parse(versionFile)
	if err != nil {
		return nil, nil, err
	}

	// Write finds the section by the version in its heading. A file without such a heading gets a temporary one.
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
	data = bytes.TrimPrefix(file.Bytes(), []byte(temporaryHeading))
	if len(versionFile) == 0 {
		data = bytes.TrimLeft(data, "\n")
	}
	return data, remarks, err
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

// previewVersionFile returns the text that changie's version file for a release would have after writing, so that a
// preview shows the same: the existing file with its missing entries added, or else a new file. Nothing is written.
func (s Style) previewVersionFile(r changelog.Release) (string, error) {
	for _, file := range s.Changie.Versions {
		if r.Version != "" && file.Version.Equal(r.SemVer()) {
			data, _, err := s.Complete(file.Data, r)
			return strings.ReplaceAll(string(data), "\r\n", "\n"), err
		}
	}
	return s.Changie.Render(r, s)
}
