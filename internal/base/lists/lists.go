// Package lists has what the standard library's slices lacks.
package lists

import "slices"

// Union returns a copy of list, followed by the items of more that are not in it yet, each once.
func Union[T comparable](list []T, more ...T) []T {
	return append(slices.Clone(list), Without(more, list)...)
}

// Without returns the items of all that are not in others, in order and without duplicates.
func Without[T comparable](all, others []T) []T {
	if len(all) == 0 {
		return nil
	}
	var rest []T
	seen := make(map[T]bool, len(others))
	for _, item := range others {
		seen[item] = true
	}
	for _, item := range all {
		if !seen[item] {
			seen[item] = true
			rest = append(rest, item)
		}
	}
	return rest
}

// WithoutRepeats returns each item once, in order of first appearance.
func WithoutRepeats[T comparable](items []T) []T { return Without(items, nil) }

// Distinct maps each item to a value, and returns the values without duplicates, in order of first appearance.
func Distinct[Item any, T comparable](items []Item, of func(Item) T) []T {
	var all []T
	seen := map[T]bool{}
	for _, item := range items {
		if value := of(item); !seen[value] {
			seen[value] = true
			all = append(all, value)
		}
	}
	return all
}

// Groups splits the items into groups with equal keys. Groups come in order of first appearance, and the items in each
// keep their order.
func Groups[Item any, Key comparable](items []Item, keyOf func(Item) Key) [][]Item {
	var groups [][]Item
	index := make(map[Key]int, len(items))
	for _, item := range items {
		key := keyOf(item)
		at, known := index[key]
		if !known {
			at = len(groups)
			index[key] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// ByKey indexes the items by their keys, and keeps their order.
func ByKey[Item any, Key comparable](items []Item, keyOf func(Item) Key) map[Key][]Item {
	index := map[Key][]Item{}
	for _, item := range items {
		key := keyOf(item)
		index[key] = append(index[key], item)
	}
	return index
}

// Filter lists the items that keep accepts, in order. It leaves items as it is.
func Filter[Item any](items []Item, keep func(Item) bool) []Item {
	var kept []Item
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Reject lists the items that drop does not accept, in order. It leaves items as it is.
func Reject[Item any](items []Item, drop func(Item) bool) []Item {
	return Filter(items, func(item Item) bool { return !drop(item) })
}

// Map lists what convert gives for each item, in order.
func Map[Item, Result any](items []Item, convert func(Item) Result) []Result {
	var results []Result
	for _, item := range items {
		results = append(results, convert(item))
	}
	return results
}

// All reports whether test accepts every item. It is true of an empty list.
func All[Item any](items []Item, test func(Item) bool) bool {
	for _, item := range items {
		if !test(item) {
			return false
		}
	}
	return true
}

// Count is the number of items that test accepts.
func Count[Item any](items []Item, test func(Item) bool) int {
	count := 0
	for _, item := range items {
		if test(item) {
			count++
		}
	}
	return count
}

// TrueFirst compares two booleans for sorting, and puts true before false.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Last returns the last item, or the zero value if there is none.
func Last[Item any](items []Item) Item {
	if len(items) == 0 {
		var none Item
		return none
	}
	return items[len(items)-1]
}
