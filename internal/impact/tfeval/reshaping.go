package tfeval

import "github.com/zclconf/go-cty/cty"

// shapeChanges compares values under the old release with their counterparts under the new one. It returns the
// provider's fields in them that change their shape, such as from a list to an object, and those that are lost: of
// which not even the type is known any more, as after a failure. Without isDeep, only the outermost level is compared.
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

// compareEach looks for changes of shape between each old value and the new one at its position, as far as both lists
// go.
func (w shapeWalk) compareEach(oldValues, newValues []cty.Value) {
	for i := range min(len(oldValues), len(newValues)) {
		w.compare(oldValues[i], newValues[i])
	}
}

// compare notes the provider's fields in an old value as reshaped if the new value has another shape, and as lost if
// not even its type is known. Lists, sets and tuples count as one shape, and so do maps and objects. A deep walk goes
// on into the elements that both have.
func (w shapeWalk) compare(oldValue, newValue cty.Value) {
	areSequences := isSequence(oldValue.Type()) && isSequence(newValue.Type())
	areKeyed := isMapOrObject(oldValue.Type()) && isMapOrObject(newValue.Type())

	switch {
	case isUntypedUnknown(oldValue), oldValue.IsNull(), newValue.IsNull():
	case isUntypedUnknown(newValue):
		w.lost.addFrom(oldValue, nil)
	case !areSequences && !areKeyed && !oldValue.Type().Equals(newValue.Type()):
		w.reshaped.addFrom(oldValue, nil)
	case !w.isDeep, !hasElements(oldValue), !hasElements(newValue):
	case areSequences:
		w.compareEach(elementsOf(oldValue), elementsOf(newValue))
	default:
		bareOld, _ := oldValue.Unmark()
		bareNew, _ := newValue.Unmark()
		newMembers := bareNew.AsValueMap()
		for name, oldMember := range bareOld.AsValueMap() {
			if newMember, isKept := newMembers[name]; isKept {
				w.compare(oldMember, newMember)
			}
		}
	}
}
