package kube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func (c *converter) validationOf(from *spec.Schema, t *schema.Type, at *document.Place) *schema.Validation {
	extra := from.AdditionalProperties
	validation := &schema.Validation{
		Bounds: boundsOf(from), ExclusiveMinimum: from.ExclusiveMinimum, ExclusiveMaximum: from.ExclusiveMaximum,
		Pattern: from.Pattern, Format: checkedFormat(from.Format, t.Shape),
		Nullable: from.Nullable || slices.Contains(from.Type, "null"), UniqueItems: from.UniqueItems,
		EmbeddedResource: flag(from, "x-kubernetes-embedded-resource"),
		PreserveUnknown: flag(from, "x-kubernetes-preserve-unknown-fields") ||
			t.Shape == schema.Object && extra != nil && extra.Allows && extra.Schema == nil,
		Branches: branchesOf(from, t), Merge: c.mergeOf(from, t),
	}
	switch {
	case c.builtIn: // There it is only the zero value of a Go type.
	case t.Shape == schema.List && from.Items != nil && from.Items.Schema != nil && from.Items.Schema.Default != nil:
		validation.ElementDefault = document.Encode(from.Items.Schema.Default)
	case t.Shape == schema.Map && extra.Schema.Default != nil:
		validation.ElementDefault = document.Encode(extra.Schema.Default)
	}
	if from.MultipleOf != nil {
		validation.MultipleOf = *from.MultipleOf
	}
	if rules := from.Extensions[rulesKey]; rules != nil {
		if json.Unmarshal([]byte(document.Encode(rules)), &validation.Rules) != nil {
			c.fail(at, "%s must be a list of objects, each with a rule", rulesKey)
		}
	}
	return validation
}

func boundsOf(from *spec.Schema) map[string]float64 {
	var bounds map[string]float64
	keep := func(keyword string, bound float64) {
		if bounds == nil {
			bounds = map[string]float64{}
		}
		bounds[keyword] = bound
	}
	for keyword, bound := range map[string]*float64{"minimum": from.Minimum, "maximum": from.Maximum} {
		if bound != nil {
			keep(keyword, *bound)
		}
	}
	for _, size := range []struct {
		of       string
		min, max *int64
	}{{"Length", from.MinLength, from.MaxLength}, {"Items", from.MinItems, from.MaxItems}, {"Properties", from.MinProperties, from.MaxProperties}} {
		// No size is below zero, so that minimum is no bound.
		if size.min != nil && *size.min > 0 {
			keep("min"+size.of, float64(*size.min))
		}
		if size.max != nil {
			keep("max"+size.of, float64(*size.max))
		}
	}
	return bounds
}

// stringFormats are those that the API server checks, without their dashes, which it ignores.
var stringFormats = []string{
	"bsonobjectid", "byte", "cidr", "creditcard", "date", "datetime", "duration", "email", "hexcolor", "hostname", "ipv4", "ipv6",
	"isbn", "isbn10", "isbn13", "k8slongname", "k8sshortname", "mac", "rgbcolor", "ssn", "uri", "uuid", "uuid3", "uuid4", "uuid5",
}

// checkedFormat is the format if it can refuse a value, and otherwise "".
func checkedFormat(format string, shape schema.Shape) string {
	switch {
	case shape == schema.Integer && format == "int32", shape == schema.Number && format == "float":
		return format
	case shape == schema.String && format == "datetime":
		return "date-time"
	case shape == schema.String && slices.Contains(stringFormats, strings.ReplaceAll(format, "-", "")):
		return format
	}
	return ""
}

func branchesOf(from *spec.Schema, t *schema.Type) map[string][]string {
	var branches map[string][]string
	add := func(keyword string, schemas ...spec.Schema) {
		for _, branch := range schemas {
			if branches == nil {
				branches = map[string][]string{}
			}
			// What only restates a union's members, or wraps a reference, is already in the shape.
			if canonical := canonicalBranch(branch); t.Shape != schema.Named && (t.Shape != schema.Union || !restatesType(canonical)) {
				branches[keyword] = append(branches[keyword], canonical)
			}
		}
	}
	add("allOf", from.AllOf...)
	add("anyOf", from.AnyOf...)
	add("oneOf", from.OneOf...)
	if t.Shape != schema.Object {
		// Only an object has fields to mark as required.
		for _, name := range from.Required {
			add("allOf", spec.Schema{SchemaProps: spec.SchemaProps{Required: []string{name}}})
		}
	}
	if from.Not != nil {
		add("not", *from.Not)
	}
	return branches
}

func restatesType(branch string) bool {
	return branch == `{"anyOf":[{"type":"integer"},{"type":"string"}]}` || strings.HasPrefix(branch, `{"type":`) && !strings.Contains(branch, ",")
}

func canonicalBranch(branch spec.Schema) string { return document.Encode(withoutProse(branch)) }

func withoutProse(from spec.Schema) spec.Schema {
	from.Description, from.Title, from.Required = "", "", slices.Sorted(slices.Values(from.Required))
	properties := make(map[string]spec.Schema, len(from.Properties))
	for name, property := range from.Properties {
		// Naming a property, and saying nothing of it, demands nothing.
		if property = withoutProse(property); document.Encode(property) != "{}" {
			properties[name] = property
		}
	}
	from.Properties = properties
	return from
}

func (c *converter) mergeOf(from *spec.Schema, t *schema.Type) schema.Merge {
	var merge schema.Merge
	merge.ListType, _ = from.Extensions.GetString("x-kubernetes-list-type")
	merge.PatchKey, _ = from.Extensions.GetString("x-kubernetes-patch-merge-key")
	strategy, _ := from.Extensions.GetString("x-kubernetes-patch-strategy")
	strategies := strings.Split(strategy, ",")
	merge.PatchStrategy = strings.Join(slices.Sorted(slices.Values(strategies)), ",")
	keys, _ := from.Extensions.GetStringSlice("x-kubernetes-list-map-keys")
	merge.MapKeys = strings.Join(slices.Sorted(slices.Values(keys)), ",")
	mapType, _ := from.Extensions.GetString("x-kubernetes-map-type")
	merge.MapType = cmp.Or(mapType, "granular")
	if t.Shape != schema.List || merge.ListType != "" {
		return merge
	}
	switch merges := c.builtIn && slices.Contains(strategies, "merge"); {
	case merges && merge.PatchKey != "":
		merge.ListType, merge.MapKeys = "map", merge.PatchKey
	case merges:
		merge.ListType = "set"
	default:
		merge.ListType = "atomic"
	}
	return merge
}
