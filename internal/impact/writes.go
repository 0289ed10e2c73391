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

// withFields looks up a change's field on both sides, in the part of the subject that the walk's object sets.
func (w *argumentWalk) withFields(change *finding.Finding) fieldChange {
	oldField, newField := w.Fields(change.Place, w.object.Role)
	return fieldChange{Finding: change, oldField: oldField, newField: newField}
}

// judgeField holds a change against what an object writes for the changed field. value is that, or nil if the field
// is left out. holder is the record or block around it, and doubt says why the holder may not be there.
func (w *argumentWalk) judgeField(f *finding.Finding, holder, value *usage.Value, doubt text.Rich) {
	if !isToArguments(f) || !affectsLanguageOf(f, w.object) {
		return
	}

	change := w.withFields(f)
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

// isToArguments reports whether a change is to something that an object's arguments can hold. That is an input, or a named
// type as a whole unless it is only an output. The inputs for looking up or listing a Pulumi resource are not its arguments.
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

// concernsOmission reports whether a change is to be judged by the field's being left out, and not by its value.
// A tighter limit is such a change too, where it demands at least one block and the object has none.
func concernsOmission(change fieldChange, value *usage.Value) bool {
	switch change.Audience() {
	case finding.WhoLeavesItOut:
		return true
	case finding.WhoHasAnOldValue:
		return !value.IsSet() && change.newField != nil && change.newField.Terraform.MinItems > 0
	}
	return false
}

// judgeOmission judges a change that concerns those who leave a field out, such as its becoming required.
// It hits where the field is absent or null, and hits with a doubt where the value may turn out null.
func (w *argumentWalk) judgeOmission(change fieldChange, holder, value *usage.Value, doubt text.Rich) {
	if change.newField == nil || holder.Partial {
		return
	}
	// Terraform's state is too weak a sign of what was left out to raise a mere risk, such as a new default.
	isBreaking := change.Severity == finding.Breaking
	if w.isTerraformState() && !isBreaking {
		return
	}

	switch {
	case w.isTerraformState() && !value.IsSet():
		w.addHit(change.Finding, w.object, holder.Site, finding.Omits, doubtEmptyInState)
	case value == nil && holder.Repeats && isBreaking:
		// Terraform validates a dynamic block even if it makes no block, so there is no doubt that it fails.
		w.addHit(change.Finding, w.object, holder.Site, finding.Omits, "")
	case value == nil:
		w.addHit(change.Finding, w.object, holder.Site, finding.Omits, doubt)
	case value.Form == usage.Null:
		w.addHit(change.Finding, w.object, value.Site, finding.Omits, doubt)
	case doubtOfPresence(value) != "":
		w.addHit(change.Finding, w.object, value.Site, finding.Omits, doubtOfPresence(value))
	}
}

// judgeWrittenValue judges a change that concerns those who set a field. The change's audience says what counts: setting
// the field at all, or setting it in a shape or to a value that the new schema does not take. value may be nil.
func (w *argumentWalk) judgeWrittenValue(change fieldChange, value *usage.Value, doubt text.Rich) {
	// Terraform refuses an unknown name or the wrong syntax wherever it is written, even for null or for no blocks at all.
	isWrittenInHCL := value != nil && value.Syntax != usage.Either
	if change.oldField == nil || !value.IsSet() && !isWrittenInHCL {
		return
	}

	audience := change.Audience()
	isNameGone := change.Rule.Is(finding.Gone) || change.NewName() != ""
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

// judgeUnderNewName catches code that has followed a field's rename only halfway. Where
// "rule" has become the list "rules", it hits a holder that sets "rules" to a single rule.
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

// judgeFit records the hit, if any, that follows from how a value fits the new schema. A value that
// may or may not fit is an uncertain hit. So is one that does not fit, if it or its holder may not be there.
func (w *argumentWalk) judgeFit(change fieldChange, value *usage.Value, verdict fit, doubt text.Rich) {
	switch {
	case verdict == fits:
	case w.isTerraformState():
		w.addTerraformStateHit(change, value)
	case verdict == mayFit && firstDoubtIn(value) == "":
		w.addUncheckedHit(change.Finding, w.object, value.Site, finding.Sets)
	case verdict == mayFit:
		w.addSetHit(change, value, firstDoubtIn(value))
	case criterionOf(change.Finding) == finding.BySyntax:
		// The wrong syntax is refused whatever the value turns out to be.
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
	case value.Syntax == usage.Blocks && lists.All(value.Items, repeats):
		return value.Items[0].Doubt
	}
	return ""
}

// repeats reports whether an item of a list stands for any number of items, as a dynamic block or a for expression does.
func repeats(item *usage.Value) bool { return item.Repeats }

// firstDoubtIn returns the doubt of a value or, if it has none, the first one among its items at any depth.
func firstDoubtIn(value *usage.Value) text.Rich {
	doubt := value.Doubt
	for _, item := range value.Items {
		doubt = cmp.Or(doubt, firstDoubtIn(item))
	}
	return doubt
}
