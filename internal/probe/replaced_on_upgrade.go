package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// probeReplay looks for configurations whose resource is replaced by the upgrade alone, with no edit by the user. It
// replays an upgrade: the old release creates an object, and the new one plans the same configuration against it. It
// does so for the smallest configuration, for each field that can stand in for a required one, and then for the blocks
// and for all the fields of each group that can be planned together.
func (t *trial) probeReplay() {
	if !t.old.root.needsNoEditToUpgrade() {
		t.markUndetermined(finding.OfReplay, "its configuration has to change", t.old.root)
		return
	}

	smallest := t.replayOnce(t.old.minimalSelection())
	canReplay := smallest.isFinished()
	if !canReplay {
		canReplay = t.repairSmallestReplay(smallest)
	}
	if !canReplay {
		t.markUndetermined(finding.OfReplay, smallest.obstacle, t.old.root)
		t.noteIfOnlyOldPlans(t.old.minimalSelection(), smallest)
		return
	}
	t.markDetermined(finding.OfReplay, t.old.root)

	checkedTriggers := map[*field]bool{}
	replayWith := func(fields []*field) bool { return t.replayAndConfirm(fields, checkedTriggers) }

	// So far it is only known that the smallest configuration can be replayed. This looks at whether it is replaced.
	replayWith(nil)
	for _, alternative := range lists.Filter(t.alternatives(), (*field).needsNoEditToUpgrade) {
		replayWith([]*field{alternative})
	}
	for _, group := range t.plannableGroups {
		fields := lists.Filter(group, (*field).needsNoEditToUpgrade)
		t.tryTogetherThenInHalves(lists.Filter(fields, (*field).hasInnerFields), replayWith)
		t.tryTogetherThenInHalves(fields, replayWith)
	}
}

// repairSmallestReplay handles a simulated upgrade (a replay) of the smallest configuration in which the new release's
// plan gave an error. That may be over a computed value that the probe made up, such as the id. So it looks for others
// with which the replay finishes, keeps them for later states, and reports whether it found any.
func (t *trial) repairSmallestReplay(failed replay) bool {
	// The search makes many plans, and each that crashed would cost a new process.
	if failed.newPlan.ok() || failed.newPlan.Crashed {
		return false
	}

	// f.accepted has the values that both releases have validated. Without any, the stored value is a mere guess.
	isUnvalidatedOutput := func(f *field) bool { return f.Terraform.Computed && len(f.accepted) == 0 }
	outputs := lists.Filter(t.probedFields, isUnvalidatedOutput)
	works := func() bool { return t.replayOnce(t.old.minimalSelection()).isFinished() }
	return t.repairState(outputs, failed.newPlan.Said(), works)
}

// replayAndConfirm simulates the upgrade of a resource whose configuration sets some fields, and reports whether that
// got as far as a usable plan. Each field for which the new release replaces the resource (a trigger) goes on to be
// confirmed and reported. checkedTriggers has those that earlier calls have dealt with, and gains the new ones.
func (t *trial) replayAndConfirm(fields []*field, checkedTriggers map[*field]bool) bool {
	s := t.old.minimalSelection(fields...)
	r := t.replayOnce(s)
	for _, trigger := range r.triggers {
		if !checkedTriggers[trigger] {
			checkedTriggers[trigger] = true
			t.confirmReplay(trigger, fields)
		}
	}

	t.noteIfOnlyOldPlans(s, r)

	// A doubtful trigger may force the replacement only because of a value that the probe made up. If there is no other
	// kind, it is unknown whether users would see a replacement. That is one gap for the whole resource, so it names
	// one field: "it is replaced for size, whose stored value was invented".
	if len(r.triggers) == 0 && len(r.doubtfulTriggers) > 0 {
		t.markReplayDoubtful(r.doubtfulTriggers[0], ", whose stored value was invented")
	}
	return r.isFinished()
}

// noteIfOnlyOldPlans looks at a simulated upgrade r of the selected fields. If the new release failed to plan the
// object, and the old release can plan it, it keeps the error, which the report lists as a gap.
func (t *trial) noteIfOnlyOldPlans(s selection, r replay) {
	if r.newPlan.ok() {
		return
	}
	if t.old.planUpdate(r.oldObject, r.config).ok() {
		t.noteNewPlanError(s, r.newPlan.stateAnswer)
	}
}

// markReplayDoubtful records as a gap, in place of a finding, that the upgrade seems to replace the resource for a
// field (trigger). caveat says why that is in doubt, as the end of a sentence, such as ", whose stored value was
// invented".
func (t *trial) markReplayDoubtful(trigger *field, caveat string) {
	t.markUndetermined(finding.OfReplay, "it is replaced for "+trigger.path+caveat, t.old.root)
}

// confirmReplay follows up a simulated upgrade in which the new release replaced the resource. trigger is the field
// that forced the replacement, and fields are those that the configuration set. It shrinks the configuration to the
// smallest valid one that is still replaced, and reports a finding, unless the replacement may be the probe's own
// doing.
func (t *trial) confirmReplay(trigger *field, fields []*field) {
	isStillReplaced := func(some []*field) bool {
		return t.replayOnce(t.old.minimalSelection(some...)).isReplacedFor(trigger)
	}
	culprits := shrink(fields, isStillReplaced)
	// Shrinking validates nothing, so the result is now given whatever else the old release demands.
	s := t.smallestValidSelection(culprits...)
	r := t.replayOnce(s)

	caveat := t.doubtAboutReplay(trigger, s, r)
	if caveat != "" {
		t.markReplayDoubtful(trigger, caveat)
		return
	}

	// A real plan follows a refresh, which nearly always reads a new top-level attribute from the provider's service
	// and so prevents the replacement. That case gets a rule of its own. A provider whose block takes no arguments, not
	// even an address or credentials, is taken to have no service. A nested attribute may not be read either: resources
	// can share a block's schema, so one may gain the attribute while its Read stays as it was.
	isNewAtTopLevel := t.old.byPath[trigger.path] == nil && trigger.depth == 1
	if isNewAtTopLevel && t.old.release.hasSettings() {
		change := changeOf(finding.Statement{Form: finding.DefaultReplaces})
		answer := r.newPlan.describeReplacement(trigger)
		t.report(finding.ReplacingInputAdded, trigger, change, t.describeConfig(r.config), answer)
		return
	}
	t.reportReplacedOnUpgrade(trigger, r)
}

// doubtAboutReplay says why real users may not see a replacement that the probe saw, or returns "" if nothing casts
// doubt on it. r is the simulated upgrade of the selected fields, and trigger the field for which it replaced the
// resource. The text ends a sentence that begins "it is replaced for" that field.
func (t *trial) doubtAboutReplay(trigger *field, s selection, r replay) string {
	replayWithOtherValues := func() replay {
		return runReplay(t.old.inOtherProcess(), t.new.inOtherProcess(), s, variedIfInvented)
	}
	isRepeated := r.isReplacedFor(trigger) && replayWithOtherValues().isReplacedFor(trigger)
	if !isRepeated {
		return " with some invented values, and not with others"
	}
	if trigger.isLeaf() && t.dependsOnInventedOutputs(trigger, s, r) {
		return ", whose value comes from one that was invented"
	}
	if t.refreshMayHaveStored(trigger, r) {
		return ", unless a refresh has stored the new value, which the old release allows"
	}

	isAccepted := t.bothAccept(s.withValues(validOrUnknown))
	// SDKv2 does not validate a block that holds an unknown value, so being accepted then proves nothing.
	hasUnvalidatedBlock := slices.ContainsFunc(s, (*field).leavesBlockUnvalidated)
	if !isAccepted || hasUnvalidatedBlock {
		return ", but only in a configuration that is not valid"
	}
	return ""
}

// dependsOnInventedOutputs reports whether an attribute (trigger), for which the simulated upgrade r replaced the
// resource, takes its value from an output that the probe made up, as where an upgrader parses it out of the id. It
// simulates the upgrade again with the same selected inputs and other outputs, and looks whether the attribute's old or
// planned value changes.
func (t *trial) dependsOnInventedOutputs(trigger *field, s selection, r replay) bool {
	withOtherOutputs := func(f *field) cty.Value {
		if slices.Contains(s, f) {
			return firstValidValue(f)
		}
		return variedIfInvented(f)
	}

	other := runReplay(t.old, t.new, s, withOtherOutputs)
	return other.isFinished() && other.newPlan.describeReplacement(trigger) != r.newPlan.describeReplacement(trigger)
}

// refreshMayHaveStored reports whether users' states may already hold the value that the new release plans for an
// attribute (trigger), so that nothing would be replaced. r is the simulated upgrade, and only an attribute that its
// configuration leaves out counts. The probe never refreshes. Instead it puts the value into an old state, and answers
// yes if the old release's plan leaves it there.
func (t *trial) refreshMayHaveStored(trigger *field, r replay) bool {
	oldField := trigger.counterpart
	if oldField == nil || oldField.hasInnerFields() || r.config.has(oldField) {
		return false
	}

	// An object that was created with the new value stands in for one that a refresh has given it.
	newValue := trigger.valueIn(r.newPlan.state)
	created := t.old.planCreate(r.config.with(sample{oldField.path: newValue}))
	if !created.ok() {
		return false
	}

	plan := t.old.planUpdate(t.old.simulateApply(created, firstValidValue), r.config)
	return plan.ok() && !plan.changes(oldField) && oldField.valueIn(plan.prior).RawEquals(newValue)
}

// reportReplacedOnUpgrade reports a finding that the upgrade alone replaces the resource. trigger is the field that
// forces the replacement, and the simulated upgrade r is the evidence. If the refresh before a real plan may prevent
// the replacement, the severity is lowered to risky.
func (t *trial) reportReplacedOnUpgrade(trigger *field, r replay) {
	answer := r.newPlan.describeReplacement(trigger)
	found := t.newFinding(finding.ReplacedOnUpgrade, trigger, finding.Change{}, t.describeConfig(r.config), answer)
	if r.config.has(trigger) {
		// It was seen with the field set, so the finding concerns the users who set it.
		found.Evidence.Concerns = finding.WhoSetsIt
	}

	if t.mayRefreshPrevent(trigger, r) {
		found.Severity = finding.Risky
		found.Change.Remarks = []finding.Statement{{Form: finding.UnlessRefreshed}}
	}
	t.addFinding(found)
}

// mayRefreshPrevent reports whether real users may be spared a replacement that the simulated upgrade r shows for a
// field (trigger). A real plan follows a refresh, which the probe never makes, and the provider's Read may then store
// the very value that the new release plans.
func (t *trial) mayRefreshPrevent(trigger *field, r replay) bool {
	// Read cannot be counted on in three cases. It may have no code for a field that is new in this release. A provider
	// without settings has no service to read from. And a write-only value is never stored.
	isNewField := t.old.byPath[trigger.path] == nil
	if isNewField || !t.old.release.hasSettings() || trigger.Terraform.WriteOnly {
		return false
	}

	// The service has what the configuration says, or a value of its own where the old release gave it none.
	stored := trigger.valueIn(r.newPlan.prior)
	isNullOrHasNoItems := !isPresent(firstItem(stored))
	isUnset := isNullOrHasNoItems || stored.RawEquals(cty.StringVal(""))
	if r.config.has(trigger) || isUnset {
		return true
	}

	// Otherwise the service has the old default, and Read stores that again. The exception is a plain value that the
	// new release refuses. That value has probably been renamed, and Read then stores the new spelling.
	withStored := t.new.validate(r.config.with(sample{trigger.path: stored}))
	isRefused := func() bool {
		withoutStored := t.new.validate(r.config)
		return len(diagnosticsNotIn(withStored.Errors, withoutStored.Errors)) > 0
	}
	return trigger.isLeaf() && isRefused()
}
