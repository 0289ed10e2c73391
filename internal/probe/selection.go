package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// This file chooses which fields to set together, by the conflicts and needs that have been learnt so far.

// selection lists the fields that a sample sets, each after those around it.
type selection []*field

// withValues returns a sample that sets the selected fields. valueOf supplies each plain attribute's value. A block
// gets an empty object, which only marks it as present, since the fields inside it have entries of their own.
func (s selection) withValues(valueOf valueSource) sample {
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

// newSelectionBuilder starts an empty list of the fields that a sample is to set.
func newSelectionBuilder() *selectionBuilder {
	return &selectionBuilder{isSelected: map[*field]bool{}}
}

// add puts a field among those that a sample is to set, after the blocks around it, which have to be set too. A field
// that is there already, or nil, is ignored.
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

// canAdd reports whether a field can be set together with those chosen so far: neither it nor a block around it is
// known to conflict with any of them.
func (b *selectionBuilder) canAdd(f *field) bool {
	for ; f != nil; f = f.parent {
		if slices.ContainsFunc(f.conflicts, b.has) {
			return false
		}
	}
	return true
}

// bestOf picks among fields of which a configuration has to set one. It prefers one that conflicts with none chosen so
// far, and among those one that both releases take.
func (b *selectionBuilder) bestOf(choices []*field) *field {
	withoutConflict := lists.Filter(choices, b.canAdd)
	if len(withoutConflict) == 0 {
		return choices[0]
	}
	if at := slices.IndexFunc(withoutConflict, (*field).isSettableInBoth); at >= 0 {
		return withoutConflict[at]
	}
	return withoutConflict[0]
}

// minimalSelection returns the fewest fields that a configuration has to set in order to set the given ones. It adds
// the blocks around them, what the schema requires or the config file gives a value, and what earlier errors have shown
// any of those to need. It asks the provider nothing.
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

// alternatives lists fields that the smallest configurations never set, because they pick another where one of several
// is required. If that is "content" or "source", they always pick content, so source is an alternative. Only a
// configuration with source shows what happens without content, such as its default.
func (t *trial) alternatives() []*field {
	var alternatives []*field
	for _, f := range slices.Concat([]*field{t.old.root}, t.sharedFields) {
		for _, choices := range f.needs {
			picked := t.old.minimalSelection(f)
			others := lists.Filter(choices, func(choice *field) bool {
				return choice.isSettableInBoth() && !slices.Contains(picked, choice)
			})
			if len(others) == 0 {
				continue
			}

			// One alternative is enough. If it lies in a block that f is outside of, it is passed over, since setting
			// it would bring in that whole block and not just swap one field for another.
			alternative := others[0]
			if alternative.parent.contains(f) {
				alternatives = lists.Union(alternatives, alternative)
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
