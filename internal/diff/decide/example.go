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

// prepareForExample makes the unknowns that are needed to write a node of the unknown object into a manifest, even if
// no formula mentions them: a list's items, a map's entries with distinct keys, or a scalar's value.
func (p *problem) prepareForExample(n *node) {
	shape := n.shape().Shape
	switch {
	case shape == schema.List || shape == schema.Map:
		p.requireDistinctKeys(p.itemsOf(n))
	case shape != schema.Object && !n.isDefault:
		p.valueOf(n)
	case p.storedRoot != nil && n.old != nil:
		// A default takes part in an update like a written value, so its rules have to be passed too.
		for _, field := range n.old.Fields {
			if field.Default != "" {
				p.fieldNodes(n, field.Name, underOld)
			}
		}
	}
}

// requireDistinctKeys demands that no two of a map's entries have the same key.
func (p *problem) requireDistinctKeys(entries []*node) {
	for i, entry := range entries {
		for _, earlier := range entries[:i] {
			if entry.key != nil {
				p.Require(p.Implies(p.isThere(entry), logic.Not(p.equal(entry.key, earlier.key))))
			}
		}
	}
}

// example writes out the object that the search has just found, as the values of a manifest. For an update it also
// writes the stored object that is replaced.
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

// writer turns nodes into the values of a manifest.
type writer struct {
	*problem
	// variants has the values that a scalar takes in the copies of its item.
	variants map[*scalar][]ref.Val
	// copies is the number of copies that the list being written needs.
	copies int
	// written counts the values so far.
	written *int
}

// write returns the manifest's value for a node that is set, by the search's choices. A list that is longer than its
// modelled items is filled up with copies of the last, which differ in their scalars in case the list has to be unique.
// nth says which copy the node is in, from 1, and is 0 outside a copy.
func (w writer) write(n *node, nth int) any {
	*w.written++
	switch {
	case *w.written > maxExampleValues:
		return nil
	case n.isMistyped && slices.Contains(sortsOf(n.new), stringSort):
		return true // The value has to be of a wrong type, and a string would be right.
	case n.isMistyped:
		return "a"
	}

	switch n.shape().Shape {
	case schema.Object:
		return w.writeObject(n, nth)
	case schema.List:
		list := []any{}
		w.eachItem(n, nth, func(w writer, item *node, nth int) { list = append(list, w.writeItem(item, nth)) })
		return list
	case schema.Map:
		entries := map[string]any{}
		w.eachItem(n, nth, func(w writer, entry *node, nth int) {
			key := w.writeScalar(entry.key.(typedScalar).scalar, nth).(string)
			entries[key] = w.writeItem(entry, nth)
		})
		return entries
	}
	return w.writeScalar(n.value, nth)
}

// writeObject returns the manifest's object for a node, with the fields that the search has made set or null. It makes
// up as many undeclared fields (other1, other2 and so on) as the search chose, as for minProperties. nth numbers the
// copy of a list's item that the object is in, or is 0.
func (w writer) writeObject(n *node, nth int) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		field := n.fields[name]
		switch {
		case w.Holds(field.isSet):
			object[name] = w.write(field, nth)
		case w.Holds(field.isNull):
			object[name] = nil
		}
	}
	for i := range chosenSize(n) {
		object["other"+strconv.Itoa(i+1)] = "a"
	}
	return object
}

// chosenSize returns the size that the search has given the list or the map at a node or, for an object, its number of
// undeclared fields. It is 0 if no formula asked for the size.
func chosenSize(n *node) int {
	if n.size == nil {
		return 0
	}
	return int(n.size.chosen().(types.Int))
}

// eachItem calls visit for each item of the list or the map at a node, up to the size that the search chose. The
// modelled items come first, and get the caller's nth. The rest are copies of the last, which get nth = 1, 2 and so on,
// and a writer that knows how many distinct values they need.
func (w writer) eachItem(n *node, nth int, visit func(w writer, item *node, nth int)) {
	size := chosenSize(n)
	for _, item := range n.items[:min(size, len(n.items))] {
		visit(w, item, nth)
	}

	w.copies = max(w.copies, size)
	for copyNumber := 1; copyNumber <= size-len(n.items); copyNumber++ {
		visit(w, n.items[len(n.items)-1], copyNumber)
	}
}

// writeItem returns the manifest's value for a list's item or a map's entry, which is nil if the search made it null.
// nth numbers the copies that fill up a long list, and is 0 outside a copy.
func (w writer) writeItem(item *node, nth int) any {
	if w.Holds(item.isNull) {
		return nil
	}
	return w.write(item, nth)
}

// writeScalar returns the value that the search has given a scalar. In the nth copy of an item that fills up a long
// list, it returns another value that passes the same checks, if there is one, so that the items differ. nth is 0
// outside a copy. A value from an enum or with a format is never varied, since an edit would make it invalid.
func (w writer) writeScalar(s *scalar, nth int) any {
	chosen := s.chosen()
	if nth == 0 || s.only != nil || s.formatted != "" {
		return chosen.Value()
	}

	if _, isKnown := w.variants[s]; !isKnown {
		// The other nodes of the list took their values from the same candidates.
		variants := s.variantsOf(chosen, w.copies+len(s.candidates))
		w.variants[s] = lists.Reject(variants, func(v ref.Val) bool { return slices.Contains(s.candidates, v) })
	}
	if nth > len(w.variants[s]) {
		return chosen.Value()
	}
	return w.variants[s][nth-1].Value()
}
