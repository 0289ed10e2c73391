package tfeval

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Values is what something comes to under the old release of a provider, and under the new one.
type Values struct{ Old, New cty.Value }

// Same returns the values of something that the upgrade does not touch.
func Same(value cty.Value) Values { return Values{Old: value, New: value} }

// Map applies a function to both values.
func (v Values) Map(convert func(cty.Value) cty.Value) Values {
	return Values{Old: convert(v.Old), New: convert(v.New)}
}

// Shapes makes the values that stand for a provider's resources and their fields. It keeps them, since a large schema
// takes long to convert.
type Shapes struct {
	made map[shapeKey]cty.Value
	// anyEntries has the value that stands for any entry of a table, for those that have been asked for one.
	anyEntries map[collectionKey]cty.Value
}

// NewShapes returns an empty cache of the made-up values on which expressions are evaluated: one for each resource or
// field, with its schema's type, and one for "any element" of each named collection that is indexed with an unknown
// key.
func NewShapes() *Shapes {
	return &Shapes{made: map[shapeKey]cty.Value{}, anyEntries: map[collectionKey]cty.Value{}}
}

// shapeKey identifies the value of a field in one release.
type shapeKey struct {
	place     finding.Place
	fieldType *schema.Type
}

// Resource returns the values of one instance of a resource or a data source, given its type in each release.
// Nothing is known of it in a release whose type is nil.
func (s *Shapes) Resource(key schema.Key, oldType, newType *schema.Type) Values {
	place := finding.Place{Subject: key}
	return Values{Old: s.valueOf(place, oldType), New: s.valueOf(place, newType)}
}

// valueOf returns a value of the given type to stand for the resource or field at a place. It is unknown at its leaves,
// and marked with the place, so that it can be traced through expressions. For a nil type it is wholly unknown.
func (s *Shapes) valueOf(place finding.Place, fieldType *schema.Type) cty.Value {
	if fieldType == nil {
		return cty.DynamicVal
	}

	key := shapeKey{place: place, fieldType: fieldType}
	if value, isMade := s.made[key]; isMade {
		return value
	}
	marks := cty.NewValueMarks(origin{place: place, innermost: fieldType.Innermost()})
	s.made[key] = sampleOf(probe.ValueType(fieldType), marks)
	return s.made[key]
}

// sampleOf returns a value of a type, in which each collection has one element, and an object has unknown attributes.
// The collections and the element all get the given marks.
func sampleOf(t cty.Type, marks cty.ValueMarks) cty.Value {
	sample := cty.UnknownVal(t)
	switch {
	case t.IsListType():
		sample = cty.ListVal([]cty.Value{sampleOf(t.ElementType(), marks)}).Mark(mayDifferInPlan)
	case t.IsSetType():
		sample = cty.SetVal([]cty.Value{sampleOf(t.ElementType(), marks)}).Mark(mayDifferInPlan)
	case t.IsMapType():
		sample = cty.MapVal(map[string]cty.Value{madeUpKeyPrefix: sampleOf(t.ElementType(), marks)}).Mark(mayDifferInPlan)
	case t.IsObjectType():
		attributes := map[string]cty.Value{}
		for name, attributeType := range t.AttributeTypes() {
			attributes[name] = cty.UnknownVal(attributeType)
		}
		sample = cty.ObjectVal(attributes)
	}
	return sample.WithMarks(marks)
}

// madeUpKeyPrefix begins each key of a sample that stands for any key. No configuration has a key that begins so.
const madeUpKeyPrefix = "\x00any "

// madeUpKeyAt returns a made-up map key that stands for any key, where the real one is unknown. It is made from the
// range of the code that needs it, so that it is the same for both releases, and so that merge keeps two such keys
// apart.
func madeUpKeyAt(at hcl.Range) string { return fmt.Sprint(madeUpKeyPrefix, at) }

// isMadeUpKey reports whether a map key is one that this package has made up to stand for any key.
func isMadeUpKey(key cty.Value) bool {
	return key.IsKnown() && key.Type() == cty.String && strings.HasPrefix(key.AsString(), madeUpKeyPrefix)
}

// Counted returns the value of a block with count: a list with one instance, marked as standing for any number of them.
func Counted(instance cty.Value) cty.Value {
	return cty.TupleVal([]cty.Value{instance}).Mark(mayDifferInPlan)
}

// Keyed returns the value of a block with for_each: an object with one instance, under a made-up key that stands for
// any key. The block's range makes that key unique.
func Keyed(instance cty.Value, block hcl.Range) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{madeUpKeyAt(block): instance}).Mark(mayDifferInPlan)
}

// Undeclared marks one instance as the value of a resource whose block was not read. That may have count or for_each,
// so both queue.arn and queue[0].arn are then accepted.
func Undeclared(instance cty.Value) cty.Value { return instance.Mark(blockNotRead) }

// isSequence reports whether a type is written with square brackets.
func isSequence(t cty.Type) bool { return t.IsListType() || t.IsSetType() || t.IsTupleType() }

// isMapOrObject reports whether a type is written with braces.
func isMapOrObject(t cty.Type) bool { return t.IsMapType() || t.IsObjectType() }

// hasElements reports whether a value is a collection or an object whose elements can be listed.
func hasElements(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && (isSequence(value.Type()) || isMapOrObject(value.Type()))
}

// bareElements lists the elements of a value that has some, without the marks of the value itself.
func bareElements(value cty.Value) []cty.Value {
	unmarked, _ := value.Unmark()
	return unmarked.AsValueSlice()
}

// elementsOf lists the elements of a known collection or object. Each gets the marks that it would have if the code had
// picked it, so that it can still be traced to a provider's field.
func elementsOf(value cty.Value) []cty.Value {
	elements := bareElements(value)
	for i, element := range elements {
		elements[i] = withMarksOfCollection(value, element)
	}
	return elements
}

// withMarksOfCollection gives an element the marks of its collection, so that it can be traced to the same provider's
// field. An element that is already marked with a field keeps just that field, since a collection that was joined from
// several is marked with them all.
func withMarksOfCollection(collection, element cty.Value) cty.Value {
	if len(originsOf(element)) > 0 {
		return element.WithMarks(inheritableMarks(collection))
	}
	return element.WithSameMarks(collection)
}
