package probe

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// probeUpgrade hands the new release states that the old one could have written: two full ones with different values,
// and then a minimal one. It stops at the first that fails. It also looks at what becomes of the id and the identity.
func (t *trial) probeUpgrade() {
	if t.new.stateVersion < t.old.stateVersion {
		t.markUndetermined(finding.OfUpgrade, "its state version was lowered", t.old.root)
		return
	}
	t.markDetermined(finding.OfUpgrade, t.old.root)

	fields := t.storedFields()
	isUpgraded := t.upgradeFullState(fields, firstValidValue)
	if isUpgraded {
		isUpgraded = t.upgradeFullState(fields, secondValidValue)
	}
	// The minimal state takes a plan. Only that tells what is null in a state, since attributes with defaults are not.
	if isUpgraded && t.canPlan() {
		t.upgradeMinimalState()
	}

	t.probeID()
	t.probeIdentity()
}

// storedFields lists the probed fields that a state has values for, which are all but the write-only ones.
func (t *trial) storedFields() []*field { return lists.Filter(t.probedFields, (*field).isKeptInState) }

// stateSample returns a state of the old release that has the id, the required fields and some others.
func (t *trial) stateSample(fields []*field, valueOf valueSource) sample {
	if id := t.old.id(); id != nil {
		fields = slices.Concat(fields, []*field{id})
	}
	return t.old.minimalSelection(fields...).withValues(t.forState(valueOf))
}

// oldObjectOf returns a state as the old release would have stored it.
func (t *trial) oldObjectOf(state sample) storedObject {
	return storedObject{state: t.old.root.buildValue(state, firstValidValue)}
}

// upgradeSample has this side's release upgrade a state of the old release.
func (s side) upgradeSample(state sample) stateAnswer { return s.upgrade(s.trial.oldObjectOf(state)) }

// upgradeFullState upgrades a state that has all the fields, and reports whether that went well. A failure may be due to
// the invented state, so it first tries to put that right, by leaving out a conflicting field or by using other values.
func (t *trial) upgradeFullState(fields []*field, valueOf valueSource) bool {
	const maxRepairs = 6
	for range maxRepairs {
		failure := t.new.upgradeSample(t.stateSample(fields, valueOf))
		if failure.ok() {
			return true
		}

		culprits := t.findUpgradeCulprits(fields, valueOf, failure)
		state := t.stateSample(culprits, valueOf)

		// No real state has two fields that conflict.
		conflicting := lists.Filter(culprits, func(f *field) bool { return slices.ContainsFunc(f.conflicts, state.has) })
		if len(conflicting) > 0 {
			fields = lists.Reject(fields, conflicting[0].contains)
			continue
		}

		retry := func() stateAnswer { return t.new.upgradeSample(t.stateSample(culprits, valueOf)) }
		if t.repairForUpgrade(state, failure, retry) {
			continue
		}

		t.confirmFailedUpgrade(failedUpgrade{
			object:       t.oldObjectOf(state),
			evidence:     state,
			culprits:     culprits,
			original:     t.oldObjectOf(t.stateSample(fields, valueOf)),
			withLongText: t.oldObjectOf(t.stateSample(fields, withLongTexts(valueOf))),
		})
		return false
	}

	t.markUndetermined(finding.OfUpgrade, "the upgrader refuses too many invented values", t.old.root)
	return false
}

// findUpgradeCulprits takes the fields of a state whose upgrade ended in failure, and returns a smallest subset with
// which it fails in the same words, for a finding to name. valueOf supplies the fields' values.
func (t *trial) findUpgradeCulprits(fields []*field, valueOf valueSource, failure stateAnswer) []*field {
	upgradeWith := func(some []*field) stateAnswer { return t.new.upgradeSample(t.stateSample(some, valueOf)) }

	// A smaller state may fail for another reason, such as the lack of what every real one has.
	culprits := shrink(fields, func(some []*field) bool { return failsLike(upgradeWith(some), failure) })
	if upgradeWith(culprits).ok() {
		// shrink returns fields that have been seen to fail. If they now upgrade, the provider's answers vary from one
		// try to the next, so the shrinking cannot be trusted.
		return fields
	}
	return culprits
}

// failsLike reports whether an answer is a failure with the same words as another, apart from numbers and addresses.
func failsLike(answer, other stateAnswer) bool {
	if answer.ok() {
		return false
	}
	return variableText.ReplaceAllString(answer.Said(), "") == variableText.ReplaceAllString(other.Said(), "")
}

// upgradeMinimalState has the new release upgrade the state of the smallest configuration, in which most is null or
// empty, to catch an upgrader that assumes a value is there. A failure goes on to be confirmed and reported.
func (t *trial) upgradeMinimalState() {
	config := t.old.minimalSelection().withValues(firstValidValue)
	created := t.old.planCreate(config)
	if !created.ok() {
		return
	}

	object := t.old.simulateApply(created, firstValidValue)
	upgraded := t.new.upgrade(object)
	if upgraded.ok() {
		return
	}

	// The probe stores a block that the plan left unknown as empty. A real apply may fill it, so this is in doubt.
	wasLeftUnknown := func(f *field) bool { return f.isSettableBlock() && !f.valueIn(created.state).IsKnown() }
	if slices.ContainsFunc(t.old.fields, wasLeftUnknown) {
		t.markUndetermined(finding.OfUpgrade, "it fails where computed blocks are empty: "+upgraded.Said(), t.old.root)
		return
	}

	// This state needs no shrinking, so it is both the smallest and the original. A copy with long texts shows whether
	// the error depends on the invented values.
	t.confirmFailedUpgrade(failedUpgrade{
		object:       object,
		evidence:     config,
		original:     object,
		withLongText: t.old.simulateApply(created, withLongTexts(firstValidValue)),
	})
}

// failedUpgrade is a state that the new release did not upgrade, with what it takes to judge and report that.
type failedUpgrade struct {
	// object is the smallest state that is known to fail.
	object storedObject
	// evidence is what a finding shows of that state.
	evidence sample
	// culprits lists the fields that the failure needs. It is empty if it needs none in particular.
	culprits []*field
	// original is the failing state before it was shrunk.
	original storedObject
	// withLongText is original with long texts in place of the invented ones, to see whether the upgrader looks at them.
	withLongText storedObject
}

// confirmFailedUpgrade tries a failing state again in other processes, and reports it, unless the probe may be at fault.
func (t *trial) confirmFailedUpgrade(failed failedUpgrade) {
	failure := t.new.inOtherProcess().upgrade(failed.object)
	doubt := t.doubtAboutUpgrade(failure, func() bool { return t.failsOverInventedValue(failure, failed) })

	control := t.old.inOtherProcess().upgrade(failed.object)
	if !control.ok() && !failure.Hung {
		doubt = "the old release refuses the invented state: " + control.Said()
	}
	if doubt != "" {
		t.markUndetermined(finding.OfUpgrade, doubt, t.old.root)
		return
	}

	var change finding.Change
	if failure.Crashed {
		change.Form = finding.UpgraderCrashes
	}
	if len(failed.culprits) > 0 {
		culprits := finding.Paths{Dotted: pathsOf(failed.culprits), Shown: 3}
		change.Remarks = []finding.Statement{{Form: finding.IfStateHas, About: culprits}}
	}
	t.report(finding.StateUpgradeFails, t.old.root, change, "state "+t.old.root.format(failed.evidence), failure.Said())
}
