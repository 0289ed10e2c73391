package probe

import (
	"maps"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// sample is a configuration or a state, as values by path. That form is the same for both releases, whether a field
// is a block or an attribute in each. For a nested field, all that counts is whether it has an entry.
// So `rule { port = 1 }` has an entry for "rule", and the value 1 for "rule.port".
type sample map[string]cty.Value

// has reports whether the sample sets a field. The field may be of either release.
func (s sample) has(f *field) bool {
	_, isSet := s[f.path]
	return isSet
}

// with returns a copy of the sample in which some values are added or replaced.
func (s sample) with(values sample) sample {
	joined := maps.Clone(s)
	maps.Copy(joined, values)
	return joined
}

// without returns a copy of the sample that leaves out some fields, and so whatever is inside them.
func (s sample) without(fields ...*field) sample {
	rest := maps.Clone(s)
	for _, f := range fields {
		delete(rest, f.path)
	}
	return rest
}

// valueSource chooses a value for any leaf. The usual ones are firstValidValue, secondValidValue and variedIfInvented.
type valueSource func(leaf *field) cty.Value

// unknownValue returns "known after apply" in the field's type. Validators pass over it, so it fills a required
// attribute without causing errors.
func unknownValue(f *field) cty.Value { return cty.UnknownVal(f.valueType) }

// buildValue turns a sample into the field's value, in the type that its release has. For the root, that is the whole
// configuration or state. A leaf that has to be set, and for which the sample has no fitting value, gets one from fallback.
func (f *field) buildValue(s sample, fallback valueSource) cty.Value {
	value, isGiven := s[f.path]
	if !isGiven && f.isOptional() && !f.Terraform.Group {
		return f.valueIfOmitted()
	}

	if f.hasInnerFields() {
		attributes := make(map[string]cty.Value, len(f.children))
		for _, child := range f.children {
			attributes[child.Name] = child.buildValue(s, fallback)
		}
		return wrapValue(f.valueType, cty.ObjectVal(attributes), f.itemCount())
	}

	if !isGiven {
		return fallback(f)
	}
	converted, err := convert.Convert(value, f.valueType)
	if err != nil {
		return fallback(f)
	}
	return converted
}

// valueIfOmitted returns what Terraform sends for a field that a configuration leaves out:
// an empty collection for a block that can have several items, and otherwise null.
func (f *field) valueIfOmitted() cty.Value {
	if f.isBlock() {
		return emptyValue(f.valueType)
	}
	return cty.NullVal(f.valueType)
}

// format writes what a sample sets inside the field on one line, much as HCL would: `{ name = "a", rule { port = 1 } }`.
// It leaves unknown values out.
func (f *field) format(s sample) string {
	var parts []string
	for _, child := range f.children {
		value, isGiven := s[child.path]
		if !isGiven {
			continue
		}

		switch {
		case child.isBlock():
			parts = append(parts, child.Name+" "+child.format(s))
		case child.hasInnerFields():
			parts = append(parts, child.Name+" = "+formatCollections(child.Type, child.format(s)))
		case value.IsKnown():
			parts = append(parts, child.Name+" = "+literal(value))
		}
	}

	if len(parts) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

// formatCollections writes the lists, sets and maps of a type around the text of an object.
func formatCollections(t *schema.Type, object string) string {
	switch {
	case t.IsSequence():
		return "[" + formatCollections(t.Elem, object) + "]"
	case t.Shape == schema.Map:
		return "{ " + mapKey + " = " + formatCollections(t.Elem, object) + " }"
	}
	return object
}
