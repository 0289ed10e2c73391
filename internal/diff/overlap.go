package diff

import (
	"iter"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fieldsOverlap reports whether two lists of fields are similar enough to be the same object or subject after a rename:
// they must share at least half of the names in the shorter list. Case, separators and plural endings are ignored, so
// "rule" matches "Rules".
func fieldsOverlap(before, after []*schema.Field) bool {
	oldStems := countStems(before)
	shared := 0
	for _, field := range after {
		if oldStems[finding.Stem(field.Name)] > 0 {
			shared++
		}
	}
	return isEnoughOverlap(shared, min(len(before), len(after)))
}

// isEnoughOverlap reports whether two lists of fields share enough names to suggest a rename, which is at least half of
// the shorter list.
func isEnoughOverlap(shared, shorterLength int) bool { return 2*shared >= shorterLength }

// countStems counts fields by their stems, which are their names without case, separators or plural endings. Rename
// detection uses the counts to measure how many fields two subjects share. A stem occurs twice if a Pulumi property is
// both an input and an output.
func countStems(fields []*schema.Field) map[string]int {
	counts := make(map[string]int, len(fields))
	for _, field := range fields {
		counts[finding.Stem(field.Name)]++
	}
	return counts
}

// overlapIndex finds the subjects that have the same stem of a name as a given one, and whose fields may overlap its own.
// Thousands of subjects may be called Policy, each in its own module, and testing all their pairs would be quadratic.
// It holds the subjects by the stem of their name, and then by their number of fields.
type overlapIndex map[string]map[int]*overlapGroup

// overlapGroup holds the subjects that have one stem of a name and one number of fields.
type overlapGroup struct {
	all []*outline
	// byField lists the subjects that have a field of each stem.
	byField keyIndex[*outline]
	// mostRepeats is, for each stem, the greatest number of such fields that any one of the subjects has.
	mostRepeats map[string]int
}

// newOverlapIndex indexes removed or added subjects so that rename detection can find those with a similar name and
// similar fields without testing every pair. Subjects are grouped by name and number of fields, and then listed under
// the stem of each field: its name without case, separators or plural ending.
func newOverlapIndex(subjects []*outline) overlapIndex {
	index := overlapIndex{}
	for _, subject := range subjects {
		group := index.groupFor(subject)
		group.all = append(group.all, subject)
		for stem, count := range countStems(subject.fields) {
			group.byField[stem] = append(group.byField[stem], subject)
			group.mostRepeats[stem] = max(group.mostRepeats[stem], count)
		}
	}
	return index
}

// groupFor returns the index's group for the subjects that have this one's number of fields and the stem of its name
// (the name without case, separators or plural ending). It creates the group if there is none yet.
func (index overlapIndex) groupFor(subject *outline) *overlapGroup {
	if index[subject.stem] == nil {
		index[subject.stem] = map[int]*overlapGroup{}
	}

	bySize := index[subject.stem]
	size := len(subject.fields)
	if bySize[size] == nil {
		bySize[size] = &overlapGroup{byField: keyIndex[*outline]{}, mostRepeats: map[string]int{}}
	}
	return bySize[size]
}

// candidates yields the indexed subjects that may be the asked one before or after a rename. They include every subject
// with the same name, ignoring case, separators and plurals, that shares enough fields for fieldsOverlap. Some may not
// share enough, so the caller has to test each.
func (index overlapIndex) candidates(asked *outline) iter.Seq[*outline] {
	askedStems := countStems(asked.fields)
	return func(yield func(*outline) bool) {
		for size, group := range index[asked.stem] {
			for candidate := range group.candidates(askedStems, min(size, len(asked.fields))) {
				if !yield(candidate) {
					return
				}
			}
		}
	}
}

// candidates yields the group's subjects that may share at least half of their fields with a given subject, as
// candidates for a rename. askedStems counts that subject's fields by normalised name. shorterLength is its number of
// fields or that of the group's subjects, whichever is smaller.
//
// To keep the candidates few, it does not look up the commonest fields, as long as those alone are too few for a match.
// For example, with six fields, three must be shared. So "name" and "tags", which every subject has, can be skipped: a
// match must also have one of the other four.
func (g *overlapGroup) candidates(askedStems map[string]int, shorterLength int) iter.Seq[*outline] {
	// A subject without fields overlaps any other.
	if shorterLength == 0 {
		return slices.Values(g.all)
	}

	commonestFirst := func(a, b string) int { return len(g.byField[b]) - len(g.byField[a]) }
	stems := slices.SortedFunc(maps.Keys(askedStems), commonestFirst)

	// mostShared is the most fields that a subject could share through the stems seen so far.
	mostShared := 0
	for i, stem := range stems {
		mostShared += max(askedStems[stem], g.mostRepeats[stem])
		if isEnoughOverlap(mostShared, shorterLength) {
			return g.byField.withAnyOf(stems[i:])
		}
	}
	return g.byField.withAnyOf(nil) // No subject can share enough, so this yields nothing.
}
