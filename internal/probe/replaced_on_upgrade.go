package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// probeReplay looks for configurations whose resource is replaced by the upgrade alone, with no edit by the user.
// It replays the smallest configuration, each alternative, and then the blocks and all the fields of each plannable group.
func (t *trial) probeReplay() {
	if !t.old.root.carriesOver() {
		t.markUndetermined(finding.OfReplay, "its configuration has to change", t.old.root)
		return
	}

	smallest := t.replayOnce(t.old.minimalSelection())
	if !smallest.isFinished() && !t.repairSmallestReplay(smallest) {
		t.markUndetermined(finding.OfReplay, smallest.obstacle, t.old.root)
		t.noteIfOnlyOldPlans(t.old.minimalSelection(), smallest)
		return
	}
	t.markDetermined(finding.OfReplay, t.old.root)

	checkedCauses := map[*field]bool{}
	replayWith := func(fields []*field) bool { return t.replayAndConfirm(fields, checkedCauses) }

	replayWith(nil)
	for _, alternative := range lists.Filter(t.alternatives(), (*field).carriesOver) {
		replayWith([]*field{alternative})
	}
	for _, group := range t.plannableGroups {
		fields := lists.Filter(group, (*field).carriesOver)
		t.tryInHalves(lists.Filter(fields, (*field).isNested), replayWith)
		t.tryInHalves(fields, replayWith)
	}
}

// repairSmallestReplay looks for other computed values with which the smallest configuration can be replayed, and reports
// whether it found any. It tries only if the new release's plan failed with an error, which may be over such a value.
func (t *trial) repairSmallestReplay(failed replay) bool {
	if failed.newPlan.ok() || failed.newPlan.Crashed {
		return false
	}

	computed := lists.Filter(t.probedFields, func(f *field) bool { return f.Terraform.Computed && len(f.accepted) == 0 })
	works := func() bool { return t.replayOnce(t.old.minimalSelection()).isFinished() }
	return t.repairState(computed, failed.newPlan.Said(), works)
}

// replayAndConfirm replays a configuration with some fields, and reports whether it could be finished.
// It tries to confirm each cause of a replacement that is not in checkedCauses yet, and adds it there.
func (t *trial) replayAndConfirm(fields []*field, checkedCauses map[*field]bool) bool {
	s := t.old.minimalSelection(fields...)
	r := t.replayOnce(s)
	for _, cause := range r.causes {
		if !checkedCauses[cause] {
			checkedCauses[cause] = true
			t.confirmReplay(cause, fields)
		}
	}

	t.noteIfOnlyOldPlans(s, r)
	if len(r.causes) == 0 && len(r.doubtfulCauses) > 0 {
		t.markReplayDoubtful(r.doubtfulCauses[0], ", whose stored value was invented")
	}
	return r.isFinished()
}

// noteIfOnlyOldPlans keeps the error of a replay's new plan for the report, if the old release can plan the same object.
func (t *trial) noteIfOnlyOldPlans(s selection, r replay) {
	if r.newPlan.ok() {
		return
	}
	if t.old.planUpdate(r.oldObject, r.config).ok() {
		t.noteNewPlanError(s, r.newPlan.stateAnswer)
	}
}

// markReplayDoubtful leaves the replay undetermined. caveat ends the sentence that begins "it is replaced for" the cause.
func (t *trial) markReplayDoubtful(cause *field, caveat string) {
	t.markUndetermined(finding.OfReplay, "it is replaced for "+cause.path+caveat, t.old.root)
}

// confirmReplay shrinks some fields to the smallest valid configuration that is replaced for a cause.
// It reports that, unless the replacement may be the probe's own doing.
func (t *trial) confirmReplay(cause *field, fields []*field) {
	culprits := shrink(fields, func(some []*field) bool { return t.replayOnce(t.old.minimalSelection(some...)).hasCause(cause) })
	s := t.completeSelection(culprits...)
	r := t.replayOnce(s)

	caveat := t.doubtAboutReplay(cause, s, r)
	if caveat != "" {
		t.markReplayDoubtful(cause, caveat)
		return
	}

	// A real plan follows a refresh, and providers nearly always read a new top-level attribute from their service.
	// One without settings has no service, and an attribute can get into a shared block without anyone writing code for it.
	isNewAtTopLevel := t.old.byPath[cause.path] == nil && cause.depth == 1
	if isNewAtTopLevel && t.old.release.hasSettings() {
		change := changeOf(finding.Statement{Form: finding.DefaultReplaces})
		t.report(finding.ReplacingInputAdded, cause, change, t.describeConfig(r.config), r.newPlan.describeReplacement(cause))
		return
	}
	t.reportReplacedOnUpgrade(cause, r)
}

// doubtAboutReplay says why real users may not see the replacement in the replay r of a selection, as a caveat for
// markReplayDoubtful. It returns "" if the replacement passes every check, the first of which is a replay with other values.
func (t *trial) doubtAboutReplay(cause *field, s selection, r replay) string {
	isRepeated := r.hasCause(cause) && runReplay(t.old.recheck(), t.new.recheck(), s, variedValue).hasCause(cause)
	if !isRepeated {
		return " with some invented values, and not with others"
	}
	if cause.isLeaf() && t.dependsOnInventedOutputs(cause, s, r) {
		return ", whose value comes from one that was invented"
	}
	if t.refreshMayHaveStored(cause, r) {
		return ", unless a refresh has stored the new value, which the old release allows"
	}

	isValid := t.bothAccept(s.sample(orUnknown(firstValue))) && !slices.ContainsFunc(s, (*field).preventsValidation)
	if !isValid {
		return ", but only in a configuration that is not valid"
	}
	return ""
}

// dependsOnInventedOutputs reports whether a leaf's upgraded or planned value changes when only the invented outputs do,
// as where an upgrader takes it from the id.
func (t *trial) dependsOnInventedOutputs(cause *field, s selection, r replay) bool {
	withOtherOutputs := func(f *field) cty.Value {
		if slices.Contains(s, f) {
			return firstValue(f)
		}
		return variedValue(f)
	}

	other := runReplay(t.old, t.new, s, withOtherOutputs)
	return other.isFinished() && other.newPlan.describeReplacement(cause) != r.newPlan.describeReplacement(cause)
}

// refreshMayHaveStored reports whether the old release would have kept the value that the new one plans for a leaf that
// the configuration leaves out. A refresh, which the probe never makes, may then have put it in every user's state.
func (t *trial) refreshMayHaveStored(cause *field, r replay) bool {
	oldField := cause.counterpart
	if oldField == nil || oldField.isNested() || r.config.has(oldField) {
		return false
	}

	// An object that was created with the new value stands in for one that a refresh has given it.
	newValue := cause.valueIn(r.newPlan.state)
	created := t.old.planCreate(r.config.with(sample{oldField.path: newValue}))
	if !created.ok() {
		return false
	}

	plan := t.old.planUpdate(t.old.simulateApply(created, firstValue), r.config)
	return plan.ok() && !plan.changes(oldField) && oldField.valueIn(plan.prior).RawEquals(newValue)
}

// reportReplacedOnUpgrade reports a field for which the upgrade alone replaces the resource.
func (t *trial) reportReplacedOnUpgrade(cause *field, r replay) {
	answer := r.newPlan.describeReplacement(cause)
	found := t.newFinding(finding.ReplacedOnUpgrade, cause, finding.Change{}, t.describeConfig(r.config), answer)
	if r.config.has(cause) {
		found.Evidence.Concerns = finding.WhoSetsIt
	}

	if t.mayRefreshPrevent(cause, r) {
		found.Severity = finding.Risky
		found.Change.Remarks = []finding.Statement{{Form: finding.UnlessRefreshed}}
	}
	t.addFinding(found)
}

// mayRefreshPrevent reports whether the refresh that comes before a real plan may store the value that the new release
// plans for a field, so that nothing is replaced.
func (t *trial) mayRefreshPrevent(cause *field, r replay) bool {
	// Read has code for an attribute that the old release had. It needs a service to read from, and a value that is stored.
	if t.old.byPath[cause.path] == nil || !t.old.release.hasSettings() || cause.Terraform.WriteOnly {
		return false
	}

	// The service has what the configuration says, or a value of its own where the old release gave it none.
	stored := cause.valueIn(r.newPlan.prior)
	isUnset := !isPresent(firstItem(stored)) || stored.RawEquals(cty.StringVal(""))
	if r.config.has(cause) || isUnset {
		return true
	}

	// Otherwise the service has the old default, and Read stores that again. The exception is a value that the new
	// release no longer takes, which it is likely to read under a new name.
	withStored := t.new.validate(r.config.with(sample{cause.path: stored}))
	return cause.isLeaf() && len(diagnosticsNotIn(withStored.Errors, t.new.validate(r.config).Errors)) > 0
}
