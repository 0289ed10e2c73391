package probe

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// This file learns from the old release's errors which fields conflict, and which need each other.

// relations are a field's rules about other fields, such as ConflictsWith, RequiredWith and ExactlyOneOf.
// No schema shows them.
type relations struct {
	// needs has lists of fields. Where this field is set, at least one of each list has to be.
	needs [][]*field
	// conflicts lists the fields that may not be set beside this one.
	conflicts []*field
}

// maxCorrections bounds how often a sample is corrected by what its errors taught, and sent again.
const maxCorrections = 8

// relationPhrases are found in the SDKs' errors about which fields go together.
// Some lack their first letter, so that they match it in either case.
var relationPhrases = []string{
	"conflicts with", "be specified", "be configured", "be provided", "specified when", "is required", "as required",
	"xactly one of", "xactly 1 of", "t least 1 element", "t least 1 item", `t least 1 "`,
}

// demandsAllFields matches an error which says that all the fields that it names have to be set, and not just one.
var demandsAllFields = lazyregexp.New(`all of |must be specified when|must be configured together`)

// isAboutRelations reports whether an error is about which fields go together, and not about a value.
func isAboutRelations(diagnostic tfplugin.Error) bool {
	return slices.ContainsFunc(relationPhrases, func(phrase string) bool { return strings.Contains(diagnostic.Text, phrase) })
}

// learnRelations records the relations in the errors for a configuration, and reports whether any was new.
func (b *body) learnRelations(answer tfplugin.Answer, config sample) bool {
	hasLearnt := false
	for _, diagnostic := range answer.Errors {
		if b.learnRelation(diagnostic, config) {
			hasLearnt = true
		}
	}
	return hasLearnt
}

// learnRelation records the relation in one error, if it has any, and reports whether that was new. The SDKs word these
// errors in many ways, so it goes mostly by which of the named fields the configuration had set.
func (b *body) learnRelation(diagnostic tfplugin.Error, config sample) bool {
	if !isAboutRelations(diagnostic) {
		return false
	}
	involved := b.fieldsInRelation(diagnostic)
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

// fieldsInRelation lists the settable fields that an error about a relation involves. They are those that its text
// names, after the one at its path, unless the text names that one or something inside it.
func (b *body) fieldsInRelation(diagnostic tfplugin.Error) []*field {
	involved := b.mentionedFields(diagnostic)
	atPath := b.byPath[diagnostic.Path]
	if atPath != nil && !slices.ContainsFunc(involved, atPath.contains) {
		involved = slices.Insert(involved, 0, atPath)
	}
	return lists.Filter(involved, func(f *field) bool { return f.isSettable && !f.isRoot() })
}

// enclosingBlock returns the innermost field that a configuration sets around all of some fields. It may be the root.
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

// addNeedForOneOf records that the field needs at least one of some others, and reports whether that was new.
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

// validateToLearnRelations has the old release validate a selection, and reports whether its errors taught a new relation.
func (t *trial) validateToLearnRelations(s selection) bool {
	config := s.sample(firstValue)
	return t.old.learnRelations(t.old.validate(config), config)
}

// completeSelection is like minimalSelection, but also asks the old release what else the fields need, and adds that.
func (t *trial) completeSelection(fields ...*field) selection {
	s := t.old.minimalSelection(fields...)
	for range maxCorrections {
		if !t.validateToLearnRelations(s) {
			break
		}
		s = t.old.minimalSelection(fields...)
	}
	return s
}

// findCompatibleGroups is like splitByConflicts, but first asks the old release which of the fields conflict.
func (t *trial) findCompatibleGroups(fields []*field) [][]*field {
	for range maxCorrections {
		if !t.canStillValidate() {
			break
		}

		hasLearnt := false
		for _, group := range splitByConflicts(fields) {
			if t.validateToLearnRelations(t.old.minimalSelection(group...)) {
				hasLearnt = true
			}
		}
		if !hasLearnt {
			break
		}
	}
	return splitByConflicts(fields)
}
