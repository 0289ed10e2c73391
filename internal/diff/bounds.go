package diff

import (
	"math"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff/decide"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareBound notes a change to one limit, such as maxLength or minimum, that at least one of two types has. It
// reports nothing if the same values are accepted as before, as when "at least 1" becomes "more than 0" for an integer.
func (w *walker) compareBound(s site, keyword string, before, after *schema.Type) {
	was, hadLimit := limitOf(before.Validation, keyword)
	is, hasLimit := limitOf(after.Validation, keyword)

	comesAsFraction := gainsFraction(keyword, before, after)
	if hadLimit && hasLimit && !comesAsFraction {
		admitsSameIntegers := before.Shape == schema.Integer && lastIntegerWithin(was, keyword) == lastIntegerWithin(is, keyword)
		if was == is || admitsSameIntegers {
			return
		}
	}

	about := finding.Name(keyword)
	switch {
	case !hadLimit:
		d := w.note(s, finding.ConstraintTightened).as(finding.LimitAdded).about(about).to(is)
		w.askWhetherRefuses(d, dropIfNoneRefused, decide.Keyword(keyword), before, after)
	case !hasLimit:
		w.note(s, finding.ConstraintLoosened).as(finding.LimitRemoved).about(about).from(was)
	case comesAsFraction:
		// No refused object is sought, since older servers would accept it.
		w.note(s, finding.ConstraintTightened).as(finding.AspectChanged).about(about).from(was).to(is)
	case isTighter(is, was, keyword):
		d := w.note(s, finding.ConstraintTightened).as(finding.AspectChanged).about(about).from(was).to(is)
		w.askWhetherRefuses(d, dropIfNoneRefused, decide.Keyword(keyword), before, after)
	default:
		w.note(s, finding.ConstraintLoosened).as(finding.AspectChanged).about(about).from(was).to(is)
	}
}

// gainsFraction reports whether an integer's minimum, maximum or multipleOf has become a fraction. That makes a new
// server refuse every integer, even where it looks like a looser limit.
func gainsFraction(keyword string, before, after *schema.Type) bool {
	return after.HasFractionFor(keyword) && !before.HasFractionFor(keyword)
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

// compareMultiples notes a change to multipleOf, which is 0 where a side has none.
// From 10 to 5 is looser, since every old value is a multiple of the new factor too. From 10 to 4 is tighter.
func (w *walker) compareMultiples(s site, before, after *schema.Type) {
	was, is := before.Validation.MultipleOf, after.Validation.MultipleOf
	switch {
	case was == is:
		return
	case gainsFraction("multipleOf", before, after):
		// The server refuses every integer then, although each is a multiple of 0.5.
		w.note(s, finding.ConstraintTightened).as(finding.MultipleAdded).to(finding.Limit{Value: is})
	case is == 0, was != 0 && schema.IsMultipleOf(was, is):
		w.note(s, finding.ConstraintLoosened).as(finding.MultipleRemoved).from(finding.Limit{Value: was})
	default:
		d := w.note(s, finding.ConstraintTightened).as(finding.MultipleAdded).to(finding.Limit{Value: is})
		w.askWhetherRefuses(d, dropIfNoneRefused, decide.MultipleOf, before, after)
	}
}
