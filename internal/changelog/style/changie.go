package style

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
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

	// framed says that the version has its heading, header and footer already.
	framed bool
}

// Batch is the release as changie would be asked for it. Its version is spelt as the earlier ones are, or else as its tag.
func (c *Changie) Batch(r changelog.Release) changie.Batch {
	b := changie.Batch{Header: c.Header, Footer: c.Footer}
	b.Time, _ = time.Parse(time.DateOnly, r.Date)
	withV := strings.HasSuffix(r.Tag, "v"+r.Version)
	if len(c.Versions) > 0 {
		withV = strings.HasPrefix(c.Versions[0].Version.Original(), "v")
	}
	if b.Version = r.SemVer(); withV {
		b.Version = semver.MustParse("v" + r.Version)
	}
	if at := slices.IndexFunc(c.Versions, func(f changie.VersionFile) bool { return f.Version.LessThan(b.Version) }); at >= 0 {
		b.Previous = c.Versions[at].Version
	}
	return b
}

// Render is the release's file. form gives what the formats leave open.
func (c *Changie) Render(r changelog.Release, form Style) (string, error) {
	if r.Version == "" || c.framed {
		body, err := c.entries(r, form)
		return form.heading(r) + "\n\n" + body, err
	}
	b := c.Batch(r)
	b.Changes = c.changes(r, form)
	return c.Reader.Changie.Render(b)
}

// entries is the release's changes under their headings, without what opens and closes a version.
func (c *Changie) entries(r changelog.Release, form Style) (string, error) {
	body, err := c.Reader.Changie.RenderChanges(c.changes(r, form))
	return strings.Trim(body, "\n") + "\n", err
}

// Finder gives a test of whether a changelog's text has the entry of one of changie's
// fragments: as the format writes it, or in its words and with its link. One that is waiting has to be there exactly.
func (s Style) Finder(text string, r changelog.Release) func(note.Note) bool {
	lines := "\n" + strings.ReplaceAll(text, "\r", "") + "\n"
	index := sync.OnceValue(func() entryIndex { return indexEntries(text) })
	return func(n note.Note) bool {
		if n.Changie == nil {
			return false
		}
		if n.Waiting {
			return s.hasOwnEntry(index(), n, r)
		}
		if s.Changie != nil {
			entry, err := s.Changie.Reader.Changie.RenderChange(s.Changie.ofFragment(n, r, s))
			if err == nil && strings.Contains(lines, "\n"+strings.Trim(entry, "\n")+"\n") {
				return true
			}
		}
		return slices.ContainsFunc(index().byWords[changelog.BareText(n.Text)], func(at int) bool { return linksNote(index().entries[at], n) })
	}
}

func (c *Changie) changes(r changelog.Release, form Style) (changes []changie.Change) {
	var others []note.Note
	for _, n := range r.Notes {
		if n.Changie != nil && !c.Reader.Understates(n) {
			changes = append(changes, c.ofFragment(n, r, form))
		} else {
			others = append(others, n)
		}
	}
	for _, n := range changelog.Fold(others) {
		changes = append(changes, c.ofNote(n, r, form))
	}
	return changes
}

// inert is a value of a fragment as it is or, if that could act on the page, escaped.
func inert(value string) string {
	trimmed := strings.TrimSpace(value)
	if escaped := (note.Note{Text: trimmed}).Markdown(); strings.Join(strings.Fields(escaped), " ") != strings.Join(strings.Fields(trimmed), " ") {
		return escaped
	}
	return strings.ReplaceAll(value, "\r", "")
}

func (c *Changie) ofFragment(n note.Note, r changelog.Release, form Style) changie.Change {
	change := c.Reader.Changie.Change(*n.Changie, n.File)
	if c.Reader.Changie.Lacking(*n.Changie) != nil {
		change.Filename = ""
	}
	change.Body, change.Component, change.Bare = inert(change.Body), inert(change.Component), indent(2, n.Markdown())+form.links(n, r)
	for key, value := range change.Custom {
		change.Custom[key] = inert(value)
	}
	return change
}

// ofNote makes a change of a note from another source. It follows the fragments of its kind.
func (c *Changie) ofNote(n note.Note, r changelog.Release, form Style) changie.Change {
	kind, exact := c.Reader.ChangieKindFor(n)
	if kinds := c.Reader.Changie.Kinds; kind == "" && len(kinds) > 0 {
		kind = kinds[0].Name()
	} else if kind == "" {
		kind = form.groups[form.groupOf(n)].title
	}
	body := indent(2, n.Markdown())
	if n.Kind == note.Breaking && (!exact || !saysBreaking.MatchString(kind)) && !saysBreaking.MatchString(body) {
		body = breakingMark + body
	}
	// Where a value cannot be worked out, the entry is the bare one.
	fragment, _ := c.Reader.Changie.NewFragment(kind, body, changie.Answers{Number: cmp.Or(n.Numbers...), Time: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)})
	change := c.Reader.Changie.Change(fragment, "")
	change.Bare = body + form.links(n, r)
	return change
}

// VersionFile is the release as a file of changie's, in whatever style.
func (s Style) VersionFile(r changelog.Release) (string, error) {
	if s.Changie != nil && s.Template == nil {
		return s.Changie.Render(r, s)
	}
	head, body, err := s.Section(r)
	return head + "\n" + s.spaced(body) + "\n", err
}

// Complete adds to a version's file what it lacks of the release.
func (s Style) Complete(versionFile []byte, r changelog.Release) (data []byte, remarks []string, err error) {
	file, err := edit.Parse(versionFile)
	if err != nil {
		return nil, nil, err
	}
	// changie's heading need not name the version, so the file is lent one.
	lent := ""
	if _, found := file.Section(r.SemVer()); !found {
		lent = "## " + r.Version + "\n"
		if file, err = edit.Parse([]byte(lent + file.Text())); err != nil {
			return nil, nil, err
		}
	}
	before := file.Bytes()
	// Links are defined once, in the changelog.
	if s.target = ""; s.Changie != nil {
		s.Changie = &Changie{Reader: s.Changie.Reader, framed: true}
	}
	if remarks, err = s.Write(file, r, false); bytes.Equal(before, file.Bytes()) {
		return versionFile, remarks, err
	}
	return bytes.TrimPrefix(file.Bytes(), []byte(lent)), remarks, err
}

// asBatched is the release's file as --write would leave it.
func (s Style) asBatched(r changelog.Release) (string, error) {
	for _, file := range s.Changie.Versions {
		if r.Version != "" && file.Version.Equal(r.SemVer()) {
			data, _, err := s.Complete(file.Data, r)
			return strings.ReplaceAll(string(data), "\r\n", "\n"), err
		}
	}
	return s.Changie.Render(r, s)
}
