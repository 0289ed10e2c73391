package probe

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// probeCombinations looks for configurations that only the new release refuses, though it takes each of their values.
func (t *trial) probeCombinations() {
	if !t.canKeep(t.old.root) || t.sourceSettlesCombinations() {
		return
	}
	kept := where(t.shared, t.canKeep)
	groups := [][]*field{nil, where(kept, (*field).isNested)}
	for _, group := range partition(kept) {
		groups = slices.Concat(groups, [][]*field{group}, separations(where(group, isNearTheTop, (*field).isOptional)))
	}
	config := func(fields []*field) sample { return t.complete(fields...).sample(orUnknown(first)) }
	refused := func(fields []*field) bool {
		return len(t.new.validate(config(fields)).Errors) > 0 && len(t.old.validate(config(fields)).Errors) == 0
	}
	for _, group := range groups {
		if t.whyNoMoreValidation() == "" && len(t.new.validate(t.old.least(group...).sample(orUnknown(first))).Errors) > 0 && refused(group) {
			t.confirmCombination(shrink(group, refused))
		}
	}
}

// separations gives a few sets of fields, such that for any two fields one set has the first without the second.
func separations(fields []*field) (sets [][]*field) {
	for bit := 1; bit < len(fields); bit *= 2 {
		var halves [2][]*field
		for i, f := range fields {
			halves[i/bit%2] = append(halves[i/bit%2], f)
		}
		sets = append(sets, halves[:]...)
	}
	return sets
}

func (t *trial) confirmCombination(culprits []*field) {
	s := t.complete(culprits...)
	config := s.sample(orUnknown(first))
	refusal := t.new.again().validate(config)
	if len(refusal.Errors) == 0 || refusal.Hung || len(where(s, t.canKeep)) < len(s) || len(where(s, (*field).hidesItsBlock)) > 0 {
		return
	}
	at, change := append(culprits, t.old.root)[0], finding.Statement{Form: finding.CombinationRefused}
	lacking := where(t.new.mentioned(refusal.Errors[0]), func(f *field) bool { return !isIn(config)(f) })
	if len(culprits) > 1 {
		change = finding.Statement{Form: finding.NowConflicts, New: finding.Paths{Dotted: pathsOf(culprits[1:])}}
	} else if len(lacking) > 0 && isAboutTies(refusal.Errors[0]) {
		needed := finding.Paths{Dotted: pathsOf(lacking), IsAny: !wantsAll.MatchString(refusal.Said())}
		change = finding.Statement{Form: finding.NowNeeds, New: needed}
	}
	t.report(finding.ValueRefused, at, stating(change), t.configuration(config), refusal.Said())
}
