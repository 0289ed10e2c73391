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
	// workedOn and failedOn have the origins of its holders, and namings the steps that led to those.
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

// namingsOfValues lists the steps that named a field on the way to what the action was done with.
func (e *entry) namingsOfValues() []Naming {
	if e.steps != nil {
		return slices.Collect(maps.Keys(e.namings))
	}
	return namingsIn(e.values...)
}

// entryFor returns the entry of an action at a point in the code, and adds it if there is none.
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

// keeps reports whether the log takes what is done in a setting.
func (l *log) keeps(s setting) bool { return l != nil && s.guard != unused }

// stepResult is how taking a step went once.
type stepResult struct {
	holder, value cty.Value
	// fields are the provider's fields that it named.
	fields    []finding.Place
	hasFailed bool
}

// stepped logs that a step was taken.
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
	for naming := range cty.ValueMarksOfType[Naming](result.holder) {
		e.namings[naming] = true
	}

	if result.hasFailed {
		e.hasFailed = true
		e.addFailure(taken.name(), result.holder)
	} else {
		e.addSuccess(taken.name(), result)
	}
}

// addFailure takes in that the step, which asks for a name or for none, failed on a holder.
func (s *steps) addFailure(name string, holder cty.Value) {
	for _, o := range originsOf(holder) {
		s.failedOn[o.place] = true
	}
	if isKeyed(holder.Type()) {
		s.missingName = name
	}
}

// addSuccess takes in that the step, which asks for a name or for none, worked.
func (s *steps) addSuccess(name string, result stepResult) {
	for _, o := range originsOf(result.holder) {
		s.workedOn[o.place] = true
	}
	for _, field := range result.fields {
		s.fields[field] = true
	}
	s.isShared = s.isShared || len(result.fields) == 0 || result.holder.HasMark(mixed)
	if name == "" || len(result.fields) > 0 {
		return
	}

	for _, o := range originsOf(result.value) {
		if o.place.Path.Leaf() == name {
			s.copied[o.place] = true
		}
	}
	for source := range cty.ValueMarksOfType[madeFrom](result.holder) {
		if source.isOfWhole && isBlank(result.holder) {
			s.guessed[source.place.In(name)] = true
		}
	}
}

// operated logs that an expression's operation was carried out.
func (l *log) operated(expr hclsyntax.Expression, s setting, operands []cty.Value, hasFailed bool) {
	if l.keeps(s) {
		l.operatedAt(expr, expr.Range(), s, operands, hasFailed)
	}
}

// operatedAt is operated for an operation that is no expression of its own.
func (l *log) operatedAt(id any, at hcl.Range, s setting, operands []cty.Value, hasFailed bool) {
	e := l.entryFor(entryKey{id, operating}, at, s)
	e.values = append(e.values, operands...)
	e.hasFailed = e.hasFailed || hasFailed
}

// measured logs that the outermost shape of some values went into a result.
func (l *log) measured(id any, at hcl.Range, s setting, values ...cty.Value) {
	l.add(entryKey{id, measuring}, at, s, values)
}

// handedOn logs that some values went to where they cannot be followed.
func (l *log) handedOn(id any, at hcl.Range, s setting, values ...cty.Value) {
	l.add(entryKey{id, handingOn}, at, s, values)
}

// chose logs what a call of try came to, or the condition of a conditional.
func (l *log) chose(choice hclsyntax.Expression, s setting, value cty.Value) {
	l.add(entryKey{choice, choosing}, choice.Range(), s, []cty.Value{value})
}

// add logs an action that cannot fail.
func (l *log) add(key entryKey, at hcl.Range, s setting, values []cty.Value) {
	if l.keeps(s) {
		e := l.entryFor(key, at, s)
		e.values = append(e.values, values...)
	}
}
