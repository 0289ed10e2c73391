package tfeval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// log is what one evaluation did. Its methods do nothing on nil, which is the log of an evaluation that keeps none.
type log struct {
	shapes *Shapes
	// entries are in the order in which they were first made, and byKey finds them.
	entries []*entry
	byKey   map[entryKey]*entry
}

// newLog returns an empty log for one evaluation. shapes is the cache of the made-up values that stand for a provider's
// resources and fields. The log carries it, since only an evaluation that keeps a log needs such values.
func newLog(shapes *Shapes) *log { return &log{shapes: shapes, byKey: map[entryKey]*entry{}} }

// action is one of the things that code does with a value.
type action uint8

const (
	// takingStep picks an attribute or an element from it.
	takingStep action = iota
	// applyingOperation gives it to an operator, a function or a conversion, which may refuse it.
	applyingOperation
	// usingShape does something that takes any value, but comes out otherwise for another shape, as length does.
	usingShape
	// usingWhole passes it to where it cannot be followed, so that anything inside it may be read.
	usingWhole
	// choosingAlternative is what try comes to, or what a conditional goes by.
	choosingAlternative
)

// entryKey is the same for an action at one point in the code, in the logs of both releases.
type entryKey struct {
	id     any
	action action
}

// entry is all that happened at one point in the code, which a loop may reach many times.
type entry struct {
	entryKey
	at hcl.Range
	// tryOrConditional has the least guard under which the point was reached.
	tryOrConditional
	// values are those that the action was done with. A step does not keep them.
	values    []cty.Value
	hasFailed bool
	// steps is nil unless the action is a step.
	*steps
}

// steps is what one step in the code did, over all the times that it was taken.
type steps struct {
	// workedOn and failedOn have the origins of its containers, and namings the steps that led to those.
	workedOn, failedOn placeSet
	namings            map[Naming]bool
	// fields has the provider's fields that it named. isShared says that it was also taken on something else.
	fields   placeSet
	isShared bool
	// copiedFields has the fields that it picked by their own names from an object that the code had made.
	copiedFields placeSet
	// possibleFields has the names that it picked from what a function made of a provider's value, each under that
	// value.
	possibleFields placeSet
	// missingName is the attribute that it did not find in an object. It is empty for any other failure.
	missingName string
}

// namingsOfValues returns where the code named the provider's fields that went into this logged action. If the action
// is length(queue.rules), that is the position of ".rules", which is what --fix would edit.
func (e *entry) namingsOfValues() []Naming {
	// An action that picks an attribute or an element keeps no values, and has collected these positions instead.
	isStep := e.steps != nil
	if isStep {
		return slices.Collect(maps.Keys(e.namings))
	}
	return namingsIn(e.values...)
}

// entryFor returns the log's entry for an action at a point in the code, and adds it if there is none. around says
// which try or conditional encloses the code. A point may be reached several times, and one uncaught failure is enough
// to fail a plan. So the entry keeps the weakest guard, which is the least: unguarded is 0.
func (l *log) entryFor(key entryKey, at hcl.Range, around tryOrConditional) *entry {
	found := l.byKey[key]
	if found == nil {
		found = &entry{entryKey: key, at: at, tryOrConditional: around}
		l.byKey[key] = found
		l.entries = append(l.entries, found)
	}
	found.guard = min(found.guard, around.guard)
	return found
}

// isRecording reports whether the log records code that stands in the given try or conditional. A nil log records
// nothing, and no log records a branch that is known not to be taken.
func (l *log) isRecording(around tryOrConditional) bool {
	return l != nil && around.guard != inUntakenBranch
}

// stepResult is how taking a step went once.
type stepResult struct {
	container, value cty.Value
	// fields are the provider's fields that it named.
	fields    []finding.Place
	hasFailed bool
}

// addStep logs that a step such as .name or [0] was taken, on which of a provider's fields, and whether it worked.
// around says which try or conditional encloses the code. Nothing is logged in a branch that is known not to be taken.
func (l *log) addStep(taken step, around tryOrConditional, result stepResult) {
	if !l.isRecording(around) {
		return
	}

	e := l.entryFor(entryKey{taken.id, takingStep}, taken.at, around)
	if e.steps == nil {
		// A loop may take the step many times, so the entry gathers what happens in sets, which the code below fills.
		e.steps = &steps{
			workedOn: placeSet{}, failedOn: placeSet{}, fields: placeSet{}, copiedFields: placeSet{}, possibleFields: placeSet{},
			namings: map[Naming]bool{},
		}
	}

	// A Naming mark on the value says where earlier code named a field on the way to it, such as the .stats before [0].
	// --fix may have to edit that.
	for naming := range cty.ValueMarksOfType[Naming](result.container) {
		e.namings[naming] = true
	}

	if result.hasFailed {
		e.hasFailed = true
		e.addFailure(taken.name(), result.container)
	} else {
		e.addSuccess(taken.name(), result)
	}
}

// addFailure records that a step such as .name or [0] failed on a value, and which of the provider's fields that value
// came from. name is the attribute that the step asked for, or "" for a position or an unknown key.
func (s *steps) addFailure(name string, container cty.Value) {
	for _, o := range originsOf(container) {
		s.failedOn[o.place] = true
	}

	// Only an object or a map can lack a name. On anything else the step failed for the value's type.
	if isMapOrObject(container.Type()) {
		s.missingName = name
	}
}

// addSuccess records that a step such as .name or [0] worked: which of a provider's fields it was taken on, and which
// it read. name is the attribute that it asked for, or "" for a position or an unknown key.
func (s *steps) addSuccess(name string, result stepResult) {
	for _, o := range originsOf(result.container) {
		s.workedOn[o.place] = true
	}
	for _, field := range result.fields {
		s.fields[field] = true
	}

	// --fix must not rename a step that is also taken on values which are not the provider's.
	servesOtherValues := len(result.fields) == 0 || result.container.HasMark(mayBeAnotherValue)
	s.isShared = s.isShared || servesOtherValues
	if name != "" && len(result.fields) == 0 {
		s.addIndirectFields(name, result)
	}
}

// addIndirectFields records the provider's fields that a step such as .arn may mean, although it was not taken on one
// of the provider's objects. A change to such a field may still concern the step.
func (s *steps) addIndirectFields(name string, result stepResult) {
	// The code may have copied the field into an object of its own, as in { arn = queue.arn }.
	for _, o := range originsOf(result.value) {
		if o.place.Path.Leaf() == name {
			s.copiedFields[o.place] = true
		}
	}

	// It may also be a field that went through a function which is not evaluated, as in
	// jsondecode(jsonencode(queue)).arn. Such a result has no known type, and a madeFrom mark for each field that went
	// in. If only the field's outside was used, as by length, its attributes cannot be in the result.
	for source := range cty.ValueMarksOfType[madeFrom](result.container) {
		mayHoldItsAttributes := source.isOfWhole
		if mayHoldItsAttributes && isUntypedUnknown(result.container) {
			s.possibleFields[source.place.In(name)] = true
		}
	}
}

// addOperation logs that an expression, such as an operator or a call, was applied to its operands, and whether it
// failed. A failure under only one release is later laid to the fields among those operands. around says which try or
// conditional encloses the code. Nothing is logged in a branch that is known not to be taken.
func (l *log) addOperation(expr hclsyntax.Expression, around tryOrConditional, operands []cty.Value, hasFailed bool) {
	if l.isRecording(around) {
		l.addOperationAt(expr, expr.Range(), around, operands, hasFailed)
	}
}

// addOperationAt logs that an operation was applied to its operands, and whether it failed. id identifies it in the
// logs of both releases. That is its expression, or a declaredPart for the conversion of a module's argument, which is
// not written in the code. around says which try or conditional encloses the operation.
func (l *log) addOperationAt(id any, at hcl.Range, around tryOrConditional, operands []cty.Value, hasFailed bool) {
	e := l.entryFor(entryKey{id, applyingOperation}, at, around)
	e.values = append(e.values, operands...)
	e.hasFailed = e.hasFailed || hasFailed
}

// addUseOfShape logs that a result depends on the outermost shape of some values, as that of length, keys or == does.
// If a field among them changes its shape, the result may change without any error. id identifies the code in both
// releases' logs. around says which try or conditional encloses the code, since another of its alternatives may make up
// for a change.
func (l *log) addUseOfShape(id any, at hcl.Range, around tryOrConditional, values ...cty.Value) {
	l.add(entryKey{id, usingShape}, at, around, values)
}

// addUseOfWhole logs that some values were passed to something that is not traced, such as jsonencode or a resource's
// argument. Any field inside them may be used there. id identifies the code in both releases' logs. around says which
// try or conditional encloses the code, since another of its alternatives may make up for a change.
func (l *log) addUseOfWhole(id any, at hcl.Range, around tryOrConditional, values ...cty.Value) {
	l.add(entryKey{id, usingWhole}, at, around, values)
}

// addChoice logs the result of a call of try, or the condition of a conditional. choice is that call or conditional,
// and around says which others enclose it. Comparing the value between the releases shows code that is written to work
// with both.
func (l *log) addChoice(choice hclsyntax.Expression, around tryOrConditional, value cty.Value) {
	l.add(entryKey{choice, choosingAlternative}, choice.Range(), around, []cty.Value{value})
}

// add logs that the code at a range used some values in a way that cannot fail, such as by passing them on. key says
// which code and which kind of use, and around says which try or conditional encloses it. Nothing is logged in a branch
// that is known not to be taken.
func (l *log) add(key entryKey, at hcl.Range, around tryOrConditional, values []cty.Value) {
	if l.isRecording(around) {
		e := l.entryFor(key, at, around)
		e.values = append(e.values, values...)
	}
}
