package kube

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/celrule"
)

// takeDemands turns the CEL rules that only require fields into marks on those, so that either way of saying it compares alike.
func takeDemands(object *schema.Type) {
	if object.Shape != schema.Object || len(object.Validation.Rules) == 0 {
		return
	}
	defaults := map[string]string{}
	for _, field := range object.Fields {
		if field.Default != "" {
			defaults[field.Name] = field.Default
		}
	}
	object.Validation.Rules = slices.DeleteFunc(object.Validation.Rules, func(rule schema.CELRule) bool {
		demands, ok := demandsOf(object, celrule.Requirements(rule.Rule, defaults))
		for field, demand := range demands {
			field.Required, field.Demand = schema.Input, demand
		}
		return ok
	})
}

// demandsOf gives the marks that say all that the requirements do, and false where marks cannot.
func demandsOf(object *schema.Type, requirements []celrule.Requirement) (map[*schema.Field]*schema.Demand, bool) {
	demands := map[*schema.Field]*schema.Demand{}
	for _, requirement := range requirements {
		way := object.Way(requirement.Path)
		if way == nil {
			return nil, false
		}
		for _, field := range way {
			switch earlier := cmp.Or(demands[field], field.Demand); {
			case field.Type.IsNullable():
				return nil, false // A null satisfies "required", but not has().
			case earlier == nil && field.Required.IsInput(), earlier != nil && len(earlier.Unless) == 0:
			case earlier == nil, len(requirement.Unless) == 0:
				demands[field] = &schema.Demand{Unless: requirement.Unless}
			case !slices.Equal(earlier.Unless, requirement.Unless):
				return nil, false
			}
		}
	}
	return demands, len(requirements) > 0
}
