package tfeval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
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
	// HandsOn passes the value to where it cannot be followed, so that anything inside it may be read.
	HandsOn
	// Exposes puts the value where Terraform takes nothing sensitive, and ExposesWhole all that is inside it too.
	Exposes
	ExposesWhole
	// ExpectsNewShape is a step into the field that only the new release allows.
	ExpectsNewShape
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

// comparison holds the logs of one expression under both releases.
type comparison struct {
	before, after *log
	// newWays has the alternatives of each choice that read something of a subject only under the new release.
	newWays map[choiceOnSubject][]hclsyntax.Expression
	reads   []Read
}

// choiceOnSubject is a choice, as far as it reads from one subject.
type choiceOnSubject struct {
	choice  hclsyntax.Expression
	subject schema.Key
}

// compareLogs returns what an expression reads, given its logs under the old and the new release.
func compareLogs(before, after *log) []Read {
	c := comparison{before: before, after: after, newWays: map[choiceOnSubject][]hclsyntax.Expression{}}
	for _, is := range after.entries {
		c.noteNewSteps(before.byKey[is.entryKey], is)
	}
	for _, is := range after.entries {
		c.noteHalfMigrated(before.byKey[is.entryKey], is)
	}

	for _, was := range before.entries {
		is := after.byKey[was.entryKey]
		switch was.action {
		case stepping:
			c.compareSteps(was, is)
		case operating:
			c.compareOperations(was, is)
		case measuring, handingOn:
			c.compareShapes(was, is)
		}
	}
	return c.reads
}

// noteNewSteps looks for a step on a provider's value that works only under the new release, which shows that the code
// around it was written with that release in mind. was is nil if the step was not reached under the old one.
func (c *comparison) noteNewSteps(was, is *entry) {
	for _, holder := range is.workedOn.sorted() {
		if was != nil && was.workedOn[holder] {
			continue
		}
		if is.choice != nil {
			key := choiceOnSubject{choice: is.choice, subject: holder.Subject}
			c.newWays[key] = append(c.newWays[key], is.alternative)
		}
		if was != nil && was.failedOn[holder] {
			c.reads = append(c.reads, Read{At: is.at, Place: holder, Use: ExpectsNewShape})
		}
	}
}

// noteHalfMigrated adds the reads of a step that fails under the new release, and did not work under the old one either,
// since the steps before it have been changed for the new one. was is nil if it was not reached under the old one.
func (c *comparison) noteHalfMigrated(was, is *entry) {
	if was == nil || len(was.workedOn) > 0 {
		return
	}

	for _, holder := range is.failedOn.sorted() {
		outcome := outcomeOfFailure(was, is)
		switch {
		case c.isExcused(is, holder):
		case is.missingName != "":
			c.reads = append(c.reads, Read{At: is.at, Place: holder.In(is.missingName), Use: NamesMissingField, Outcome: outcome})
		case !was.hasFailed:
			c.reads = append(c.reads, Read{At: is.at, Place: holder, Use: TakesValue, Outcome: outcome})
		}
	}
}

// compareSteps adds the reads of a step. is is nil if the step is not reached under the new release.
func (c *comparison) compareSteps(was, is *entry) {
	for _, guess := range was.guessed.sorted() {
		c.reads = append(c.reads, Read{At: was.at, Place: guess, Use: MayNameField})
	}

	isShared := was.isShared || len(was.fields) > 1
	for _, field := range was.fields.sorted() {
		outcome := c.outcomeOfStep(was, is, field.Parent())
		c.reads = append(c.reads, Read{At: was.at, Place: field, Use: NamesField, Outcome: outcome, IsShared: isShared})
	}
	if len(was.fields) > 0 {
		return
	}

	for _, holder := range was.workedOn.sorted() {
		if outcome := c.outcomeOfStep(was, is, holder); outcome != Works {
			c.reads = append(c.reads, Read{At: was.at, Place: holder, Use: TakesValue, Outcome: outcome})
		}
	}
}

// outcomeOfStep says how a step fares that worked on the value of a holder under the old release.
func (c *comparison) outcomeOfStep(was, is *entry, holder finding.Place) Outcome {
	switch {
	case is == nil, c.isExcused(was, holder):
		return NotNeeded
	case is.workedOn[holder] && !is.failedOn[holder]:
		return Works
	case is.failedOn[holder], is.hasFailed && !was.hasFailed:
		return outcomeOfFailure(was, is)
	}
	return NotReached
}

// isExcused reports whether an action may fail under the new release without harm, because the failure is caught,
// and another alternative has a way to read from the same subject that is meant for that release.
func (c *comparison) isExcused(was *entry, place finding.Place) bool {
	isOther := func(alternative hclsyntax.Expression) bool { return alternative != was.alternative }
	return was.guard != unguarded && slices.ContainsFunc(c.newWays[choiceOnSubject{choice: was.choice, subject: place.Subject}], isOther)
}

// outcomeOfFailure says how sure it is that a new failure changes anything.
func outcomeOfFailure(was, is *entry) Outcome {
	if max(was.guard, is.guard) >= perhapsUsed {
		return MayFail
	}
	return Fails
}

// compareOperations adds a read for each field that goes into an operation which newly fails.
func (c *comparison) compareOperations(was, is *entry) {
	if is == nil || !is.hasFailed || was.hasFailed {
		return
	}
	for _, place := range placesIn(was.values...).sorted() {
		if !c.isExcused(was, place) {
			c.reads = append(c.reads, Read{At: was.at, Place: place, Use: TakesValue, Outcome: outcomeOfFailure(was, is)})
		}
	}
}

// compareShapes adds the reads of values that are measured or handed on, and says which of them change their shape.
func (c *comparison) compareShapes(was, is *entry) {
	if was.action == handingOn {
		for _, place := range placesIn(was.values...).sorted() {
			c.reads = append(c.reads, Read{At: was.at, Place: place, Use: HandsOn})
		}
	}

	// What goes over a list in one release may be handed on as an object in the other.
	if is == nil && was.action == measuring {
		is = c.after.byKey[entryKey{was.id, handingOn}]
	}
	if is == nil {
		return
	}

	reshaped := placeSet{}
	for i := range min(len(was.values), len(is.values)) {
		reshaped.addReshaped(was.values[i], is.values[i], was.action == handingOn)
	}
	for _, place := range reshaped.sorted() {
		if !c.isExcused(was, place) {
			c.reads = append(c.reads, Read{At: was.at, Place: place, Use: TakesValue, Outcome: Reshaped})
		}
	}
}

// addReshaped adds the fields in a value that have another shape under the new release. Lists, sets and tuples count
// as one shape, and so do maps and objects. Without isDeep, only the outermost level is compared.
func (s placeSet) addReshaped(was, is cty.Value, isDeep bool) {
	if isBlank(was) || isBlank(is) || was.IsNull() || is.IsNull() {
		return
	}

	areSequences := isSequence(was.Type()) && isSequence(is.Type())
	areKeyed := isKeyed(was.Type()) && isKeyed(is.Type())
	if !areSequences && !areKeyed && !was.Type().Equals(is.Type()) {
		s.addFrom(was, nil)
		return
	}
	if !isDeep || !hasElements(was) || !hasElements(is) {
		return
	}

	if areSequences {
		oldElements, newElements := elementsOf(was), elementsOf(is)
		for i := range min(len(oldElements), len(newElements)) {
			s.addReshaped(oldElements[i], newElements[i], true)
		}
		return
	}

	bareOld, _ := was.Unmark()
	bareNew, _ := is.Unmark()
	newMembers := bareNew.AsValueMap()
	for name, oldMember := range bareOld.AsValueMap() {
		if newMember, isKept := newMembers[name]; isKept {
			s.addReshaped(oldMember, newMember, true)
		}
	}
}

// exposedByOutput returns the reads of a value that a root module's output shows: all that it holds or is made from.
func exposedByOutput(at hcl.Range, value cty.Value) []Read {
	var reads []Read
	for _, place := range placesIn(value).sorted() {
		reads = append(reads, Read{At: at, Place: place, Use: ExposesWhole})
	}
	_, marks := value.UnmarkDeep()
	return append(reads, exposedByMarks(at, marks)...)
}

// exposedByMarks returns the reads of the fields that would make a value with the given marks sensitive.
func exposedByMarks(at hcl.Range, marks cty.ValueMarks) []Read {
	var reads []Read
	for mark := range asSources(marks, false) {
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
