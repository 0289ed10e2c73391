package kube

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/celrule"
	"github.com/schemarelease/schemarelease/internal/schema"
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
		requirements := celrule.Requirements(rule.Rule, defaults)
		for _, requirement := range requirements {
			if way := object.Way(requirement.Path); way == nil || way[len(way)-1].Demand != nil && len(requirement.Unless) > 0 {
				return false
			}
		}
		for _, requirement := range requirements {
			for _, field := range object.Way(requirement.Path) {
				if !field.Required.IsInput() || field.Demand != nil && len(requirement.Unless) == 0 {
					field.Required, field.Demand = schema.Input, &schema.Demand{Unless: requirement.Unless}
				}
			}
		}
		return len(requirements) > 0
	})
}
