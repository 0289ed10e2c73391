package decide

import (
	"slices"
	"strings"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file reads the model's types. Most of its functions take nil for a type that a schema does not declare.

// noValidation is that of a type which demands nothing.
var noValidation = &schema.Validation{}

// validationOf returns what a type demands beyond its shape.
func validationOf(t *schema.Type) *schema.Validation {
	if t == nil || t.Validation == nil {
		return noValidation
	}
	return t.Validation
}

// fieldOf returns an object's field of a name, or nil. An embedded object has a kind and metadata without declaring
// them.
func fieldOf(t *schema.Type, name string) *schema.Field {
	if t == nil {
		return nil
	}
	field := t.Field(name)
	if field == nil && validationOf(t).EmbeddedResource {
		return embeddedResource.Field(name)
	}
	return field
}

// defaultOf returns the default that an object's type has for a field, as JSON, or "" if it has none.
func defaultOf(t *schema.Type, name string) string {
	field := fieldOf(t, name)
	if field == nil {
		return ""
	}
	return field.Default
}

// elementOf returns the type of a list's items or of a map's values, or nil.
func elementOf(t *schema.Type) *schema.Type {
	if t == nil {
		return nil
	}
	return t.Elem
}

// mapKeysOf lists the fields that tell the items of a list apart, if its list type is map.
func mapKeysOf(t *schema.Type) []string {
	merge := validationOf(t).Merge
	if merge.ListType != "map" {
		return nil
	}
	return strings.Split(merge.MapKeys, ",")
}

// takesNull reports whether the server accepts null for a type. It refuses null for any enum, even one that lists it.
func takesNull(t *schema.Type) bool { return validationOf(t).Nullable && len(t.Enum) == 0 }

// isRequiredByKeyword reports whether a field is in its object's "required" list, and is not only required by a CEL
// rule.
func isRequiredByKeyword(field *schema.Field) bool {
	return field.Required.IsInput() && field.Demand == nil
}

// fewestLinesOf returns the number of lines that the smallest value of a type takes in a manifest: one, and those of
// its required fields that have no default. The search takes that as the value's cost, in order to find short examples.
func fewestLinesOf(t *schema.Type) int {
	weight := 1
	for _, field := range t.Fields {
		if isRequiredByKeyword(field) && field.Default == "" {
			weight += fewestLinesOf(field.Type)
		}
	}
	return weight
}

// decodeJSON decodes a default or a value of an enum, as the server would.
func decodeJSON(canonical string) any {
	var value any
	_ = kubejson.Unmarshal([]byte(canonical), &value) // The loader wrote this JSON.
	return value
}

// readsDifferently reports whether a rule may see another value in the same object under the new type than under the
// old one, as it does if a default has changed or a field is gone.
func (d *Decider) readsDifferently(was, is *schema.Type) bool {
	if was == nil || is == nil {
		return was != is
	}

	pair := [2]*schema.Type{was, is}
	differs, isKnown := d.differs[pair]
	if !isKnown {
		differs = differInThemselves(was, is) || d.readsDifferently(was.Elem, is.Elem) || d.fieldsReadDifferently(was, is)
		d.differs[pair] = differs
	}
	return differs
}

// differInThemselves reports whether a CEL rule may see the same manifest's value differently under two types, apart
// from their fields and items. For example, a format turns a string into a duration, nullable keeps a null from being
// dropped, and the list type decides whether order counts in "==".
func differInThemselves(was, is *schema.Type) bool {
	before, after := validationOf(was), validationOf(is)
	return was.Shape != is.Shape ||
		before.Format != after.Format ||
		before.Nullable != after.Nullable ||
		before.PreserveUnknown != after.PreserveUnknown ||
		before.ElementDefault != after.ElementDefault ||
		before.Merge != after.Merge
}

// fieldsReadDifferently reports whether a CEL rule may see other fields in the same manifest under the new type of an
// object than under the old. It may if a field is gone, has another default or is itself read differently, or if a new
// field has a default or takes null.
func (d *Decider) fieldsReadDifferently(was, is *schema.Type) bool {
	hasChanged := func(old *schema.Field) bool {
		kept := is.Field(old.Name)
		return kept == nil || kept.Default != old.Default || d.readsDifferently(old.Type, kept.Type)
	}
	bringsValue := func(added *schema.Field) bool {
		return was.Field(added.Name) == nil && (added.Default != "" || added.Type.IsNullable())
	}
	return slices.ContainsFunc(was.Fields, hasChanged) || slices.ContainsFunc(is.Fields, bringsValue)
}
