package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// This file chooses which fields to set together, by the relations between them that have been learnt so far.

// selection lists the fields that a sample sets, each after those around it.
type selection []*field

// sample sets the selected fields, and takes each leaf's value from valueOf.
func (s selection) sample(valueOf valueSource) sample {
	values := make(sample, len(s))
	for _, f := range s {
		if f.isLeaf() {
			values[f.path] = valueOf(f)
		} else {
			values[f.path] = cty.EmptyObjectVal
		}
	}
	return values
}

// selectionBuilder collects a selection, with each field once.
type selectionBuilder struct {
	selected   selection
	isSelected map[*field]bool
}

// newSelectionBuilder starts an empty selection.
func newSelectionBuilder() *selectionBuilder {
	return &selectionBuilder{isSelected: map[*field]bool{}}
}

// add selects a field, after any around it that are not selected yet.
func (b *selectionBuilder) add(f *field) {
	if f == nil || b.has(f) {
		return
	}
	b.add(f.parent)
	b.isSelected[f] = true
	b.selected = append(b.selected, f)
}

// has reports whether a field is selected.
func (b *selectionBuilder) has(f *field) bool { return b.isSelected[f] }

// canAdd reports whether neither a field nor any around it conflicts with one that is selected.
func (b *selectionBuilder) canAdd(f *field) bool {
	for ; f != nil; f = f.parent {
		if slices.ContainsFunc(f.conflicts, b.has) {
			return false
		}
	}
	return true
}

// bestOf picks among fields of which one has to be set. It prefers one that causes no conflict, and then one that is usable.
func (b *selectionBuilder) bestOf(choices []*field) *field {
	withoutConflict := lists.Filter(choices, b.canAdd)
	if len(withoutConflict) == 0 {
		return choices[0]
	}
	if at := slices.IndexFunc(withoutConflict, (*field).isUsable); at >= 0 {
		return withoutConflict[at]
	}
	return withoutConflict[0]
}

// minimalSelection returns the smallest selection that has some fields, and is valid as far as is known. It adds
// the blocks around them, what is required or seeded, and what any of those needs. It asks the provider nothing.
func (b *body) minimalSelection(fields ...*field) selection {
	builder := newSelectionBuilder()
	builder.add(b.root)
	for _, f := range fields {
		builder.add(f)
	}

	// The selection grows during this loop, so that each added field has its turn too.
	for i := 0; i < len(builder.selected); i++ {
		f := builder.selected[i]
		for _, child := range f.children {
			if child.isAlwaysSet() {
				builder.add(child)
			}
		}
		for _, choices := range f.needs {
			if !slices.ContainsFunc(choices, builder.has) {
				builder.add(builder.bestOf(choices))
			}
		}
	}
	return builder.selected
}

// alternatives lists the fields that can stand in for one that minimalSelection picks, where one of several has to be set.
// If that is "content" or "source", it always picks content. So only a configuration with source ever leaves content out.
func (t *trial) alternatives() []*field {
	var alternatives []*field
	for _, f := range slices.Concat([]*field{t.old.root}, t.sharedFields) {
		for _, choices := range f.needs {
			picked := t.old.minimalSelection(f)
			others := lists.Filter(choices, func(choice *field) bool {
				return choice.isUsable() && !slices.Contains(picked, choice)
			})
			if len(others) > 0 && others[0].parent.contains(f) {
				alternatives = lists.Union(alternatives, others[0])
			}
		}
	}
	return alternatives
}

// splitByConflicts splits fields into groups within which none are known to conflict, the first as large as it can be.
// There is a limit on the number of groups, and the fields that fit none of them are left out.
func splitByConflicts(fields []*field) [][]*field {
	const maxGroups = 12

	var groups [][]*field
	for len(fields) > 0 && len(groups) < maxGroups {
		builder := newSelectionBuilder()
		var group, rest []*field
		for _, f := range fields {
			if builder.canAdd(f) {
				builder.add(f)
				group = append(group, f)
			} else {
				rest = append(rest, f)
			}
		}
		groups = append(groups, group)
		fields = rest
	}
	return groups
}
