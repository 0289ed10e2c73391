//go:build go1.21

package hook

import (
	"reflect"
	"slices"
	"strings"
)

// The validators of terraform-plugin-framework-validators are structs, so their types and fields tell what they demand.

// libraryTypeName returns the name of the Go type of a validator that comes from the framework's libraries, such as
// "oneOfValidator", which tells what it demands. It returns "" for a validator that the provider wrote itself.
func libraryTypeName(validator reflect.Value) string {
	if !isFrameworkType(validator) {
		return ""
	}
	return concrete(validator).Type().Name()
}

// readValidator records what a validator of an attribute, a block or a nested object demands. It looks into those that
// only wrap others: All, and those such as ValueStringsAre, which validate each item of a collection. A library's
// validator that holds paths, such as ConflictsWith, says which fields go together. Any other checks the value.
func (p place) readValidator(validator reflect.Value) {
	name := libraryTypeName(validator)
	isFromLibrary := name != ""
	otherFields := field(validator, "PathExpressions")

	switch {
	case name == "allValidator":
		for _, part := range items(field(validator, "validators")) {
			p.readValidator(part)
		}
	case strings.HasPrefix(name, "value") && strings.HasSuffix(name, "AreValidator"):
		for _, ofElement := range items(field(validator, "elementValidators")) {
			p.step(anyElement).readValidator(ofElement)
		}
	case isFromLibrary && otherFields.IsValid():
		p.readConflictOrNeed(name, p.resolveAll(otherFields))
	default:
		p.field.HasValidator = true
		p.readLimit(name, validator)
	}
}

// readLimit records the choices of a validator such as OneOf, or the limits on the number of items of one such as
// SizeAtMost. name is that of the validator's Go type. It passes over any other validator.
func (p place) readLimit(name string, validator reflect.Value) {
	switch name {
	case "oneOfValidator", "oneOfCaseInsensitiveValidator":
		p.field.IgnoresCase = name == "oneOfCaseInsensitiveValidator"
		p.field.Choices = nil
		for _, choice := range items(field(validator, "values")) {
			p.field.Choices = append(p.field.Choices, asJSON(plainValue(choice)))
		}
	case "sizeAtLeastValidator", "sizeAtMostValidator", "sizeBetweenValidator":
		// A limit on the size of each element is none on the field's own.
		if p.steps[len(p.steps)-1] == anyElement {
			return
		}
		p.field.MinItems = max(p.field.MinItems, countOf(field(validator, "min")))
		if most := countOf(field(validator, "max")); most > 0 {
			p.field.MaxItems = most
		}
	}
}

// readConflictOrNeed records which fields a validator such as ConflictsWith or AlsoRequires forbids or demands beside
// this one. name is that of the validator's Go type, and others are the paths that it holds. One of an unknown type
// marks the subject as having validation that only a probe can show.
func (p place) readConflictOrNeed(name string, others []string) {
	path := dotted(p.steps)
	parent := dotted(p.steps[:len(p.steps)-1])
	all := append([]string{path}, others...)

	switch name {
	case "ConflictsWithValidator":
		addConflicts(p.subject, path, others)
	case "AlsoRequiresValidator":
		addRequired(p.subject, path, others)
	case "AtLeastOneOfValidator":
		addAtLeastOne(p.subject, parent, all)
	case "ExactlyOneOfValidator":
		addAtLeastOne(p.subject, parent, all)
		addAtMostOne(p.subject, all)
	default:
		p.subject.HasValidationCode = true
	}
}

// readConfigValidator reads one of a subject's ConfigValidators, such as resourcevalidator.ExactlyOneOf. It records
// which fields the validator makes conflict, and which it requires. An unknown validator marks the subject as having
// validation that only a probe can show.
func (p place) readConfigValidator(validator reflect.Value) {
	const inEveryConfig = "" // The need does not depend on any field being set.
	paths := func() []string { return p.resolveAll(field(validator, "PathExpressions")) }

	switch libraryTypeName(validator) {
	case "allValidator":
		for _, part := range items(field(validator, "validators")) {
			p.readConfigValidator(part)
		}
	case "ConflictingValidator":
		addAtMostOne(p.subject, paths())
	case "AtLeastOneOfValidator":
		addAtLeastOne(p.subject, inEveryConfig, paths())
	case "ExactlyOneOfValidator":
		addAtLeastOne(p.subject, inEveryConfig, paths())
		addAtMostOne(p.subject, paths())
	case "RequiredTogetherValidator":
		for _, path := range paths() {
			addRequired(p.subject, path, paths())
		}
	default:
		p.subject.HasValidationCode = true
	}
}

// resolveAll turns the framework's path expressions, by which a validator names other fields, into dotted paths such as
// "rule.port". A relative one starts from this place.
func (p place) resolveAll(expressions reflect.Value) []string {
	var paths []string
	for _, expression := range items(expressions) {
		paths = append(paths, p.resolve(expression))
	}
	return paths
}

// resolve turns one of the framework's path expressions into a dotted path from the subject. A relative one starts from
// this place: at rule.port, MatchRelative().AtParent().AtName("host") gives "rule.host".
func (p place) resolve(expression reflect.Value) string {
	var steps []string
	if !isSet(expression, "root") {
		steps = slices.Clone(p.steps)
	}

	for _, step := range items(field(expression, "steps")) {
		switch concrete(step).Type().Name() {
		case "ExpressionStepAttributeNameExact":
			steps = append(steps, concrete(step).String())
		case "ExpressionStepParent":
			steps = steps[:max(len(steps)-1, 0)]
		default:
			steps = append(steps, anyElement)
		}
	}
	return dotted(steps)
}
