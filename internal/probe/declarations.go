package probe

import (
	"reflect"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Where both providers were built from their source, their declarations answer some of the probe's questions.
// This file says which, so that those are not asked. A declaration that has changed is still tried, for the evidence.

// declarations returns what each release's Go source declares of the subject that is being probed, and reports whether
// that is known of both.
func (t *trial) declarations() (before, after *declared.Subject, areKnown bool) {
	before = t.old.release.schema.Declarations(t.key)
	after = t.new.release.schema.Declarations(t.key)
	return before, after, before != nil && after != nil
}

// sourceSettlesPlans reports whether the Go source shows that the resource's defaults, and the edits that replace it,
// are the same in both releases. The probe can then skip the plans that look for such changes. The source cannot show
// that if the provider's own code, such as a CustomizeDiff, takes part in a plan.
func (t *trial) sourceSettlesPlans() bool {
	before, after, areKnown := t.declarations()
	if !areKnown || before.HasPlanCode || after.HasPlanCode {
		return false
	}
	return plansAlike(&before.Body, &after.Body)
}

// plansAlike reports whether a field, and each in it that both releases declare, is declared the same in all that
// affects a plan: its default, whether changing it replaces the resource, and whether an update keeps its computed
// value.
func plansAlike(before, after *declared.Field) bool {
	for name, child := range before.Fields {
		counterpart := after.Fields[name]
		if counterpart != nil && !plansAlike(child, counterpart) {
			return false
		}
	}
	return before.Default == after.Default && before.Replacement == after.Replacement && before.KeepsState == after.KeepsState
}

// sourceSettlesCombinations reports whether the Go source shows that the same fields conflict, and need each other, in
// both releases. The probe can then skip trying combinations of them. The source cannot show that if the new release
// has validation code that may look at several fields.
func (t *trial) sourceSettlesCombinations() bool {
	before, after, areKnown := t.declarations()
	if !areKnown || after.HasValidationCode {
		return false
	}
	// A validator on the framework can look at other attributes than its own.
	if after.Library != declared.SDKv2 && hasValidator(&after.Body) {
		return false
	}
	return slices.Equal(before.Conflicts, after.Conflicts) && reflect.DeepEqual(before.Needs, after.Needs)
}

// hasValidator reports whether a field, or any field in it, has a validator.
func hasValidator(f *declared.Field) bool {
	for _, child := range f.Fields {
		if hasValidator(child) {
			return true
		}
	}
	return f.HasValidator
}

// mayRefuse reports whether the new release may refuse some value of an attribute, so that it is worth asking. It
// cannot if its Go source is known, and has no validator that sees the attribute and no limit on its number of items.
func (t *trial) mayRefuse(leaf *field) bool {
	_, after, areKnown := t.declarations()
	if !areKnown || after.HasValidationCode {
		return true
	}

	// A validator of a block sees all that is in it.
	declaration := &after.Body
	for _, name := range finding.ParsePath(leaf.path).Names() {
		declaration = declaration.Child(name)
		if declaration.HasValidator {
			return true
		}
	}
	return declaration.MinItems > 0 || declaration.MaxItems > 0
}
