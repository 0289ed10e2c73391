package tfeval

import "github.com/zclconf/go-cty/cty"

// shapeChanges returns the fields in some values that have another shape under the new release, and those of which
// nothing is known there. Without isDeep, only the outermost level is compared.
func shapeChanges(oldValues, newValues []cty.Value, isDeep bool) (reshaped, lost placeSet) {
	walk := shapeWalk{isDeep: isDeep, reshaped: placeSet{}, lost: placeSet{}}
	walk.compareEach(oldValues, newValues)
	return walk.reshaped, walk.lost
}

// shapeWalk goes through the two values of an expression side by side.
type shapeWalk struct {
	isDeep         bool
	reshaped, lost placeSet
}

// compareEach compares two lists of values, as far as both go.
func (w shapeWalk) compareEach(oldValues, newValues []cty.Value) {
	for i := range min(len(oldValues), len(newValues)) {
		w.compare(oldValues[i], newValues[i])
	}
}

// compare compares two values. Lists, sets and tuples count as one shape, and so do maps and objects.
func (w shapeWalk) compare(was, is cty.Value) {
	areSequences := isSequence(was.Type()) && isSequence(is.Type())
	areKeyed := isKeyed(was.Type()) && isKeyed(is.Type())

	switch {
	case isBlank(was), was.IsNull(), is.IsNull():
	case isBlank(is):
		w.lost.addFrom(was, nil)
	case !areSequences && !areKeyed && !was.Type().Equals(is.Type()):
		w.reshaped.addFrom(was, nil)
	case !w.isDeep, !hasElements(was), !hasElements(is):
	case areSequences:
		w.compareEach(elementsOf(was), elementsOf(is))
	default:
		bareOld, _ := was.Unmark()
		bareNew, _ := is.Unmark()
		newMembers := bareNew.AsValueMap()
		for name, oldMember := range bareOld.AsValueMap() {
			if newMember, isKept := newMembers[name]; isKept {
				w.compare(oldMember, newMember)
			}
		}
	}
}
