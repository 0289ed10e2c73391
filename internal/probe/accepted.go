package probe

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file hands the values that the search has found to the later steps of a trial.

// firstValue is the usual valueSource. It gives a leaf the first value that both releases accept, or else a guess.
func firstValue(f *field) cty.Value { return f.acceptedOrGuess(0) }

// secondValue gives a leaf another value than firstValue does, if it has one.
func secondValue(f *field) cty.Value { return f.acceptedOrGuess(1) }

// variedValue is the valueSource for confirming a suspicion. It changes each invented value, and keeps each real one.
func variedValue(f *field) cty.Value {
	if f.isInvented() {
		return secondValue(f)
	}
	return firstValue(f)
}

// orUnknown returns a valueSource like valueOf, but for the leaves that have no valid value.
// Those get an unknown one, which validators pass over.
func orUnknown(valueOf valueSource) valueSource {
	return func(f *field) cty.Value {
		if f.isUsable() {
			return valueOf(f)
		}
		return unknownValue(f)
	}
}

// acceptedOrGuess returns the leaf's accepted value at index 0 or 1. With only one it returns that, and with none a guess.
func (f *field) acceptedOrGuess(which int) cty.Value {
	if len(f.accepted) == 0 {
		return f.guess(which)
	}
	return f.accepted[min(which, len(f.accepted)-1)]
}

// hasTwoValues reports whether both releases accept two values of a leaf, so that a plan can change it.
func (f *field) hasTwoValues() bool { return len(f.accepted) > 1 }

// isInvented reports whether the field is a leaf whose value the probe made up, so that no user may have one like it.
// A seed, a value that the provider named and a boolean are real.
func (f *field) isInvented() bool {
	return f.isLeaf() && !f.hasRealValue && !f.hasSeed() && f.Type.Innermost().Shape != schema.Boolean
}

// isUsable reports whether both releases take the field, as far as is known. A leaf for which no value was found is not.
func (f *field) isUsable() bool {
	hasNoValidValue := f.isSearchDone && len(f.accepted) == 0
	return f.hasCounterpart() && !hasNoValidValue
}

// preventsValidation reports whether the field has to be left unknown inside a block. SDKv2 then does not validate that
// block, so the lack of an error proves nothing.
func (f *field) preventsValidation() bool { return f.depth > 1 && !f.isUsable() }
