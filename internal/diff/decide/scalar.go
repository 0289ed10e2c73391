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
	// noScalarSort is any other type, or one that is not known.
	noScalarSort sort = iota
	stringSort
	intSort
	doubleSort
	boolSort
	durationSort
)

// isNumeric reports whether a scalar type is int or double, which CEL compares with each other.
func (s sort) isNumeric() bool { return s == intSort || s == doubleSort }

// sortOfValue returns the sort of a CEL value, which is its type if that is one of the scalar types below. Any other
// value, such as a list or a timestamp, has noScalarSort.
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
	return noScalarSort
}

// sortsOf lists the CEL types that a scalar of a schema's type can have: one for most, and two for an int-or-string. It
// is empty for an object, a list or a map. A type that takes anything gets all of JSON's, with noScalarSort for objects
// and lists.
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
	return []sort{stringSort, intSort, doubleSort, boolSort, noScalarSort}
}

// isContainerType reports whether a type takes no scalar, as an object, a list or a map does not.
func isContainerType(t *schema.Type) bool { return len(sortsOf(t)) == 0 }

// scalar is an unknown string, number or boolean. The search gives it one of a few candidates, which are worked out
// from the checks that formulas make on it.
type scalar struct {
	id       int
	sorts    []sort
	variable *logic.Variable
	// listedValues has all the values that the scalar can have, if the old schema lists them.
	listedValues []ref.Val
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
	// areCandidatesCurrent says that the candidates take all the checks and samples into account.
	areCandidatesCurrent bool
}

// newScalar adds an unknown string, number or boolean to the problem, for the search to choose. sorts are the CEL types
// that it may have.
func (p *problem) newScalar(sorts ...sort) *scalar {
	s := &scalar{id: len(p.scalars), sorts: sorts, variable: logic.NewVariable(), atoms: map[string]formula{}}
	if len(sorts) == 1 && sorts[0] == boolSort {
		s.listedValues = []ref.Val{types.False, types.True}
	}
	p.scalars = append(p.scalars, s)
	return s
}

// valueOf returns the unknown string, number or boolean at a node of the unknown object, and makes it on first use. The
// old schema's enum, or its narrow range of integers, tells which values have to be tried.
func (p *problem) valueOf(n *node) *scalar {
	if n.value != nil {
		return n.value
	}

	n.value = p.newScalar(sortsOf(n.shape())...)
	if n.old != nil && len(n.old.Enum) > 0 {
		n.value.listedValues = enumValuesOf(n.old)
	}
	least, hasLeast := validationOf(n.old).Bounds["minimum"]
	most, hasMost := validationOf(n.old).Bounds["maximum"]
	if hasLeast && hasMost && n.shape().Shape == schema.Integer {
		n.value.limitTo(least, most)
	}
	return n.value
}

// limitTo lists every integer from least to most in s.fewIntegers, if those are few enough to try each. A proof can
// then compute an expression such as "self % 2" for all of them, and needs no stand-in.
func (s *scalar) limitTo(least, most float64) {
	const maxSpan = 128
	// The loop counts in a float64, which cannot go up by one far from zero. MaxInt32 is well short of that.
	isFarFromZero := math.Abs(least) > math.MaxInt32
	if most-least > maxSpan || isFarFromZero {
		return
	}
	for n := math.Floor(least); n <= most; n++ {
		s.fewIntegers = append(s.fewIntegers, types.Int(n))
	}
}

// isFinite reports whether all the values of an unknown scalar are listed, as those of an enum, a boolean or a narrow
// range of integers are. A proof can then try each of them.
func (s *scalar) isFinite() bool { return s.listedValues != nil || s.fewIntegers != nil }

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

// scalarPasses returns the formula for an unknown scalar passing a check, such as "> 5". It records the check, so that
// the scalar gets candidates on both sides of it before the next search.
func (p *problem) scalarPasses(s *scalar, c check) formula {
	if atom, isKnown := s.atoms[c.id]; isKnown {
		return atom
	}

	// A pattern with too many cases gets a stand-in, unless an enum lists the strings to try it on.
	if slices.Contains(p.tooComplexPatterns, c.pattern) && s.listedValues == nil {
		return p.booleanStandIn(fmt.Sprint(s.id, c.id), finding.Obstacle{Kind: finding.TooManyCases})
	}

	s.checks = append(s.checks, c)
	s.areCandidatesCurrent = false // They are chosen anew before the next search.
	s.atoms[c.id] = p.Atom(func() bool { return c.holds(s.chosen()) }, s.variable)
	return s.atoms[c.id]
}

// operands returns the constants that an unknown scalar is compared with: 5 for "self > 5", and the members of an enum.
// Those comparisons change their results only there, so the scalar's candidates are chosen around them.
func (s *scalar) operands() []ref.Val {
	var operands []ref.Val
	for _, c := range s.checks {
		operands = append(operands, c.members...)
		if c.operand != nil {
			operands = append(operands, c.operand)
		}
	}
	return operands
}
