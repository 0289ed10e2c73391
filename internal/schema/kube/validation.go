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

// validationOf collects a schema's validation keywords, such as limits, patterns and CEL rules, and its settings for
// merging lists and maps. t is the type that the schema was converted to, whose shape decides which keywords apply.
func (c *converter) validationOf(from *spec.Schema, t *schema.Type, at *document.Place) *schema.Validation {
	validation := limitsOf(from)
	validation.Format = checkedFormat(from.Format, t.Shape)
	validation.EmbeddedResource = isExtensionTrue(from, "x-kubernetes-embedded-resource")
	validation.PreserveUnknown = keepsUnknownFields(from, t.Shape)
	validation.Merge = c.mergeOf(from, t.Shape)
	validation.Branches = branchesOf(from, t.Shape)
	if validation.Branches != nil {
		validation.BranchTypes = branchTypesOf(from, t.Shape != schema.Object)
	}
	// In Kubernetes' own types, unlike in CRDs, the default of an element is only the zero value of its Go type.
	if !c.builtIn {
		validation.ElementDefault = elementDefault(from, t.Shape)
	}
	if rules := from.Extensions[rulesKey]; rules != nil {
		if err := json.Unmarshal([]byte(document.Encode(rules)), &validation.Rules); err != nil {
			c.fail(at, "%s must be a list of objects, each with a rule", rulesKey)
		}
	}
	return validation
}

// limitsOf collects a schema's simple constraints, such as its bounds and its pattern. These mean the same in a field's
// own schema and in a subschema under allOf, anyOf, oneOf or not, so both are converted with this.
func limitsOf(from *spec.Schema) *schema.Validation {
	limits := &schema.Validation{
		Bounds:           boundsOf(from),
		ExclusiveMinimum: from.ExclusiveMinimum,
		ExclusiveMaximum: from.ExclusiveMaximum,
		Pattern:          from.Pattern,
		Nullable:         from.Nullable || slices.Contains(from.Type, "null"),
		UniqueItems:      from.UniqueItems,
	}
	if from.MultipleOf != nil {
		limits.MultipleOf = *from.MultipleOf
	}
	return limits
}

// keepsUnknownFields reports whether the server keeps the fields that a schema does not declare. A schema can say
// so with Kubernetes' extension or, for an object, with "additionalProperties: true".
func keepsUnknownFields(from *spec.Schema, shape schema.Shape) bool {
	if isExtensionTrue(from, "x-kubernetes-preserve-unknown-fields") {
		return shape == schema.Object || shape == schema.Map || shape == schema.List || shape == schema.Any
	}
	extra := from.AdditionalProperties
	return shape == schema.Object && extra != nil && extra.Allows && extra.Schema == nil
}

// passUnknownFieldsToItems moves x-kubernetes-preserve-unknown-fields from a list to its items. A list has no fields,
// and the server keeps those of each item instead, so the two places for the mark mean the same.
func passUnknownFieldsToItems(list *schema.Type) {
	if list.Shape != schema.List || !list.Validation.PreserveUnknown {
		return
	}
	list.Validation.PreserveUnknown = false

	items := list.Elem
	// Scalars have no fields to keep, and a union here is always one of scalars. Items without a Validation have no
	// schema at all, and so take anything already.
	mayHaveFields := !items.IsScalar() && items.Shape != schema.Union
	if items.Validation != nil && mayHaveFields {
		items.Validation.PreserveUnknown = true
		passUnknownFieldsToItems(items)
	}
}

// elementDefault returns the default for a list's items or a map's values as canonical JSON, or "" if there is none.
func elementDefault(from *spec.Schema, shape schema.Shape) string {
	var element *spec.Schema
	switch shape {
	case schema.List:
		element = itemSchema(from)
	case schema.Map:
		element = valueSchema(from)
	}
	if element == nil || element.Default == nil {
		return ""
	}
	return document.Encode(element.Default)
}

// boundsOf maps the keywords that limit a number or a size, such as "maxLength", to their values.
// The result is nil if the schema has none.
func boundsOf(from *spec.Schema) map[string]float64 {
	var bounds map[string]float64
	keep := func(keyword string, bound float64) {
		if bounds == nil {
			bounds = map[string]float64{}
		}
		bounds[keyword] = bound
	}
	keepSizes := func(suffix string, least, most *int64) {
		if least != nil && *least > 0 { // No size is below zero, so a minimum of zero is no bound.
			keep("min"+suffix, float64(*least))
		}
		if most != nil {
			keep("max"+suffix, float64(*most))
		}
	}

	if from.Minimum != nil {
		keep("minimum", *from.Minimum)
	}
	if from.Maximum != nil {
		keep("maximum", *from.Maximum)
	}
	keepSizes("Length", from.MinLength, from.MaxLength)
	keepSizes("Items", from.MinItems, from.MaxItems)
	keepSizes("Properties", from.MinProperties, from.MaxProperties)
	return bounds
}

// stringFormats are those that the API server checks, without their dashes, which it ignores.
var stringFormats = []string{
	"bsonobjectid", "byte", "cidr", "creditcard", "date", "datetime", "duration", "email", "hexcolor", "hostname",
	"ipv4", "ipv6", "isbn", "isbn10", "isbn13", "k8slongname", "k8sshortname", "mac", "rgbcolor", "ssn", "uri",
	"uuid", "uuid3", "uuid4", "uuid5",
}

// checkedFormat returns a schema's format if it can make the API server refuse a value of that shape, and otherwise
// "", so that a change in a format that nothing checks is not reported. "datetime" is the same as "date-time".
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

// mergeOf reads how server-side apply and strategic merge patches combine a value. It fills in the server's defaults,
// so that spelling one out is no change.
func (c *converter) mergeOf(from *spec.Schema, shape schema.Shape) schema.Merge {
	listType, _ := from.Extensions.GetString("x-kubernetes-list-type")
	mapKeys, _ := from.Extensions.GetStringSlice("x-kubernetes-list-map-keys")
	mapType, _ := from.Extensions.GetString("x-kubernetes-map-type")
	patchKey, _ := from.Extensions.GetString("x-kubernetes-patch-merge-key")
	patchStrategy, _ := from.Extensions.GetString("x-kubernetes-patch-strategy")
	strategies := strings.Split(patchStrategy, ",")
	slices.Sort(mapKeys)
	slices.Sort(strategies)

	merge := schema.Merge{
		ListType:      listType,
		MapKeys:       strings.Join(mapKeys, ","),
		MapType:       cmp.Or(mapType, "granular"),
		PatchKey:      patchKey,
		PatchStrategy: strings.Join(strategies, ","),
	}
	if shape != schema.List || listType != "" {
		return merge
	}

	// A built-in list without a list type gets one from its patch strategy. Any other is atomic.
	isMerged := c.builtIn && slices.Contains(strategies, "merge")
	switch {
	case isMerged && patchKey != "":
		merge.ListType = "map"
		merge.MapKeys = patchKey
	case isMerged:
		merge.ListType = "set"
	default:
		merge.ListType = "atomic"
	}
	return merge
}
