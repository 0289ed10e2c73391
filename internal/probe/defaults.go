package probe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// probeDefaults plans configurations that have blocks and nothing optional in them, which shows all their defaults at once.
func (t *trial) probeDefaults() {
	pending := where(t.shared, (*field).mayHaveDefault, (*field).isStored)
	try := func(blocks []*field, instead ...*field) bool {
		s := t.old.least(slices.Concat(blocks, instead)...)
		config := s.sample(first)
		before, after := t.old.create(config), t.new.create(config)
		if !before.ok() || !after.ok() {
			return false
		}
		pending = where(pending, func(f *field) bool {
			if !isIn(config)(f.parent) || isIn(config)(f) || !f.parent.isPlannedIn(before) || !f.parent.twin.isPlannedIn(after) {
				return true
			}
			// A default that replaces the resource has been told as that, and one inside another with that.
			if was, is := defaults(f, before, after); was == is || t.hasReported(finding.ReplacedOnUpgrade, f) || t.hasReported(finding.DefaultChanged, f) {
				t.settle(finding.OfDefaults, f)
			} else {
				t.confirmDefault(f, instead, was, is)
			}
			return false
		})
		return true
	}
	if t.canPlan() {
		try(nil)
		for _, group := range t.plannable {
			t.inParts(where(group, (*field).isNested), func(blocks []*field) bool { return try(blocks) })
		}
		for _, other := range t.alternatives() {
			try(nil, other)
		}
	}
	t.leave(finding.OfDefaults, cmp.Or(t.whyNoPlans, "no plan could be had that leaves it out"), pending...)
}

// mayHaveDefault picks the optional attributes. A block has no default of its own.
func (f *field) mayHaveDefault() bool {
	return f.isOptional() && f.twin.isOptional() && f.Terraform.Syntax != schema.Block && f.twin.Terraform.Syntax != schema.Block
}

func (f *field) isPlannedIn(plan outcome) bool {
	object := item(f.in(plan.state))
	return object.IsKnown() && !object.IsNull()
}

// defaults is what each plan gives an attribute that was left out, as text. It is empty for no default.
func defaults(f *field, before, after outcome) (was, is string) {
	if f.nested {
		// An attribute that only one release has is no change to the default.
		old, now := sample{}, sample{}
		for _, inner := range where(f.withAllInside(), (*field).hasTwin) {
			old.note(inner.path, inner.in(before.state))
			now.note(inner.path, inner.twin.in(after.state))
		}
		return f.showIfSet(old), f.showIfSet(now)
	}
	written := func(value cty.Value) string {
		// SDKv2 turns null into the zero value in some places, and the zero value into null in others.
		if value.IsNull() || (before.Legacy || after.Legacy) && isZero(value) {
			return ""
		}
		return literal(value)
	}
	if was, is = written(f.in(before.state)), written(f.twin.in(after.state)); was != is {
		// A zero value that another takes the place of was a default all the same.
		was, is = cmp.Or(was, zeroDefault(f.in(before.state))), cmp.Or(is, zeroDefault(f.twin.in(after.state)))
	}
	return was, is
}

// note sets a value that a plan has, unless that says nothing.
func (s sample) note(path string, value cty.Value) {
	if one := item(value); one.IsKnown() && !one.IsNull() {
		s[path] = value
	}
}

func (f *field) showIfSet(s sample) string {
	if !isIn(s)(f) {
		return ""
	}
	return f.show(s)
}

func zeroDefault(value cty.Value) string {
	if slices.ContainsFunc([]cty.Value{cty.Zero, cty.False}, value.RawEquals) {
		return literal(value)
	}
	return ""
}

// confirmDefault asks again, with other values and in other processes, for just the attribute's block and what is
// set in its stead. A default that comes from another attribute, the clock or the home folder then differs.
func (t *trial) confirmDefault(f *field, instead []*field, was, is string) {
	s := t.complete(f.parent)
	if slices.Contains(s, f) {
		s = t.complete(append(instead, f.parent)...)
	}
	before, after := t.old.again().create(s.sample(varied)), t.new.again().create(s.sample(varied))
	if !before.ok() || !after.ok() || slices.Contains(s, f) || !t.bothTake(s.sample(orUnknown(varied))) {
		t.leave(finding.OfDefaults, "it seems to have changed, but no valid configuration showed that", f)
	} else if wasAgain, isAgain := defaults(f, before, after); wasAgain != was || isAgain != is {
		t.leave(finding.OfDefaults, "it depends on other values, or on the run", f)
	} else {
		t.settle(finding.OfDefaults, f)
		t.report(finding.DefaultChanged, f, stating(finding.DefaultChange(was, is)), t.configuration(s.sample(varied)),
			fmt.Sprintf("plans %s = %s, where the old release plans %[1]s = %[3]s", f.Name, after.planned(f.twin), before.planned(f)))
	}
}
