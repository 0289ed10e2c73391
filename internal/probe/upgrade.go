package probe

import (
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// probeUpgrade hands the new release states that the old one could have written.
func (t *trial) probeUpgrade() {
	if t.new.version < t.old.version {
		t.leave(finding.OfUpgrade, "its state version was lowered", t.old.root)
		return
	}
	t.settle(finding.OfUpgrade, t.old.root)
	if stored := where(t.within, (*field).isStored); t.tryFull(stored, first) && t.tryFull(stored, second) && t.canPlan() {
		// Only a plan tells what is null in a state, since defaults are not.
		t.tryPlanned()
	}
	t.probeID()
	t.probeIdentity()
}

// state is a sample with the id, the required fields and some others.
func (t *trial) state(fields []*field, valueOf func(*field) cty.Value) sample {
	if id := t.old.id(); id != nil {
		fields = append(slices.Clip(fields), id)
	}
	return t.old.least(fields...).sample(t.stored(valueOf))
}

func (s side) upgradeSample(state sample) outcome {
	return s.upgrade(object{state: s.trial.old.root.valueFrom(state, first)})
}

// tryFull upgrades a state that has all the fields, and reports whether that went well.
func (t *trial) tryFull(fields []*field, valueOf func(*field) cty.Value) bool {
	const mostRepairs = 6
	for range mostRepairs {
		failure := t.new.upgradeSample(t.state(fields, valueOf))
		if failure.ok() {
			return true
		}
		// A smaller state may fail for another reason, such as the lack of what every real one has.
		culprits := shrink(fields, func(some []*field) bool { return failAlike(t.new.upgradeSample(t.state(some, valueOf)), failure) })
		if t.new.upgradeSample(t.state(culprits, valueOf)).ok() {
			culprits = fields // Its words differ from one try to the next.
		}
		state := t.state(culprits, valueOf)
		if rivals := where(culprits, func(f *field) bool { return len(where(f.rivals, isIn(state))) > 0 }); len(rivals) > 0 {
			fields = where(fields, func(f *field) bool { return !rivals[0].holds(f) })
			continue
		}
		again := func() outcome { return t.new.upgradeSample(t.state(culprits, valueOf)) }
		if !t.repair(where(t.old.fields, isIn(state)), failure.Said(), func() bool { return again().ok() }) && !t.repairIDByTemplate(again) {
			built := func(s sample) object { return object{state: t.old.root.valueFrom(s, first)} }
			t.judge(built(state), state, culprits, wholeState{built(t.state(fields, valueOf)), built(t.state(fields, lengthened(valueOf)))})
			return false
		}
	}
	t.leave(finding.OfUpgrade, "the upgrader refuses too many invented values", t.old.root)
	return false
}

var variableText = regexp.MustCompile(`0x[0-9a-f]+|\d+`)

func failAlike(a, b outcome) bool {
	return !a.ok() && variableText.ReplaceAllString(a.Said(), "") == variableText.ReplaceAllString(b.Said(), "")
}

// tryPlanned upgrades the state of the smallest configuration, in which most is null or empty.
func (t *trial) tryPlanned() {
	config := t.old.least().sample(first)
	created := t.old.create(config)
	if !created.ok() {
		return
	}
	state := t.old.applied(created, first)
	// A block that the plan left unknown is empty only for want of anything better.
	isEmptied := func(f *field) bool { return f.nested && f.settable && !f.in(created.state).IsKnown() }
	switch failure := t.new.upgrade(state); {
	case failure.ok():
	case slices.ContainsFunc(t.old.fields, isEmptied):
		t.leave(finding.OfUpgrade, "it fails where computed blocks are empty: "+failure.Said(), t.old.root)
	default:
		t.judge(state, config, nil, wholeState{state, t.old.applied(created, lengthened(first))})
	}
}

// judge reports a state that fails, unless the probe may have caused that.
func (t *trial) judge(state object, shown sample, culprits []*field, whole wholeState) {
	failure := t.new.again().upgrade(state)
	doubt := t.doubt(failure, shown, whole)
	if control := t.old.again().upgrade(state); !control.ok() && !failure.Hung {
		doubt = "the old release refuses the invented state: " + control.Said()
	}
	if doubt != "" {
		t.leave(finding.OfUpgrade, doubt, t.old.root)
		return
	}
	var change finding.Change
	if failure.Crashed {
		change.Form = finding.UpgraderCrashes
	}
	if len(culprits) > 0 {
		change.Remarks = []finding.Statement{{Form: finding.IfStateHas, About: finding.Paths{Dotted: pathsOf(culprits), Shown: 3}}}
	}
	t.report(finding.StateUpgradeFails, t.old.root, change, "state "+t.old.root.show(shown), failure.Said())
}
