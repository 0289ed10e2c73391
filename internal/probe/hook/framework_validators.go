//go:build go1.21

package hook

import (
	"reflect"
	"slices"
	"strings"
)

// The validators of terraform-plugin-framework-validators are structs, so their types and fields tell what they demand.

// stockName returns the name of a validator's type, or "" if it is the provider's own.
func stockName(validator reflect.Value) string {
	if !isFrameworkType(validator) {
		return ""
	}
	return concrete(validator).Type().Name()
}

// readValidator reads a validator of an attribute, a block or a nested object.
func (p place) readValidator(validator reflect.Value) {
	name := stockName(validator)
	switch {
	case name == "allValidator":
		for _, part := range items(field(validator, "validators")) {
			p.readValidator(part)
		}
	case strings.HasPrefix(name, "value") && strings.HasSuffix(name, "AreValidator"):
		for _, ofElement := range items(field(validator, "elementValidators")) {
			p.step(anyElement).readValidator(ofElement)
		}
	case field(validator, "PathExpressions").IsValid() && name != "":
		p.readTie(name, p.resolveAll(field(validator, "PathExpressions")))
	default:
		p.field.HasValidator = true
		p.readLimit(name, validator)
	}
}

// readLimit reads a validator that lists a value's choices, or limits the number of its items. It passes over any other.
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

// readTie reads a validator that says which other fields go with this one.
func (p place) readTie(name string, others []string) {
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

// readConfigValidator reads a validator of a whole configuration.
func (p place) readConfigValidator(validator reflect.Value) {
	paths := func() []string { return p.resolveAll(field(validator, "PathExpressions")) }

	switch stockName(validator) {
	case "allValidator":
		for _, part := range items(field(validator, "validators")) {
			p.readConfigValidator(part)
		}
	case "ConflictingValidator":
		addAtMostOne(p.subject, paths())
	case "AtLeastOneOfValidator":
		addAtLeastOne(p.subject, "", paths())
	case "ExactlyOneOfValidator":
		addAtLeastOne(p.subject, "", paths())
		addAtMostOne(p.subject, paths())
	case "RequiredTogetherValidator":
		for _, path := range paths() {
			addRequired(p.subject, path, paths())
		}
	default:
		p.subject.HasValidationCode = true
	}
}

// resolveAll returns the path that each of a validator's path.Expressions leads to from this place.
func (p place) resolveAll(expressions reflect.Value) []string {
	var paths []string
	for _, expression := range items(expressions) {
		paths = append(paths, p.resolve(expression))
	}
	return paths
}

// resolve returns the path that a path.Expression leads to, from the subject or from this place.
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
