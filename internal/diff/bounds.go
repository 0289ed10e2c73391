package diff

import (
	"math"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func limitOf(validation *schema.Validation, keyword string) (finding.Limit, bool) {
	value, ok := validation.Bounds[keyword]
	return finding.Limit{Value: value, IsExclusive: keyword == "minimum" && validation.ExclusiveMinimum || keyword == "maximum" && validation.ExclusiveMaximum}, ok
}

// onIntegers is the last integer that a limit lets through.
func onIntegers(l finding.Limit, keyword string) float64 {
	switch {
	case keyword == "minimum" && l.IsExclusive:
		return math.Floor(l.Value) + 1
	case keyword == "minimum":
		return math.Ceil(l.Value)
	case l.IsExclusive:
		return math.Ceil(l.Value) - 1
	}
	return math.Floor(l.Value)
}

func fitsInt32(bounds map[string]float64) bool {
	least, hasLeast := bounds["minimum"]
	most, hasMost := bounds["maximum"]
	return hasLeast && hasMost && least >= math.MinInt32 && most <= math.MaxInt32
}

func (w *walker) bound(s site, keyword string, before, after *schema.Type) {
	was, had := limitOf(before.Validation, keyword)
	is, has := limitOf(after.Validation, keyword)
	switch {
	case has && (!had || was != is) && isImplied(before, keyword, is):
	case had && has && before.Shape == schema.Integer && onIntegers(was, keyword) == onIntegers(is, keyword):
	case !had:
		w.note(s, finding.ConstraintTightened).as(finding.LimitAdded).about(finding.Name(keyword)).to(is)
	case !has:
		w.note(s, finding.ConstraintLoosened).as(finding.LimitRemoved).about(finding.Name(keyword)).from(was)
	case was == is:
	case was.Value == is.Value && is.IsExclusive, was.Value != is.Value && is.Value > was.Value == strings.HasPrefix(keyword, "min"):
		w.note(s, finding.ConstraintTightened).as(finding.AspectChanged).about(finding.Name(keyword)).from(was).to(is)
	default:
		w.note(s, finding.ConstraintLoosened).as(finding.AspectChanged).about(finding.Name(keyword)).from(was).to(is)
	}
}

func (w *walker) multiples(s site, before, after float64) {
	const tolerance = 1e-9
	switch {
	case before == after:
	case after == 0 || before != 0 && math.Abs(math.Remainder(before, after)) < tolerance:
		w.note(s, finding.ConstraintLoosened).as(finding.MultipleRemoved).from(finding.Limit{Value: before})
	default:
		w.note(s, finding.ConstraintTightened).as(finding.MultipleAdded).to(finding.Limit{Value: after})
	}
}
