package diff

import "iter"

// matcher is one way to tell that an added item is a removed one under another name. The items are subjects or fields.
// A major release may rename thousands, so an index offers a few candidates for each, and only those are tested.
type matcher[T comparable] struct {
	// addedCandidates yields every added item that may match a removed one, and removedCandidates does the reverse.
	// Both may also yield items that do not match, and may repeat items.
	addedCandidates, removedCandidates func(T) iter.Seq[T]
	// matches decides whether a candidate is a match.
	matches func(removed, added T) bool
}

// onlyMatch finds the added item that a removed one was renamed to. The two have to match each other and nothing else,
// since a wrong guess would mislead users more than a removal and an addition do.
func (m matcher[T]) onlyMatch(removed T) (match T, found bool) {
	var none T
	for candidate := range m.addedCandidates(removed) {
		if candidate == match || !m.matches(removed, candidate) {
			continue
		}
		if found {
			return none, false
		}
		match = candidate
		found = true
	}
	if !found {
		return none, false
	}

	for other := range m.removedCandidates(match) {
		if other != removed && m.matches(other, match) {
			return none, false
		}
	}
	return match, true
}

// keysFunc lists the keys under which an item is indexed, such as a resource's aliases.
type keysFunc[T any] func(T) []string

// matchByKeys returns a matcher for detecting renames without testing every removed item against every added one. It
// calls matches only for pairs that share a key, such as a name or an alias. oldKeys returns the keys of a removed
// item, and newKeys those of an added one.
func matchByKeys[T comparable](removed, added []T, oldKeys, newKeys keysFunc[T], matches func(removed, added T) bool) matcher[T] {
	addedByKey := indexByKeys(added, newKeys)
	removedByKey := indexByKeys(removed, oldKeys)
	return matcher[T]{
		addedCandidates:   func(item T) iter.Seq[T] { return addedByKey.withAnyOf(oldKeys(item)) },
		removedCandidates: func(item T) iter.Seq[T] { return removedByKey.withAnyOf(newKeys(item)) },
		matches:           matches,
	}
}

// keyIndex lists the items that have each key.
type keyIndex[T any] map[string][]T

// indexByKeys lists each item under all of its keys.
func indexByKeys[T any](items []T, keysOf keysFunc[T]) keyIndex[T] {
	index := keyIndex[T]{}
	for _, item := range items {
		for _, key := range keysOf(item) {
			index[key] = append(index[key], item)
		}
	}
	return index
}

// withAnyOf yields the items that have one of the keys. An item that has several is yielded for each.
func (index keyIndex[T]) withAnyOf(keys []string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, key := range keys {
			for _, item := range index[key] {
				if !yield(item) {
					return
				}
			}
		}
	}
}
