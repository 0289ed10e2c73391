package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
)

// leaveUndecidedInBlindSpots marks as undecided each change that could touch a part of the user's files which was not
// read or not understood. A change that is undecided already keeps its reason, which says more about that change.
func (m *matcher) leaveUndecidedInBlindSpots(files *usage.Usage) {
	spots := files.BlindSpots
	if len(files.Problems) > 0 {
		spots = append(slices.Clip(spots), usage.BlindSpot{Why: finding.InUnreadFile})
	}

	for _, change := range m.changes {
		if _, isUndecided := m.undecided[change]; isUndecided {
			continue
		}
		for _, spot := range spots {
			if spot.CouldTouch == nil || spot.CouldTouch(change) {
				m.undecided[change] = spot.Why
				break
			}
		}
	}
}

// causesWithoutHits accounts for the breaking and risky causes that hit nothing in the user's files. A cause is undecided
// if the files could not settle one of its findings, and that finding is returned for the report's gaps. The remaining
// causes are unrelated to the files, and are only counted.
func (m *matcher) causesWithoutHits(hits []finding.Finding) (undecided []finding.Undecided, unrelated int) {
	isAccountedFor := map[string]bool{}
	fixed, left := finding.SplitFixed(hits)
	for i := range left {
		isAccountedFor[left[i].Cause] = true
	}
	harmful := lists.Reject(m.changes, func(change *finding.Finding) bool { return change.Severity == finding.Safe })

	for _, change := range harmful {
		why, isUndecided := m.undecided[change]
		if isUndecided && !isAccountedFor[change.Cause] {
			isAccountedFor[change.Cause] = true
			undecided = append(undecided, m.gapOf(change, why))
		}
	}

	// A change whose hits are all fixed may still be undecided elsewhere, but it is not unrelated.
	for i := range fixed {
		isAccountedFor[fixed[i].Cause] = true
	}
	for _, change := range harmful {
		if !isAccountedFor[change.Cause] {
			isAccountedFor[change.Cause] = true
			unrelated++
		}
	}
	return undecided, unrelated
}

// countFixed counts the undecided changes that also had hits which --fix has mended. The report's headline gives this
// number to explain why more changes are undecided than in a run without --fix, which listed these under their hits.
func countFixed(undecided []finding.Undecided, hits []finding.Finding) int {
	fixed, _ := finding.SplitFixed(hits)
	return lists.Count(undecided, func(gap finding.Undecided) bool {
		return finding.Any(fixed, func(hit *finding.Finding) bool { return hit.Cause == gap.Change.Cause })
	})
}

// reasonForChange is one of the reasons for which a change is undecided.
type reasonForChange struct {
	change *finding.Finding
	why    finding.Indecision
}

// leaveUndecidedAt marks a change as undecided because of one place in the user's code. The report names the first.
func (m *matcher) leaveUndecidedAt(change *finding.Finding, why finding.Indecision, at usage.Site) {
	m.undecided[change] = why
	if _, isKnown := m.undecidedAt[reasonForChange{change, why}]; !isKnown {
		m.undecidedAt[reasonForChange{change, why}] = at
	}
}

// gapOf returns the report's gap for a change that is undecided for the reason why. It has the first place in the
// user's code that gave that reason, or no place if none was recorded.
func (m *matcher) gapOf(change *finding.Finding, why finding.Indecision) finding.Undecided {
	at := m.undecidedAt[reasonForChange{change, why}]
	return finding.Undecided{Why: why, Change: change, File: at.File, Line: at.Line}
}

// gapsAndDetails divides the undecided changes between a report's gaps, which are always shown, and its details.
// For each reason, the gaps have the first few changes and a count of the others, and the details have those others.
func gapsAndDetails(undecided []finding.Undecided) (gaps, details []finding.Gap) {
	const shownPerReason = 5

	byReason := lists.Groups(undecided, func(gap finding.Undecided) finding.Indecision { return gap.Why })
	for _, group := range byReason {
		for i, gap := range group {
			if i < shownPerReason {
				gaps = append(gaps, gap)
			} else {
				details = append(details, gap)
			}
		}
		if more := len(group) - shownPerReason; more > 0 {
			gaps = append(gaps, finding.MoreUndecided{Why: group[0].Why, Count: more})
		}
	}
	return gaps, details
}
