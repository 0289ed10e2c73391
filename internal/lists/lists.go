// Package lists has what the standard library's slices lacks.
package lists

import "slices"

// Union is a copy of list, followed by those of more that it lacks, each once.
func Union[T comparable](list []T, more ...T) []T {
	all := slices.Clone(list)
	for _, element := range more {
		if !slices.Contains(all, element) {
			all = append(all, element)
		}
	}
	return all
}
