package style

import (
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// addWaiting writes the entry of each changie fragment that is about to be deleted, unless the release's section has
// that very entry. Other notes count as written if any entry links their pull request, but here that would lose a
// second note for the same pull request.
func (s Style) addWaiting(file *edit.File, r changelog.Release) error {
	section, _ := file.Section(r.SemVer())
	index := indexEntries(section.Body)
	lacking := lists.Filter(r.Notes, func(n note.Note) bool { return n.Waiting && !s.hasOwnEntry(index, n, r) })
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

// bodyOf writes some of a release's notes under their headings, with as little else as the style allows.
func (s Style) bodyOf(notes []note.Note, r changelog.Release) (string, error) {
	r.Notes = notes
	r.Kubernetes = nil
	r.NewContributors = nil
	r.Verdict = nil
	if s.usesChangie() {
		return s.Changie.renderEntries(r, s)
	}
	_, body, err := s.Section(r)
	return body, err
}

// Finder returns a test of whether some text of a changelog has the entry of a changie fragment: either as changie's
// format writes it, or in the fragment's words and with its link. A fragment that is about to be deleted has to be
// there exactly. The test is false for a note from any other source.
func (s Style) Finder(sections string, r changelog.Release) func(note.Note) bool {
	lines := "\n" + strings.ReplaceAll(sections, "\r", "") + "\n"
	lazyIndex := sync.OnceValue(func() entryIndex { return indexEntries(sections) })

	return func(n note.Note) bool {
		if n.Changie == nil {
			return false
		}
		if n.Waiting {
			return s.hasOwnEntry(lazyIndex(), n, r)
		}
		if s.Changie != nil {
			entry, err := s.Changie.Reader.Changie.RenderChange(s.Changie.changeOfFragment(n, r, s))
			if err == nil && strings.Contains(lines, "\n"+strings.Trim(entry, "\n")+"\n") {
				return true
			}
		}
		index := lazyIndex()
		withSameWords := index.byWords[changelog.BareText(n.Text)]
		return slices.ContainsFunc(withSameWords, func(at int) bool { return linksNote(index.entries[at], n) })
	}
}

// entryIndex finds a text's entries by their lines and by their words, so that thousands of notes do not each have to
// read them all.
type entryIndex struct {
	entries []edit.Entry
	// byLine and byWords give positions in entries.
	byLine, byWords map[string][]int
}

// indexEntries divides some text of a changelog into entries, and indexes each by every one of its lines, and by its
// words without links and punctuation.
func indexEntries(sections string) entryIndex {
	index := entryIndex{entries: edit.Entries(sections), byLine: map[string][]int{}, byWords: map[string][]int{}}
	for i, entry := range index.entries {
		for line := range strings.SplitSeq(entry.Text, "\n") {
			index.byLine[line] = append(index.byLine[line], i)
		}
		words := changelog.BareText(entry.Text)
		index.byWords[words] = append(index.byWords[words], i)
	}
	return index
}

// hasOwnEntry reports whether the indexed text has a note's own entry, under its own headings.
// "Fix timeouts" under one component does not stand for the same words under another.
func (s Style) hasOwnEntry(index entryIndex, n note.Note, r changelog.Release) bool {
	body, err := s.bodyOf([]note.Note{n}, r)
	if err != nil {
		return false
	}
	wanted := edit.Entries(body)
	if !s.usesChangie() {
		// These styles put a link or a sentence around their lists, which is no part of the entry.
		wanted = lists.Filter(wanted, func(entry edit.Entry) bool { return entry.Item })
	}
	if len(wanted) == 0 {
		return false
	}

	// An entry that someone has put in a comment is kept out on purpose, wherever it stands.
	isInPlace := func(entry edit.Entry) bool { return entry.Hidden || hasAllTitles(entry.Trail, wanted[0].Trail) }

	firstLine, _, _ := strings.Cut(wanted[0].Text, "\n")
	for _, at := range index.byLine[firstLine] {
		if isInPlace(index.entries[at]) && beginsWith(index.entries[at:], wanted) {
			return true
		}
	}

	// An entry in another format counts if it has the note's punctuation too.
	for _, at := range index.byWords[changelog.BareText(n.Text)] {
		entry := index.entries[at]
		if isInPlace(entry) && strings.Contains(entry.Text, n.Text) && linksNote(entry, n) {
			return true
		}
	}
	return false
}

// hasAllTitles reports whether each of the wanted headings is among titles, in any case.
func hasAllTitles(titles, wanted []string) bool {
	return lists.All(wanted, func(one string) bool {
		return slices.ContainsFunc(titles, func(title string) bool { return strings.EqualFold(title, one) })
	})
}

// beginsWith reports whether some entries open with all the parts of one note, such as an item and a code sample,
// in their order.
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

// linksNote reports whether an entry links a note's pull request. That is taken as true for a note that has none.
func linksNote(entry edit.Entry, n note.Note) bool {
	return len(n.Numbers) == 0 || changelog.ListedIn(entry.Text)(n)
}
