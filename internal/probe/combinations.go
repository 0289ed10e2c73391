package probe

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// probeCombinations looks for configurations that only the new release refuses, though it accepts each of their values.
// That happens when two fields now conflict, or when one now needs another.
func (t *trial) probeCombinations() {
	if !t.old.root.needsNoEditToUpgrade() || t.sourceSettlesCombinations() {
		return
	}

	for _, fields := range t.combinationsToTry() {
		if !t.canStillValidate() {
			return
		}
		// Most combinations pass, which one call shows.
		if t.new.accepts(t.old.minimalSelection(fields...).withValues(validOrUnknown)) {
			continue
		}
		if t.onlyNewRefuses(fields) {
			t.confirmCombination(shrink(fields, t.onlyNewRefuses))
		}
	}
}

// combinationsToTry lists sets of fields to set together, to find a combination that only the new release refuses. It
// starts with no field, and with all the blocks. Then comes each large group that the old release allows together,
// which fails if two of its fields now conflict. Parts of that group follow, which fail if a field now needs one that
// is left out.
func (t *trial) combinationsToTry() [][]*field {
	fields := lists.Filter(t.sharedFields, (*field).needsNoEditToUpgrade)
	combinations := [][]*field{nil, lists.Filter(fields, (*field).hasInnerFields)}

	for _, group := range splitByConflicts(fields) {
		// For any two optional fields, one part has the first without the second. To save calls, that is done only for
		// fields on the first two levels.
		optional := lists.Filter(group, func(f *field) bool { return f.isNearTheTop() && f.isOptional() })
		combinations = append(combinations, group)
		combinations = append(combinations, partsSeparatingEachPair(optional)...)
	}
	return combinations
}

// partsSeparatingEachPair returns a few sets of fields, such that for any two fields one set has the first without the
// second. It splits the fields by each bit of their index, so a, b, c and d give {a c}, {b d}, {a b} and {c d}.
func partsSeparatingEachPair(fields []*field) [][]*field {
	var sets [][]*field
	for bit := 1; bit < len(fields); bit *= 2 {
		var withoutBit, withBit []*field
		for i, f := range fields {
			if i&bit == 0 {
				withoutBit = append(withoutBit, f)
			} else {
				withBit = append(withBit, f)
			}
		}
		sets = append(sets, withoutBit, withBit)
	}
	return sets
}

// onlyNewRefuses reports whether the new release refuses the smallest valid configuration that sets the given fields,
// and the old one accepts it. A yes is only a suspicion, which is confirmed before it is reported.
func (t *trial) onlyNewRefuses(fields []*field) bool {
	config := t.smallestValidConfig(fields...)
	if t.new.accepts(config) {
		return false
	}

	// Each build corrects the configuration by the old release's errors, a limited number of times, and remembers what
	// it learnt. Usually this gives the same one again. If the first build ran out of corrections, this one carries on,
	// so that the suspicion is not dropped over a mistake of the probe's own.
	config = t.smallestValidConfig(fields...)
	return t.old.accepts(config)
}

// confirmCombination reports a finding on fields that only the new release refuses together, if another process of it
// does so too. culprits is the smallest such set. It is empty if even the smallest configuration is refused, and the
// finding is then at the subject itself.
func (t *trial) confirmCombination(culprits []*field) {
	s := t.smallestValidSelection(culprits...)
	config := s.withValues(validOrUnknown)
	answer := t.new.inOtherProcess().validate(config)

	isRefused := len(answer.Errors) > 0 && !answer.Hung
	// A refusal shows nothing if the schema already makes users edit these fields, or if a block went unvalidated.
	isFairTest := lists.All(s, (*field).needsNoEditToUpgrade) && !slices.ContainsFunc(s, (*field).leavesBlockUnvalidated)
	if !isRefused || !isFairTest {
		return
	}

	at := t.old.root
	if len(culprits) > 0 {
		at = culprits[0]
	}
	statement := t.describeCombination(culprits, config, answer)
	t.report(finding.ValueRefused, at, changeOf(statement), t.describeConfig(config), answer.Said())
}

// describeCombination states why the new release refuses a configuration: the first culprit now conflicts with
// the others, or it now needs fields that the error names. Failing both, it only says that the combination is refused.
func (t *trial) describeCombination(culprits []*field, config sample, answer tfplugin.Answer) finding.Statement {
	if len(culprits) > 1 {
		return finding.Statement{Form: finding.NowConflicts, New: finding.Paths{Dotted: pathsOf(culprits[1:])}}
	}

	firstError := answer.Errors[0]
	missing := lists.Reject(t.new.mentionedFields(firstError), config.has)
	if len(missing) > 0 && isAboutCombination(firstError) {
		needed := finding.Paths{Dotted: pathsOf(missing), IsAny: !demandsAllFields.MatchString(answer.Said())}
		return finding.Statement{Form: finding.NowNeeds, New: needed}
	}
	return finding.Statement{Form: finding.CombinationRefused}
}
