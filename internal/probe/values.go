package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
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
		t.confirmRefusal(f)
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
			oldSaid, newSaid := t.old.objections(part, values), t.new.objections(part, values)
			if t.whyNoMoreValidation() != "" {
				return
			}
			for _, f := range part {
				f.heard(round[f], oldSaid[f], newSaid[f])
			}
		}
	}
}

// confirmRefusal tries each of a leaf's suspects alone, and reports the most ordinary one that only the new release refuses.
func (t *trial) confirmRefusal(f *field) {
	slices.SortStableFunc(f.suspects, func(a, b candidate) int { return cmp.Compare(a.origin, b.origin) })
	for _, c := range f.suspects {
		config := t.complete(f).sample(orUnknown(first)).with(sample{f.path: c.value})
		if c.oldRefused && len(t.old.validate(config).Errors) > 0 {
			continue
		}
		control := config.with(sample{f.path: orUnknown(first)(f)})
		refusal := tfplugin.Answer{Errors: besides(t.new.again().validate(config).Errors, t.new.validate(control).Errors)}
		if len(refusal.Errors) == 0 || t.hangs[validations[t.key.Kind]].Hung {
			continue
		}
		if control := t.old.again().validate(config); len(control.Errors) > 0 {
			t.leave(finding.OfValues, "the old release refuses the configuration around it: "+control.Said(), f)
			continue
		}
		t.settle(finding.OfValues, f)
		t.report(finding.ValueRefused, f, stating(c.refusal()), t.configuration(config), refusal.Said())
		return
	}
}

// describe is the value for a sentence. One that the probe made up stands for others like it.
func (c candidate) refusal() finding.Statement {
	switch written := textOf(c.value); {
	case c.value.Type().IsCollectionType() && c.value.LengthInt() > 1:
		return finding.Statement{Form: finding.ItemsRefused, Old: finding.Count(c.value.LengthInt())}
	case written != "" && strings.Trim(written, "x") == "":
		return finding.Statement{Form: finding.LengthRefused, Old: finding.Count(len(written))}
	case c.origin > fromOldRelease && !isZero(item(c.value)):
		return finding.Statement{Form: finding.LikeValuesRefused, Old: finding.Name(literal(c.value))}
	}
	return finding.Statement{Old: finding.Name(literal(c.value))}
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
