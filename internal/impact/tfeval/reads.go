package tfeval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// Read is something that an expression does with a resource or one of its fields, and how that fares in the upgrade.
type Read struct {
	// At is the step or the operation in the user's code.
	At hcl.Range
	// Place is the field, by the names that the code uses.
	Place   finding.Place
	Use     Use
	Outcome Outcome
	// IsShared says that a step which names the field also names something else at times, as in a loop over
	// values from several sources.
	IsShared bool
	// IsGuarded says that the read is in a branch or an alternative, and IsTest that it is inside a call of can whose
	// answer is used elsewhere.
	IsGuarded, IsTest bool
	// Namings are the steps that named a field on the way to the value. They are left out if the read just works.
	Namings []Naming
}

// Use is what an expression does with a field.
type Use uint8

// The uses.
const (
	// NamesField is the step that picks the field from its object.
	NamesField Use = iota
	// NamesMissingField is a step that would pick the field, in code that is partly written for the new release.
	NamesMissingField
	// MayNameField is a step on the result of a function that is not evaluated. Its place is that of the function's
	// argument, followed by the step's name, which may be that of a field at any depth in the argument.
	MayNameField
	// TakesValue is an index, an operation or a function that the field's value goes into.
	TakesValue
	// NeedsCollection takes the whole of a list, a set or a map, in a way that null would not do for.
	NeedsCollection
	// ComparesWithNull asks whether the field is null.
	ComparesWithNull
	// HandsOn passes the value to where it cannot be followed, so that anything inside it may be read.
	HandsOn
	// Exposes puts the value where Terraform takes nothing sensitive, and ExposesWhole all that is inside it too.
	Exposes
	ExposesWhole
	// SetsArgument gives the value to a resource, from which it can be read again, and is sensitive if it was.
	SetsArgument
	// ExpectsNewShape is a step or an operation on the field that only the new release allows.
	ExpectsNewShape
	// SwitchesRelease is a conditional that turns to a branch which is written for the new release of the subject.
	SwitchesRelease
)

// Outcome is how a read that works under the old release fares under the new one.
type Outcome uint8

// The outcomes.
const (
	Works Outcome = iota
	// NotNeeded is for code that has another way for the new release, as try(queue.endpoint, queue.link) does.
	NotNeeded
	// Fails is an error, or a fallback that now takes the place of the provider's value.
	Fails
	// MayFail is a failure in a branch or a fallback whose use depends on something unknown.
	MayFail
	// NotReached is for a read whose operand is lost, since something before it fails.
	NotReached
	// Reshaped is for a value that goes on without an error, but in another shape.
	Reshaped
)

// fieldsExposedByOutput lists the provider's fields that a root module's output of a value would show. Such an output
// fails if one of them becomes sensitive.
func fieldsExposedByOutput(at hcl.Range, value cty.Value) []Read {
	// A field that the value holds is shown with all that is inside it.
	var reads []Read
	for _, place := range providerFieldsIn(value).sorted() {
		reads = append(reads, Read{At: at, Place: place, Use: ExposesWhole})
	}

	// The marks also tell which fields the value was computed from, as a string is from its interpolations.
	_, marks := value.UnmarkDeep()
	return append(reads, fieldsExposedByMarks(at, marks)...)
}

// fieldsExposedByMarks returns a Read for each of the provider's fields that a value came from, going by the value's
// marks. The value becomes sensitive if such a field does. The use is ExposesWhole if all of the field's contents went
// into the value, as with jsonencode, so that a sensitive field inside it counts too.
func fieldsExposedByMarks(at hcl.Range, marks cty.ValueMarks) []Read {
	var reads []Read

	// A mark says either "is this field" or "is made from it". This turns the first kind into the second, so that one
	// loop serves both. Such a mark does not by itself say that the field's contents are shown.
	sources := madeFromMarks(marks, withoutContents)
	for mark := range sources {
		source, isSource := mark.(madeFrom)
		switch {
		case isSource && source.isOfWhole:
			reads = append(reads, Read{At: at, Place: source.place, Use: ExposesWhole})
		case isSource:
			reads = append(reads, Read{At: at, Place: source.place, Use: Exposes})
		}
	}
	slices.SortFunc(reads, func(a, b Read) int { return comparePlaces(a.Place, b.Place) })
	return reads
}
