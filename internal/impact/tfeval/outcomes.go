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
	// alternativesForNew has each choice's alternatives that read from a subject only under the new release.
	alternativesForNew map[choiceOnSubject][]hclsyntax.Expression
	// stillGiven has, for each alternative of a try, the fields that the whole call gives in one shape under both.
	stillGiven map[hclsyntax.Expression]placeSet
	reads      []Read
}

// choiceOnSubject is a choice, as far as it reads from one subject.
type choiceOnSubject struct {
	choice  hclsyntax.Expression
	subject schema.Key
}

// compareLogs compares what an expression did under the old and the new release, action by action. It returns each use
// of a provider's field, with whether that still works.
func compareLogs(before, after *log) []Read {
	c := comparison{
		before:             before,
		after:              after,
		alternativesForNew: map[choiceOnSubject][]hclsyntax.Expression{},
		stillGiven:         map[hclsyntax.Expression]placeSet{},
	}

	// What is written for the new release excuses failures, so it has to be known first.
	for _, newEntry := range after.entries {
		c.noteWrittenForNew(before.byKey[newEntry.entryKey], newEntry)
	}
	for _, newEntry := range after.entries {
		c.noteOnlyUnderNew(before.byKey[newEntry.entryKey], newEntry)
	}

	for _, oldEntry := range before.entries {
		newEntry := after.byKey[oldEntry.entryKey]
		switch oldEntry.action {
		case stepping:
			c.compareSteps(oldEntry, newEntry)
		case operating:
			c.compareOperations(oldEntry, newEntry)
		case measuring, handingOn:
			c.compareShapes(oldEntry, newEntry)
		}
	}
	return c.reads
}

// add records that one logged action uses each of some fields in the given way, and how that fares in the upgrade.
func (c *comparison) add(action *entry, use Use, outcome Outcome, places ...finding.Place) {
	if len(places) == 0 {
		return
	}

	read := Read{At: action.at, Use: use, Outcome: outcome, IsGuarded: action.guard != unguarded, IsTest: action.isTest}
	// --fix needs the steps that led to the value only where they may have to be mended, or have to be left alone.
	mattersToFix := outcome != Works || use == ExpectsNewShape || use == NeedsCollection
	if mattersToFix {
		read.Namings = action.namingsOfValues()
	}
	if use == NamesField {
		read.IsShared = action.isShared || len(action.fields) > 1
	}
	for _, place := range places {
		read.Place = place
		c.reads = append(c.reads, read)
	}
}

// noteWrittenForNew looks for signs that an action was written for the new release, such as that it works only there.
// The entries are the action's in the two logs, and oldEntry is nil if the old release does not reach it.
func (c *comparison) noteWrittenForNew(oldEntry, newEntry *entry) {
	switch {
	case newEntry.action == stepping:
		c.noteNewSteps(oldEntry, newEntry)
	case oldEntry == nil:
	case newEntry.action == operating && oldEntry.hasFailed && !newEntry.hasFailed:
		c.add(newEntry, ExpectsNewShape, Works, placesIn(newEntry.values...).sorted()...)
	case newEntry.action == choosing:
		c.noteStillGiven(oldEntry, newEntry)
	}
}

// noteNewSteps looks for a step that works on a provider's value only under the new release, as the .depth of
// "try(stats[0].depth, stats.depth)" does once the list is an object. It notes the alternative that the step is in,
// which excuses the failure of the others. If the step failed under the old release, it also records that the code
// expects the new shape. oldEntry is nil if the old release does not reach the step.
func (c *comparison) noteNewSteps(oldEntry, newEntry *entry) {
	for _, container := range newEntry.workedOn.sorted() {
		if oldEntry != nil && oldEntry.workedOn[container] {
			continue
		}
		if newEntry.choice != nil {
			key := choiceOnSubject{choice: newEntry.choice, subject: container.Subject}
			c.alternativesForNew[key] = append(c.alternativesForNew[key], newEntry.alternative)
		}
		if oldEntry != nil && oldEntry.failedOn[container] {
			c.add(newEntry, ExpectsNewShape, Works, container)
		}
	}
}

// noteStillGiven notes the fields that a call of try returns in the same shape under both releases, so that an argument
// of it may fail on them without harm. try(queue.stats[0], queue.stats) gives the same object after the list has become
// that object, although no step of it works only under the new release.
func (c *comparison) noteStillGiven(oldEntry, newEntry *entry) {
	call, isTry := newEntry.id.(*hclsyntax.FunctionCallExpr)
	if !isTry {
		return
	}

	given := placesIn(newEntry.values...)
	gave := placesIn(oldEntry.values...)
	reshaped, _ := shapeChanges(oldEntry.values, newEntry.values, true)
	maps.DeleteFunc(given, func(place finding.Place, _ bool) bool { return !gave[place] || reshaped[place] })
	for _, alternative := range call.Args {
		c.stillGiven[alternative] = given
	}
}

// noteOnlyUnderNew records the uses of a provider's fields that only the new release's log shows: values that are
// passed on whole there, steps that fail in half-migrated code, and conditionals that turn to another branch. oldEntry
// is nil if the old release does not reach the action.
func (c *comparison) noteOnlyUnderNew(oldEntry, newEntry *entry) {
	switch {
	case newEntry.action == handingOn:
		c.add(newEntry, HandsOn, Works, placesIn(newEntry.values...).sorted()...)
	case oldEntry == nil:
	case newEntry.action == stepping && len(oldEntry.workedOn) == 0:
		c.noteHalfMigrated(oldEntry, newEntry)
	case newEntry.action == choosing:
		c.noteReleaseSwitch(oldEntry, newEntry)
	}
}

// noteHalfMigrated records the failure, under the new release, of a step that worked on no provider's value under the
// old one, since the steps before it are already written for the new one. An example is the .gone of
// queue.new_name.gone.
func (c *comparison) noteHalfMigrated(oldEntry, newEntry *entry) {
	for _, container := range newEntry.failedOn.sorted() {
		switch {
		case c.isExcused(newEntry, container):
		case newEntry.missingName != "":
			c.add(newEntry, NamesMissingField, outcomeOfFailure(oldEntry, newEntry), container.In(newEntry.missingName))
		case !oldEntry.hasFailed:
			c.add(newEntry, TakesValue, outcomeOfFailure(oldEntry, newEntry), container)
		}
	}
}

// noteReleaseSwitch looks for a conditional such as "local.is_old ? stats[0].depth : stats.depth", whose condition
// comes out otherwise under the new release, and which has a branch written for that. It records this for each subject
// that the branch reads. The test behind the condition, such as can(stats[0]) in a local, then counts as meant to fail.
func (c *comparison) noteReleaseSwitch(oldEntry, newEntry *entry) {
	conditional, isConditional := newEntry.id.(*hclsyntax.ConditionalExpr)
	if !isConditional {
		return
	}
	oldCondition, newCondition := oldEntry.values[0], newEntry.values[0]
	if !isCertain(newCondition) || newCondition.RawEquals(oldCondition) {
		return
	}

	// A condition that is a call, as in "can(stats[0]) ? … : …", is its own test, and excuses no test elsewhere.
	if _, isCall := conditional.Condition.(*hclsyntax.FunctionCallExpr); isCall {
		return
	}
	for key := range c.alternativesForNew {
		if key.choice == newEntry.choice {
			c.add(newEntry, SwitchesRelease, Works, finding.Place{Subject: key.subject})
		}
	}
}

// compareSteps records how a step such as .name or [0], which the old release takes, fares under the new one. newEntry
// is nil if the new release does not reach it.
func (c *comparison) compareSteps(oldEntry, newEntry *entry) {
	// A name that is picked from a function's result may be a field's. One that is picked from a copy of a field, as
	// in { arn = queue.arn }, matters only if it is missing now.
	c.add(oldEntry, MayNameField, Works, oldEntry.guessed.sorted()...)
	if failsOnlyUnderNew(oldEntry, newEntry) {
		for _, field := range oldEntry.copied.sorted() {
			c.add(oldEntry, NamesMissingField, c.outcomeOfStep(oldEntry, newEntry, field), field)
		}
	}

	for _, field := range oldEntry.fields.sorted() {
		c.add(oldEntry, NamesField, c.outcomeOfStep(oldEntry, newEntry, field.Parent()), field)
	}
	if len(oldEntry.fields) > 0 {
		return
	}

	// A step that names no field, such as [0], counts as a use of the value that it is taken on.
	for _, container := range oldEntry.workedOn.sorted() {
		if outcome := c.outcomeOfStep(oldEntry, newEntry, container); outcome != Works {
			c.add(oldEntry, TakesValue, outcome, container)
		}
	}
}

// outcomeOfStep says how a step such as .name or [0] fares under the new release, given that it worked on the value of
// container under the old one. newEntry is nil if the new release does not reach it. If it neither works nor fails on
// that value, something before it has failed.
func (c *comparison) outcomeOfStep(oldEntry, newEntry *entry, container finding.Place) Outcome {
	switch {
	case newEntry == nil, c.isExcused(oldEntry, container):
		return NotNeeded
	case newEntry.workedOn[container] && !newEntry.failedOn[container]:
		return Works
	case newEntry.failedOn[container], failsOnlyUnderNew(oldEntry, newEntry):
		return outcomeOfFailure(oldEntry, newEntry)
	}
	return NotReached
}

// isExcused reports whether an action on a field may fail under the new release without harm, as stats[0] may in
// try(stats[0].depth, stats.depth). It has to be guarded by try, a conditional or the like. Besides, another
// alternative has to read the same subject in a way that only the new release takes, or the try has to give the same
// field as before.
func (c *comparison) isExcused(oldEntry *entry, place finding.Place) bool {
	if oldEntry.guard == unguarded {
		return false
	}
	isOther := func(alternative hclsyntax.Expression) bool { return alternative != oldEntry.alternative }
	hasAlternativeForNew := slices.ContainsFunc(c.alternativesForNew[choiceOnSubject{choice: oldEntry.choice, subject: place.Subject}], isOther)
	return hasAlternativeForNew || c.stillGiven[oldEntry.alternative][place]
}

// failsOnlyUnderNew reports whether an action works under the old release and fails under the new one. newEntry is nil
// if the new release does not reach it.
func failsOnlyUnderNew(oldEntry, newEntry *entry) bool {
	return newEntry != nil && newEntry.hasFailed && !oldEntry.hasFailed
}

// outcomeOfFailure returns the outcome of an action that fails under the new release. It only may fail if, under either
// release, it is in a branch or a fallback whose use depends on something unknown.
func outcomeOfFailure(oldEntry, newEntry *entry) Outcome {
	if max(oldEntry.guard, newEntry.guard) >= perhapsUsed {
		return MayFail
	}
	return Fails
}

// unexcused lists those of some fields on which an action's failure would do harm, since the code has no working
// alternative for the new release.
func (c *comparison) unexcused(oldEntry *entry, places placeSet) []finding.Place {
	return slices.DeleteFunc(places.sorted(), func(place finding.Place) bool { return c.isExcused(oldEntry, place) })
}

// compareOperations records the fields that go into an operator or a call that fails only under the new release. It
// also records the collections for which null and empty would come out differently, as in length(queue.rules) or
// "queue.rules == null". newEntry is nil if the new release does not reach the operation.
func (c *comparison) compareOperations(oldEntry, newEntry *entry) {
	if failsOnlyUnderNew(oldEntry, newEntry) {
		fields := c.unexcused(oldEntry, placesIn(oldEntry.values...))
		c.add(oldEntry, TakesValue, outcomeOfFailure(oldEntry, newEntry), fields...)
	}

	switch operation := oldEntry.id.(type) {
	case *hclsyntax.ConditionalExpr:
		// A branch may be null.
	case *hclsyntax.BinaryOpExpr:
		if slices.ContainsFunc(oldEntry.values, cty.Value.IsNull) {
			c.addForCollections(oldEntry, ComparesWithNull)
		}
	case *hclsyntax.FunctionCallExpr:
		if operation.Name != "coalesce" { // It passes over null.
			c.addForCollections(oldEntry, NeedsCollection)
		}
	default:
		c.addForCollections(oldEntry, NeedsCollection)
	}
}

// addForCollections records the given use for each of a provider's lists, sets and maps that is an operand of an
// unguarded action. Blocks that are not set are empty, but an attribute is null, so a change between the two may break
// such a use. The values here are never null or empty, so package impact decides that from the schemas.
func (c *comparison) addForCollections(oldEntry *entry, use Use) {
	if oldEntry.guard != unguarded {
		return
	}

	collections := placeSet{}
	for _, value := range oldEntry.values {
		if value.Type().IsCollectionType() && !value.HasMark(withFallback) {
			for _, o := range originsOf(value) {
				collections[o.place] = true
			}
		}
	}
	c.add(oldEntry, use, Works, collections.sorted()...)
}

// compareShapes compares the values of an action that takes any shape without an error, such as length(x), or passing x
// on whole. It records the fields that are passed on, those whose shape changes, and those that an earlier failure has
// made unknown. newEntry is nil if the new release's log lacks the action.
func (c *comparison) compareShapes(oldEntry, newEntry *entry) {
	// An operation that works only under the new release is written for that one, so the new shape does it no harm.
	if operation := c.before.byKey[entryKey{oldEntry.id, operating}]; operation != nil && operation.hasFailed {
		if underNew := c.after.byKey[operation.entryKey]; underNew != nil && !underNew.hasFailed {
			return
		}
	}
	if oldEntry.action == handingOn {
		c.add(oldEntry, HandsOn, Works, placesIn(oldEntry.values...).sorted()...)
		if _, isDestination := oldEntry.id.(Destination); isDestination {
			c.addForCollections(oldEntry, NeedsCollection)
		}
	}

	// What goes over a list in one release may be handed on as an object in the other.
	if newEntry == nil && oldEntry.action == measuring {
		newEntry = c.after.byKey[entryKey{oldEntry.id, handingOn}]
	}
	if newEntry == nil {
		return
	}

	isUsedWhole := oldEntry.action == handingOn
	reshaped, lost := shapeChanges(oldEntry.values, newEntry.values, isUsedWhole)
	c.add(oldEntry, TakesValue, Reshaped, c.unexcused(oldEntry, reshaped)...)
	c.add(oldEntry, TakesValue, NotReached, c.unexcused(oldEntry, lost)...)
}
