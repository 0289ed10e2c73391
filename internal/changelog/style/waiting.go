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

// addWaitingFragments adds an entry to a release's existing section for each fragment that this run will delete
// (Waiting), unless the section has exactly that entry. The usual merge skips a note if any entry links to its pull
// request. That is not enough here: the text of a second fragment for the same pull request would be lost with its
// file.
func (s Style) addWaitingFragments(file *edit.File, r changelog.Release) error {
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

// bodyOf renders only the given notes of a release, under their group headings, so that they can be added to an
// existing section or looked for in one. The Kubernetes versions, the contributors and the schema report are left out.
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

// Finder returns a function that reports whether sections, which is text from a changelog, already has the entry for a
// note from a fragment that a release deletes. Callers use it to avoid listing a fragment twice. The entry may be as
// changie's format renders it, or have the fragment's words and its pull request's link. For a fragment that is about to
// be deleted (Waiting) the test is stricter, so that no text is lost. For any other note, the function returns false.
func (s Style) Finder(sections string, r changelog.Release) func(note.Note) bool {
	lines := "\n" + strings.ReplaceAll(sections, "\r", "") + "\n"
	lazyIndex := sync.OnceValue(func() entryIndex { return indexEntries(sections) })

	return func(n note.Note) bool {
		if !n.Consumed && n.BatchedIn == "" {
			return false
		}
		if n.Waiting {
			return s.hasOwnEntry(lazyIndex(), n, r)
		}
		if s.Changie != nil && n.Changie != nil {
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
// words without links and punctuation. Thousands of notes can then be looked up without each reading the whole text.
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

// hasOwnEntry reports whether the indexed changelog text has a note's exact text, under the headings that the style
// would put it under. It decides whether the note's fragment can be deleted without adding an entry, so it is
// strict: "Fix timeouts" under the heading "Queues" does not count for the same words under "Topics".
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

	// An entry that was written in another format counts if it has the note's text verbatim, and its link.
	for _, at := range index.byWords[changelog.BareText(n.Text)] {
		entry := index.entries[at]
		if isInPlace(entry) && containsEveryLine(entry.Text, n.Text) && linksNote(entry, n) {
			return true
		}
	}
	return false
}

// hasAllTitles reports whether each of the wanted heading titles is among titles, ignoring case. It checks that an
// existing entry stands under the headings that a note belongs under.
func hasAllTitles(titles, wanted []string) bool {
	return lists.All(wanted, func(one string) bool {
		return slices.ContainsFunc(titles, func(title string) bool { return strings.EqualFold(title, one) })
	})
}

// beginsWith reports whether a run of a changelog's entries starts with all of parts, in order. One note may be
// rendered as several parts, such as a list item and a code sample, and it counts as present only if all of them are.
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

// linksNote reports whether a changelog entry links to a note's pull request, which tells two changes with the same
// words apart. It returns true for a note that has no pull request.
func linksNote(entry edit.Entry, n note.Note) bool {
	return len(n.Numbers) == 0 || changelog.ListedIn(entry.Text)(n)
}
