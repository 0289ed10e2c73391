package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Choose picks the notes for one change from its sources, such as its fragment, its description and its title.
// The best source is given first, and the first that has any notes is chosen. The notes of the others are passed over,
// except that a break is never lost: it makes a chosen note breaking, or is chosen as well.
func Choose(sources ...[]note.Note) (chosen, passedOver []note.Note) {
	best := slices.IndexFunc(sources, func(notes []note.Note) bool { return len(notes) > 0 })
	if best < 0 {
		return nil, nil
	}
	chosen = slices.Clone(sources[best])

	hasBreak := slices.ContainsFunc(chosen, note.Note.IsBreaking)
	for _, n := range slices.Concat(sources[best+1:]...) {
		// A title or a commit that is marked as breaking only says that the change has some break,
		// which adds nothing if a chosen note describes one.
		isFromTitleOrCommit := n.Source.IsPlain()
		repeatsBreak := hasBreak && isFromTitleOrCommit
		if !n.IsBreaking() || repeatsBreak {
			passedOver = append(passedOver, n)
			continue
		}
		chosen = withBreak(chosen, n)
		hasBreak = true
	}
	return chosen, passedOver
}

// withBreak adds a breaking note from a lower-priority source, such as a pull request's title, to the notes that were
// chosen for the change, such as its fragment's. Otherwise the break would be lost, and the version bump be too low. It
// may modify chosen in place.
//
// To avoid a duplicate entry, a chosen note with the same words is marked as breaking instead. So is the only chosen
// note, if the break comes from a title or a commit; the text of any "BREAKING CHANGE" footer is then appended to it. In
// all other cases the breaking note is added to the list.
func withBreak(chosen []note.Note, breaking note.Note) []note.Note {
	if same := slices.IndexFunc(chosen, func(n note.Note) bool { return SameWords(n, breaking) }); same >= 0 {
		chosen[same].Kind = note.Breaking
		chosen[same].Bump = breaking.Bump
		return chosen
	}

	isFromTitleOrCommit := breaking.Source.IsPlain()
	describesOnlyNote := isFromTitleOrCommit && len(chosen) == 1 && chosen[0].Kind != note.None
	if !describesOnlyNote {
		return append(chosen, breaking)
	}

	only := &chosen[0]
	only.Kind = note.Breaking
	only.Bump = breaking.Bump
	if _, footer, ok := strings.Cut(breaking.Text, "\n\n"); ok {
		only.Text += "\n\n" + footer
	}
	return chosen
}

// SameWords reports whether two notes differ only in case, punctuation and links.
func SameWords(a, b note.Note) bool { return BareText(a.Text) == BareText(b.Text) }
