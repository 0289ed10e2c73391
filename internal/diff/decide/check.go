package decide

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// check is a test of one value, together with what it takes to list the cases that the test tells apart.
type check struct {
	// id is equal for two checks only if they are the same test.
	id    string
	holds func(ref.Val) bool
	// sort is that of the values which can pass.
	sort sort
	// operator is that of a comparison.
	operator string

	// At most one of these is set. The check compares the value with operand, or a string's length with lengthOperand,
	// or looks for the value in members, or matches it against pattern.
	operand, lengthOperand ref.Val
	members                []ref.Val
	pattern                string
}

// isTrueCheck passes the boolean true.
var isTrueCheck = comparedWith(operators.Equals, types.True)

// comparedWith returns the check that an operator of CEL, such as "less than", holds between a value and a constant.
func comparedWith(operator string, operand ref.Val) check {
	holds := func(value ref.Val) bool {
		switch operator {
		case operators.Equals:
			return value.Equal(operand) == types.True
		case operators.NotEquals:
			return value.Equal(operand) != types.True
		}

		order, isOrdered := orderOf(value, operand).(types.Int)
		switch operator {
		case operators.Less:
			return isOrdered && order < 0
		case operators.LessEquals:
			return isOrdered && order <= 0
		case operators.Greater:
			return isOrdered && order > 0
		}
		return isOrdered && order >= 0
	}
	return check{id: operator + constant{operand}.id(), holds: holds, sort: sortOfValue(operand), operator: operator, operand: operand}
}

// among returns the check that a value equals one of some constants, as an enum demands.
func among(members []ref.Val) check {
	holds := func(value ref.Val) bool {
		return slices.ContainsFunc(members, func(member ref.Val) bool { return value.Equal(member) == types.True })
	}
	ids := lists.Map(members, func(member ref.Val) string { return constant{member}.id() })
	return check{id: "among " + strings.Join(ids, ", "), holds: holds, members: members}
}

// orderOf returns -1, 0 or 1 as one value is less than, equal to or greater than another, or else an error value.
func orderOf(a, b ref.Val) ref.Val {
	comparer, isOrdered := a.(traits.Comparer)
	if !isOrdered {
		return types.NoSuchOverloadErr()
	}
	return comparer.Compare(b)
}

// matching returns the check that a string matches a pattern, which has to be a valid one.
func matching(pattern string) check {
	var compiled *regexp.Regexp
	holds := func(value ref.Val) bool {
		if compiled == nil {
			compiled = regexp.MustCompile(pattern)
		}
		text, isText := value.(types.String)
		return isText && compiled.MatchString(string(text))
	}
	// The empty pattern matches everything, and has to be told from no pattern.
	return check{id: "matches " + pattern, holds: holds, sort: stringSort, pattern: cmp.Or(pattern, "(?:)")}
}

// ofLength turns a comparison of numbers into a check of a string, which compares its length in characters.
func ofLength(c check) check {
	holds := func(value ref.Val) bool {
		text, isText := value.(types.String)
		return isText && c.holds(types.Int(utf8.RuneCountInString(string(text))))
	}
	return check{id: "length " + c.id, holds: holds, sort: stringSort, lengthOperand: c.operand}
}

// ofSort returns the check that a value has one CEL type. It tells apart the cases of a field that takes several, such
// as an int-or-string.
func ofSort(wanted sort) check {
	holds := func(value ref.Val) bool { return sortOfValue(value) == wanted }
	return check{id: fmt.Sprint("sort ", wanted), holds: holds, sort: wanted}
}
