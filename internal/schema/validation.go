package schema

import (
	"math"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Validation is what the API server checks and how it merges, beyond a type's shape.
type Validation struct {
	// Bounds maps keywords such as maxLength to their values.
	Bounds                             map[string]float64
	ExclusiveMinimum, ExclusiveMaximum bool
	MultipleOf                         float64
	Pattern, Format                    string
	Nullable, UniqueItems              bool
	PreserveUnknown, EmbeddedResource  bool
	// ElementDefault is the canonical JSON of the default for the items of a list or the values of a map.
	ElementDefault string
	// Branches maps allOf, anyOf, oneOf and not to the canonical JSON of their branches.
	Branches map[string][]string
	// BranchTypes has, for the same keywords, what each branch demands of a value. Such a type has the shape Any unless
	// the branch names a type, and it has only the fields and the items that the branch says something about.
	BranchTypes map[string][]*Type
	Rules       []CELRule
	Merge       Merge
}

// IsMultipleOf reports whether a number is a whole multiple of a factor. It allows for rounding, so that 0.3 is one of 0.1.
func IsMultipleOf(number, factor float64) bool {
	const tolerance = 1e-9
	return math.Abs(math.Remainder(number, factor)) < tolerance
}

// HasFractionFor reports whether the type is an integer whose minimum, maximum or multipleOf, whichever keyword names, is
// no whole number, as in "minimum: 0.5". The linked API server installs such a CRD, and then refuses every value of the
// field. Kubernetes 1.34 does not check that yet.
func (t *Type) HasFractionFor(keyword string) bool {
	if t.Shape != Integer || t.Validation == nil {
		return false
	}
	number := t.Validation.Bounds[keyword]
	if keyword == "multipleOf" {
		number = t.Validation.MultipleOf
	}
	return number != math.Trunc(number)
}

// CELRule is one of x-kubernetes-validations.
type CELRule struct {
	Rule            string `json:"rule"`
	Message         string `json:"message"`
	OptionalOldSelf bool   `json:"optionalOldSelf"`
	// MessageExpression, unless empty, computes the message that takes the place of Message.
	MessageExpression string `json:"messageExpression"`
	// IsDemand says that the rule does nothing but require fields, which each have a Demand for it if they need one.
	IsDemand bool `json:"-"`
}

// celToken matches a string literal of CEL, or any other character that is not white space.
var celToken = lazyregexp.New(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\S`)

// Key is equal for two rules that differ only in their layout or their messages.
// The setting optionalOldSelf is part of it, since that changes when a rule runs.
func (r CELRule) Key() string {
	key := strings.Join(celToken.FindAllString(r.Rule, -1), "")
	if r.OptionalOldSelf {
		key += " optionalOldSelf"
	}
	return key
}

// Merge holds the effective settings for server-side apply and strategic merge.
type Merge struct {
	ListType, MapKeys, MapType, PatchStrategy, PatchKey string
}
