package kube

import (
	"maps"
	"slices"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// flattenAllOf returns a schema in which the constraints of the allOf branches have moved into the schema itself,
// so that {allOf: [{maxLength: 5}]} compares equal to {maxLength: 5}. What cannot move, such as a second pattern,
// stays in its branch. The argument is not changed.
func flattenAllOf(from *spec.Schema) *spec.Schema {
	if len(from.AllOf) == 0 || referenceOf(from) != "" {
		return from
	}

	whole := *from
	whole.AllOf = nil
	whole.Properties = maps.Clone(from.Properties)
	whole.Extensions = maps.Clone(from.Extensions)

	for _, written := range from.AllOf {
		branch := *flattenAllOf(&written)
		whole.AllOf = append(whole.AllOf, branch.AllOf...)
		branch.AllOf = nil

		whole.Required = slices.Concat(whole.Required, branch.Required)
		branch.Required = nil
		moveUnlessConflicting(&whole.Pattern, &branch.Pattern)
		moveUnlessConflicting(&whole.Format, &branch.Format)
		moveBounds(&whole, &branch)
		moveEnum(&whole, &branch)
		moveRules(&whole, &branch)
		moveNestedSchemas(&whole, &branch)

		isEmpty := canonicalBranch(branch) == canonicalBranch(spec.Schema{})
		if !isEmpty {
			whole.AllOf = append(whole.AllOf, branch)
		}
	}
	return &whole
}

// moveUnlessConflicting moves the value of a keyword such as "pattern" from an allOf branch to the enclosing schema
// (whole), as a step in flattening the allOf. If whole has a different value, both are left as they are. "" means that
// the keyword is not set.
func moveUnlessConflicting(whole, branch *string) {
	if *whole == "" || *whole == *branch {
		*whole = *branch
		*branch = ""
	}
}

// moveBounds moves the limits on numbers and sizes from an allOf branch to the enclosing schema (whole), as a step in
// flattening the allOf. The stricter of each pair is kept. A minimum or a maximum stays in the branch if either of the
// two is exclusive, since their values alone do not show which is stricter.
func moveBounds(whole, branch *spec.Schema) {
	if !whole.ExclusiveMinimum && !branch.ExclusiveMinimum {
		moveLowerBound(&whole.Minimum, &branch.Minimum)
	}
	if !whole.ExclusiveMaximum && !branch.ExclusiveMaximum {
		moveUpperBound(&whole.Maximum, &branch.Maximum)
	}
	moveLowerBound(&whole.MinLength, &branch.MinLength)
	moveUpperBound(&whole.MaxLength, &branch.MaxLength)
	moveLowerBound(&whole.MinItems, &branch.MinItems)
	moveUpperBound(&whole.MaxItems, &branch.MaxItems)
	moveLowerBound(&whole.MinProperties, &branch.MinProperties)
	moveUpperBound(&whole.MaxProperties, &branch.MaxProperties)
}

// moveLowerBound clears a minimum in an allOf branch, and leaves the enclosing schema (whole) with the higher of the
// two, since a value has to satisfy both. A nil bound is no limit.
func moveLowerBound[T int64 | float64](whole, branch **T) {
	if *branch != nil && (*whole == nil || **branch > **whole) {
		*whole = *branch
	}
	*branch = nil
}

// moveUpperBound clears a maximum in an allOf branch, and leaves the enclosing schema (whole) with the lower of the
// two, since a value has to satisfy both. A nil bound is no limit.
func moveUpperBound[T int64 | float64](whole, branch **T) {
	if *branch != nil && (*whole == nil || **branch < **whole) {
		*whole = *branch
	}
	*branch = nil
}

// moveEnum moves an allOf branch's enum into the enclosing schema (whole), as a step in flattening the allOf. Only the
// values that both allow are kept. If they have none in common, both are left as they are, because an empty enum would
// allow everything.
func moveEnum(whole, branch *spec.Schema) {
	var common []any
	for _, value := range branch.Enum {
		isAllowed := len(whole.Enum) == 0
		for _, other := range whole.Enum {
			isAllowed = isAllowed || document.Encode(other) == document.Encode(value)
		}
		if isAllowed {
			common = append(common, value)
		}
	}

	if len(common) > 0 {
		whole.Enum = common
		branch.Enum = nil
	}
}

// moveRules moves the CEL rules of an allOf branch to the end of those of the enclosing schema (whole), as a step in
// flattening the allOf.
func moveRules(whole, branch *spec.Schema) {
	rules, ok := branch.Extensions[rulesKey].([]any)
	if !ok {
		return
	}
	existing, _ := whole.Extensions[rulesKey].([]any)
	whole.AddExtension(rulesKey, slices.Concat(existing, rules))

	branch.Extensions = maps.Clone(branch.Extensions) // The original schema shares the map.
	delete(branch.Extensions, rulesKey)
}

// moveNestedSchemas moves an allOf branch's constraints on properties and list items down to the matching property or
// items of the enclosing schema (whole), as a step in flattening the allOf. For example, {properties: {a: X}, allOf:
// [{properties: {a: Y}}]} becomes {properties: {a: X with allOf: [Y]}}. That inner allOf is flattened when the property
// is converted.
func moveNestedSchemas(whole, branch *spec.Schema) {
	branch.Properties = maps.Clone(branch.Properties) // The original schema shares the map.
	for name, constraint := range branch.Properties {
		if property, declared := whole.Properties[name]; declared {
			whole.Properties[name] = withBranch(property, constraint)
			delete(branch.Properties, name)
		}
	}

	if itemSchema(whole) != nil && itemSchema(branch) != nil {
		items := withBranch(*whole.Items.Schema, *branch.Items.Schema)
		whole.Items = &spec.SchemaOrArray{Schema: &items}
		branch.Items = nil
	}
}

// withBranch returns a copy of a schema that has one more allOf branch.
func withBranch(base, branch spec.Schema) spec.Schema {
	base.AllOf = append(slices.Clip(base.AllOf), branch)
	return base
}
