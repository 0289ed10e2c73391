package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// supply is the search for a leaf's values: those that both releases take, and one that only the old release does.
type supply struct {
	// accepted holds up to two ordinary values that both take.
	accepted []cty.Value
	// listed says that the provider itself named the first of them.
	listed bool
	// searched says that accepted is all that could be found.
	searched bool
	// suspects are the values that the new release refused, and the old one did not, or not in the same words.
	suspects []candidate

	// tests are tried whatever is known already, and spares until two values are.
	tests, spares []candidate
	tried         []cty.Value
	nextExample   int
	// lookedUp and pushed say that the values in its description, and its extremes, have had their turn.
	lookedUp, pushed bool
	// oldRefusal is the first thing that the old release said against one of its values, and empty if it took them all.
	oldRefusal string
	// unnamed says that its errors do not tell that they are its own, so it is tried alone.
	unnamed bool
}

// candidate is a value to try.
type candidate struct {
	value  cty.Value
	origin origin
	// sibling is the other example of its pair.
	sibling string
	// oldRefused says of a suspect that the old release did not take it either, among the other values of its round.
	oldRefused bool
}

// isOrdinary reports whether the value will do in a plan. SDKv2 takes a zero value for none.
func (c candidate) isOrdinary() bool {
	return c.origin == fromSeed || c.origin == fromExamples || c.origin != fromExtremes && c.origin != fromNewLimit && c.origin != fromOtherCase && !isZero(item(c.value))
}

// origin is where a value came from. The earlier it is here, the likelier that users have the value.
type origin int

const (
	fromSeed origin = iota
	fromOldRelease
	fromNewLimit
	fromExamples
	fromExtremes
	fromElsewhere
	// fromOtherCase is one of the old release's choices, in upper or in lower case.
	fromOtherCase
)

func candidates(origin origin, values []cty.Value) []candidate {
	all := make([]candidate, len(values))
	for i, value := range values {
		all[i] = candidate{value: value, origin: origin}
	}
	return all
}

// first and second are two values for a leaf, which differ if it can be helped.
func first(f *field) cty.Value  { return f.value(0) }
func second(f *field) cty.Value { return f.value(1) }

// varied is second for a leaf whose value was invented, and first for one whose value is real.
func varied(f *field) cty.Value {
	if f.isInvented() {
		return second(f)
	}
	return first(f)
}

func (f *field) value(which int) cty.Value {
	if len(f.accepted) == 0 {
		return f.guess(which)
	}
	return f.accepted[min(which, len(f.accepted)-1)]
}

func (f *field) isInvented() bool {
	return f.isLeaf() && !f.listed && f.seed == cty.NilVal && f.Type.Innermost().Shape != schema.Boolean
}

// isUsable reports whether both releases take the field, as far as is known.
func (f *field) isUsable() bool { return f.hasTwin() && (!f.searched || len(f.accepted) > 0) }

// hidesItsBlock reports whether the field has to be left unknown in a block, which SDKv2 then does not validate.
func (f *field) hidesItsBlock() bool { return f.depth > 1 && !f.isUsable() }

func (f *field) beginSearch() {
	if f.tests = f.takeExample(); f.seed != cty.NilVal {
		f.tests = slices.Insert(f.tests, 0, candidate{value: f.seed, origin: fromSeed})
	}
}

func (f *field) takeExample() []candidate {
	pair := f.examples()[f.nextExample]
	f.nextExample++
	example := candidates(fromExamples, f.parse(pair[0]))
	for i := range example {
		example[i].sibling = pair[1]
	}
	return example
}

// next gives the next value to try, until the search is over.
func (f *field) next() (c candidate, more bool) {
	const mostTries = 48
	for len(f.tried) < mostTries {
		switch {
		case len(f.tests) > 0:
			c, f.tests = f.tests[0], f.tests[1:]
		case len(f.accepted) < 2 && len(f.spares) > 0:
			c, f.spares = f.spares[0], f.spares[1:]
		case len(f.accepted) == 0 && !f.lookedUp:
			f.spares, f.lookedUp = candidates(fromElsewhere, f.parse(f.offeredIn(f.description())...)), true
			continue
		case len(f.accepted) == 0 && f.nextExample < len(f.examples()):
			f.spares = f.takeExample()
			continue
		case !f.pushed:
			// These come last, so that few samples have an invalid value beside the one that is being tried.
			f.tests, f.pushed = candidates(fromExtremes, f.extremes()), true
			continue
		default:
			f.searched = true
			return candidate{}, false
		}
		if !slices.ContainsFunc(f.tried, c.value.RawEquals) {
			f.tried = append(f.tried, c.value)
			return c, true
		}
	}
	f.searched = true
	return candidate{}, false
}

// heard takes in what each release said of a value, which is nothing where it took it.
func (f *field) heard(c candidate, oldSaid, newSaid string) {
	// The old release may have objected only because of a value beside this one.
	if newSaid != "" && newSaid != oldSaid {
		c.oldRefused = oldSaid != ""
		f.suspects = append(f.suspects, c)
	}
	if oldSaid == "" && newSaid == "" && c.isOrdinary() && len(f.accepted) < 2 {
		f.listed = f.listed || len(f.accepted) == 0 && c.origin != fromExamples
		if f.accepted = append(f.accepted, c.value); c.sibling != "" {
			f.tests = append(candidates(fromExamples, f.parse(c.sibling)), f.tests...)
		}
	}
	if f.oldRefusal == "" && oldSaid != "" {
		f.oldRefusal = oldSaid
		f.tests = append(f.tests, candidates(fromOtherCase, f.parse(inOtherCase(oldSaid, newSaid)...))...)
	}
	if oldSaid == newSaid && (len(f.accepted) > 1 || oldSaid == "") {
		return
	}
	if c.origin != fromNewLimit {
		f.tests = append(f.tests, candidates(fromNewLimit, f.beyond(newLimits(oldSaid, newSaid)))...)
	}
	oldOffers, newOffers := f.offeredIn(oldSaid), f.offeredIn(newSaid)
	// A choice or a limit that only the old release names may be one that is gone.
	const mostGone = 8
	gone := slices.DeleteFunc(slices.Clone(oldOffers), func(offer string) bool { return newSaid == "" || slices.Contains(newOffers, offer) })
	f.tests = append(f.tests, candidates(fromOldRelease, f.parse(gone[:min(len(gone), mostGone)]...))...)
	f.spares = slices.Concat(f.spares, candidates(fromOldRelease, f.parse(oldOffers...)), candidates(fromElsewhere, f.parse(newOffers...)))
}

// isZero reports whether a value is null, or what SDKv2 takes for null.
func isZero(value cty.Value) bool {
	switch {
	case !value.IsKnown():
		return false
	case value.IsNull():
		return true
	case value.Type().IsCollectionType():
		return value.LengthInt() == 0
	}
	return slices.ContainsFunc([]cty.Value{cty.StringVal(""), cty.Zero, cty.False}, value.RawEquals)
}
