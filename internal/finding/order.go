package finding

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Sort orders findings by severity, subject and path, and by the rest where those are equal.
// Findings that are equal in all of that keep their order.
func Sort(findings []Finding) {
	// A finding is too large to be moved about at each step of a sort, so their positions are sorted.
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(compare(&findings[a], &findings[b]), a-b) })

	rearrange(findings, order)
}

// rearrange moves the finding at order[i] to i, for each i, without a second copy of the list. It uses up order.
func rearrange(findings []Finding, order []int) {
	for start := range order {
		// The moves form cycles. Each finding in the one through start takes the place of the one before it.
		displaced := findings[start]
		at := start
		for order[at] != start {
			from := order[at]
			findings[at] = findings[from]
			order[at] = at
			at = from
		}
		findings[at] = displaced
		order[at] = at
	}
}

// compare is the order of Sort. The later steps cost more, and are only taken for findings at one place.
func compare(a, b *Finding) int {
	if order := a.Severity.Compare(b.Severity); order != 0 {
		return order
	}
	if order := strings.Compare(a.Subject.Name, b.Subject.Name); order != 0 {
		return order
	}
	if order := a.Path.Compare(b.Path); order != 0 {
		return order
	}
	if order := cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Subject.Kind, b.Subject.Kind), cmp.Compare(a.Rule, b.Rule)); order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(a.Signature(), b.Signature()),
		cmp.Compare(a.File, b.File),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Hit.Address, b.Hit.Address),
	)
}

// CompareHarm orders findings so that the most harmful come first, for reports with limited room. Severity decides first.
// Within a severity, defects come first, and then changes that can destroy or replace what users have deployed.
func CompareHarm(a, b *Finding) int {
	return cmp.Or(
		a.Severity.Compare(b.Severity),
		lists.TrueFirst(a.IsDefect(), b.IsDefect()),
		lists.TrueFirst(a.HarmsState(), b.HarmsState()),
	)
}
