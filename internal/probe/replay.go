package probe

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// replay is one configuration, applied under the old release and planned under the new.
type replay struct {
	change
	config sample
	// stored is the old release's state.
	stored object
	// obstacle says why it got no further.
	obstacle string
	// causes are the fields that replace the object. Those in doubt do so with a value that the probe invented.
	causes, inDoubt []*field
}

func (t *trial) replay(before, after side, s selection, valueOf func(*field) cty.Value) replay {
	r := replay{config: s.sample(valueOf)}
	created := before.create(r.config)
	if !created.ok() {
		r.obstacle = "the old release does not plan it: " + created.Said()
		return r
	}
	r.stored = before.applied(created, valueOf)
	upgraded := after.upgrade(r.stored)
	if !upgraded.ok() {
		r.obstacle = "its state was not upgraded: " + upgraded.Said()
		return r
	}
	if r.change = after.update(upgraded.object(), r.config); !r.ok() {
		r.obstacle = "the new release does not plan it: " + r.Said()
	}
	if len(r.replacing) == 0 {
		return r
	}
	if control := before.update(r.stored, r.config); !control.ok() || len(control.replacing) > 0 {
		r.obstacle = "the old release does not keep the invented state either"
		return r
	}
	for _, named := range r.replacing {
		if named.Terraform.WriteOnly {
			r.causes = append(r.causes, named)
		}
		for _, f := range r.altered(named) {
			if t.isInDoubt(f, created, r.change) {
				r.inDoubt = append(r.inDoubt, f)
			} else {
				r.causes = append(r.causes, f)
			}
		}
	}
	return r
}

// isInDoubt reports whether a field may replace the object only because of the state that the probe invented.
func (t *trial) isInDoubt(f *field, created outcome, c change) bool {
	was, is := f.in(c.prior), f.in(c.state)
	wasInvented := !t.old.nearest(f).in(created.state).IsKnown()
	// Any other difference makes a computed value unknown, and SDKv2 turns null into "" inside sets.
	isSideEffect := f.Terraform.Computed && !is.IsWhollyKnown() || c.Legacy && isZero(was) && isZero(is) && !f.valueType.Equals(cty.Bool)
	return wasInvented || isSideEffect
}

// nearest is the field at another body's field's path or, without one, the innermost that is around that.
func (b *body) nearest(other *field) *field {
	for b.byPath[other.path] == nil {
		other = other.parent
	}
	return b.byPath[other.path]
}

// altered lists the innermost fields, from one down, whose values a plan changes.
func (c change) altered(f *field) (fields []*field) {
	if !c.alters(f) {
		return nil
	}
	if was, is := item(f.in(c.prior)), item(f.in(c.state)); f.nested && !was.IsNull() && is.IsKnown() && !is.IsNull() {
		for _, child := range f.children {
			fields = append(fields, c.altered(child)...)
		}
	}
	if len(fields) == 0 {
		return []*field{f}
	}
	return fields
}

// probeReplay looks for configurations that are replaced by the upgrade alone.
func (t *trial) probeReplay() {
	if !t.canKeep(t.old.root) {
		t.leave(finding.OfReplay, "its configuration has to change", t.old.root)
		return
	}
	smallest := func() replay { return t.replay(t.old, t.new, t.old.least(), first) }
	computed := where(t.within, func(f *field) bool { return f.Terraform.Computed && len(f.accepted) == 0 })
	if r := smallest(); r.obstacle != "" && (r.ok() || r.Crashed || !t.repair(computed, r.Said(), func() bool { return smallest().obstacle == "" })) {
		t.leave(finding.OfReplay, r.obstacle, t.old.root)
		t.noteIfOnlyOldPlans(t.old.least(), r)
		return
	}
	t.settle(finding.OfReplay, t.old.root)
	var seen []*field
	try := func(fields []*field) bool {
		s := t.old.least(fields...)
		r := t.replay(t.old, t.new, s, first)
		for _, f := range r.causes {
			if !slices.Contains(seen, f) {
				seen = append(seen, f)
				t.confirmReplay(f, fields)
			}
		}
		t.noteIfOnlyOldPlans(s, r)
		if len(r.causes) == 0 && len(r.inDoubt) > 0 {
			t.leave(finding.OfReplay, "it is replaced for "+r.inDoubt[0].path+", whose stored value was invented", t.old.root)
		}
		return r.obstacle == ""
	}
	try(nil)
	for _, other := range where(t.alternatives(), t.canKeep) {
		try([]*field{other})
	}
	for _, group := range t.plannable {
		kept := where(group, t.canKeep)
		t.inParts(where(kept, (*field).isNested), try)
		t.inParts(kept, try)
	}
}

func (t *trial) noteIfOnlyOldPlans(s selection, r replay) {
	if !r.ok() && t.old.update(r.stored, r.config).ok() {
		t.noteNewFailure(s, r.outcome)
	}
}

// confirmReplay finds the smallest valid configuration that a field replaces, and tries it again with other values.
func (t *trial) confirmReplay(cause *field, fields []*field) {
	s := t.complete(shrink(fields, func(some []*field) bool {
		return slices.Contains(t.replay(t.old, t.new, t.old.least(some...), first).causes, cause)
	})...)
	r := t.replay(t.old, t.new, s, first)
	switch {
	case !slices.Contains(r.causes, cause) || !slices.Contains(t.replay(t.old.again(), t.new.again(), s, varied).causes, cause):
		t.leave(finding.OfReplay, "it is replaced for "+cause.path+" with some invented values, and not with others", t.old.root)
	case cause.isLeaf() && t.followsOutputs(cause, s, r):
		t.leave(finding.OfReplay, "it is replaced for "+cause.path+", whose value comes from one that was invented", t.old.root)
	case t.mayHaveStored(cause, r):
		t.leave(finding.OfReplay, "it is replaced for "+cause.path+", unless a refresh has stored the new value, which the old release allows", t.old.root)
	case !t.bothTake(s.sample(orUnknown(first))) || len(where(s, (*field).hidesItsBlock)) > 0:
		t.leave(finding.OfReplay, "it is replaced for "+cause.path+", but only in a configuration that is not valid", t.old.root)
	case t.old.byPath[cause.path] == nil && cause.depth == 1 && t.old.release.hasSettings():
		// A real plan follows a refresh, and providers nearly always read a new top-level attribute from their service.
		// One without settings has no service, and an attribute can get into a shared block without anyone writing code for it.
		t.report(finding.ReplacingInputAdded, cause, stating(finding.Statement{Form: finding.DefaultReplaces}), t.configuration(r.config), r.account(cause))
	default:
		t.reportReplacedOnUpgrade(cause, r)
	}
}

// reportReplacedOnUpgrade reports a field for which the upgrade alone replaces the resource.
func (t *trial) reportReplacedOnUpgrade(cause *field, r replay) {
	found := t.newFinding(finding.ReplacedOnUpgrade, cause, finding.Change{}, t.configuration(r.config), r.account(cause))
	if isIn(r.config)(cause) {
		found.Evidence.Concerns = finding.WhoSetsIt
	}

	// A real plan follows a refresh. Read has code for an attribute that the old release had, and may store the new
	// value. It cannot if the provider has no service to read from, or if the value is never stored.
	isReadFromService := t.old.byPath[cause.path] != nil && t.old.release.hasSettings() && !cause.Terraform.WriteOnly
	if isReadFromService {
		found.Severity = finding.Risky
		found.Change.Remarks = []finding.Statement{{Form: finding.UnlessRefreshed}}
	}
	t.add(found)
}

// followsOutputs reports whether a leaf's upgraded or planned value changes when only the invented outputs do,
// as where an upgrader takes it from the id.
func (t *trial) followsOutputs(cause *field, s selection, r replay) bool {
	other := t.replay(t.old, t.new, s, func(f *field) cty.Value {
		if slices.Contains(s, f) {
			return first(f)
		}
		return varied(f)
	})
	return other.obstacle == "" && other.account(cause) != r.account(cause)
}

// mayHaveStored reports whether the old release would have kept the value that the new one plans for a leaf that the
// configuration leaves out. A refresh, which the probe never makes, may then have put it in every user's state.
func (t *trial) mayHaveStored(cause *field, r replay) bool {
	f := cause.twin
	if f == nil || f.nested || isIn(r.config)(f) {
		return false
	}
	refreshed := t.old.create(r.config.with(sample{f.path: cause.in(r.state)}))
	if !refreshed.ok() {
		return false
	}
	kept := t.old.update(t.old.applied(refreshed, first), r.config)
	return kept.ok() && !kept.alters(f) && f.in(kept.prior).RawEquals(cause.in(r.state))
}

// account tells how a plan changes the field that it replaces the object for.
func (c change) account(f *field) string {
	if f.Terraform.WriteOnly {
		return "plans to replace it for the write-only " + f.path
	}
	return "plans to replace it: " + cmp.Or(f.path, "the object") + " goes from " + literal(f.in(c.prior)) + " to " + c.planned(f)
}
