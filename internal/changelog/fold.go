package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Fold merges notes to keep a changelog short. Like FoldRepeats, it merges duplicates and successive updates of one
// dependency. If three or more dependencies were updated, it also replaces their notes with one, such as
// "Update 3 dependencies: …". The result is sorted by kind, the most important first.
func Fold(notes []note.Note) []note.Note {
	folded := foldDependencies(FoldRepeats(notes))
	sortByKind(folded)
	return folded
}

// FoldRepeats merges notes that have the same kind and text, and notes that update the same dependency, so that a
// changelog lists each once. A merged note links all the pull requests and commits of its parts. The notes must be given
// oldest first. The result is sorted by kind, the most important first.
func FoldRepeats(notes []note.Note) []note.Note {
	folded := lists.Map(lists.Groups(notes, repeatKey), combineAll)
	sortByKind(folded)
	return folded
}

// sortByKind puts the kinds that matter most to users first, and keeps the order of the notes of each kind.
func sortByKind(notes []note.Note) {
	slices.SortStableFunc(notes, func(a, b note.Note) int { return a.Kind.Rank() - b.Kind.Rank() })
}

// repeatKey returns the key by which duplicate notes are grouped, to be merged into one entry. All updates of one
// dependency share a key. So do notes of one kind whose texts differ only in spacing or a final full stop.
func repeatKey(n note.Note) string {
	if isUpdate(n) {
		return "update " + dependencyOf(n)
	}
	words := strings.TrimSuffix(text.SingleSpaced(n.Text), ".")
	// The notes for a new resource and a new data source may both be just "acme_queue".
	// NewThing, which is "resource" or "data source" for those, keeps them apart.
	return string(n.Kind) + " " + n.NewThing() + " " + words
}

// combineAll merges duplicate notes, or dependency updates, into one note that has the links of them all. The notes must
// be given oldest first, and there must be at least one.
func combineAll(notes []note.Note) note.Note {
	combined := notes[0]
	for _, later := range notes[1:] {
		combined = combine(combined, later)
	}
	return combined
}

// combine merges two duplicate notes, or two dependency updates, into one changelog entry. The result has the links,
// authors and labels of both, and the larger bump. It keeps the earlier note's text, except for updates:
// "from 1.0 to 1.1" and "from 1.1 to 2.0" become "from 1.0 to 2.0", with the more important of the two kinds, so that a
// security fix stays one.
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
