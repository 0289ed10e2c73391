package probe

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file hands the values that the search has found to the later steps of a trial.

// firstValidValue returns the value that samples usually give an attribute: the first one that both releases were seen
// to accept, or a guess if there is none.
func firstValidValue(f *field) cty.Value { return f.acceptedOrGuess(0) }

// secondValidValue returns another value for an attribute than firstValidValue does, so that a plan can change it or a
// result can be checked with other data. If only one value is known, it returns that.
func secondValidValue(f *field) cty.Value { return f.acceptedOrGuess(1) }

// variedIfInvented chooses an attribute's value for the second try of a suspected change. A value that the probe made
// up is exchanged for another, to show that the change does not depend on it. A real value is kept.
func variedIfInvented(f *field) cty.Value {
	if f.isInvented() {
		return secondValidValue(f)
	}
	return firstValidValue(f)
}

// orUnknown returns value, unless no value of the attribute suits both releases. It then returns an unknown one, which
// validators pass over, so that the attribute causes no error.
func (f *field) orUnknown(value cty.Value) cty.Value {
	if f.isSettableInBoth() {
		return value
	}
	return unknownValue(f)
}

// validOrUnknown is firstValidValue for a sample that is to be validated: without a valid value, it gives an unknown
// one.
func validOrUnknown(f *field) cty.Value { return f.orUnknown(firstValidValue(f)) }

// variedOrUnknown chooses an attribute's value for validating the second try of a suspected change. A value that the
// probe made up is exchanged for another, to show that the change does not depend on it, and a real one is kept. If no
// value suits both releases, it gives an unknown one, which validators pass over.
func variedOrUnknown(f *field) cty.Value { return f.orUnknown(variedIfInvented(f)) }

// acceptedOrGuess returns the first (which is 0) or the second (which is 1) of the values that both releases accept for
// an attribute. If they accept only one it returns that, and if none a guess.
func (f *field) acceptedOrGuess(which int) cty.Value {
	if len(f.accepted) == 0 {
		return f.guess(which)
	}
	return f.accepted[min(which, len(f.accepted)-1)]
}

// hasTwoValidValues reports whether both releases accept two values of a leaf, so that a plan can change it.
func (f *field) hasTwoValidValues() bool { return len(f.accepted) > 1 }

// isInvented reports whether the field is an attribute whose value the probe made up, so that no user may have one like
// it. A value is real if the config file gives it (a seed), if the provider itself named it, or if it is a boolean.
func (f *field) isInvented() bool {
	return f.isLeaf() && !f.hasRealValue && !f.hasSeed() && f.Type.Innermost().Shape != schema.Boolean
}

// isSettableInBoth reports whether a sample for both releases can set the field, as far as is known. It cannot if the
// releases do not both have the field in the same form, or if the search for a value that both accept has failed.
func (f *field) isSettableInBoth() bool {
	hasNoValidValue := f.isSearchDone && len(f.accepted) == 0
	return f.hasCounterpart() && !hasNoValidValue
}

// leavesBlockUnvalidated reports whether the field is inside a block, and has no value that suits both releases, so
// that samples leave it unknown. SDKv2 then does not validate that block, so the lack of an error proves nothing.
func (f *field) leavesBlockUnvalidated() bool { return f.depth > 1 && !f.isSettableInBoth() }
