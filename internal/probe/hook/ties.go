//go:build go1.21

package hook

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/declared"
)

// The two libraries have a dozen ways to say which fields go together. This file puts them all as conflicts and needs,
// so that a rule which moves from one way to another is no change.

// addConflicts notes that a field may not be set together with any of some others.
func addConflicts(subject *declared.Subject, path string, others []string) {
	for _, other := range others {
		if other != path {
			subject.Conflicts = append(subject.Conflicts, [2]string{path, other})
		}
	}
}

// addAtMostOne notes that no two of some fields may be set.
func addAtMostOne(subject *declared.Subject, paths []string) {
	for i, path := range paths {
		addConflicts(subject, path, paths[i+1:])
	}
}

// addAtLeastOne records a rule of the subject: a configuration that sets the field at ifSet has to set at least one of
// paths too. If ifSet is "", the rule holds for every configuration.
func addAtLeastOne(subject *declared.Subject, ifSet string, paths []string) {
	anyOf := slices.Clone(paths)
	slices.Sort(anyOf)
	subject.Needs = append(subject.Needs, declared.Need{When: ifSet, AnyOf: slices.Compact(anyOf)})
}

// addRequired records a rule of the subject: a configuration that sets the field at ifSet has to set all of paths too.
// paths may include ifSet itself, which needs no rule.
func addRequired(subject *declared.Subject, ifSet string, paths []string) {
	for _, path := range paths {
		if path != ifSet {
			addAtLeastOne(subject, ifSet, []string{path})
		}
	}
}

// sortConflictsAndNeeds sorts a subject's lists of fields that conflict and that need each other, so that two releases
// can be compared. It drops repeats, since each field of a rule such as ExactlyOneOf usually declares it again.
func sortConflictsAndNeeds(subject *declared.Subject) {
	slices.SortFunc(subject.Conflicts, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	subject.Conflicts = slices.Compact(subject.Conflicts)

	compareNeeds := func(a, b declared.Need) int {
		if a.When != b.When {
			return strings.Compare(a.When, b.When)
		}
		return slices.Compare(a.AnyOf, b.AnyOf)
	}
	slices.SortFunc(subject.Needs, compareNeeds)
	subject.Needs = slices.CompactFunc(subject.Needs, func(a, b declared.Need) bool { return compareNeeds(a, b) == 0 })
}

// childPath is the path of a field inside the one at parent, which is "" for the subject itself.
func childPath(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }
