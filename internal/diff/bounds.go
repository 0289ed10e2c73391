package diff

import (
	"math"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// limit is a bound, which may exclude its own value.
type limit struct {
	value     float64
	exclusive bool
}

func limitOf(validation *schema.Validation, keyword string) (limit, bool) {
	value, ok := validation.Bounds[keyword]
	return limit{value, keyword == "minimum" && validation.ExclusiveMinimum || keyword == "maximum" && validation.ExclusiveMaximum}, ok
}

func (l limit) String() string {
	if l.exclusive {
		return number(l.value) + " (exclusive)"
	}
	return number(l.value)
}

// onIntegers is the last integer that a limit lets through.
func (l limit) onIntegers(keyword string) float64 {
	switch {
	case keyword == "minimum" && l.exclusive:
		return math.Floor(l.value) + 1
	case keyword == "minimum":
		return math.Ceil(l.value)
	case l.exclusive:
		return math.Ceil(l.value) - 1
	}
	return math.Floor(l.value)
}

func fitsInt32(bounds map[string]float64) bool {
	least, hasLeast := bounds["minimum"]
	most, hasMost := bounds["maximum"]
	return hasLeast && hasMost && least >= math.MinInt32 && most <= math.MaxInt32
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func (w *walker) bound(s site, keyword string, before, after *schema.Type) {
	was, had := limitOf(before.Validation, keyword)
	is, has := limitOf(after.Validation, keyword)
	switch {
	case has && (!had || was != is) && isImplied(before, keyword, is):
	case had && has && before.Shape == schema.Integer && was.onIntegers(keyword) == is.onIntegers(keyword):
	case !had:
		w.note(s, ConstraintTightened, "now has a %s of %s", keyword, is)
	case !has:
		w.note(s, ConstraintLoosened, "lost its %s of %s", keyword, was)
	case was == is:
	case was.value == is.value && is.exclusive, was.value != is.value && is.value > was.value == strings.HasPrefix(keyword, "min"):
		w.note(s, ConstraintTightened, "changed its %s from %s to %s", keyword, was, is)
	default:
		w.note(s, ConstraintLoosened, "changed its %s from %s to %s", keyword, was, is)
	}
}

func (w *walker) multiples(s site, before, after float64) {
	const tolerance = 1e-9
	switch {
	case before == after:
	case after == 0 || before != 0 && math.Abs(math.Remainder(before, after)) < tolerance:
		w.note(s, ConstraintLoosened, "need no longer be a multiple of %s", number(before))
	default:
		w.note(s, ConstraintTightened, "must now be a multiple of %s", number(after))
	}
}
