package decide

import (
	"maps"
	"slices"
	"strconv"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// example is an object that the search has found.
type example struct {
	// stored is the object that it replaces, or nil if it is created.
	object, stored map[string]any
	// isGuessed says that the search went by a stand-in, so that only the server can tell whether the example is right.
	isGuessed bool
	// isTooLarge says that the object was not written out, since lists inside lists would make it huge.
	isTooLarge bool
}

// maxExampleValues is how many values an example may hold in all.
const maxExampleValues = 4 * maxExampleItems

// prepareForExample makes the parts of a slot that a manifest needs, even if no formula mentions them.
func (p *problem) prepareForExample(s *slot) {
	shape := s.shape().Shape
	switch {
	case shape == schema.List || shape == schema.Map:
		p.requireDistinctKeys(p.itemsOf(s))
	case shape != schema.Object && !s.isDefault:
		p.valueOf(s)
	case p.storedRoot != nil && s.old != nil:
		// A default takes part in an update like a written value, so its rules have to be passed too.
		for _, field := range s.old.Fields {
			if field.Default != "" {
				p.fieldSlots(s, field.Name, underOld)
			}
		}
	}
}

// requireDistinctKeys demands that no two of a map's entries have the same key.
func (p *problem) requireDistinctKeys(entries []*slot) {
	for i, entry := range entries {
		for _, earlier := range entries[:i] {
			if entry.key != nil {
				p.Require(p.Implies(p.isThere(entry), logic.Not(p.equal(entry.key, earlier.key))))
			}
		}
	}
}

// example returns the object that the search has just found.
func (p *problem) example() example {
	found := example{isGuessed: slices.ContainsFunc(p.standIns, func(s standIn) bool { return s.variable.IsDecided() })}

	w := writer{problem: p, variants: map[*scalar][]ref.Val{}, written: new(int)}
	found.object, _ = w.write(p.root, 0).(map[string]any)
	if p.storedRoot != nil && p.Holds(p.storedRoot.isSet) {
		found.stored, _ = w.write(p.storedRoot, 0).(map[string]any)
	}
	found.isTooLarge = *w.written > maxExampleValues
	return found
}

// writer turns slots into the values of a manifest.
type writer struct {
	*problem
	// variants has the values that a scalar takes in the copies of its item.
	variants map[*scalar][]ref.Val
	// copies is the number of copies that the list being written needs.
	copies int
	// written counts the values so far.
	written *int
}

// write returns the value in a slot that is set. A list that is longer than its slots is filled up with copies of the
// last item, which differ in their scalars in case the list has to be unique. nth numbers those from 1, and is 0 otherwise.
func (w writer) write(s *slot, nth int) any {
	*w.written++
	switch {
	case *w.written > maxExampleValues:
		return nil
	case s.isMistyped && slices.Contains(sortsOf(s.new), stringSort):
		return true
	case s.isMistyped:
		return "a"
	}

	switch s.shape().Shape {
	case schema.Object:
		return w.writeObject(s, nth)
	case schema.List:
		list := []any{}
		w.eachItem(s, nth, func(w writer, item *slot, nth int) { list = append(list, w.writeItem(item, nth)) })
		return list
	case schema.Map:
		entries := map[string]any{}
		w.eachItem(s, nth, func(w writer, entry *slot, nth int) {
			key := w.writeScalar(entry.key.(leaf).scalar, nth).(string)
			entries[key] = w.writeItem(entry, nth)
		})
		return entries
	}
	return w.writeScalar(s.value, nth)
}

// writeObject returns the object in a slot, with the fields that are set or null, and any unknown ones.
func (w writer) writeObject(s *slot, nth int) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		field := s.fields[name]
		switch {
		case w.Holds(field.isSet):
			object[name] = w.write(field, nth)
		case w.Holds(field.isNull):
			object[name] = nil
		}
	}
	for i := range chosenSize(s) {
		object["other"+strconv.Itoa(i+1)] = "a"
	}
	return object
}

// chosenSize returns the size that the search has given a slot's list or map, or the number of its object's unknown fields.
func chosenSize(s *slot) int {
	if s.size == nil {
		return 0
	}
	return int(s.size.chosen().(types.Int))
}

// eachItem calls visit for each item of a list or a map, which is either one of its slots or a copy of the last.
func (w writer) eachItem(s *slot, nth int, visit func(w writer, item *slot, nth int)) {
	size := chosenSize(s)
	for _, item := range s.items[:min(size, len(s.items))] {
		visit(w, item, nth)
	}

	w.copies = max(w.copies, size)
	for n := 1; n <= size-len(s.items); n++ {
		visit(w, s.items[len(s.items)-1], n)
	}
}

// writeItem returns an item's value, which may be null.
func (w writer) writeItem(item *slot, nth int) any {
	if w.Holds(item.isNull) {
		return nil
	}
	return w.write(item, nth)
}

// writeScalar returns the value that the search has given a scalar or, in a copy, another that passes the same checks.
func (w writer) writeScalar(s *scalar, nth int) any {
	chosen := s.chosen()
	if nth == 0 || s.only != nil || s.formatted != "" {
		return chosen.Value()
	}

	if _, isKnown := w.variants[s]; !isKnown {
		// The other slots of the list took their values from the same candidates.
		variants := s.variantsOf(chosen, w.copies+len(s.candidates))
		w.variants[s] = lists.Reject(variants, func(v ref.Val) bool { return slices.Contains(s.candidates, v) })
	}
	if nth > len(w.variants[s]) {
		return chosen.Value()
	}
	return w.variants[s][nth-1].Value()
}
