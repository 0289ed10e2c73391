package probe

import (
	"cmp"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// edit is a kind of change that users make to a field.
type edit struct {
	// when, unless empty, is the finding's remark on the edit that forces the replacement.
	when  finding.Form
	takes func(*field) bool
	// between gives the configurations before and after the edit, from one that has the fields.
	between func(config sample, fields []*field) (from, to sample)
}

func changing(config sample, fields []*field) (from, to sample) {
	return config.with(selection(fields).sample(first)), config.with(selection(fields).sample(second))
}

func setting(config sample, fields []*field) (from, to sample) {
	return config.without(fields...), config
}

func undoing(between func(sample, []*field) (sample, sample)) func(sample, []*field) (sample, sample) {
	return func(config sample, fields []*field) (from, to sample) {
		to, from = between(config, fields)
		return from, to
	}
}

func hasTwoValues(f *field) bool { return len(f.accepted) > 1 }

// isNearTheTop picks the fields that get more than one plan. A plan costs as much as it has fields, and
// conditions on replacement are seldom found deep down.
func isNearTheTop(f *field) bool { return f.depth <= 2 }

var edits = []edit{
	{"", hasTwoValues, changing},
	{finding.WhenFirstSet, func(f *field) bool { return f.isLeaf() && f.isOptional() && (isNearTheTop(f) || !hasTwoValues(f)) }, setting},
	{finding.WhenAdded, func(f *field) bool { return f.nested && f.isOptional() && isNearTheTop(f) }, setting},
	{finding.ForSomeChanges, func(f *field) bool { return hasTwoValues(f) && isNearTheTop(f) }, undoing(changing)},
	{finding.WhenRemoved, func(f *field) bool { return f.isLeaf() && f.isOptional() && isNearTheTop(f) }, undoing(setting)},
}

// edited plans a change to an object that the same release has made.
func (s side) edited(from, to sample, valueOf func(*field) cty.Value) change {
	created := s.create(from)
	if !created.ok() {
		return change{outcome: created}
	}
	return s.update(s.applied(created, valueOf), to)
}

// editTogether makes an edit to many fields at once, and then alone to each that the new release names.
// It gives the fields whose change showed in the plan, since one that the provider suppresses says nothing.
func (t *trial) editTogether(e edit, around selection, fields []*field) (shown []*field, planned bool) {
	from, to := e.between(around.sample(first), fields)
	created := t.old.create(from)
	if !created.ok() {
		return nil, false
	}
	var after change
	plan := func() bool {
		// An upgrade is far cheaper than a second plan.
		if upgraded := t.new.upgrade(t.old.applied(created, first)); upgraded.ok() {
			after = t.new.update(upgraded.object(), to)
		} else {
			after = t.new.edited(from, to, first)
		}
		return after.ok()
	}
	if !plan() && !t.repairID(after, plan) {
		return nil, false
	}
	before := sync.OnceValue(func() change { return t.old.edited(from, to, first) })
	for _, f := range where(fields, func(f *field) bool { return after.replacedFor(f.twin) != nil }) {
		// In the old release, another of the fields may be what makes this one replace.
		if isNearTheTop(f) && e.when == "" || before().replacedFor(f) == nil {
			t.confirmReplacement(e, f)
		}
	}
	return where(fields, func(f *field) bool { return after.alters(f.twin) }), true
}

func (t *trial) probeReplacement() {
	fields := where(t.shared, (*field).isStored, (*field).isLeaf)
	known := map[*field]bool{}
	for _, group := range t.plannable {
		for _, e := range edits {
			edited := where(group, (*field).isStored, e.takes)
			t.inParts(edited, func(part []*field) bool {
				around := part
				if e.when == "" && len(part) == len(edited) {
					around = group // That has been planned already.
				}
				shown, planned := t.editTogether(e, t.old.least(around...), part)
				for _, f := range shown {
					known[f] = true
				}
				return planned
			})
		}
	}
	t.probeSideEffects(where(fields, isNearTheTop, hasTwoValues, func(f *field) bool { return known[f] }))
	for _, f := range fields {
		switch {
		case t.isLeft(finding.OfReplacement, f):
		case known[f]:
			t.settle(finding.OfReplacement, f)
		case t.canPlan() && !f.isUsable():
			t.leave(finding.OfReplacement, noValue, f)
		default:
			t.leave(finding.OfReplacement, cmp.Or(t.whyNoPlans, "no plan showed a change to it"), f)
		}
	}
}

// probeSideEffects changes one attribute that the old release updates in place, with the others left out.
// Any update makes computed values unknown, and one that is not kept from the state can then replace the resource.
func (t *trial) probeSideEffects(fields []*field) {
	const mostTries = 8
	// Required attributes are the likeliest to replace by themselves.
	for _, f := range slices.Concat(where(fields, (*field).isOptional), where(fields, (*field).isAlwaysSet))[:min(len(fields), mostTries)] {
		from, to := changing(t.old.least(f).sample(first), []*field{f})
		if was := t.old.edited(from, to, first); was.ok() && len(was.replacing) == 0 && was.alters(f) {
			t.confirmReplacement(edits[0], f)
			return
		}
	}
}

// confirmReplacement makes an edit to one field, twice, with other values around it and in other processes the second time.
func (t *trial) confirmReplacement(e edit, f *field) {
	if t.hasReported(finding.ReplacementForced, f) {
		return
	}
	alone := []*field{f}
	onlyNewReplaces := func(before, after side, s selection, valueOf func(*field) cty.Value) (change, bool) {
		from, to := e.between(s.sample(valueOf), alone)
		was := before.edited(from, to, valueOf)
		if !was.ok() || len(was.replacing) > 0 || !was.alters(f) {
			return change{}, false
		}
		is, control := after.edited(from, to, valueOf), after.edited(from, from, valueOf)
		is.replacing = where(is.replacing, func(named *field) bool { return !slices.Contains(control.replacing, named) })
		return is, is.ok() && control.ok() && len(is.replacing) > 0
	}
	if _, replaces := onlyNewReplaces(t.old, t.new, t.old.least(f), first); !replaces {
		return
	}
	s := t.complete(f)
	is, replaces := onlyNewReplaces(t.old.again(), t.new.again(), s, varied)
	if from, to := e.between(s.sample(orUnknown(varied)), alone); !replaces || !t.bothTake(from) || !t.bothTake(to) {
		t.leave(finding.OfReplacement, "it seems to force replacement now, but no valid configuration showed that twice", f)
		return
	}
	from, _ := e.between(s.sample(varied), alone)
	at, when, answer := f, e.when, is.account(f.twin)
	if named := is.replacedFor(f.twin); named == nil {
		at, when = is.replacing[0], finding.WhenOtherChanges
		answer = is.account(at) + " when " + f.path + " changes"
	} else if !is.Legacy {
		// The plugin framework names the block that has the mark. SDKv2 names a set for whatever is in it.
		at = named
	}
	var change finding.Change
	if when != "" {
		change.Remarks = []finding.Statement{{Form: when}}
	}
	t.report(finding.ReplacementForced, at, change, t.configuration(from), answer+"; the old release updates it in place")
}
