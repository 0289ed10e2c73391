package diff

import (
	"math"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareBound notes a change to one limit, such as maxLength or minimum, that at least one of two types has. It
// reports nothing if the same values are accepted as before, as when "more than 0" becomes "at least 1" for an integer,
// or when the old type's enum or pattern already implied the new limit.
func (w *walker) compareBound(s site, keyword string, before, after *schema.Type) {
	was, hadLimit := limitOf(before.Validation, keyword)
	is, hasLimit := limitOf(after.Validation, keyword)

	if hadLimit && hasLimit {
		admitsSameIntegers := before.Shape == schema.Integer && lastIntegerWithin(was, keyword) == lastIntegerWithin(is, keyword)
		if was == is || admitsSameIntegers {
			return
		}
	}
	if hasLimit && impliesLimit(before, keyword, is) {
		return
	}

	about := finding.Name(keyword)
	switch {
	case !hadLimit:
		w.note(s, finding.ConstraintTightened).as(finding.LimitAdded).about(about).to(is)
	case !hasLimit:
		w.note(s, finding.ConstraintLoosened).as(finding.LimitRemoved).about(about).from(was)
	case isTighter(is, was, keyword):
		w.note(s, finding.ConstraintTightened).as(finding.AspectChanged).about(about).from(was).to(is)
	default:
		w.note(s, finding.ConstraintLoosened).as(finding.AspectChanged).about(about).from(was).to(is)
	}
}

// limitOf returns the limit that a keyword such as maxLength sets, and reports whether the type has that keyword.
// Only a minimum and a maximum can be exclusive.
func limitOf(validation *schema.Validation, keyword string) (finding.Limit, bool) {
	value, isSet := validation.Bounds[keyword]
	limit := finding.Limit{Value: value}
	switch keyword {
	case "minimum":
		limit.IsExclusive = validation.ExclusiveMinimum
	case "maximum":
		limit.IsExclusive = validation.ExclusiveMaximum
	}
	return limit, isSet
}

// isLowerBound reports whether a keyword sets a least value, as minimum and minItems do, and not a greatest one.
func isLowerBound(keyword string) bool { return strings.HasPrefix(keyword, "min") }

// isTighter reports whether a limit refuses more values than another one of the same keyword, such as "maximum". The
// two limits must differ, so if their values are equal, the exclusive one is the tighter.
func isTighter(limit, other finding.Limit, keyword string) bool {
	switch {
	case limit.Value == other.Value:
		return limit.IsExclusive
	case isLowerBound(keyword):
		return limit.Value > other.Value
	}
	return limit.Value < other.Value
}

// lastIntegerWithin returns the least integer that a minimum admits, or the greatest that a maximum does.
// It shows that "more than 0" and "at least 1" are the same limit on integers.
func lastIntegerWithin(limit finding.Limit, keyword string) float64 {
	switch {
	case keyword == "minimum" && limit.IsExclusive:
		return math.Floor(limit.Value) + 1
	case keyword == "minimum":
		return math.Ceil(limit.Value)
	case limit.IsExclusive:
		return math.Ceil(limit.Value) - 1
	}
	return math.Floor(limit.Value)
}

// fitsInt32 reports whether a number's minimum and maximum keep it within the range of the format int32. Declaring that
// format then refuses no more values.
func fitsInt32(bounds map[string]float64) bool {
	least, hasLeast := bounds["minimum"]
	most, hasMost := bounds["maximum"]
	return hasLeast && hasMost && least >= math.MinInt32 && most <= math.MaxInt32
}

// compareMultiples notes a change to multipleOf, which is 0 where a side has none.
// From 10 to 5 is looser, since every old value is a multiple of the new factor too. From 10 to 4 is tighter.
func (w *walker) compareMultiples(s site, before, after float64) {
	switch {
	case before == after:
		return
	case after == 0, before != 0 && isMultipleOf(before, after):
		w.note(s, finding.ConstraintLoosened).as(finding.MultipleRemoved).from(finding.Limit{Value: before})
	default:
		w.note(s, finding.ConstraintTightened).as(finding.MultipleAdded).to(finding.Limit{Value: after})
	}
}

// isMultipleOf reports whether a number is a whole multiple of a factor. It allows for rounding, so that 0.3 is one of 0.1.
func isMultipleOf(number, factor float64) bool {
	const tolerance = 1e-9
	return math.Abs(math.Remainder(number, factor)) < tolerance
}
