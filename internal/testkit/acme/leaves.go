package acme

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// leaves is a Terraform object made flat. It holds each string, number, boolean and unknown value
// by its dotted path, such as "rule.port". Of the items of a collection, only the last is kept.
type leaves map[string]leaf

// leaf is a value with its exact place in the object.
type leaf struct {
	tftypes.Value
	path *tftypes.AttributePath
}

// dottedPath returns a Terraform path with only its attribute names, so that rule[0].port becomes "rule.port". That is
// how a test names attributes when it scripts the provider's defaults, limits and failures.
func dottedPath(path *tftypes.AttributePath) string {
	var names []string
	for _, step := range path.Steps() {
		if name, ok := step.(tftypes.AttributeName); ok {
			names = append(names, string(name))
		}
	}
	return strings.Join(names, ".")
}

// leavesOf flattens a Terraform configuration or state to a map from dotted paths, such as "rule.port", to its strings,
// numbers, booleans and unknown values. The test provider can then look an attribute up by the name that a test gives.
// Null values are left out.
func leavesOf(object tftypes.Value) leaves {
	found := leaves{}
	if object.Type() == nil {
		return found
	}

	panicOn(tftypes.Walk(object, func(path *tftypes.AttributePath, value tftypes.Value) (bool, error) {
		if !value.IsNull() && (!value.IsKnown() || isPrimitive(value.Type())) {
			found[dottedPath(path)] = leaf{Value: value, path: path}
		}
		return true, nil
	}))
	return found
}

// isPrimitive reports whether a Terraform type is string, number or bool.
func isPrimitive(t tftypes.Type) bool {
	return t.Is(tftypes.String) || t.Is(tftypes.Number) || t.Is(tftypes.Bool)
}

// has reports whether the object sets the attribute at a dotted path, even if its value is unknown.
func (l leaves) has(path string) bool { return l[path].path != nil }

// hasAtOrBelow reports whether the object sets the attribute at a dotted path, or anything inside it.
func (l leaves) hasAtOrBelow(outer string) bool {
	for path := range l {
		if path == outer || strings.HasPrefix(path, outer+".") {
			return true
		}
	}
	return false
}

// isKnown reports whether the object has a known value at a dotted path.
func (l leaves) isKnown(path string) bool { return l.has(path) && l[path].IsKnown() }

// text returns the string, boolean or number at a dotted path as text. It is "" for a value that is unset or unknown.
func (l leaves) text(path string) string {
	if !l.isKnown(path) {
		return ""
	}
	var text string
	if err := l[path].As(&text); err == nil {
		return text
	}
	var flag bool
	if err := l[path].As(&flag); err == nil {
		return fmt.Sprint(flag)
	}
	return fmt.Sprint(l.number(path))
}

// number returns the number at a dotted path. It panics if the value there is unknown or of another type.
func (l leaves) number(path string) float64 {
	var number big.Float
	panicOn(l[path].As(&number))
	value, _ := number.Float64()
	return value
}
