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
	// unchangedTryResults has, for each alternative of a try, the fields that the whole call gives in one shape under
	// both.
	unchangedTryResults map[hclsyntax.Expression]placeSet
	reads               []Read
}

// choiceOnSubject is a choice, as far as it reads from one subject.
type choiceOnSubject struct {
	choice  hclsyntax.Expression
	subject schema.Key
}

// compareLogs compares what an expression did under the old and the new release, one logged step or operation at a
// time. It returns each use of a provider's field, with whether that still works.
func compareLogs(before, after *log) []Read {
	c := comparison{
		before:              before,
		after:               after,
		alternativesForNew:  map[choiceOnSubject][]hclsyntax.Expression{},
		unchangedTryResults: map[hclsyntax.Expression]placeSet{},
	}

	// In try(stats[0].depth, stats.depth) the first argument may fail, because the second works under the new release.
	// So such alternatives have to be found before any failure is judged.
	for _, newEntry := range after.entries {
		c.noteWrittenForNew(before.byKey[newEntry.entryKey], newEntry)
	}

	// Some uses of fields show only in the new release's log.
	for _, newEntry := range after.entries {
		c.noteOnlyUnderNew(before.byKey[newEntry.entryKey], newEntry)
	}

	// Each thing that the code did under the old release is held against what it does under the new one.
	for _, oldEntry := range before.entries {
		newEntry := after.byKey[oldEntry.entryKey]
		switch oldEntry.action {
		case takingStep:
			c.compareSteps(oldEntry, newEntry)
		case applyingOperation:
			c.compareOperations(oldEntry, newEntry)
		case usingShape, usingWhole:
			c.compareShapes(oldEntry, newEntry)
		}
	}
	return c.reads
}

// addReads adds a Read to the result for each of some fields, which one step or operation in the log uses. use says how
// it uses them, and outcome says how that fares in the upgrade.
func (c *comparison) addReads(logged *entry, use Use, outcome Outcome, places ...finding.Place) {
	if len(places) == 0 {
		return
	}

	read := Read{At: logged.at, Use: use, Outcome: outcome, IsGuarded: logged.guard != unguarded, IsTest: logged.isTest}
	// --fix edits the earlier steps that led to the value, such as the .stats of queue.stats[0]. It needs them for a
	// use that breaks, for one that is already written for the new shape, and for one that null would break.
	mattersToFix := outcome != Works || use == ExpectsNewShape || use == NeedsCollection
	if mattersToFix {
		read.Namings = logged.namingsOfValues()
	}
	if use == NamesField {
		// --fix must not rename a step that names different things at different times, as it may in a loop.
		read.IsShared = logged.isShared || len(logged.fields) > 1
	}
	for _, place := range places {
		read.Place = place
		c.reads = append(c.reads, read)
	}
}

// noteWrittenForNew looks for signs that a piece of code is already written for the new release. They are kept so that
// a failure next to that code is not reported: try(stats[0], stats) is meant to fail in its first argument once the
// list is an object. The entries are that code's in the two logs, and oldEntry is nil if the old release does not reach
// it.
func (c *comparison) noteWrittenForNew(oldEntry, newEntry *entry) {
	switch {
	case newEntry.action == takingStep:
		c.noteNewSteps(oldEntry, newEntry)
	case oldEntry == nil:
		// The other signs need both entries.
	case newEntry.action == applyingOperation && oldEntry.hasFailed && !newEntry.hasFailed:
		// The operation accepts its operands only in their new shape.
		fields := providerFieldsIn(newEntry.values...).sorted()
		c.addReads(newEntry, ExpectsNewShape, Works, fields...)
	case newEntry.action == choosingAlternative:
		// A try that returns the same under both releases copes with the change, whichever of its arguments fails.
		c.noteUnchangedTryResult(oldEntry, newEntry)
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
		if newEntry.outermostChoice != nil {
			key := choiceOnSubject{choice: newEntry.outermostChoice, subject: container.Subject}
			c.alternativesForNew[key] = append(c.alternativesForNew[key], newEntry.alternative)
		}
		if oldEntry != nil && oldEntry.failedOn[container] {
			c.addReads(newEntry, ExpectsNewShape, Works, container)
		}
	}
}

// noteUnchangedTryResult notes the fields that a call of try returns in the same shape under both releases. An argument
// of that call may fail on them without harm. For example, try(queue.stats[0], queue.stats) still gives the same object
// after the list has become that object.
func (c *comparison) noteUnchangedTryResult(oldEntry, newEntry *entry) {
	// Only conditionals and calls of try are logged as choosing an alternative, so any call is one of try.
	call, isTry := newEntry.id.(*hclsyntax.FunctionCallExpr)
	if !isTry {
		return
	}

	given := providerFieldsIn(newEntry.values...)
	gave := providerFieldsIn(oldEntry.values...)
	reshaped, _ := shapeChanges(oldEntry.values, newEntry.values, withContents)
	maps.DeleteFunc(given, func(place finding.Place, _ bool) bool { return !gave[place] || reshaped[place] })
	for _, alternative := range call.Args {
		c.unchangedTryResults[alternative] = given
	}
}

// noteOnlyUnderNew records the uses of a provider's fields that going through the old release's log would miss. The
// entries are those of one step or operation in the two logs, and oldEntry is nil if the old release does not reach it.
func (c *comparison) noteOnlyUnderNew(oldEntry, newEntry *entry) {
	switch {
	case newEntry.action == usingWhole:
		// The value goes where it cannot be traced, as into jsonencode. It may hold other fields than under the old
		// release, so they are recorded whether or not there is an old entry.
		fields := providerFieldsIn(newEntry.values...).sorted()
		c.addReads(newEntry, HandsOn, Works, fields...)
	case oldEntry == nil:
		// The other cases need both entries.
	case newEntry.action == takingStep && len(oldEntry.workedOn) == 0:
		// In queue.new_name.gone, the old release fails before it gets to .gone. Only the new log can show that this
		// step fails.
		c.noteHalfMigrated(oldEntry, newEntry)
	case newEntry.action == choosingAlternative:
		// A conditional may turn to another branch under the new release, which shows that the code tests for it.
		c.noteReleaseSwitch(oldEntry, newEntry)
	}
}

// noteHalfMigrated records a step that fails under the new release, in code that is partly written for that release. In
// queue.new_name.gone, the old release already fails at .new_name, so only the new one shows that .gone is missing. The
// entries are what the two releases' logs have for the step.
func (c *comparison) noteHalfMigrated(oldEntry, newEntry *entry) {
	outcome := outcomeOfFailure(oldEntry, newEntry) // It is Fails, or MayFail in a branch that a plan may skip.

	// Each container is a resource or a field on which the step failed: queue.new_name in the example.
	for _, container := range newEntry.failedOn.sorted() {
		switch {
		case c.hasWorkingAlternative(newEntry, container):
			// Another argument of a try, or another branch, gives the value instead, so the failure does no harm.
		case newEntry.missingName != "":
			c.addReads(newEntry, NamesMissingField, outcome, container.In(newEntry.missingName))
		case !oldEntry.hasFailed:
			// The step does not suit the field's type, as [0] does not suit an object. If it failed under the old
			// release too, the upgrade is not the cause.
			c.addReads(newEntry, TakesValue, outcome, container)
		}
	}
}

// noteReleaseSwitch looks for a conditional that picks its branch by the release, such as "local.is_old ?
// stats[0].depth : stats.depth". Its condition changes with the upgrade, and one branch works only afterwards. A
// SwitchesRelease read is recorded for each resource type that this branch reads. Config.Reads then does not report the
// failure of the can(stats[0]) that defines local.is_old.
func (c *comparison) noteReleaseSwitch(oldEntry, newEntry *entry) {
	conditional, isConditional := newEntry.id.(*hclsyntax.ConditionalExpr)
	if !isConditional {
		return
	}
	oldCondition, newCondition := oldEntry.values[0], newEntry.values[0]
	if !isCertain(newCondition) || newCondition.RawEquals(oldCondition) {
		return
	}

	// In "can(stats[0]) ? … : …" the test is in the condition itself, where the other branch already excuses its
	// failure. It must not excuse a separate can(…) that is elsewhere in the module.
	if _, isCall := conditional.Condition.(*hclsyntax.FunctionCallExpr); isCall {
		return
	}
	// Each key is a try or a conditional, with a resource type that one of its branches reads in a way that only the
	// new release allows. Nested conditionals are all listed under the outermost.
	for key := range c.alternativesForNew {
		isOfThisConditional := key.choice == newEntry.outermostChoice
		if isOfThisConditional {
			c.addReads(newEntry, SwitchesRelease, Works, finding.Place{Subject: key.subject})
		}
	}
}

// compareSteps records how a step such as .name or [0], which the old release takes, fares under the new one. newEntry
// is nil if the new release does not reach it.
func (c *comparison) compareSteps(oldEntry, newEntry *entry) {
	// The .arn of jsondecode(…).arn possibly names a field that went into the function. That result is unknown, so the
	// step is never seen to fail.
	c.addReads(oldEntry, MayNameField, Works, oldEntry.possibleFields.sorted()...)

	// The step may pick from the code's own copy of a field, as in { arn = queue.arn }.arn. That matters only if it
	// fails now, and then the field is missing from the copy. No object of the provider's is around it, so the field
	// itself is judged.
	if failsOnlyUnderNew(oldEntry, newEntry) {
		for _, field := range oldEntry.copiedFields.sorted() {
			c.addReads(oldEntry, NamesMissingField, c.outcomeOfStep(oldEntry, newEntry, field), field)
		}
	}

	for _, field := range oldEntry.fields.sorted() {
		container := field.Parent() // A step that names a field is taken on the object that has it.
		c.addReads(oldEntry, NamesField, c.outcomeOfStep(oldEntry, newEntry, container), field)
	}
	if len(oldEntry.fields) > 0 {
		return
	}

	// A step that names no field, such as [0], counts as a use of the value that it is taken on.
	for _, container := range oldEntry.workedOn.sorted() {
		if outcome := c.outcomeOfStep(oldEntry, newEntry, container); outcome != Works {
			c.addReads(oldEntry, TakesValue, outcome, container)
		}
	}
}

// outcomeOfStep says how a step such as .name or [0] fares under the new release. container is the provider's resource
// or field on which it worked under the old one. The entries are the step's in the two releases' logs. newEntry is nil
// if the new release skips the step, as when it takes another branch.
func (c *comparison) outcomeOfStep(oldEntry, newEntry *entry, container finding.Place) Outcome {
	switch {
	case newEntry == nil, c.hasWorkingAlternative(oldEntry, container):
		return NotNeeded // The code gets its value in another way.
	case newEntry.workedOn[container] && !newEntry.failedOn[container]:
		return Works
	case newEntry.failedOn[container], failsOnlyUnderNew(oldEntry, newEntry):
		// The second test is for a failure on a value that is not marked as container, such as the code's own object.
		return outcomeOfFailure(oldEntry, newEntry)
	}
	// The step was taken, but no longer on container, since an earlier failure has left an unknown value in its place.
	return NotReached
}

// hasWorkingAlternative reports whether a logged step or operation on a field may fail under the new release without
// harm, as stats[0] may in try(stats[0].depth, stats.depth). It has to be inside a try, a conditional or the like that
// still has a way to get a value.
func (c *comparison) hasWorkingAlternative(oldEntry *entry, place finding.Place) bool {
	if oldEntry.guard == unguarded {
		return false
	}

	// Another argument or branch may be written for the new release: it reads the same resource type, and works only
	// there.
	enclosing := choiceOnSubject{choice: oldEntry.outermostChoice, subject: place.Subject}
	isOther := func(alternative hclsyntax.Expression) bool { return alternative != oldEntry.alternative }
	hasAlternativeForNew := slices.ContainsFunc(c.alternativesForNew[enclosing], isOther)

	// Or the try may return this field in the same shape under both releases. What a try returns is kept under each of
	// its arguments, so it is found by the one that holds the step.
	returnedUnderBoth := c.unchangedTryResults[oldEntry.alternative]
	return hasAlternativeForNew || returnedUnderBoth[place]
}

// failsOnlyUnderNew reports whether an action works under the old release and fails under the new one. newEntry is nil
// if the new release does not reach it.
func failsOnlyUnderNew(oldEntry, newEntry *entry) bool {
	return newEntry != nil && newEntry.hasFailed && !oldEntry.hasFailed
}

// outcomeOfFailure returns the outcome of a step or an operation that fails under the new release. That is MayFail if,
// under either release, it is in a branch or a fallback whose use depends on something unknown. Otherwise it is Fails.
func outcomeOfFailure(oldEntry, newEntry *entry) Outcome {
	if oldEntry.guard.mayBeSkipped() || newEntry.guard.mayBeSkipped() {
		return MayFail
	}
	return Fails
}

// fieldsWithNoFallback filters the fields that a logged operation uses, and sorts them. It drops those for which a
// try or a conditional around the operation has an alternative that works under the new release. The rest are harmed if
// the operation fails.
func (c *comparison) fieldsWithNoFallback(oldEntry *entry, places placeSet) []finding.Place {
	return slices.DeleteFunc(places.sorted(), func(place finding.Place) bool { return c.hasWorkingAlternative(oldEntry, place) })
}

// compareOperations records the fields that go into an operator or a call that fails only under the new release. It
// also records the collections for which null and empty would come out differently, as in length(queue.rules) or
// "queue.rules == null". newEntry is nil if the new release does not reach the operation.
func (c *comparison) compareOperations(oldEntry, newEntry *entry) {
	if failsOnlyUnderNew(oldEntry, newEntry) {
		// The failure is laid to each field whose value the operation takes, unless a try or a conditional around it
		// has another way to get a result.
		fieldsInOperands := providerFieldsIn(oldEntry.values...)
		harmed := c.fieldsWithNoFallback(oldEntry, fieldsInOperands)
		c.addReads(oldEntry, TakesValue, outcomeOfFailure(oldEntry, newEntry), harmed...)
	}

	// An operation is logged under its node in the syntax tree, which tells what it does with null.
	switch operation := oldEntry.id.(type) {
	case *hclsyntax.ConditionalExpr:
		// A branch may be null.
	case *hclsyntax.BinaryOpExpr:
		if slices.ContainsFunc(oldEntry.values, cty.Value.IsNull) {
			c.addReadsOfCollections(oldEntry, ComparesWithNull)
		}
	case *hclsyntax.FunctionCallExpr:
		if operation.Name != "coalesce" { // It passes over null.
			c.addReadsOfCollections(oldEntry, NeedsCollection)
		}
	default:
		// The rest, such as a for expression, a splat or a for_each, are taken to need a collection.
		c.addReadsOfCollections(oldEntry, NeedsCollection)
	}
}

// addReadsOfCollections records the given use for each of a provider's lists, sets and maps that a logged operation
// takes, unless a try or a conditional guards it. Blocks that are not set are empty, but an attribute is null, so a
// change between the two may break such a use. The samples here are never null or empty, so the use is recorded as
// working, and package impact judges it from the schemas.
func (c *comparison) addReadsOfCollections(oldEntry *entry, use Use) {
	if oldEntry.guard != unguarded {
		return
	}

	collections := placeSet{}
	for _, value := range oldEntry.values {
		// coalesce puts its fallback in the place of null, so its result is safe.
		if value.Type().IsCollectionType() && !value.HasMark(fromCoalesce) {
			for _, o := range originsOf(value) {
				collections[o.place] = true
			}
		}
	}
	c.addReads(oldEntry, use, Works, collections.sorted()...)
}

// compareShapes compares the values in both releases' logs for code that takes any shape without an error, such as
// length(x) or jsonencode(x). It records the fields that are used whole, those whose shape changes, and those that an
// earlier failure has made unknown. newEntry is nil if the new release's log lacks that code.
func (c *comparison) compareShapes(oldEntry, newEntry *entry) {
	// An operation that works only under the new release is written for that one, so the new shape does it no harm.
	if operation := c.before.byKey[entryKey{oldEntry.id, applyingOperation}]; operation != nil && operation.hasFailed {
		if underNew := c.after.byKey[operation.entryKey]; underNew != nil && !underNew.hasFailed {
			return
		}
	}
	if oldEntry.action == usingWhole {
		// Handing a value on always works, but is recorded since any field inside it may be read there.
		fields := providerFieldsIn(oldEntry.values...).sorted()
		c.addReads(oldEntry, HandsOn, Works, fields...)

		// The expression's final value is logged under its Destination, such as an argument or an output. Null in place
		// of an empty collection may matter there, so each list, set or map is recorded as needing to be one.
		if _, isDestination := oldEntry.id.(Destination); isDestination {
			c.addReadsOfCollections(oldEntry, NeedsCollection)
		}
	}

	// A loop over a list is logged as using its shape, and a loop over a provider's object as using all of it. If the
	// list has become an object, the new entry is therefore under the other action.
	if newEntry == nil && oldEntry.action == usingShape {
		newEntry = c.after.byKey[entryKey{oldEntry.id, usingWhole}]
	}
	if newEntry == nil {
		return
	}

	// A field is harmed unless a try or a conditional around the code has another way to get a result.
	isUsedWhole := oldEntry.action == usingWhole
	reshaped, lost := shapeChanges(oldEntry.values, newEntry.values, isUsedWhole)
	c.addReads(oldEntry, TakesValue, Reshaped, c.fieldsWithNoFallback(oldEntry, reshaped)...)
	c.addReads(oldEntry, TakesValue, NotReached, c.fieldsWithNoFallback(oldEntry, lost)...)
}
