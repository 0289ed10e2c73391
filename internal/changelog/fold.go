package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Fold shortens a list of notes as FoldRepeats does, and also makes one note of the updates of three dependencies or more.
func Fold(notes []note.Note) []note.Note {
	folded := foldDependencies(FoldRepeats(notes))
	sortByKind(folded)
	return folded
}

// FoldRepeats makes one note of those that say the same, and of the updates of one dependency. That note has the links
// of them all. The notes are given oldest first, and come back in the order of their kinds.
func FoldRepeats(notes []note.Note) []note.Note {
	folded := lists.Map(lists.Groups(notes, repeatKey), combineAll)
	sortByKind(folded)
	return folded
}

// sortByKind puts the kinds that matter most to users first, and keeps the order of the notes of each kind.
func sortByKind(notes []note.Note) {
	slices.SortStableFunc(notes, func(a, b note.Note) int { return a.Kind.Rank() - b.Kind.Rank() })
}

// repeatKey is the same for the updates of one dependency, and for notes of one kind that differ only in spacing or a full stop.
func repeatKey(n note.Note) string {
	if isUpdate(n) {
		return "update " + dependencyOf(n)
	}
	words := strings.TrimSuffix(strings.Join(strings.Fields(n.Text), " "), ".")
	// A new resource and a new data source often have one name, which is all the text of either note.
	return string(n.Kind) + " " + n.NewThing() + " " + words
}

// combineAll makes one note of several, which are given oldest first. There has to be at least one.
func combineAll(notes []note.Note) note.Note {
	combined := notes[0]
	for _, later := range notes[1:] {
		combined = combine(combined, later)
	}
	return combined
}

// combine makes one note of two, with the links, authors and labels of both and the larger bump. It has the earlier note's
// text, except that two updates of a dependency read as one. Those take the more important kind, such as a security fix.
func combine(earlier, later note.Note) note.Note {
	combined := earlier
	if isUpdate(earlier) && isUpdate(later) {
		combined.Text = spanningUpdate(earlier.Text, later.Text)
		combined.Scope = later.Scope
		if later.Kind.Rank() < earlier.Kind.Rank() {
			combined.Kind = later.Kind
			combined.Type = later.Type
		}
	}

	combined.Numbers = lists.Union(earlier.Numbers, later.Numbers...)
	slices.Sort(combined.Numbers)
	combined.Commits = lists.Union(earlier.Commits, later.Commits...)
	combined.Authors = lists.Union(earlier.Authors, later.Authors...)
	combined.Labels = lists.Union(earlier.Labels, later.Labels...)
	combined.Bump = BumpOf([]note.Note{earlier, later})
	combined.Commit = later.Commit
	return combined
}
