package impact

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fieldChange is a change to a field, with that field as each schema has it. A side that lacks the field has nil.
type fieldChange struct {
	*finding.Finding
	oldField, newField *schema.Field
}

// withFields returns a change together with the old and the new definition of its field, so that a user's value can be
// checked against them. Either is nil if that schema lacks the field. They are looked up in the part of the subject that
// the current object sets, such as a resource's inputs.
func (w *argumentWalk) withFields(change *finding.Finding) fieldChange {
	oldField, newField := w.Fields(change.Place, w.object.Role)
	return fieldChange{Finding: change, oldField: oldField, newField: newField}
}

// judgeField records a hit if a change to a field concerns what the user's object writes for that field. value is what is
// written, or nil if the field is left out. holder is the record or block around it. doubt says why the holder may be
// absent, as a dynamic block may, or is "".
func (w *argumentWalk) judgeField(f *finding.Finding, holder, value *usage.Value, doubt text.Rich) {
	if !isToArguments(f) || !affectsLanguageOf(f, w.object) {
		return
	}

	change := w.withFields(f)
	// State that holds the old default does not show whether the user set it, so the value may have been left out.
	if w.object.IsInState() && isOldDefault(value, change.oldField) {
		value = &usage.Value{
			Site: value.Site, Form: value.Form, Literal: value.Literal, MayBeNull: true, Doubt: doubtOldDefaultInStack,
		}
	}

	if concernsOmission(change, value) {
		w.judgeOmission(change, holder, value, doubt)
	} else {
		w.judgeWrittenValue(change, value, doubt)
	}
}

// isToArguments reports whether a change is to something that users write in an object's arguments: an input field, or a
// whole named type, such as an enum, that is not only an output. The inputs for looking up or listing a Pulumi resource
// do not count, since a declared resource does not set them.
func isToArguments(change *finding.Finding) bool {
	switch {
	case change.Role == schema.StateInputs, change.Role == schema.ListInputs:
		return false
	case change.Path.IsEmpty():
		return change.Direction != schema.Output
	}
	return change.Direction.IsInput()
}

// isOldDefault reports whether a value is the default that a field had. Either may be nil.
// A Pulumi stack that holds such a value does not tell whether the program gave it.
func isOldDefault(value *usage.Value, oldField *schema.Field) bool {
	return value != nil && oldField != nil && oldField.Default != "" && value.Literal == oldField.Default
}

// concernsOmission reports whether a change hurts users who leave the field out, as a newly required field
// does, and not users who set it to a certain value. A raised minimum number of blocks counts too, if the
// user's value has no block at all.
func concernsOmission(change fieldChange, value *usage.Value) bool {
	switch change.Audience() {
	case finding.WhoLeavesItOut:
		return true
	case finding.WhoHasAnOldValue:
		return !value.IsSet() && change.newField != nil && change.newField.Terraform.MinItems > 0
	}
	return false
}

// judgeOmission records the hit, if any, of a change that concerns users who leave a field out, such as its
// becoming required. value is what the user wrote for the field, or nil, and holder is the record around it. An
// absent or null value is a hit, and one that may turn out null is an uncertain hit. A Partial holder is skipped,
// since the field may be set elsewhere.
func (w *argumentWalk) judgeOmission(change fieldChange, holder, value *usage.Value, doubt text.Rich) {
	if change.newField == nil || holder.Partial {
		return
	}
	// Terraform's state does not show for sure what was left out, so only breaking changes are reported from it.
	isBreaking := change.Severity == finding.Breaking
	if w.isTerraformState() && !isBreaking {
		return
	}

	switch {
	case w.isTerraformState() && !value.IsSet():
		w.addHit(change.Finding, w.object, holder.Site, finding.Omits, doubtEmptyInState)
	case value == nil && holder.Repeats && isBreaking:
		// Terraform validates a dynamic block even if it makes no block, so there is no doubt that it fails.
		w.addHit(change.Finding, w.object, holder.Site, finding.Omits, noDoubt)
	case value == nil, value.IsOnlyInOverride && change.newField.Required.IsInput():
		w.addHit(change.Finding, w.object, holder.Site, finding.Omits, doubt)
	case value.Form == usage.Null, value.Syntax == usage.Blocks && len(value.Items) == 0:
		w.addHit(change.Finding, w.object, value.Site, finding.Omits, doubt)
	case doubtOfPresence(value) != "":
		w.addHit(change.Finding, w.object, value.Site, finding.Omits, doubtOfPresence(value))
	}
}

// judgeWrittenValue records the hit, if any, of a change that concerns users who set a field. value is what the user
// wrote, or nil. If the field was removed or renamed, any value is a hit. Otherwise the change's audience says what is: a
// value of the old type or syntax, a value that is no longer allowed, or any value. doubt says why the enclosing block
// may be absent, or is "".
func (w *argumentWalk) judgeWrittenValue(change fieldChange, value *usage.Value, doubt text.Rich) {
	// Terraform refuses an unknown name or the wrong syntax wherever it is written, even for null or for no blocks at all.
	isWrittenInHCL := value != nil && value.Syntax != usage.Plain
	if change.oldField == nil || !value.IsSet() && !isWrittenInHCL {
		return
	}

	audience := change.Audience()
	isNameGone := removesOrRenames(change.Finding)
	switch {
	case isNameGone && isWrittenInHCL:
		w.addSetHit(change, value, "")
	case isNameGone:
		w.addSetHit(change, value, cmp.Or(doubtOfPresence(value), doubt))
	case audience == finding.WhoHasItsOldShape && change.newField != nil:
		w.judgeFit(change, value, w.shapeFit(value, change.oldField, change.newField), doubt)
	case !value.IsSet():
		// A null that is written under a name and in a syntax that are still right is the same as no value.
	case audience == finding.WhoHasAnOldValue && change.newField != nil:
		w.judgeFit(change, value, w.valueFit(value, change), doubt)
	case audience == finding.WhoUsesIt, audience == finding.WhoSetsIt:
		w.addSetHit(change, value, cmp.Or(doubtOfPresence(value), doubt))
	}
}

// judgeUnderNewName catches code that has followed a field's rename only halfway. If "rule" has become the list
// "rules", it records a hit on an object that sets "rules" to a single rule. For a change that is no rename,
// NewName is "" and nothing happens.
func (w *argumentWalk) judgeUnderNewName(f *finding.Finding, holder *usage.Value) {
	value := holder.Members[f.NewName()]
	if value == nil || w.object.IsInState() {
		return
	}

	change := w.withFields(f)
	if change.oldField == nil || change.newField == nil {
		return
	}
	if w.shapeFit(value, change.newField, change.newField) == misfit {
		w.addSetHit(change, value, "")
	}
}

// judgeFit records the hit, if any, for a user's value, given the answer to whether it fits the new schema. A value that
// fits gives none, and one that may fit gives an uncertain hit. A misfit gives a certain hit, unless the value or its
// enclosing block may be absent, which doubt says. Hits in Terraform's state are always uncertain.
func (w *argumentWalk) judgeFit(change fieldChange, value *usage.Value, answer fit, doubt text.Rich) {
	switch {
	case answer == fits:
	case w.isTerraformState():
		w.addTerraformStateHit(change, value)
	case answer == mayFit && firstDoubtIn(value) == "":
		w.addUncheckedHit(change.Finding, w.object, value.Site, finding.Sets)
	case answer == mayFit:
		w.addSetHit(change, value, firstDoubtIn(value))
	case criterionOf(change.Finding) == finding.BySyntax, value.Type != nil:
		// The wrong syntax is refused whatever the value turns out to be, and so is the wrong declared type.
		w.addSetHit(change, value, "")
	default:
		w.addSetHit(change, value, cmp.Or(value.Doubt, doubt))
	}
}

// addSetHit records that a change hits a value which the object sets. A deprecation is not
// reported for a field that is only implied by an unknown value around it, since that would be mostly noise.
func (w *argumentWalk) addSetHit(change fieldChange, value *usage.Value, doubt text.Rich) {
	if value.Implied && change.Severity == finding.Safe {
		return
	}

	if w.isTerraformState() {
		w.addTerraformStateHit(change, value)
	} else {
		w.addHit(change.Finding, w.object, value.Site, finding.Sets, doubt)
	}
}

// addTerraformStateHit records an uncertain hit on a value in Terraform's state, which the configuration may have set.
// It records none for a computed attribute, which state holds in any case, and none for a mere deprecation.
func (w *argumentWalk) addTerraformStateHit(change fieldChange, value *usage.Value) {
	if change.oldField.Terraform.Computed || change.Severity == finding.Safe {
		return
	}
	w.addHit(change.Finding, w.object, value.Site, finding.Stores, doubtMaybeNotConfigured)
}

// isTerraformState reports whether the walk is in Terraform's state, which mixes what was set with what the provider filled in.
func (w *argumentWalk) isTerraformState() bool {
	return w.object.IsInState() && w.hasFormat(schema.Terraform)
}

// doubtOfPresence says why a value that is written may still not be there: it may be null,
// or it consists of dynamic blocks alone. It is empty for a value that is sure to be there.
func doubtOfPresence(value *usage.Value) text.Rich {
	switch {
	case value.MayBeNull:
		return value.Doubt
	case value.Syntax == usage.Blocks && len(value.Items) > 0 && lists.All(value.Items, repeats):
		return value.Items[0].Doubt
	}
	return ""
}

// repeats reports whether an item of a list stands for any number of items, as a dynamic block or a for expression does.
func repeats(item *usage.Value) bool { return item.Repeats }

// firstDoubtIn returns the reason why a user's value is not fully known, such as "it depends on var.size",
// for an uncertain hit to show. That is the value's own doubt, or else the first among its items at any
// depth. It is "" if there is none.
func firstDoubtIn(value *usage.Value) text.Rich {
	doubt := value.Doubt
	for _, item := range value.Items {
		doubt = cmp.Or(doubt, firstDoubtIn(item))
	}
	return doubt
}
