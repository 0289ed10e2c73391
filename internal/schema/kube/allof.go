package kube

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// withoutAllOf moves what the branches of an allOf demand into the schema itself. A branch keeps what cannot be said there.
func withoutAllOf(from *spec.Schema) *spec.Schema {
	if len(from.AllOf) == 0 || referenceOf(from) != "" {
		return from
	}
	whole := *from
	whole.AllOf, whole.Properties, whole.Extensions = nil, maps.Clone(from.Properties), maps.Clone(from.Extensions)
	for _, branch := range from.AllOf {
		rest := *withoutAllOf(&branch)
		whole.AllOf, rest.AllOf = append(whole.AllOf, rest.AllOf...), nil
		takeValues(&whole, &rest)
		takeParts(&whole, &rest)
		if canonicalBranch(rest) != canonicalBranch(spec.Schema{}) {
			whole.AllOf = append(whole.AllOf, rest)
		}
	}
	return &whole
}

// takeValues moves a branch's limits on a single value.
func takeValues(whole, branch *spec.Schema) {
	takeIfFree(&whole.Pattern, &branch.Pattern)
	takeIfFree(&whole.Format, &branch.Format)
	if !whole.ExclusiveMinimum && !branch.ExclusiveMinimum {
		takeStricter(&whole.Minimum, &branch.Minimum, 1)
	}
	if !whole.ExclusiveMaximum && !branch.ExclusiveMaximum {
		takeStricter(&whole.Maximum, &branch.Maximum, -1)
	}
	takeStricter(&whole.MinLength, &branch.MinLength, 1)
	takeStricter(&whole.MaxLength, &branch.MaxLength, -1)
	takeStricter(&whole.MinItems, &branch.MinItems, 1)
	takeStricter(&whole.MaxItems, &branch.MaxItems, -1)
	takeStricter(&whole.MinProperties, &branch.MinProperties, 1)
	takeStricter(&whole.MaxProperties, &branch.MaxProperties, -1)
	common := branch.Enum[:0:0]
	for _, value := range branch.Enum {
		fits := len(whole.Enum) == 0
		for _, other := range whole.Enum {
			fits = fits || document.Encode(other) == document.Encode(value)
		}
		if fits {
			common = append(common, value)
		}
	}
	if len(common) > 0 {
		whole.Enum, branch.Enum = common, nil
	}
}

// takeParts moves a branch's rules, and hands what it demands of fields and items on to those.
func takeParts(whole, branch *spec.Schema) {
	whole.Required, branch.Required = slices.Concat(whole.Required, branch.Required), nil
	if rules, ok := branch.Extensions[rulesKey].([]any); ok {
		own, _ := whole.Extensions[rulesKey].([]any)
		whole.AddExtension(rulesKey, slices.Concat(own, rules))
		branch.Extensions = maps.Clone(branch.Extensions)
		delete(branch.Extensions, rulesKey)
	}
	also := func(own, demand spec.Schema) spec.Schema {
		own.AllOf = append(slices.Clip(own.AllOf), demand)
		return own
	}
	branch.Properties = maps.Clone(branch.Properties)
	for name, demand := range branch.Properties {
		if own, declared := whole.Properties[name]; declared {
			whole.Properties[name] = also(own, demand)
			delete(branch.Properties, name)
		}
	}
	if whole.Items != nil && whole.Items.Schema != nil && branch.Items != nil && branch.Items.Schema != nil {
		whole.Items, branch.Items = &spec.SchemaOrArray{Schema: new(also(*whole.Items.Schema, *branch.Items.Schema))}, nil
	}
}

func takeIfFree(whole, branch *string) {
	if *whole == "" || *whole == *branch {
		*whole, *branch = *branch, ""
	}
}

// takeStricter moves a limit. The order is 1 where the higher one is stricter, and -1 where the lower is.
func takeStricter[T int64 | float64](whole, branch **T, order int) {
	if *branch != nil && (*whole == nil || cmp.Compare(**branch, **whole) == order) {
		*whole = *branch
	}
	*branch = nil
}
