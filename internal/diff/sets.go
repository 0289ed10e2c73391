package diff

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// lostAndGained lists the items that only the old list has, and those that only the new one has.
func lostAndGained[T comparable](before, after []T) (lost, gained []T) {
	return lists.Without(before, after), lists.Without(after, before)
}

// inBoth lists the items of a that b has too, each once, in a's order.
func inBoth[T comparable](a, b []T) []T {
	onlyInA := lists.Without(a, b)
	return lists.Without(a, onlyInA)
}

// setOf makes a set of the items.
func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// keysOfEither returns the keys that are in either map, sorted and without repeats.
func keysOfEither[V any](a, b map[string]V) []string {
	if len(a) == 0 && len(b) == 0 {
		return nil
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	return sortAndCompact(keys)
}

// sortAndCompact sorts names in place, and returns them without repeats.
func sortAndCompact(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// sortedKeys returns the keys of a map of subjects, sorted so that results do not depend on the map's order.
func sortedKeys[V any](bySubject map[schema.Key]V) []schema.Key {
	return slices.SortedFunc(maps.Keys(bySubject), schema.Key.Compare)
}
