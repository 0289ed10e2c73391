package tfeval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// origin marks a value that a provider gives: a resource, one of its fields, or an element of either.
type origin struct {
	place finding.Place
	// innermost is the field's type without its lists, sets and maps.
	innermost *schema.Type
}

// madeFrom marks a value that was computed from a provider's, as jsonencode's result is. Nothing can be read from the
// provider through it, but it is sensitive if its source is.
type madeFrom struct {
	place finding.Place
	// isOfWhole says that everything inside the source went into the value.
	isOfWhole bool
}

// Naming is a step in the user's code that names a field. It is also the mark of the value that the step gives, so that
// whatever goes wrong with the value later can be mended at that step.
type Naming struct {
	Place finding.Place
	At    hcl.Range
}

// namingsIn lists the steps in the code that read the provider's fields from which some values, or anything inside
// them, came. For the value of queue.stats[0].depth those are ".stats" and ".depth". Each step has left a mark on it.
func namingsIn(values ...cty.Value) []Naming {
	var namings []Naming
	for _, value := range values {
		namings = slices.AppendSeq(namings, cty.ValueMarksOfTypeDeep[Naming](value))
	}
	return lists.WithoutRepeats(namings)
}

// flag is a mark without details.
type flag string

const (
	// mayDifferInPlan marks one of many values that an expression could have, so nothing may be concluded from its
	// being known.
	mayDifferInPlan flag = "sampled"
	// mayBeAnotherValue marks a provider's value that stands for alternatives of which some are not the provider's.
	mayBeAnotherValue flag = "mixed"
	// fromCoalesce marks a value that coalesce has given, which need not be null if the field is.
	fromCoalesce flag = "with a fallback"
	// blockNotRead marks a resource whose block is in no file that was read, so that it may or may not have instances.
	blockNotRead flag = "undeclared"
)

// isCertain reports whether a value is the very one that Terraform would compute, at least on its outermost level.
func isCertain(value cty.Value) bool { return value.IsKnown() && !value.HasMark(mayDifferInPlan) }

// isUntypedUnknown reports whether nothing is known of a value, not even its type.
func isUntypedUnknown(value cty.Value) bool {
	return !value.IsKnown() && value.Type() == cty.DynamicPseudoType
}

// originsOf returns the provider's resources and fields that a value is marked as coming from, in a fixed order. It
// ignores marks deeper inside the value. HCL copies marks from operands to results, so the value need not be that
// field's own.
func originsOf(value cty.Value) []origin {
	return slices.SortedFunc(cty.ValueMarksOfType[origin](value), func(a, b origin) int { return comparePlaces(a.place, b.place) })
}

// comparePlaces orders places, so that results do not depend on the order of a map.
func comparePlaces(a, b finding.Place) int {
	if order := a.Subject.Compare(b.Subject); order != 0 {
		return order
	}
	return a.Path.Compare(b.Path)
}

// fitsType reports whether a value of type t can really be the provider's field that the origin names, or an element of
// it. The mark alone does not prove that, since HCL copies marks to results: "queue == null" is a bool with the mark of
// queue. The value has to be an object exactly if the field holds objects, and then have all their attributes. It may
// have more, as the result of merge does.
func (o origin) fitsType(t cty.Type) bool {
	if o.innermost.Shape != schema.Object {
		return !t.IsObjectType()
	}
	hasField := func(field *schema.Field) bool { return t.HasAttribute(field.Name) }
	return t.IsObjectType() && lists.All(o.innermost.Fields, hasField)
}

// providerObjectsOf returns which of a provider's resources or nested objects a value is. There may be several, as
// after a conditional, and there are none for any other value, such as a list or an object that the code has put
// together.
func providerObjectsOf(value cty.Value) []origin {
	if !value.IsMarked() || !value.Type().IsObjectType() {
		return nil
	}
	return lists.Filter(originsOf(value), func(o origin) bool { return o.fitsType(value.Type()) })
}

// placeSet is a set of a provider's fields.
type placeSet map[finding.Place]bool

// sorted lists the set's places in a fixed order.
func (s placeSet) sorted() []finding.Place { return slices.SortedFunc(maps.Keys(s), comparePlaces) }

// providerFieldsIn returns the provider's resources and fields whose values are anywhere inside the given values, going
// by their marks.
func providerFieldsIn(values ...cty.Value) placeSet {
	places := placeSet{}
	for _, value := range values {
		places.addFrom(value, nil)
	}
	return places
}

// addFrom adds the provider's resources and fields whose values are anywhere inside a value. inherited are the origin
// marks of the collection around it. They count for a value that has none, since cty moves the marks of a set's
// elements to the set.
func (s placeSet) addFrom(value cty.Value, inherited []origin) {
	origins := inherited
	if own := originsOf(value); len(own) > 0 {
		origins = own
	}

	// For a known list, set or map, only the elements are looked at. Any other value is the field that a mark names,
	// provided that it has that field's type: HCL also copies marks to values that are merely computed from a field.
	isContainer := hasElements(value)
	if !isContainer || value.Type().IsObjectType() {
		fitting := lists.Filter(origins, func(o origin) bool { return o.fitsType(innermostType(value.Type())) })
		for _, o := range fitting {
			s[o.place] = true
		}
		if len(fitting) > 0 {
			origins = nil // The field has been found, so the attributes inside it must not inherit its mark.
		}
	}

	if isContainer {
		for _, element := range bareElements(value) {
			s.addFrom(element, origins)
		}
	}
}

// innermostType takes the lists, sets and maps off a type.
func innermostType(t cty.Type) cty.Type {
	for t.IsCollectionType() {
		t = t.ElementType()
	}
	return t
}

// These name the two values of a parameter that says how much of a value is concerned.
const (
	// withContents is the value with all that is inside it, as jsonencode uses it.
	withContents = true
	// withoutContents is the value without its contents, as length uses it.
	withoutContents = false
)

// markedAsMadeFrom marks the result of a computation as made from all the provider's values among its operands.
// isOfWhole says that it takes in all that they hold, as jsonencode does and length does not.
func markedAsMadeFrom(result cty.Value, isOfWhole bool, operands ...cty.Value) cty.Value {
	result, _ = result.UnmarkDeep()

	marks := cty.ValueMarks{}
	for _, operand := range operands {
		operandMarks := operand.Marks()
		if isOfWhole {
			_, operandMarks = operand.UnmarkDeep()
		}
		maps.Copy(marks, madeFromMarks(operandMarks, isOfWhole))
	}
	return result.WithMarks(marks)
}

// markedAsDependingOn adds marks to a result that say that it was computed from source, though not from what source
// holds. The result then counts as sensitive if source is, and as uncertain if source is made up. Unlike
// markedAsMadeFrom, it keeps the result's own marks, so the fields inside it can still be traced.
func markedAsDependingOn(result, source cty.Value) cty.Value {
	return result.WithMarks(madeFromMarks(source.Marks(), withoutContents))
}

// madeFromMarks returns the marks for a result that is computed from an operand with the given marks. "Is this field"
// turns into "is made from this field", and what is computed from a sample is a sample. isOfWhole says that everything
// inside the operand goes into the result, as with jsonencode and not with length.
func madeFromMarks(marks cty.ValueMarks, isOfWhole bool) cty.ValueMarks {
	sources := cty.ValueMarks{}
	for mark := range marks {
		switch mark := mark.(type) {
		case origin:
			sources[madeFrom{place: mark.place, isOfWhole: isOfWhole}] = struct{}{}
		case madeFrom:
			sources[mark] = struct{}{}
		}
	}
	if marks.Has(mayDifferInPlan) {
		sources[mayDifferInPlan] = struct{}{}
	}
	return sources
}

// inheritableMarks returns the marks that a value hands down, as an object does to a field that is picked from it.
// Those are its outermost marks, less the ones that are true of that value alone, such as which field it is.
func inheritableMarks(value cty.Value) cty.ValueMarks {
	marks := value.Marks()
	maps.DeleteFunc(marks, func(mark any, _ struct{}) bool {
		_, isOrigin := mark.(origin)
		return isOrigin || mark == blockNotRead || mark == fromCoalesce
	})
	return marks
}
