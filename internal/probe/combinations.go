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
	if !t.old.root.carriesOver() || t.sourceSettlesCombinations() {
		return
	}

	for _, fields := range t.combinationsToTry() {
		if !t.canStillValidate() {
			return
		}
		// Most combinations pass, which one call shows.
		if t.new.accepts(t.old.minimalSelection(fields...).sample(orUnknown(firstValue))) {
			continue
		}
		if t.onlyNewRefuses(fields) {
			t.confirmCombination(shrink(fields, t.onlyNewRefuses))
		}
	}
}

// combinationsToTry lists sets of fields to set together. It starts with none, and with all the blocks. Then comes each
// group without known conflicts, which shows a new conflict, and some parts of that group, which show a new need.
func (t *trial) combinationsToTry() [][]*field {
	fields := lists.Filter(t.sharedFields, (*field).carriesOver)
	combinations := [][]*field{nil, lists.Filter(fields, (*field).isNested)}

	for _, group := range splitByConflicts(fields) {
		optional := lists.Filter(group, func(f *field) bool { return f.isNearTheTop() && f.isOptional() })
		combinations = append(combinations, group)
		combinations = append(combinations, separatingSets(optional)...)
	}
	return combinations
}

// separatingSets returns a few sets of fields, such that for any two fields one set has the first without the second.
// It splits the fields by each bit of their index, so a, b, c and d give {a c}, {b d}, {a b} and {c d}.
func separatingSets(fields []*field) [][]*field {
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

// onlyNewRefuses reports whether the new release refuses a configuration with some fields, and the old one accepts it.
func (t *trial) onlyNewRefuses(fields []*field) bool {
	completeConfig := func() sample { return t.completeSelection(fields...).sample(orUnknown(firstValue)) }
	if t.new.accepts(completeConfig()) {
		return false
	}
	return t.old.accepts(completeConfig())
}

// confirmCombination reports the fields that only the new release refuses together, if another process does so too.
// culprits is empty if it refuses even the smallest configuration, and the finding is then at the subject itself.
func (t *trial) confirmCombination(culprits []*field) {
	s := t.completeSelection(culprits...)
	config := s.sample(orUnknown(firstValue))
	answer := t.new.recheck().validate(config)

	isRefused := len(answer.Errors) > 0 && !answer.Hung
	isFairTest := lists.All(s, (*field).carriesOver) && !slices.ContainsFunc(s, (*field).preventsValidation)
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
	if len(missing) > 0 && isAboutRelations(firstError) {
		needed := finding.Paths{Dotted: pathsOf(missing), IsAny: !demandsAllFields.MatchString(answer.Said())}
		return finding.Statement{Form: finding.NowNeeds, New: needed}
	}
	return finding.Statement{Form: finding.CombinationRefused}
}
