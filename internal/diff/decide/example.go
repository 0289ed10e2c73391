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
	// restsOnStandIn says that the search went by a stand-in, so that only the server can tell whether the example is
	// right.
	restsOnStandIn bool
	// isTooLarge says that the object was not written out, since lists inside lists would make it huge.
	isTooLarge bool
}

// maxExampleValues is how many values an example may hold in all.
const maxExampleValues = 4 * maxExampleItems

// prepareForExample makes the unknowns that are needed to write a node of the unknown object into a manifest, even if
// no formula mentions them: a list's items, a map's entries with distinct keys, or a scalar's value. Where the request
// may be an update, it also makes the nodes for the defaults of an object's fields.
func (p *problem) prepareForExample(n *node) {
	shape := n.shape().Shape
	mayBeUpdate := p.storedRoot != nil
	switch {
	case shape == schema.List || shape == schema.Map:
		p.requireDistinctKeys(p.itemsOf(n))
	case shape != schema.Object && !n.isDefault:
		p.valueOf(n)
	case mayBeUpdate && n.old != nil:
		// The server fills in defaults, and the old rules on them could refuse the update. The search adds the old rules of
		// every node that the object has, so it is enough to make the nodes, and the result is not needed. A scalar that is
		// a default comes here too, but has no fields.
		for _, field := range n.old.Fields {
			if field.Default != "" {
				p.fieldNodes(n, field.Name, underOld)
			}
		}
	}
}

// requireDistinctKeys demands that no two of a map's entries have the same key. It demands nothing of a list's items,
// which have no keys.
func (p *problem) requireDistinctKeys(entries []*node) {
	for i, entry := range entries {
		if entry.key == nil {
			continue // This is a list's item.
		}
		for _, earlier := range entries[:i] {
			// A map fills its nodes in order, so the earlier entry is there whenever this one is.
			isThere := p.isSetOrNull(entry)
			haveSameKey := p.equal(entry.key, earlier.key)
			p.Require(p.Implies(isThere, logic.Not(haveSameKey)))
		}
	}
}

// example writes out the object that the search has just found, as the values of a manifest. For an update it also
// writes the stored object that is replaced.
func (p *problem) example() example {
	// A stand-in that the search had to choose a value for is a guess, which the real function may not bear out.
	wasChosen := func(s standIn) bool { return s.variable.IsDecided() }
	found := example{restsOnStandIn: slices.ContainsFunc(p.standIns, wasChosen)}

	w := writer{problem: p, variants: map[*scalar][]ref.Val{}, written: new(int)}
	found.object, _ = w.write(p.root, notACopy).(map[string]any)
	if p.storedRoot != nil && p.Holds(p.storedRoot.isSet) {
		found.stored, _ = w.write(p.storedRoot, notACopy).(map[string]any)
	}
	found.isTooLarge = *w.written > maxExampleValues
	return found
}

// notACopy is the copy number of a node that is not inside a copy of a list's item. Copies are numbered from 1.
const notACopy = 0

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
// copyNumber says which copy the node is in, from 1, and is 0 outside a copy.
func (w writer) write(n *node, copyNumber int) any {
	*w.written++
	switch {
	case *w.written > maxExampleValues:
		return nil
	case n.isMistyped:
		return valueOfOtherType(n.new) // The example is to show that the new schema refuses the value for its type.
	}

	switch n.shape().Shape {
	case schema.Object:
		return w.writeObject(n, copyNumber)
	case schema.List:
		list := []any{}
		w.eachItem(n, copyNumber, func(w writer, item *node, copyNumber int) {
			list = append(list, w.writeItem(item, copyNumber))
		})
		return list
	case schema.Map:
		entries := map[string]any{}
		w.eachItem(n, copyNumber, func(w writer, entry *node, copyNumber int) {
			unknownKey := entry.key.(typedScalar)
			key := w.writeScalar(unknownKey.scalar, copyNumber).(string)
			entries[key] = w.writeItem(entry, copyNumber)
		})
		return entries
	}
	return w.writeScalar(n.value, copyNumber)
}

// valueOfOtherType returns a manifest's value that a type refuses: a string or, if it takes strings, a boolean.
func valueOfOtherType(t *schema.Type) any {
	if slices.Contains(sortsOf(t), stringSort) {
		return true
	}
	return "a"
}

// writeObject returns the manifest's object for a node, with the fields that the search has made set or null. It makes
// up as many undeclared fields (other1, other2 and so on) as the search chose, as for minProperties. Long lists are
// filled up with copies of an item, and copyNumber, which is only passed on, makes the scalars in each copy differ.
func (w writer) writeObject(n *node, copyNumber int) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		field := n.fields[name]
		switch {
		case w.Holds(field.isSet):
			object[name] = w.write(field, copyNumber)
		case w.Holds(field.isNull):
			object[name] = nil
		}
	}
	undeclaredFields := chosenSize(n) // An object's size counts only those.
	for i := range undeclaredFields {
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

// eachItem calls visit for each item of the list or the map at a node, up to the size that the search chose. Only the
// first few items have nodes, and they get the caller's copyNumber. The rest are copies of the last, numbered from 1.
// That number picks other values for the scalars in each copy, in case the items have to be unique.
func (w writer) eachItem(n *node, copyNumber int, visit func(w writer, item *node, copyNumber int)) {
	size := chosenSize(n)
	for _, item := range n.items[:min(size, len(n.items))] {
		visit(w, item, copyNumber)
	}

	w.copies = max(w.copies, size) // This tells writeScalar how many distinct values to prepare.
	for number := 1; number <= size-len(n.items); number++ {
		visit(w, n.items[len(n.items)-1], number)
	}
}

// writeItem returns the manifest's value for a list's item or a map's entry, which is nil if the search made it null.
// copyNumber numbers the copies that fill up a long list, and is 0 outside a copy.
func (w writer) writeItem(item *node, copyNumber int) any {
	if w.Holds(item.isNull) {
		return nil
	}
	return w.write(item, copyNumber)
}

// writeScalar returns the value that the search has given a scalar. A long list is filled up with numbered copies of
// one item, which may have to be unique. So inside a copy, this returns another value that passes the same checks, if
// there is one: "b" for "a" in copy 1, and "c" in copy 2. A value from an enum or with a format is never varied, since
// an edit would make it invalid.
func (w writer) writeScalar(s *scalar, copyNumber int) any {
	chosen := s.chosen()
	if copyNumber == notACopy || s.listedValues != nil || s.formatSample != "" {
		return chosen.Value()
	}

	if _, isKnown := w.variants[s]; !isKnown {
		// The list's other items took their values from the same candidates, so those are left out. Asking for that many
		// more leaves enough for the copies.
		variants := s.variantsOf(chosen, w.copies+len(s.candidates))
		w.variants[s] = lists.Reject(variants, func(v ref.Val) bool { return slices.Contains(s.candidates, v) })
	}
	if copyNumber > len(w.variants[s]) {
		return chosen.Value()
	}
	return w.variants[s][copyNumber-1].Value()
}
