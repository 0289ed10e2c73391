package probe

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// probeValues looks for values that only the old release takes. On the way it finds those that the plans then use.
func (t *trial) probeValues() {
	groups := t.groups(t.shared)
	t.checkSeedsAreValid()
	for _, group := range groups {
		t.search(where(t.old.least(group...), (*field).isLeaf, (*field).hasTwin, func(f *field) bool { return !f.searched }))
	}
	for _, f := range where(t.shared, (*field).isLeaf) {
		switch {
		case !f.searched:
			t.leave(finding.OfValues, cmp.Or(t.whyNoMoreValidation(), "it has too many rivals"), f)
		case len(f.accepted) == 0:
			t.leave(finding.OfValues, noValue, f)
		default:
			t.settle(finding.OfValues, f)
		}
		t.confirmRefusals(f)
	}
	t.probeCombinations()
}

// whyNoMoreValidation is empty until a validation has hung, or the subject has had its share of the time.
func (t *trial) whyNoMoreValidation() string {
	// A call costs about as much as the schema has fields.
	const mostWork, mostSubjects = 4_000_000, 500
	// For the provider block, SDKv2 checks the whole provider's schema each time.
	if t.calls*len(t.old.fields) > mostWork || t.key.Kind == schema.KindProvider && len(t.old.release.schema.Entries) > mostSubjects {
		return "the schema is too large to try every value"
	}
	return t.hangs[validations[t.key.Kind]].Said()
}

const noValue = "no value was found that the provider takes"

// search tries a value for every leaf at once, round after round, until each has run out.
func (t *trial) search(leaves []*field) {
	for _, f := range leaves {
		f.beginSearch()
		// The extremes are only there to be refused.
		f.pushed = !t.mayRefuse(f)
	}
	for len(leaves) > 0 {
		round, values := map[*field]candidate{}, sample{}
		leaves = where(leaves, func(f *field) bool {
			c, more := f.next()
			if more {
				round[f], values[f.path] = c, c.value
			}
			return more
		})
		together := where(leaves, func(f *field) bool { return !f.unnamed })
		parts := append(slices.Collect(slices.Chunk(where(leaves, func(f *field) bool { return f.unnamed }), 1)), together)
		for _, part := range parts {
			oldSaid, newSaid := t.old.objections(part, values), t.new.objections(where(part, t.mayRefuse), values)
			if t.whyNoMoreValidation() != "" {
				return
			}
			for _, f := range part {
				f.heard(round[f], oldSaid[f], newSaid[f])
			}
		}
	}
}

// orUnknown gives the leaves that have no valid value an unknown one, which validators pass over.
func orUnknown(valueOf func(*field) cty.Value) func(*field) cty.Value {
	return func(f *field) cty.Value {
		if f.isUsable() {
			return valueOf(f)
		}
		return unknown(f)
	}
}
