package probe

import (
	"cmp"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// probeReplacement looks for edits that the old release makes in place, and for which the new one replaces the
// resource. It tries each kind of edit, such as changing a value or first setting it, on each group of fields that can
// be planned together. An attribute counts as checked once a plan has shown an edit to it, and any other becomes a gap.
func (t *trial) probeReplacement() {
	wasEdited := map[*field]bool{}
	for _, group := range t.plannableGroups {
		for _, e := range edits {
			for _, f := range t.editGroup(e, group) {
				wasEdited[f] = true
			}
		}
	}

	leaves := lists.Filter(t.sharedFields, func(f *field) bool { return f.isKeptInState() && f.isLeaf() })
	// An update in place can also make another, computed field force a replacement. To look for that, it takes an
	// attribute whose value a plan can change, and keeps to the first two levels, where plans are cheap.
	changeable := lists.Filter(leaves, func(f *field) bool { return f.isNearTheTop() && f.hasTwoValidValues() && wasEdited[f] })
	t.probeSideEffects(changeable)

	for _, f := range leaves {
		if t.isUndetermined(finding.OfReplacement, f) {
			continue
		}
		switch {
		case wasEdited[f]:
			t.markDetermined(finding.OfReplacement, f)
		case t.canPlan() && !f.isSettableInBoth():
			t.markUndetermined(finding.OfReplacement, noValidValue, f)
		default:
			t.markUndetermined(finding.OfReplacement, cmp.Or(t.whyNoPlans, "no plan showed a change to it"), f)
		}
	}
}

// editGroup tries one kind of edit, such as changing a value, on a group of fields that can be planned together, and
// reports a finding for each that now forces replacement. It first edits all the suitable fields in a single plan. If a
// plan fails, it tries each half of them. It returns the fields whose change showed in a plan, so that the caller can
// list the others as not checked.
func (t *trial) editGroup(e edit, group []*field) []*field {
	toEdit := lists.Filter(group, func(f *field) bool { return f.isKeptInState() && e.appliesTo(f) })

	var changed []*field
	t.tryTogetherThenInHalves(toEdit, func(part []*field) bool {
		// part has the fields to edit, and toSet those that the configuration sets.
		toSet := part
		isFirstTry := len(part) == len(toEdit)
		if e.isValueChange && isFirstTry {
			// A value change starts from a configuration with the fields' usual values. The plan that creates the whole
			// group with those is cached, so using it saves a call. Other edits may start from other configurations.
			toSet = group
		}
		changedInPart, isPlanned := t.editTogether(e, t.old.minimalSelection(toSet...), part)
		changed = append(changed, changedInPart...)
		return isPlanned
	})
	return changed
}

// editTogether makes an edit to many fields of a selection at once, and then alone to each that the new release replaces
// the object for. It returns the fields whose change showed in the plan, since one that the provider suppresses says
// nothing, and reports whether a plan could be made.
func (t *trial) editTogether(e edit, s selection, fields []*field) (changed []*field, isPlanned bool) {
	from, to := e.configs(s.withValues(firstValidValue), fields)
	newPlan, isPlanned := t.planEditUnderNewRelease(from, to)
	if !isPlanned {
		return nil, false
	}

	oldPlan := sync.OnceValue(func() updatePlan { return t.old.planEdit(from, to, firstValidValue) })
	for _, f := range fields {
		if newPlan.replacedFor(f.counterpart) == nil {
			continue
		}
		// If the old release replaces for this field too, another of the edited fields may be what makes it do so.
		// That is worth ruling out only for the likeliest edits.
		isAlwaysTriedAlone := f.isNearTheTop() && e.isValueChange
		if isAlwaysTriedAlone || oldPlan().replacedFor(f) == nil {
			t.confirmReplacement(e, f)
		}
	}
	return lists.Filter(fields, func(f *field) bool { return newPlan.changes(f.counterpart) }), true
}

// planEditUnderNewRelease has the new release plan the step from one configuration to another, and reports whether that
// succeeded. If the plan fails over the invented id, it tries other ids.
func (t *trial) planEditUnderNewRelease(from, to sample) (updatePlan, bool) {
	created := t.old.planCreate(from)
	if !created.ok() {
		return updatePlan{}, false
	}

	// tryPlan leaves its result in plan. The repair below calls it again for each id, so plan ends as the last try.
	var plan updatePlan
	tryPlan := func() bool {
		// Upgrading the old release's object is far cheaper than planning a second creation.
		oldObject := t.old.simulateApply(created, firstValidValue)
		upgraded := t.new.upgrade(oldObject)
		if upgraded.ok() {
			plan = t.new.planUpdate(upgraded.asStoredObject(), to)
		} else {
			plan = t.new.planEdit(from, to, firstValidValue)
		}
		return plan.ok()
	}

	isPlanned := tryPlan()
	if !isPlanned {
		isPlanned = t.repairIDForPlan(plan, tryPlan)
	}
	return plan, isPlanned
}

// probeSideEffects finds one of the leaves that the old release updates in place, and changes it with the others left out.
// Any update makes computed values unknown, and one that is not kept from the state can then replace the resource.
func (t *trial) probeSideEffects(leaves []*field) {
	const maxTries = 8
	// Required attributes go last, since they are the likeliest to replace by themselves.
	optionalFirst := slices.Concat(lists.Filter(leaves, (*field).isOptional), lists.Filter(leaves, (*field).isAlwaysSet))

	for _, f := range firstFew(optionalFirst, maxTries) {
		config := t.old.minimalSelection(f).withValues(firstValidValue)
		from, to := valueChange.configs(config, []*field{f})
		if t.old.planEdit(from, to, firstValidValue).updatesInPlace(f) {
			t.confirmReplacement(valueChange, f)
			return
		}
	}
}

// confirmReplacement makes an edit to one field alone, and reports it if only the new release replaces the resource.
// That has to happen twice, the second time in a valid configuration, with other values around it and in other processes.
func (t *trial) confirmReplacement(e edit, f *field) {
	if t.hasReported(finding.ReplacementForced, f) {
		return
	}
	alone := singleEdit{edit: e, field: f}
	_, isSuspected := alone.onlyNewReplaces(t.old, t.new, t.old.minimalSelection(f), firstValidValue)
	if !isSuspected {
		return
	}

	s := t.smallestValidSelection(f)
	plan, isRepeated := alone.onlyNewReplaces(t.old.inOtherProcess(), t.new.inOtherProcess(), s, variedIfInvented)
	from, to := alone.configsFor(s, variedOrUnknown)
	if !isRepeated || !t.bothAccept(from) || !t.bothAccept(to) {
		const reason = "it seems to force replacement now, but no valid configuration showed that twice"
		t.markUndetermined(finding.OfReplacement, reason, f)
		return
	}

	plannedFrom, _ := alone.configsFor(s, variedIfInvented)
	t.reportReplacementForced(alone, plannedFrom, plan)
}

// singleEdit is an edit to just one field of the old release.
type singleEdit struct {
	edit  edit
	field *field
}

// configsFor returns the configurations before and after the edit of its one field. s lists the fields to set, which
// include that one, and valueOf supplies their values.
func (e singleEdit) configsFor(s selection, valueOf valueSource) (from, to sample) {
	return e.edit.configs(s.withValues(valueOf), []*field{e.field})
}

// onlyNewReplaces reports whether the edit updates the resource in place under the old release, and replaces it under
// the new one. s lists the fields to set, and valueOf supplies their values. It also returns the new release's plan.
// Some fields may force a replacement even when nothing is edited. Those do not count, and are taken out of the plan.
func (e singleEdit) onlyNewReplaces(oldSide, newSide side, s selection, valueOf valueSource) (updatePlan, bool) {
	from, to := e.configsFor(s, valueOf)
	if !oldSide.planEdit(from, to, valueOf).updatesInPlace(e.field) {
		return updatePlan{}, false
	}

	plan := newSide.planEdit(from, to, valueOf)
	withoutEdit := newSide.planEdit(from, from, valueOf)
	plan.requiresReplace = lists.Without(plan.requiresReplace, withoutEdit.requiresReplace)
	return plan, plan.ok() && withoutEdit.ok() && plan.replaces()
}

// reportReplacementForced reports a confirmed edit, with the configuration before it and the new release's plan.
// The finding is at the field that forces the replacement, which is not always the edited one.
func (t *trial) reportReplacementForced(e singleEdit, from sample, plan updatePlan) {
	edited := e.field
	at := edited
	remark := e.edit.remark
	answer := plan.describeReplacement(edited.counterpart)

	named := plan.replacedFor(edited.counterpart)
	switch {
	case named == nil:
		// The edit has a side effect on another field, and that one forces the replacement.
		at = plan.requiresReplace[0]
		remark = finding.WhenOtherChanges
		answer = plan.describeReplacement(at) + " when " + edited.path + " changes"
	case !plan.Legacy:
		// The plugin framework names the block that has the mark. SDKv2 names a set for whatever is in it.
		at = named
	}

	var change finding.Change
	if remark != "" {
		change.Remarks = []finding.Statement{{Form: remark}}
	}
	t.report(finding.ReplacementForced, at, change, t.describeConfig(from), answer+"; the old release updates it in place")
}
