package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Choose takes what the sources say of one change, the best source first, and keeps the first
// that says anything. A break that only a lesser source declares is never lost with it.
func Choose(sources ...[]note.Note) (chosen, passedOver []note.Note) {
	for _, notes := range sources {
		if len(chosen) == 0 {
			chosen = slices.Clone(notes)
		} else {
			passedOver = append(passedOver, notes...)
		}
	}
	declaredByChosen := slices.ContainsFunc(chosen, note.Note.IsBreaking)
	var dropped []note.Note
	for _, n := range passedOver {
		same := slices.IndexFunc(chosen, func(c note.Note) bool { return SameWords(c, n) })
		switch {
		case !n.IsBreaking(), n.Source.IsPlain() && declaredByChosen:
			dropped = append(dropped, n)
		case same >= 0:
			chosen[same].Kind, chosen[same].Bump = note.Breaking, n.Bump
		case n.Source.IsPlain() && len(chosen) == 1 && chosen[0].Kind != note.None:
			chosen[0].Kind, chosen[0].Bump = note.Breaking, n.Bump
			if _, footer, ok := strings.Cut(n.Text, "\n\n"); ok {
				chosen[0].Text += "\n\n" + footer
			}
		default:
			chosen = append(chosen, n)
		}
		declaredByChosen = declaredByChosen || n.IsBreaking()
	}
	return chosen, dropped
}

// SameWords reports whether two notes differ only in case, punctuation and links.
func SameWords(a, b note.Note) bool { return BareText(a.Text) == BareText(b.Text) }
