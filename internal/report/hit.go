package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff"
)

// hitsShown is how many places in a user's files are listed for one change.
const hitsShown = 50

// hitLines words a change, then each place in a user's files that it hits.
func (it *item) hitLines(s style, all bool) (headline string, details []string) {
	var changes []string
	for _, same := range it.sayings() {
		same = slices.CompactFunc(same, func(a, b *diff.Finding) bool { return a.Key() == b.Key() && a.Path == b.Path })
		changes = append(changes, same.sentence(s, len(same) == 1))
	}
	hits := slices.SortedStableFunc(slices.Values(it.Findings), func(a, b *diff.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	severalFields := len(lists.Distinct(hits, func(hit *diff.Finding) string { return diff.Leaf(hit.Path) })) > 1
	for i, hit := range hits {
		if i == hitsShown && !all {
			details = append(details, s.prose(fmt.Sprintf("And %d more places, which --all lists", len(hits)-i)))
			break
		}
		what := "it"
		if severalFields && hit.Path != "" {
			what = s.name(hit.Path)
		}
		details = append(details, s.name(position(hit))+": "+hitSentence(hit, s, what))
	}
	if warning := it.Lead().Deprecation; warning != "" {
		details = append(details, "Its deprecation says: "+s.prose(strings.Join(strings.Fields(warning), " ")))
	}
	return strings.Join(changes, "; "), append(details, it.particulars(s, diff.Evidence{})...)
}

var usePhrases = map[diff.Use]string{
	diff.Declares: "uses %s", diff.Sets: "sets %s", diff.Omits: "leaves %s out", diff.Reads: "reads %s", diff.Stores: "has %s in state",
	diff.Refused: "is refused for %s", diff.Dropped: "loses %s",
}

// hitSentence says what a user's object does with what has changed.
func hitSentence(hit *diff.Finding, s style, what string) string {
	sentence := s.name(hit.Address)
	if hit.Via != "" {
		sentence += " " + s.prose("(in "+hit.Via+")")
	}
	// A saved report may hold a use of a later release.
	sentence += " " + fmt.Sprintf(cmp.Or(usePhrases[hit.Use], "uses %s"), what)
	if hit.Evidence.Answer != "" {
		sentence += ": " + s.name(hit.Evidence.Answer)
	}
	if hit.Uncertain {
		sentence += " " + s.prose("(uncertain: "+hit.Doubt+")")
	}
	return sentence
}
