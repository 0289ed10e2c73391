package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// replay is what a user goes through in an upgrade: one configuration is applied under the old release,
// its state is upgraded, and the same configuration is planned under the new release.
type replay struct {
	config sample
	// oldObject is what the old release would have stored.
	oldObject storedObject
	// newPlan is the new release's plan. If the replay did not get that far, it is empty, and so has no error.
	newPlan updatePlan
	// obstacle says why the replay could not be finished. It is empty if it was.
	obstacle string
	// triggers lists the new release's fields for which the object is replaced.
	triggers []*field
	// doubtfulTriggers lists those for which it may be replaced only because of a value that the probe invented.
	doubtfulTriggers []*field
}

// isFinished reports whether the simulated upgrade got to its end, so that it can be trusted on whether the resource is
// replaced.
func (r replay) isFinished() bool { return r.obstacle == "" }

// runReplay replays a selection. valueOf gives the values of the configuration, and the computed ones of the state.
func runReplay(oldSide, newSide side, s selection, valueOf valueSource) replay {
	r := replay{config: s.withValues(valueOf)}
	created := oldSide.planCreate(r.config)
	if !created.ok() {
		r.obstacle = "the old release does not plan it: " + created.Said()
		return r
	}

	r.oldObject = oldSide.simulateApply(created, valueOf)
	upgraded := newSide.upgrade(r.oldObject)
	if !upgraded.ok() {
		r.obstacle = "its state was not upgraded: " + upgraded.Said()
		return r
	}

	r.newPlan = newSide.planUpdate(upgraded.asStoredObject(), r.config)
	if !r.newPlan.ok() {
		r.obstacle = "the new release does not plan it: " + r.newPlan.Said()
		return r
	}
	if !r.newPlan.replaces() {
		return r
	}

	control := oldSide.planUpdate(r.oldObject, r.config)
	if !control.keepsObject() {
		r.obstacle = "the old release does not keep the invented state either"
		return r
	}
	r.findTriggers(oldSide.body, created)
	return r
}

// replayOnce simulates a user's upgrade: the old release creates an object with the selected fields, and the new one
// plans the same configuration against it. It uses the usual values and cached answers, so a replacement that it shows
// has yet to be confirmed.
func (t *trial) replayOnce(s selection) replay { return runReplay(t.old, t.new, s, firstValidValue) }

// isReplacedFor reports whether the simulated upgrade replaces the object because of a field of the new release. A
// field that may change only because of a made-up value does not count.
func (r replay) isReplacedFor(f *field) bool { return slices.Contains(r.triggers, f) }

// findTriggers traces the new plan's replacement to the innermost fields that change, and sets the doubtful ones apart.
// created is the old release's plan for the creation, in which the values that the probe then invented are unknown.
func (r *replay) findTriggers(oldBody *body, created stateAnswer) {
	for _, named := range r.newPlan.requiresReplace {
		// A write-only field has no stored value that could show a change.
		if named.Terraform.WriteOnly {
			r.triggers = append(r.triggers, named)
		}

		for _, f := range r.newPlan.innermostChanges(named) {
			wasInvented := !oldBody.nearestField(f).valueIn(created.state).IsKnown()
			if wasInvented || r.newPlan.changesAsSideEffect(f) {
				r.doubtfulTriggers = append(r.doubtfulTriggers, f)
			} else {
				r.triggers = append(r.triggers, f)
			}
		}
	}
}

// changesAsSideEffect reports whether a field may change in a plan only because something else does, so that it should
// not be blamed for a replacement.
func (p updatePlan) changesAsSideEffect(f *field) bool {
	prior, planned := f.valueIn(p.prior), f.valueIn(p.state)

	// Any other difference makes a computed value unknown.
	becomesUnknown := f.Terraform.Computed && !planned.IsWhollyKnown()
	// SDKv2 (a legacy plan) turns null into "" inside sets, so a change between two empty values is a side effect.
	// Booleans are excepted: null to false is taken as a real change, since a new default of false looks like that.
	staysZero := p.Legacy && isZero(prior) && isZero(planned) && !f.valueType.Equals(cty.Bool)
	return becomesUnknown || staysZero
}

// innermostChanges lists the innermost fields, from f down, whose values the plan changes.
// A block that comes or goes as a whole is listed itself.
func (p updatePlan) innermostChanges(f *field) []*field {
	if !p.changes(f) {
		return nil
	}

	var changed []*field
	priorItem, plannedItem := firstItem(f.valueIn(p.prior)), firstItem(f.valueIn(p.state))
	if f.hasInnerFields() && !priorItem.IsNull() && isPresent(plannedItem) {
		for _, child := range f.children {
			changed = append(changed, p.innermostChanges(child)...)
		}
	}
	if len(changed) == 0 {
		return []*field{f}
	}
	return changed
}
