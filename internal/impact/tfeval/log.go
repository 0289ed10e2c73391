package tfeval

import (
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

	// missingName is the attribute that a step did not find in an object. It is empty for any other failure.
	missingName string
	// workedOn and failedOn have the origins of a step's holders, and fields has the provider's fields that it named.
	workedOn, failedOn, fields placeSet
	// guessed has the names that a step picked from what a function made of a provider's value, each under that value.
	guessed placeSet
	// isShared says that a step was also taken on something that is not the provider's.
	isShared bool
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

// stepped logs that a step was taken on a holder. fields are the provider's fields that it named.
func (l *log) stepped(taken step, s setting, holder cty.Value, fields []finding.Place, hasFailed bool) {
	if !l.keeps(s) {
		return
	}

	e := l.entryFor(entryKey{taken.id, stepping}, taken.at, s)
	if e.fields == nil {
		e.workedOn, e.failedOn, e.fields, e.guessed = placeSet{}, placeSet{}, placeSet{}, placeSet{}
	}
	if hasFailed && isKeyed(holder.Type()) {
		e.missingName = taken.name()
	}
	e.hasFailed = e.hasFailed || hasFailed

	holders := e.workedOn
	if hasFailed {
		holders = e.failedOn
	}
	for o := range cty.ValueMarksOfType[origin](holder) {
		holders[o.place] = true
	}
	for _, field := range fields {
		e.fields[field] = true
	}
	for source := range cty.ValueMarksOfType[madeFrom](holder) {
		if source.isOfWhole && isBlank(holder) && taken.name() != "" {
			e.guessed[source.place.In(taken.name())] = true
		}
	}

	// A step that fails on something else, as in a try, does so whatever its name is changed to.
	isOnOther := len(fields) == 0 && !hasFailed
	e.isShared = e.isShared || isOnOther || holder.HasMark(mixed)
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

// add logs an action that cannot fail.
func (l *log) add(key entryKey, at hcl.Range, s setting, values []cty.Value) {
	if l.keeps(s) {
		e := l.entryFor(key, at, s)
		e.values = append(e.values, values...)
	}
}
