package tfeval

import (
	"maps"

	"github.com/zclconf/go-cty/cty"
)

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

// compare holds an expression's value under the old release against that under the new one. The old value's marks say
// which of a provider's fields it holds. Those are noted as reshaped if the new value has another shape, and as lost if
// not even its type is known. Lists, sets and tuples count as one shape, and so do maps and objects. A deep walk goes
// on into the elements that both have.
func (w shapeWalk) compare(oldValue, newValue cty.Value) {
	areSequences := isSequence(oldValue.Type()) && isSequence(newValue.Type())
	areKeyed := isMapOrObject(oldValue.Type()) && isMapOrObject(newValue.Type())

	switch {
	case isUntypedUnknown(oldValue), oldValue.IsNull(), newValue.IsNull():
		// Such a value has no shape to compare.
	case isUntypedUnknown(newValue):
		maps.Copy(w.lost, providerFieldsIn(oldValue))
	case !areSequences && !areKeyed && !oldValue.Type().Equals(newValue.Type()):
		maps.Copy(w.reshaped, providerFieldsIn(oldValue))
	case !w.isDeep, !hasElements(oldValue), !hasElements(newValue):
		// The shapes agree, and there is nothing further to look into.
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
