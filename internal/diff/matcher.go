package diff

import (
	"iter"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// pairing is one way to tell that something new is something that left, under another name.
// It holds an item only against those that an index offers, since a major release may rename thousands.
type pairing[T comparable] struct {
	// newcomers offers every one that may match an item that left, and gone does the reverse. Both may offer others, and repeats.
	newcomers, gone func(T) iter.Seq[T]
	matches         func(before, after T) bool
}

// onlyMatch finds the one newcomer that matches item, provided that it matches nothing else that left.
func (p pairing[T]) onlyMatch(item T) (found T, ok bool) {
	for newcomer := range p.newcomers(item) {
		if newcomer != found && p.matches(item, newcomer) {
			if ok {
				return found, false
			}
			found, ok = newcomer, true
		}
	}
	if !ok {
		return found, false
	}
	for other := range p.gone(found) {
		if other != item && p.matches(other, found) {
			return found, false
		}
	}
	return found, true
}

// byKeys is the pairing in which only items that share a key can match.
func byKeys[T comparable](gone, newcomers []T, oldKeys, newKeys func(T) []string, matches func(before, after T) bool) pairing[T] {
	offer := func(items []T, ownKeys, askedKeys func(T) []string) func(T) iter.Seq[T] {
		index := map[string][]T{}
		for _, item := range items {
			for _, key := range ownKeys(item) {
				index[key] = append(index[key], item)
			}
		}
		return func(asked T) iter.Seq[T] {
			var runs [][]T
			for _, key := range askedKeys(asked) {
				runs = append(runs, index[key])
			}
			return chained(runs)
		}
	}
	return pairing[T]{offer(newcomers, newKeys, oldKeys), offer(gone, oldKeys, newKeys), matches}
}

func chained[T any](runs [][]T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, run := range runs {
			for _, item := range run {
				if !yield(item) {
					return
				}
			}
		}
	}
}

// namesakes are the subjects of one side with one stem and one number of fields.
type namesakes struct {
	all []*outline
	// having lists those that have each stem among their fields, and mostOf is how often any one of them has it.
	having map[string][]*outline
	mostOf map[string]int
}

// offerOverlapping indexes subjects for those of the same stem whose fields overlap theirs. Thousands may share a stem,
// and a field such as "name", so it leaves out the commonest fields for as long as those alone cannot make an overlap.
func offerOverlapping(subjects []*outline) func(*outline) iter.Seq[*outline] {
	index := map[string]map[int]*namesakes{}
	for _, o := range subjects {
		if index[o.stem] == nil {
			index[o.stem] = map[int]*namesakes{}
		}
		if index[o.stem][len(o.fields)] == nil {
			index[o.stem][len(o.fields)] = &namesakes{having: map[string][]*outline{}, mostOf: map[string]int{}}
		}
		same := index[o.stem][len(o.fields)]
		same.all = append(same.all, o)
		for name, count := range countStems(o.fields) {
			same.having[name], same.mostOf[name] = append(same.having[name], o), max(same.mostOf[name], count)
		}
	}
	return func(asked *outline) iter.Seq[*outline] {
		var runs [][]*outline
		counts := countStems(asked.fields)
		for size, same := range index[asked.stem] {
			smaller, leftOut := min(size, len(asked.fields)), 0
			if smaller == 0 {
				runs = append(runs, same.all)
			}
			for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return len(same.having[b]) - len(same.having[a]) }) {
				if leftOut += max(counts[name], same.mostOf[name]); 2*leftOut >= smaller {
					runs = append(runs, same.having[name])
				}
			}
		}
		return chained(runs)
	}
}

func countStems(fields []*schema.Field) map[string]int {
	counts := make(map[string]int, len(fields))
	for _, field := range fields {
		counts[finding.Stem(field.Name)]++
	}
	return counts
}
