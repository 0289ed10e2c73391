package probe

import "github.com/schemarelease/schemarelease/internal/finding"

// edit is a kind of change that users make to a field, and that may force a replacement.
type edit struct {
	// isValueChange marks the most common edit, valueChange, on which the probe spends more calls.
	isValueChange bool
	// remark, unless empty, is what a finding says of the edit, such as "when it is first set".
	remark finding.Form
	// appliesTo picks the fields that the edit is tried on.
	appliesTo func(*field) bool
	// configs returns the configurations before and after the edit of some fields, from one that sets them.
	configs func(config sample, fields []*field) (from, to sample)
}

// valueChange is the most common edit, which gives a leaf another value. A finding on it needs no remark.
var valueChange = edit{isValueChange: true, appliesTo: (*field).hasTwoValidValues, configs: firstToSecondValue}

// edits lists the edits in the order in which they are tried. A leaf that is not near the top gets only one:
// its value is changed or, if it lacks two valid values, it is set.
var edits = []edit{
	valueChange,
	{
		remark: finding.WhenFirstSet,
		appliesTo: func(f *field) bool {
			return f.isLeaf() && f.isOptional() && (f.isNearTheTop() || !f.hasTwoValidValues())
		},
		configs: unsetToSet,
	},
	{
		remark:    finding.WhenAdded,
		appliesTo: func(f *field) bool { return f.hasInnerFields() && f.isOptional() && f.isNearTheTop() },
		configs:   unsetToSet,
	},
	{
		remark:    finding.ForSomeChanges,
		appliesTo: func(f *field) bool { return f.hasTwoValidValues() && f.isNearTheTop() },
		configs:   secondToFirstValue,
	},
	{
		remark:    finding.WhenRemoved,
		appliesTo: func(f *field) bool { return f.isLeaf() && f.isOptional() && f.isNearTheTop() },
		configs:   setToUnset,
	},
}

// firstToSecondValue returns the configurations before and after a user changes some attributes, each from the first
// value that both releases accept to the second. All else is as in config.
func firstToSecondValue(config sample, leaves []*field) (from, to sample) {
	from = config.with(selection(leaves).withValues(firstValidValue))
	to = config.with(selection(leaves).withValues(secondValidValue))
	return from, to
}

// secondToFirstValue returns the configurations before and after a user changes some attributes, each from its second
// valid value to its first. Both directions are tried, since a provider may replace only in one, as when a size
// shrinks.
func secondToFirstValue(config sample, leaves []*field) (from, to sample) {
	withFirst, withSecond := firstToSecondValue(config, leaves)
	return withSecond, withFirst
}

// unsetToSet returns the configurations before and after a user adds some fields. config is the one that has them.
func unsetToSet(config sample, fields []*field) (from, to sample) {
	return config.without(fields...), config
}

// setToUnset returns the configurations before and after a user removes some fields. config is the one that has them.
func setToUnset(config sample, fields []*field) (from, to sample) {
	return config, config.without(fields...)
}

// planEdit plans the step from one configuration to another, for an object that the same release has created.
// valueOf gives that object's computed values. If the creation cannot be planned, the result has that error.
func (s side) planEdit(from, to sample, valueOf valueSource) updatePlan {
	created := s.planCreate(from)
	if !created.ok() {
		return updatePlan{stateAnswer: created}
	}
	return s.planUpdate(s.simulateApply(created, valueOf), to)
}
