package decide

import (
	"fmt"
	"math"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// sort is a type of CEL that holds no other values.
type sort uint8

// The sorts.
const (
	// otherSort is any other type, or one that is not known.
	otherSort sort = iota
	stringSort
	intSort
	doubleSort
	boolSort
	durationSort
)

// isNumeric reports whether a sort is one of the two that CEL compares as numbers.
func (s sort) isNumeric() bool { return s == intSort || s == doubleSort }

// sortOfValue returns the sort of a value.
func sortOfValue(value ref.Val) sort {
	switch value.(type) {
	case types.String:
		return stringSort
	case types.Int:
		return intSort
	case types.Double:
		return doubleSort
	case types.Bool:
		return boolSort
	case types.Duration:
		return durationSort
	}
	return otherSort
}

// sortsOf lists the sorts that the values of a type can have. It is empty for an object, a list or a map.
func sortsOf(t *schema.Type) []sort {
	switch t.Shape {
	case schema.String:
		return []sort{stringSort}
	case schema.Integer:
		return []sort{intSort}
	case schema.Number:
		return []sort{doubleSort}
	case schema.Boolean:
		return []sort{boolSort}
	case schema.Object, schema.List, schema.Map:
		return nil
	case schema.Union:
		var sorts []sort
		for _, member := range t.Members {
			sorts = append(sorts, sortsOf(member)...)
		}
		return sorts
	}
	return []sort{stringSort, intSort, doubleSort, boolSort, otherSort}
}

// scalar is an unknown string, number or boolean. The search gives it one of a few candidates, which are worked out from
// the checks that formulas make on it.
type scalar struct {
	id       int
	sorts    []sort
	variable *logic.Variable
	// only has all the values that the scalar can have, if the old schema lists them.
	only []ref.Val
	// fewIntegers has all the values of an integer whose limits are close together. Only a calculation needs them.
	fewIntegers []ref.Val
	// costPerItem is set if the scalar is the size of a collection.
	costPerItem int
	// preferred, unless nil, is the candidate to try first.
	preferred ref.Val

	checks []check
	atoms  map[string]formula
	sampling

	candidates []ref.Val
	// isCurrent says that the candidates take all the checks and samples into account.
	isCurrent bool
}

// newScalar adds an unknown value of some sorts to the problem.
func (p *problem) newScalar(sorts ...sort) *scalar {
	s := &scalar{id: len(p.scalars), sorts: sorts, variable: logic.NewVariable(), atoms: map[string]formula{}}
	if len(sorts) == 1 && sorts[0] == boolSort {
		s.only = []ref.Val{types.False, types.True}
	}
	p.scalars = append(p.scalars, s)
	return s
}

// valueOf returns the unknown value in a slot that holds neither an object, a list nor a map.
func (p *problem) valueOf(s *slot) *scalar {
	if s.value != nil {
		return s.value
	}

	s.value = p.newScalar(sortsOf(s.shape())...)
	if s.old != nil && len(s.old.Enum) > 0 {
		s.value.only = enumValuesOf(s.old)
	}
	least, hasLeast := validationOf(s.old).Bounds["minimum"]
	most, hasMost := validationOf(s.old).Bounds["maximum"]
	if hasLeast && hasMost && s.shape().Shape == schema.Integer {
		s.value.limitTo(least, most)
	}
	return s.value
}

// limitTo records the limits of an integer, if they leave it few enough values to try each.
func (s *scalar) limitTo(least, most float64) {
	const maxSpan = 128
	if most-least > maxSpan || math.Abs(least) > math.MaxInt32 {
		return
	}
	for n := math.Floor(least); n <= most; n++ {
		s.fewIntegers = append(s.fewIntegers, types.Int(n))
	}
}

// isFinite reports whether the scalar has so few values that each can be a candidate.
func (s *scalar) isFinite() bool { return s.only != nil || s.fewIntegers != nil }

// chosen returns the candidate that the search has given the scalar.
func (s *scalar) chosen() ref.Val { return s.candidates[s.variable.Choice()] }

// enumValuesOf returns the values of a type's enum, but for null.
func enumValuesOf(t *schema.Type) []ref.Val {
	var values []ref.Val
	for _, member := range t.Enum {
		if decoded := decodeJSON(member.Value); decoded != nil {
			values = append(values, asValue(decoded, t))
		}
	}
	return values
}

// asValue converts decoded JSON of a type. A whole number is a double there if the type says "number".
func asValue(decoded any, t *schema.Type) ref.Val {
	if whole, isWhole := decoded.(int64); isWhole && t.Shape == schema.Number {
		return types.Double(whole)
	}
	return types.DefaultTypeAdapter.NativeToValue(decoded)
}

// test returns the formula for a scalar passing a check.
func (p *problem) test(s *scalar, c check) formula {
	if atom, isKnown := s.atoms[c.id]; isKnown {
		return atom
	}

	if slices.Contains(p.unreadPatterns, c.pattern) && s.only == nil {
		return p.unknownTruth(fmt.Sprint(s.id, c.id), finding.Obstacle{Kind: finding.TooManyCases})
	}

	s.checks = append(s.checks, c)
	s.isCurrent = false
	s.atoms[c.id] = p.Atom(func() bool { return c.holds(s.chosen()) }, s.variable)
	return s.atoms[c.id]
}

// pivots returns the values at which the result of one of a scalar's checks can change.
func (s *scalar) pivots() []ref.Val {
	var pivots []ref.Val
	for _, c := range s.checks {
		pivots = append(pivots, c.members...)
		if c.pivot != nil {
			pivots = append(pivots, c.pivot)
		}
	}
	return pivots
}
