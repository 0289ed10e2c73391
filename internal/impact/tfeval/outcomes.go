package tfeval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file holds the two logs of an expression against each other. For each action on a provider's value:
//
//	under the old release   under the new                  the read
//	works                   works                          Works, or Reshaped if its result has another shape
//	works                   fails                          Fails, or MayFail in a branch that may not be taken
//	works                   has lost its operand           NotReached
//	works                   is not evaluated, or excused   NotNeeded
//	fails                   works                          ExpectsNewShape
//	has lost its operand    fails                          Fails too, since the code is only half migrated

// comparison holds the logs of one expression under both releases.
type comparison struct {
	before, after *log
	// newWays has the alternatives of each choice that read something of a subject only under the new release.
	newWays map[choiceOnSubject][]hclsyntax.Expression
	// stillGiven has, for each alternative of a try, the fields that the whole call gives in one shape under both.
	stillGiven map[hclsyntax.Expression]placeSet
	reads      []Read
}

// choiceOnSubject is a choice, as far as it reads from one subject.
type choiceOnSubject struct {
	choice  hclsyntax.Expression
	subject schema.Key
}

// compareLogs returns what an expression reads, given its logs under the old and the new release.
func compareLogs(before, after *log) []Read {
	c := comparison{
		before:     before,
		after:      after,
		newWays:    map[choiceOnSubject][]hclsyntax.Expression{},
		stillGiven: map[hclsyntax.Expression]placeSet{},
	}

	// What is written for the new release excuses failures, so it has to be known first.
	for _, is := range after.entries {
		c.noteWrittenForNew(before.byKey[is.entryKey], is)
	}
	for _, is := range after.entries {
		c.noteOnlyUnderNew(before.byKey[is.entryKey], is)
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

// add adds a read for each of some places. They are all made by one action, and fare alike.
func (c *comparison) add(action *entry, use Use, outcome Outcome, places ...finding.Place) {
	if len(places) == 0 {
		return
	}

	read := Read{At: action.at, Use: use, Outcome: outcome, IsGuarded: action.guard != unguarded, IsTest: action.isTest}
	if outcome != Works || use == ExpectsNewShape || use == NeedsCollection {
		read.Namings = action.namingsOfValues()
	}
	if use == NamesField {
		read.IsShared = action.isShared || len(action.fields) > 1
	}
	for _, read.Place = range places {
		c.reads = append(c.reads, read)
	}
}

// noteWrittenForNew looks for signs that an action was written with the new release in mind.
// was is nil if the action was not reached under the old one.
func (c *comparison) noteWrittenForNew(was, is *entry) {
	switch {
	case is.action == stepping:
		c.noteNewSteps(was, is)
	case was == nil:
	case is.action == operating && was.hasFailed && !is.hasFailed:
		c.add(is, ExpectsNewShape, Works, placesIn(is.values...).sorted()...)
	case is.action == choosing:
		c.noteStillGiven(was, is)
	}
}

// noteNewSteps is noteWrittenForNew for a step, which may work on a provider's value only under the new release.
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
			c.add(is, ExpectsNewShape, Works, holder)
		}
	}
}

// noteStillGiven is noteWrittenForNew for a call of try. try(queue.stats[0], queue.stats) gives the same under both
// releases, although no step of it is meant for the new one.
func (c *comparison) noteStillGiven(was, is *entry) {
	call, isTry := is.id.(*hclsyntax.FunctionCallExpr)
	if !isTry {
		return
	}

	given := placesIn(is.values...)
	gave := placesIn(was.values...)
	reshaped, _ := shapeChanges(was.values, is.values, true)
	maps.DeleteFunc(given, func(place finding.Place, _ bool) bool { return !gave[place] || reshaped[place] })
	for _, alternative := range call.Args {
		c.stillGiven[alternative] = given
	}
}

// noteOnlyUnderNew adds the reads of an action that only the new release comes to with a provider's value.
// was is nil if it was not reached under the old one.
func (c *comparison) noteOnlyUnderNew(was, is *entry) {
	switch {
	case is.action == handingOn:
		c.add(is, HandsOn, Works, placesIn(is.values...).sorted()...)
	case was == nil:
	case is.action == stepping && len(was.workedOn) == 0:
		c.noteHalfMigrated(was, is)
	case is.action == choosing:
		c.noteSwitch(was, is)
	}
}

// noteHalfMigrated adds the reads of a step that fails under the new release, and did not work under the old one either,
// since the steps before it have been changed for the new one.
func (c *comparison) noteHalfMigrated(was, is *entry) {
	for _, holder := range is.failedOn.sorted() {
		switch {
		case c.isExcused(is, holder):
		case is.missingName != "":
			c.add(is, NamesMissingField, outcomeOfFailure(was, is), holder.In(is.missingName))
		case !was.hasFailed:
			c.add(is, TakesValue, outcomeOfFailure(was, is), holder)
		}
	}
}

// noteSwitch adds a read for a conditional that the upgrade settles in another way, in favour of a branch for the new release.
func (c *comparison) noteSwitch(was, is *entry) {
	conditional, isConditional := is.id.(*hclsyntax.ConditionalExpr)
	if !isConditional || !isCertain(is.values[0]) || is.values[0].RawEquals(was.values[0]) {
		return
	}
	// A condition that asks the question itself says nothing of any other place that asks it.
	if _, isCall := conditional.Condition.(*hclsyntax.FunctionCallExpr); isCall {
		return
	}
	for key := range c.newWays {
		if key.choice == is.choice {
			c.add(is, SwitchesRelease, Works, finding.Place{Subject: key.subject})
		}
	}
}

// compareSteps adds the reads of a step. is is nil if the step is not reached under the new release.
func (c *comparison) compareSteps(was, is *entry) {
	c.add(was, MayNameField, Works, was.guessed.sorted()...)
	if is != nil && is.hasFailed && !was.hasFailed {
		for _, field := range was.copied.sorted() {
			c.add(was, NamesMissingField, c.outcomeOfStep(was, is, field), field)
		}
	}

	for _, field := range was.fields.sorted() {
		c.add(was, NamesField, c.outcomeOfStep(was, is, field.Parent()), field)
	}
	if len(was.fields) > 0 {
		return
	}

	for _, holder := range was.workedOn.sorted() {
		if outcome := c.outcomeOfStep(was, is, holder); outcome != Works {
			c.add(was, TakesValue, outcome, holder)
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

// isExcused reports whether an action on a field may fail under the new release without harm. Its failure has to be
// caught, and another alternative has to give the same field, or read from the same subject in a way that is meant for
// that release.
func (c *comparison) isExcused(was *entry, place finding.Place) bool {
	if was.guard == unguarded {
		return false
	}
	isOther := func(alternative hclsyntax.Expression) bool { return alternative != was.alternative }
	hasNewWay := slices.ContainsFunc(c.newWays[choiceOnSubject{choice: was.choice, subject: place.Subject}], isOther)
	return hasNewWay || c.stillGiven[was.alternative][place]
}

// outcomeOfFailure says how sure it is that a new failure changes anything.
func outcomeOfFailure(was, is *entry) Outcome {
	if max(was.guard, is.guard) >= perhapsUsed {
		return MayFail
	}
	return Fails
}

// unexcused lists those of some places on which an action is not excused.
func (c *comparison) unexcused(was *entry, places placeSet) []finding.Place {
	return slices.DeleteFunc(places.sorted(), func(place finding.Place) bool { return c.isExcused(was, place) })
}

// compareOperations adds a read for each field that goes into an operation which newly fails.
func (c *comparison) compareOperations(was, is *entry) {
	if is != nil && is.hasFailed && !was.hasFailed {
		c.add(was, TakesValue, outcomeOfFailure(was, is), c.unexcused(was, placesIn(was.values...))...)
	}

	switch operation := was.id.(type) {
	case *hclsyntax.ConditionalExpr:
	case *hclsyntax.BinaryOpExpr:
		if slices.ContainsFunc(was.values, cty.Value.IsNull) {
			c.addForCollections(was, ComparesWithNull)
		}
	case *hclsyntax.FunctionCallExpr:
		if operation.Name != "coalesce" {
			c.addForCollections(was, NeedsCollection)
		}
	default:
		c.addForCollections(was, NeedsCollection)
	}
}

// addForCollections adds a read for each of a provider's collections that an action takes as it is. The values here are
// never null or empty, so what the action does with either has to be told from the schemas.
func (c *comparison) addForCollections(was *entry, use Use) {
	if was.guard != unguarded {
		return
	}

	collections := placeSet{}
	for _, value := range was.values {
		if value.Type().IsCollectionType() && !value.HasMark(withFallback) {
			for _, o := range originsOf(value) {
				collections[o.place] = true
			}
		}
	}
	c.add(was, use, Works, collections.sorted()...)
}

// compareShapes adds the reads of values that are measured or handed on, and says which of them change their shape.
func (c *comparison) compareShapes(was, is *entry) {
	// An operation that fails under the old release hands its operands on there, but it was not written for that one.
	if operation := c.before.byKey[entryKey{was.id, operating}]; operation != nil && operation.hasFailed {
		if underNew := c.after.byKey[operation.entryKey]; underNew != nil && !underNew.hasFailed {
			return
		}
	}
	if was.action == handingOn {
		c.add(was, HandsOn, Works, placesIn(was.values...).sorted()...)
		if _, isDestination := was.id.(Destination); isDestination {
			c.addForCollections(was, NeedsCollection)
		}
	}

	// What goes over a list in one release may be handed on as an object in the other.
	if is == nil && was.action == measuring {
		is = c.after.byKey[entryKey{was.id, handingOn}]
	}
	if is == nil {
		return
	}

	reshaped, lost := shapeChanges(was.values, is.values, was.action == handingOn)
	c.add(was, TakesValue, Reshaped, c.unexcused(was, reshaped)...)
	c.add(was, TakesValue, NotReached, c.unexcused(was, lost)...)
}
