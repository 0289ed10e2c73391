package probe

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// noValidValue is the reason why a leaf is undetermined if every value for it was refused.
const noValidValue = "no value was found that the provider takes"

// probeValues looks for values, and combinations of them, that only the old release accepts.
// On the way it finds the valid values that the plans then use.
func (t *trial) probeValues() {
	groups := t.findCompatibleGroups(t.sharedFields)
	t.checkSeedsAreValid()

	needsSearch := func(f *field) bool { return f.isLeaf() && f.hasCounterpart() && !f.isSearchDone }
	for _, group := range groups {
		t.searchValues(lists.Filter(t.old.minimalSelection(group...), needsSearch))
	}

	for _, f := range lists.Filter(t.sharedFields, (*field).isLeaf) {
		switch {
		case !f.isSearchDone:
			// Either validation was stopped, or the leaf has so many conflicts that it got into no group.
			t.markUndetermined(finding.OfValues, cmp.Or(t.whyNoMoreValidation(), "it conflicts with too many others"), f)
		case len(f.accepted) == 0:
			t.markUndetermined(finding.OfValues, noValidValue, f)
		default:
			t.markDetermined(finding.OfValues, f)
		}
		t.confirmRefusals(f)
	}

	t.probeCombinations()
}

// searchValues tries a value for every leaf at once, round after round, until each has run out of candidates.
// The leaves must not conflict with each other.
func (t *trial) searchValues(leaves []*field) {
	for _, f := range leaves {
		f.beginSearch(t.mayRefuse(f))
	}

	for len(leaves) > 0 {
		r := nextRound(leaves)
		for _, batch := range r.batches() {
			oldErrors := t.old.errorsByLeaf(batch, r.values)
			newErrors := t.new.errorsByLeaf(lists.Filter(batch, t.mayRefuse), r.values)
			if !t.canStillValidate() {
				return
			}
			for _, f := range batch {
				f.recordAnswers(r.candidates[f], oldErrors[f], newErrors[f])
			}
		}
		leaves = r.leaves
	}
}

// round is one step of the search for values, with one candidate for each leaf that still has any.
type round struct {
	leaves     []*field
	candidates map[*field]candidate
	// values has the candidates' values by path.
	values sample
}

// nextRound takes the next candidate of each leaf, and leaves out the leaves that have none.
func nextRound(leaves []*field) round {
	r := round{candidates: map[*field]candidate{}, values: sample{}}
	for _, f := range leaves {
		c, isFound := f.nextCandidate()
		if isFound {
			r.leaves = append(r.leaves, f)
			r.candidates[f] = c
			r.values[f.path] = c.value
		}
	}
	return r
}

// batches splits the attributes of one round of the search for values into the sets that are validated in one call. An
// attribute whose errors do not tell that they are about it goes alone, so that they can be traced to it. All the
// others go together, last.
func (r round) batches() [][]*field {
	var batches [][]*field
	var together []*field
	for _, f := range r.leaves {
		if f.hasVagueErrors {
			batches = append(batches, []*field{f})
		} else {
			together = append(together, f)
		}
	}
	return append(batches, together)
}

// canStillValidate reports whether the probe may go on trying values on this subject: no validation has hung, and the
// schema is not too large for more calls.
func (t *trial) canStillValidate() bool { return t.whyNoMoreValidation() == "" }

// whyNoMoreValidation says why the search for values has to stop, or returns "" if it may go on. It stops once a
// validation has hung, or the subject has had its share of the time. For the provider block of a large provider, it
// stops at once.
func (t *trial) whyNoMoreValidation() string {
	// Both are budgets that bound the running time. A subject with 1,000 fields gets 4,000 calls.
	const maxWork, maxSubjects = 4_000_000, 500

	// A call costs about as much as the subject has fields.
	hasUsedItsShare := t.calls*len(t.old.fields) > maxWork
	// For the provider block, SDKv2 checks the whole provider's schema each time.
	isBlockOfLargeProvider := t.key.Kind == schema.KindProvider && len(t.old.release.schema.Entries) > maxSubjects
	if hasUsedItsShare || isBlockOfLargeProvider {
		return "the schema is too large to try every value"
	}
	return t.recordedValidationHang().Said() // This is "" if none has hung.
}

// recordedValidationHang returns the answer that stands for a validation of this subject which ran past its deadline,
// or an empty answer if none has. After one such hang, no more validations are sent.
func (t *trial) recordedValidationHang() tfplugin.Answer { return t.hangs[validationCalls[t.key.Kind]] }
