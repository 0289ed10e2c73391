package diff

import (
	"iter"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fieldsOverlap reports whether two lists of fields have enough in common to belong to one thing: at least half as many
// names as the shorter list has. Names are compared by their stems, so "rule" counts for "Rules".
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

// isEnoughOverlap reports whether a number of shared fields is at least half of the shorter of two lists.
func isEnoughOverlap(shared, shorterLength int) bool { return 2*shared >= shorterLength }

// countStems counts the fields by the stems of their names. A stem repeats where a property is both an input and an output.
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

// newOverlapIndex indexes the removed subjects, or the added ones.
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

// groupFor returns the group that a subject belongs in, and adds it to the index if it is the first there.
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

// candidates yields every indexed subject that has the asked one's stem and overlaps it in fields. It may yield others too.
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

// candidates yields the group's subjects that may overlap one whose fields have the given stems. shorterLength is the
// lesser of its number of fields and theirs.
//
// It skips the commonest fields for as long as those together are too few to make an overlap. Of six fields, three have to be
// shared. So "name" and "tags", which every subject has, can be skipped: whatever overlaps has one of the other four too.
func (g *overlapGroup) candidates(askedStems map[string]int, shorterLength int) iter.Seq[*outline] {
	// A subject without fields overlaps any other.
	if shorterLength == 0 {
		return slices.Values(g.all)
	}

	commonestFirst := func(a, b string) int { return len(g.byField[b]) - len(g.byField[a]) }
	stems := slices.SortedFunc(maps.Keys(askedStems), commonestFirst)

	mostShared := 0
	for i, stem := range stems {
		mostShared += max(askedStems[stem], g.mostRepeats[stem])
		if isEnoughOverlap(mostShared, shorterLength) {
			return g.byField.withAnyOf(stems[i:])
		}
	}
	return g.byField.withAnyOf(nil)
}
