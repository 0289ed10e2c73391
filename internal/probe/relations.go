package probe

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// This file learns from the old release's errors which fields conflict, and which need each other.

// conflictsAndNeeds are a field's rules about other fields, such as ConflictsWith, RequiredWith and ExactlyOneOf.
// No schema shows them.
type conflictsAndNeeds struct {
	// needs has lists of fields. Where this field is set, at least one of each list has to be.
	needs [][]*field
	// conflicts lists the fields that may not be set beside this one.
	conflicts []*field
}

// maxCorrections bounds how often a sample is corrected by what its errors taught, and sent again.
const maxCorrections = 8

// combinationPhrases are found in the SDKs' errors about which fields go together.
// Some lack their first letter, so that they match it in either case.
var combinationPhrases = []string{
	"conflicts with", "be specified", "be configured", "be provided", "specified when", "is required", "as required",
	"xactly one of", "xactly 1 of", "t least 1 element", "t least 1 item", `t least 1 "`,
}

// demandsAllFields matches an error which says that all the fields that it names have to be set, and not just one.
var demandsAllFields = lazyregexp.New(`all of |must be specified when|must be configured together`)

// isAboutCombination reports whether an error is about which fields go together, such as `"a": conflicts with b`, and
// not about a value.
func isAboutCombination(diagnostic tfplugin.Error) bool {
	isInText := func(phrase string) bool { return strings.Contains(diagnostic.Text, phrase) }
	return slices.ContainsFunc(combinationPhrases, isInText)
}

// learnConflictsAndNeeds records what a provider's errors for a configuration tell of fields that conflict or need each
// other, so that later samples can obey that. It reports whether any of it was new, in which case a corrected
// configuration is worth sending.
func (b *body) learnConflictsAndNeeds(answer tfplugin.Answer, config sample) bool {
	hasLearnt := false
	for _, diagnostic := range answer.Errors {
		isNew := b.learnConflictOrNeed(diagnostic, config)
		hasLearnt = hasLearnt || isNew
	}
	return hasLearnt
}

// learnConflictOrNeed records what one error tells of fields that conflict or need each other, and reports whether that
// was new. The SDKs word these errors in many ways, so it goes mostly by which of the named fields the configuration
// had set. For an error that names a and b:
//
//	both were set: a and b conflict
//	only a was set: a needs b
//	neither was set: the block around them needs one of the two
func (b *body) learnConflictOrNeed(diagnostic tfplugin.Error, config sample) bool {
	if !isAboutCombination(diagnostic) {
		return false
	}
	involved := b.fieldsInCombination(diagnostic)
	present := lists.Filter(involved, config.has)
	absent := lists.Reject(involved, config.has)

	switch {
	case len(present) > 1 && !demandsAllFields.MatchString(diagnostic.Text):
		return addConflicts(present)
	case len(present) > 0:
		return present[0].addNeedForEach(absent)
	case len(absent) > 0:
		// None of them was set, so it is the block around them that needs one.
		return enclosingBlock(absent, config).addNeedForOneOf(absent)
	}
	return false
}

// fieldsInCombination lists the settable fields that an error about conflicting or missing fields involves: those that
// its text names, and the one at the error's path. The error "conflicts with size" at the path "tier" gives tier and
// size. The field at the path comes first, since the caller takes the first field that is set as the one that needs the
// others. It is not added if the text already names it or something inside it.
func (b *body) fieldsInCombination(diagnostic tfplugin.Error) []*field {
	involved := b.mentionedFields(diagnostic)
	atPath := b.byPath[diagnostic.Path]
	if atPath != nil && !slices.ContainsFunc(involved, atPath.contains) {
		involved = slices.Insert(involved, 0, atPath)
	}
	return lists.Filter(involved, func(f *field) bool { return f.isSettable && !f.isRoot() })
}

// enclosingBlock returns the innermost block that contains all of some fields, and that a configuration sets. That may
// be the root, which stands for the whole subject.
func enclosingBlock(fields []*field, config sample) *field {
	block := fields[0].parent
	for !lists.All(fields, block.contains) || !config.has(block) {
		block = block.parent
	}
	return block
}

// addConflicts records that some fields all conflict with each other, and reports whether any of that was new.
// A field never conflicts with one that is around it or inside it.
func addConflicts(fields []*field) bool {
	hasLearnt := false
	for _, f := range fields {
		others := lists.Reject(fields, func(other *field) bool { return f.contains(other) || other.contains(f) })
		unrecorded := lists.Without(others, f.conflicts)
		if len(unrecorded) > 0 {
			f.conflicts = append(f.conflicts, unrecorded...)
			hasLearnt = true
		}
	}
	return hasLearnt
}

// addNeedForOneOf records that a configuration which sets the field has to set at least one of choices too, so that
// later samples do. It reports whether that was new.
func (f *field) addNeedForOneOf(choices []*field) bool {
	if slices.ContainsFunc(f.needs, func(known []*field) bool { return slices.Equal(known, choices) }) {
		return false
	}
	f.needs = append(f.needs, choices)
	return true
}

// addNeedForEach records that the field needs every one of some others, and reports whether any of that was new.
func (f *field) addNeedForEach(others []*field) bool {
	hasLearnt := false
	for _, other := range others {
		if f.addNeedForOneOf([]*field{other}) {
			hasLearnt = true
		}
	}
	return hasLearnt
}

// validateAndLearn has the old release validate a configuration that sets the selected fields, and records from its
// errors which fields conflict or need each other. It reports whether any of that was new.
func (t *trial) validateAndLearn(s selection) bool {
	config := s.withValues(firstValidValue)
	return t.old.learnConflictsAndNeeds(t.old.validate(config), config)
}

// smallestValidSelection returns the fewest fields that a valid configuration has to set along with the given ones. No
// schema shows which fields need each other, so it has the old release validate its choice, and corrects that until the
// errors teach nothing new.
func (t *trial) smallestValidSelection(fields ...*field) selection {
	s := t.old.minimalSelection(fields...)
	for range maxCorrections {
		hasLearnt := t.validateAndLearn(s)
		if !hasLearnt {
			break
		}
		// What was learnt is recorded on the fields, so choosing again now obeys it.
		s = t.old.minimalSelection(fields...)
	}
	return s
}

// smallestValidConfig returns a configuration to validate that sets the given fields, and only what the old release
// demands along with them. Each attribute has a value that both releases accept, or else is unknown.
func (t *trial) smallestValidConfig(fields ...*field) sample {
	return t.smallestValidSelection(fields...).withValues(validOrUnknown)
}

// findCompatibleGroups splits fields into groups that can each be set in one configuration. No schema shows which
// fields conflict, so it has the old release validate each group, and splits them anew until the errors teach nothing
// more.
func (t *trial) findCompatibleGroups(fields []*field) [][]*field {
	for range maxCorrections {
		if !t.canStillValidate() {
			break
		}

		hasLearnt := false
		for _, group := range splitByConflicts(fields) {
			hasLearntFromGroup := t.validateAndLearn(t.old.minimalSelection(group...))
			hasLearnt = hasLearnt || hasLearntFromGroup
		}
		if !hasLearnt {
			break
		}
	}
	return splitByConflicts(fields)
}
