package probe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// probeDefaults looks for optional attributes whose default has changed. It plans configurations that have blocks and
// nothing optional in them, which shows all the defaults in those blocks at once.
func (t *trial) probeDefaults() {
	search := defaultsSearch{trial: t, pending: lists.Filter(t.sharedFields, (*field).mayHaveDefault)}
	if t.canPlan() {
		search.run()
	}

	reason := cmp.Or(t.whyNoPlans, "no plan could be had that leaves it out")
	t.markUndetermined(finding.OfDefaults, reason, search.pending...)
}

// mayHaveDefault reports whether a shared field is a stored attribute that is optional in both releases.
// A block has no default of its own.
func (f *field) mayHaveDefault() bool {
	isOptionalAttribute := func(f *field) bool { return f.isOptional() && !f.isBlock() }
	return isOptionalAttribute(f) && isOptionalAttribute(f.counterpart) && f.isKeptInState()
}

// defaultsSearch is the state of probeDefaults.
type defaultsSearch struct {
	trial *trial
	// pending lists the attributes whose defaults no plan has shown yet.
	pending []*field
}

// run looks for changed defaults by planning configurations that leave optional attributes out. It plans the smallest
// one, and then those with blocks, which show the defaults inside them. If one of "content" and "source" is required,
// all of those set content, which hides its default. So it ends with configurations that set the alternative, source.
func (d *defaultsSearch) run() {
	t := d.trial
	var noBlocks, noAlternatives []*field
	d.compareDefaults(noBlocks, noAlternatives)

	for _, group := range t.plannableGroups {
		blocks := lists.Filter(group, (*field).hasInnerFields)
		t.tryTogetherThenInHalves(blocks, func(part []*field) bool { return d.compareDefaults(part, noAlternatives) })
	}
	for _, alternative := range t.alternatives() {
		d.compareDefaults(noBlocks, []*field{alternative})
	}
}

// compareDefaults has both releases plan a configuration that sets only the given fields and what those require, and
// reports whether both plans succeeded. blocks are set to show the defaults inside them. alternatives stand in for
// attributes that would otherwise have to be set. Each pending attribute whose default the plans show stops being
// pending, and a default that differs goes on to be confirmed.
func (d *defaultsSearch) compareDefaults(blocks, alternatives []*field) bool {
	t := d.trial
	config := t.old.minimalSelection(slices.Concat(blocks, alternatives)...).withValues(firstValidValue)
	oldPlan := t.old.planCreate(config)
	newPlan := t.new.planCreate(config)
	if !oldPlan.ok() || !newPlan.ok() {
		return false
	}

	var stillPending []*field
	for _, f := range d.pending {
		// A default shows only if the attribute's block is set without it, and both plans have that block.
		isLeftOut := config.has(f.parent) && !config.has(f)
		isDefaultShown := isLeftOut && f.parent.hasItemIn(oldPlan) && f.parent.counterpart.hasItemIn(newPlan)
		if !isDefaultShown {
			stillPending = append(stillPending, f)
			continue
		}

		defaults := defaultsOf(f, oldPlan, newPlan)
		if defaults.old == defaults.new || t.hasReportedDefault(f) {
			t.markDetermined(finding.OfDefaults, f)
		} else {
			t.confirmDefault(f, alternatives, defaults)
		}
	}
	d.pending = stillPending
	return true
}

// hasReportedDefault reports whether a finding at an attribute, or at a field around it, already covers a change to its
// default. A new default that makes the upgrade replace the resource is covered by the finding on that replacement.
func (t *trial) hasReportedDefault(f *field) bool {
	return t.hasReported(finding.ReplacedOnUpgrade, f) || t.hasReported(finding.DefaultChanged, f)
}

// hasItemIn reports whether a plan holds a known object for a block or an attribute of objects, so that the planned
// values of the fields inside it can be read.
func (f *field) hasItemIn(plan stateAnswer) bool { return isPresent(firstItem(f.valueIn(plan.state))) }

// defaultPair is an attribute's default in each release, as text. An empty text stands for no default.
type defaultPair struct{ old, new string }

// defaultsOf returns what each release's plan gives an attribute that the configuration left out.
func defaultsOf(f *field, oldPlan, newPlan stateAnswer) defaultPair {
	if f.hasInnerFields() {
		return nestedDefaultsOf(f, oldPlan, newPlan)
	}

	// SDKv2 turns null into the zero value in some places, and the zero value into null in others.
	isZeroLikeNull := oldPlan.Legacy || newPlan.Legacy
	format := func(value cty.Value) string {
		if value.IsNull() || isZeroLikeNull && isZero(value) {
			return ""
		}
		return literal(value)
	}

	oldValue := f.valueIn(oldPlan.state)
	newValue := f.counterpart.valueIn(newPlan.state)
	defaults := defaultPair{old: format(oldValue), new: format(newValue)}
	if defaults.old != defaults.new {
		// A zero value that another takes the place of was a default all the same.
		defaults.old = cmp.Or(defaults.old, formatZeroOrFalse(oldValue))
		defaults.new = cmp.Or(defaults.new, formatZeroOrFalse(newValue))
	}
	return defaults
}

// formatZeroOrFalse writes the values 0 and false, and returns "" for any other.
func formatZeroOrFalse(value cty.Value) string {
	if value.RawEquals(cty.Zero) || value.RawEquals(cty.False) {
		return literal(value)
	}
	return ""
}

// nestedDefaultsOf is defaultsOf for an attribute of objects. It looks only at the fields inside that both releases have,
// since one that was added or removed is no change to the default.
func nestedDefaultsOf(f *field, oldPlan, newPlan stateAnswer) defaultPair {
	oldValues, newValues := sample{}, sample{}
	for _, inner := range lists.Filter(f.withDescendants(), (*field).hasCounterpart) {
		oldValues.setIfPresent(inner.path, inner.valueIn(oldPlan.state))
		newValues.setIfPresent(inner.path, inner.counterpart.valueIn(newPlan.state))
	}
	return defaultPair{old: f.formatIfSet(oldValues), new: f.formatIfSet(newValues)}
}

// setIfPresent puts a planned value into the sample, unless it is unknown, null or an empty collection.
func (s sample) setIfPresent(path string, value cty.Value) {
	if isPresent(firstItem(value)) {
		s[path] = value
	}
}

// formatIfSet writes what a sample sets inside a field, such as `{ port = 1 }`. It returns "", which stands for no
// default, if the sample does not set the field at all.
func (f *field) formatIfSet(s sample) string {
	if !s.has(f) {
		return ""
	}
	return f.format(s)
}

// confirmDefault reports a finding on an attribute's default if the suspected old and new defaults show again, with
// other values around it and in other processes. A default that comes from another attribute, the clock or the home
// folder then differs, and is left undetermined. alternatives are fields that can be set in the attribute's place,
// where one of several is required.
func (t *trial) confirmDefault(f *field, alternatives []*field, suspected defaultPair) {
	// The default shows only in a configuration that has the attribute's block and not the attribute.
	s := t.smallestValidSelection(f.parent)
	if slices.Contains(s, f) {
		s = t.smallestValidSelection(slices.Concat(alternatives, []*field{f.parent})...)
	}
	// Each value that the probe made up is exchanged for another than the first try had. Real values are kept.
	config := s.withValues(variedIfInvented)
	oldPlan := t.old.inOtherProcess().planCreate(config)
	newPlan := t.new.inOtherProcess().planCreate(config)

	isDefaultShown := oldPlan.ok() && newPlan.ok() && !slices.Contains(s, f)
	// A provider may plan a configuration that it would not validate, and no user can have one of those. Where no valid
	// value was found for an attribute, the plan had a guess. That is left unknown here, so that it causes no error.
	configToValidate := s.withValues(variedOrUnknown)
	if !isDefaultShown || !t.bothAccept(configToValidate) {
		t.markUndetermined(finding.OfDefaults, "it seems to have changed, but no valid configuration showed that", f)
		return
	}
	if defaultsOf(f, oldPlan, newPlan) != suspected {
		t.markUndetermined(finding.OfDefaults, "it depends on other values, or on the run", f)
		return
	}

	t.markDetermined(finding.OfDefaults, f)
	change := changeOf(finding.DefaultChange(suspected.old, suspected.new))
	answer := fmt.Sprintf("plans %s = %s, where the old release plans %s = %s",
		f.Name, newPlan.formatPlanned(f.counterpart), f.Name, oldPlan.formatPlanned(f))
	t.report(finding.DefaultChanged, f, change, t.describeConfig(config), answer)
}
