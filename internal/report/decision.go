package report

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// headlineUnderDecision returns the headline that stands under the gate's decision in a report. If there are defects,
// it only counts the changes, since the decision has already said that no version may ship with them.
func headlineUnderDecision(verdict policy.Verdict) string {
	if len(verdict.OpenDefects()) > 0 {
		return tally(verdict) + "."
	}
	return Headline(verdict)
}

// decisionFacts returns the sentences that a report prints under the gate's decision: each reason why the release may not
// ship, the baseline and why it was chosen, and the next version.
func decisionFacts(verdict policy.Verdict) []text.Rich {
	release := verdict.Release
	facts := slices.Clone(release.Failures)
	facts = append(facts, text.Richf("Baseline: %s (%s).", cmp.Or(release.Baseline, "none"), release.BaselineReason))

	isHigherThanNeeded := release.Passed && release.Version != "" && release.Version != release.NextVersion
	switch {
	case release.Planned:
		facts = append(facts, text.Richf("Next version: %s, as the config plans.", release.NextVersion))
	case verdict.SuggestedPlan != "":
		// The config that the report offers to paste names the next version.
	case isHigherThanNeeded:
		facts = append(facts, text.Richf("The least version that the changes allow: %s.", release.NextVersion))
	case release.NextVersion != "":
		facts = append(facts, text.Richf("Next version: %s.", release.NextVersion))
	}
	return facts
}
