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

// newLog returns an empty log for an evaluation whose resources have their values from shapes.
func newLog(shapes *Shapes) *log { return &log{shapes: shapes, byKey: map[entryKey]*entry{}} }

// action is one of the things that code does with a value.
type action uint8

const (
	// stepping picks an attribute or an element from it.
	stepping action = iota
	// operating gives it to an operator, a function or a conversion, which may refuse it.
	operating
	// measuring does something that takes any value, but comes out otherwise for another shape, as length does.
	measuring
	// handingOn passes it to where it cannot be followed, so that anything inside it may be read.
	handingOn
	// choosing is what try comes to, or what a conditional goes by.
	choosing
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
	// setting has the least guard under which the point was reached.
	setting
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
	// copied has the fields that it picked by their own names from an object that the code had made.
	copied placeSet
	// guessed has the names that it picked from what a function made of a provider's value, each under that value.
	guessed placeSet
	// missingName is the attribute that it did not find in an object. It is empty for any other failure.
	missingName string
}

// namingsOfValues lists the steps in the code that read the provider's fields from which this entry's operands came.
// For length(queue.rules) that is ".rules", which is where --fix would mend the expression.
func (e *entry) namingsOfValues() []Naming {
	if e.steps != nil {
		return slices.Collect(maps.Keys(e.namings))
	}
	return namingsIn(e.values...)
}

// entryFor returns the log's entry for an action at a point in the code, and adds it if there is none. A point may be
// reached several times. Its entry keeps the weakest guard, since a failure that is once not caught fails the plan.
func (l *log) entryFor(key entryKey, at hcl.Range, s setting) *entry {
	found := l.byKey[key]
	if found == nil {
		found = &entry{entryKey: key, at: at, setting: s}
		l.byKey[key] = found
		l.entries = append(l.entries, found)
	}
	found.guard = min(found.guard, s.guard)
	return found
}

// keeps reports whether the log records what is done in a setting. A nil log records nothing, and no log records a
// branch that is known not to be taken.
func (l *log) keeps(s setting) bool { return l != nil && s.guard != unused }

// stepResult is how taking a step went once.
type stepResult struct {
	container, value cty.Value
	// fields are the provider's fields that it named.
	fields    []finding.Place
	hasFailed bool
}

// stepped logs that a step such as .name or [0] was taken, on which of a provider's fields, and whether it worked.
func (l *log) stepped(taken step, s setting, result stepResult) {
	if !l.keeps(s) {
		return
	}

	e := l.entryFor(entryKey{taken.id, stepping}, taken.at, s)
	if e.steps == nil {
		e.steps = &steps{
			workedOn: placeSet{}, failedOn: placeSet{}, fields: placeSet{}, copied: placeSet{}, guessed: placeSet{},
			namings: map[Naming]bool{},
		}
	}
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

// addFailure records that a step such as .name or [0] failed on a value, by the provider's fields that the value came
// from. name is the attribute that it asked for, or "" for a position or an unknown key.
func (s *steps) addFailure(name string, container cty.Value) {
	for _, o := range originsOf(container) {
		s.failedOn[o.place] = true
	}
	if isKeyed(container.Type()) {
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
	servesOtherValues := len(result.fields) == 0 || result.container.HasMark(mixed)
	s.isShared = s.isShared || servesOtherValues
	if name == "" || len(result.fields) > 0 {
		return
	}

	// The name is not read from a provider's object, but the code may have copied a field, as in { arn = queue.arn }.
	for _, o := range originsOf(result.value) {
		if o.place.Path.Leaf() == name {
			s.copied[o.place] = true
		}
	}

	// It may also be a field that has gone through a function which is not evaluated, as in jsondecode(…).arn.
	for source := range cty.ValueMarksOfType[madeFrom](result.container) {
		if source.isOfWhole && isUntypedUnknown(result.container) {
			s.guessed[source.place.In(name)] = true
		}
	}
}

// operated logs that an expression, such as an operator or a call, was applied to its operands, and whether it failed.
// A failure under only one release is later laid to the fields among those operands.
func (l *log) operated(expr hclsyntax.Expression, s setting, operands []cty.Value, hasFailed bool) {
	if l.keeps(s) {
		l.operatedAt(expr, expr.Range(), s, operands, hasFailed)
	}
}

// operatedAt logs that an operation was applied to its operands, and whether it failed. id identifies it in the logs of
// both releases, and need not be an expression: the conversion of a module's argument to its variable's type is none.
func (l *log) operatedAt(id any, at hcl.Range, s setting, operands []cty.Value, hasFailed bool) {
	e := l.entryFor(entryKey{id, operating}, at, s)
	e.values = append(e.values, operands...)
	e.hasFailed = e.hasFailed || hasFailed
}

// measured logs that a result depends on the outermost shape of some values, as that of length, keys or == does. If a
// field among them changes its shape, the result may change without any error. id identifies the code in both logs.
func (l *log) measured(id any, at hcl.Range, s setting, values ...cty.Value) {
	l.add(entryKey{id, measuring}, at, s, values)
}

// handedOn logs that some values went whole to where they cannot be traced, such as into jsonencode or a resource's
// argument, so that any field inside them may be used. id identifies the code in the logs of both releases.
func (l *log) handedOn(id any, at hcl.Range, s setting, values ...cty.Value) {
	l.add(entryKey{id, handingOn}, at, s, values)
}

// chose logs the result of a call of try, or the condition of a conditional. Comparing those between the releases shows
// code that is written to work with both.
func (l *log) chose(choice hclsyntax.Expression, s setting, value cty.Value) {
	l.add(entryKey{choice, choosing}, choice.Range(), s, []cty.Value{value})
}

// add appends values to the entry for an action at one point in the code, unless the log ignores that code. It is for
// the actions that have no failure to record.
func (l *log) add(key entryKey, at hcl.Range, s setting, values []cty.Value) {
	if l.keeps(s) {
		e := l.entryFor(key, at, s)
		e.values = append(e.values, values...)
	}
}
