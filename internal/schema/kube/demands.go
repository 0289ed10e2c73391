package kube

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// markFieldsRequiredByRules finds each of an object's CEL rules that does nothing but require fields, such as
// "has(self.size)", and marks those fields as required. A report can then say that size is now required, and a schema
// that moves between such a rule and "required: [size]" compares as unchanged.
func markFieldsRequiredByRules(object *schema.Type) {
	if object.Shape != schema.Object || len(object.Validation.Rules) == 0 {
		return
	}

	defaults := map[string]string{}
	for _, field := range object.Fields {
		if field.Default != "" {
			defaults[field.Name] = field.Default
		}
	}

	for i, rule := range object.Validation.Rules {
		demands, ok := demandsOf(object, rule, requirementsOf(rule.Rule, defaults))
		if !ok {
			continue
		}
		object.Validation.Rules[i].IsDemand = true
		for field, demand := range demands {
			field.Required = schema.Input
			field.Demand = demand
		}
	}
}

// demandsOf works out which fields of an object one CEL rule requires, so that the rule can be compared like a
// "required" list. Each field maps to a Demand, which lists the conditions under which it may be left out. Every field
// on a path counts: "has(self.a.b)" requires both a and a.b.
//
// It returns false if the rule has no requirements, or if marking fields as required would not express them exactly.
// The caller then keeps the rule as it is.
func demandsOf(object *schema.Type, rule schema.CELRule, requirements []requirement) (map[*schema.Field]*schema.Demand, bool) {
	demands := map[*schema.Field]*schema.Demand{}
	for _, requirement := range requirements {
		fields := object.FieldsAlong(requirement.path)
		if fields == nil {
			return nil, false
		}

		for i, field := range fields {
			if field.Type.IsNullable() {
				return nil, false // A null satisfies "required", but not has().
			}
			// earlier is what this rule, or a previous one, already demands of the field.
			earlier := demands[field]
			if earlier == nil {
				earlier = field.Demand
			}
			if isRequiredWithoutException(field, earlier) {
				continue
			}

			if earlier == nil || len(requirement.unless) == 0 {
				demands[field] = &schema.Demand{Unless: requirement.unless, Rule: rule, Owner: object, Depth: i + 1}
			} else if !slices.Equal(earlier.Unless, requirement.unless) {
				return nil, false // A demand holds only one set of exceptions.
			}
		}
	}
	return demands, len(requirements) > 0
}

// isRequiredWithoutException reports whether a field is already required unconditionally, so that another CEL rule that
// requires it adds nothing. demand describes the CEL rule that requires the field, with its exceptions in Unless. If it
// is nil, the schema's "required" list decides.
func isRequiredWithoutException(field *schema.Field, demand *schema.Demand) bool {
	if demand == nil {
		return field.Required.IsInput()
	}
	return len(demand.Unless) == 0
}
