package style

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// addWaiting writes the entry of each fragment that is about to be deleted, unless the section has that very entry.
// Other notes count as written if an entry links their pull request, which here would lose a second note for it.
func (s Style) addWaiting(file *edit.File, r changelog.Release) error {
	section, _ := file.Section(r.SemVer())
	entries := indexEntries(section.Body)

	var lacking []note.Note
	for _, n := range r.Notes {
		if n.Waiting && !s.hasOwnEntry(entries, n, r) {
			lacking = append(lacking, n)
		}
	}
	if len(lacking) == 0 {
		return nil
	}

	body, err := s.bodyOf(lacking, r)
	if err != nil {
		return err
	}
	file.Add(r.SemVer(), body, s.rank)
	return nil
}

// bodyOf is some of a release's notes under their headings, with as little else as the style allows.
func (s Style) bodyOf(notes []note.Note, r changelog.Release) (string, error) {
	r.Notes, r.Kubernetes, r.NewContributors, r.Report = notes, nil, nil, nil
	if s.Changie != nil && s.Template == nil {
		return s.Changie.entries(r, s)
	}
	_, body, err := s.Section(r)
	return body, err
}

// entryIndex finds a text's entries by their lines and by their words, so that thousands of notes do not each read them all.
type entryIndex struct {
	entries []edit.Entry
	// byLine and byWords give positions in entries.
	byLine, byWords map[string][]int
}

func indexEntries(text string) entryIndex {
	index := entryIndex{entries: edit.Entries(text), byLine: map[string][]int{}, byWords: map[string][]int{}}
	for i, entry := range index.entries {
		for line := range strings.SplitSeq(entry.Text, "\n") {
			index.byLine[line] = append(index.byLine[line], i)
		}
		words := changelog.BareText(entry.Text)
		index.byWords[words] = append(index.byWords[words], i)
	}
	return index
}

// hasOwnEntry reports whether a text has a note's own entry, under its own headings.
// "Fix timeouts" under one component does not stand for the same words under another.
func (s Style) hasOwnEntry(index entryIndex, n note.Note, r changelog.Release) bool {
	body, err := s.bodyOf([]note.Note{n}, r)
	parts := edit.Entries(body)
	if s.Changie == nil || s.Template != nil {
		// These styles put a link or a sentence around their lists, which is no part of the entry.
		parts = slices.DeleteFunc(parts, func(entry edit.Entry) bool { return !entry.Item })
	}
	if err != nil || len(parts) == 0 {
		return false
	}

	// An entry that someone has put in a comment is kept out on purpose, wherever it stands.
	isInPlace := func(entry edit.Entry) bool { return entry.Hidden || hasAllTitles(entry.Trail, parts[0].Trail) }
	firstLine, _, _ := strings.Cut(parts[0].Text, "\n")
	for _, at := range index.byLine[firstLine] {
		if isInPlace(index.entries[at]) && beginsWith(index.entries[at:], parts) {
			return true
		}
	}
	for _, at := range index.byWords[changelog.BareText(n.Text)] {
		// An entry in another format counts if it has the note's punctuation too.
		entry := index.entries[at]
		if isInPlace(entry) && strings.Contains(entry.Text, n.Text) && linksNote(entry, n) {
			return true
		}
	}
	return false
}

func hasAllTitles(titles, wanted []string) bool {
	for _, one := range wanted {
		if !slices.ContainsFunc(titles, func(title string) bool { return strings.EqualFold(title, one) }) {
			return false
		}
	}
	return true
}

// beginsWith reports whether some entries open with all the parts of one note, such as an item and a code sample, in their order.
func beginsWith(entries, parts []edit.Entry) bool {
	if len(entries) < len(parts) {
		return false
	}
	for i, part := range parts {
		// A format without bullets runs several notes into one paragraph.
		isAmongLines := !entries[i].Item && strings.Contains("\n"+entries[i].Text+"\n", "\n"+part.Text+"\n")
		if entries[i].Text != part.Text && !isAmongLines {
			return false
		}
	}
	return true
}

// linksNote reports whether an entry links a note's pull request, if the note has one.
func linksNote(entry edit.Entry, n note.Note) bool {
	return len(n.Numbers) == 0 || changelog.ListedIn(entry.Text)(n)
}
