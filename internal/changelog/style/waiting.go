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
	entries := edit.Entries(section.Body)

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

// hasOwnEntry reports whether some entries have a note's own text, under its own headings.
// "Fix timeouts" under one component does not stand for the same words under another.
func (s Style) hasOwnEntry(entries []edit.Entry, n note.Note, r changelog.Release) bool {
	body, err := s.bodyOf([]note.Note{n}, r)
	own := edit.Entries(body)
	if s.Changie == nil || s.Template != nil {
		// These styles put a link or a sentence around their lists, which is no part of the entry.
		own = slices.DeleteFunc(own, func(entry edit.Entry) bool { return !entry.Item })
	}
	if err != nil || len(own) == 0 {
		return false
	}

	var neighbours []edit.Entry
	for _, entry := range entries {
		// An entry that someone has put in a comment is kept out on purpose, wherever it stands.
		if entry.Hidden || hasAllTitles(entry.Trail, own[0].Trail) {
			neighbours = append(neighbours, entry)
		}
	}
	if slices.ContainsFunc(neighbours, func(entry edit.Entry) bool { return saysWordForWord(entry, n) }) {
		return true
	}

	// A body with a heading of its own goes on outside the first part's group.
	return hasLines(neighbours, own[0]) && !slices.ContainsFunc(own[1:], func(part edit.Entry) bool { return !hasLines(entries, part) })
}

func hasAllTitles(titles, wanted []string) bool {
	for _, one := range wanted {
		if !slices.ContainsFunc(titles, func(title string) bool { return strings.EqualFold(title, one) }) {
			return false
		}
	}
	return true
}

// hasLines reports whether one of the entries is the wanted one or, where a format runs entries into one paragraph, has its lines.
func hasLines(entries []edit.Entry, wanted edit.Entry) bool {
	return slices.ContainsFunc(entries, func(entry edit.Entry) bool {
		return entry.Text == wanted.Text || !entry.Item && strings.Contains("\n"+entry.Text+"\n", "\n"+wanted.Text+"\n")
	})
}

// saysWordForWord reports whether an entry in another format is the note's text, with its punctuation and its link.
func saysWordForWord(entry edit.Entry, n note.Note) bool {
	isLinked := func() bool { return len(n.Numbers) == 0 || changelog.ListedIn(entry.Text)(n) }
	return strings.Contains(entry.Text, n.Text) && changelog.BareText(entry.Text) == changelog.BareText(n.Text) && isLinked()
}
