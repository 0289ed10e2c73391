package phrase

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// This file words the gaps for a guide's readers. They did not run the comparison, so they are told what may have
// changed unseen, and not how it was looked for or which setting would help.

// readThePlan is how users guard against what was not checked.
const readThePlan = "Read the plan before you apply."

// UnseenInGuide tells a guide's readers of the changes that no schema shows, and how to guard against them.
func UnseenInGuide(unseen finding.Unseen) string {
	return "Changes to " + string(unseen) + ", which the schema does not show. " + readThePlan
}

// IsPublishersGap reports whether a gap is about the config, the checkout or the machine of whoever makes an upgrade
// guide. The guide's readers can do nothing about such a gap, so it is left out of the guide, and its maker is warned.
func IsPublishersGap(gap finding.Gap) bool {
	switch gap.(type) {
	case finding.SuccessorMissing, finding.FolderUnsearched, finding.GoModuleUnread,
		finding.SourceUnread, finding.NotIsolated, finding.SeedUnused:
		return true
	}
	return false
}

// GapInGuide names something that a guide does not cover. It is empty for a gap that means nothing to the guide's
// readers, or that another sentence covers.
func GapInGuide(gap finding.Gap) text.Rich {
	if IsPublishersGap(gap) {
		return ""
	}

	switch gap := gap.(type) {
	case finding.NotProbed, finding.OtherDocuments, finding.OtherProjects, finding.SubmoduleUnread, finding.Undetermined:
		return ""
	case finding.SourceCoverage:
		if gap.Compared == gap.Attributes && len(gap.Undeclared) == 0 {
			return ""
		}
		return "Changes to the defaults and replacement of some attributes. " + readThePlan
	case finding.CodeNotRun:
		return "Changes in the code by which the provider upgrades state, adjusts plans and validates values. " + readThePlan
	case finding.OperationsUnseen:
		return "Changes to import IDs, to some timeouts, and to what the provider does when it creates, reads, updates or deletes a resource."
	case finding.ProbeCoverage:
		return partlyProbed(gap)
	case finding.UpgradeDoubted:
		return text.Richf("Whether the state of %s can be upgraded. Back up your state first.", allAsCode(gap.Resources))
	case finding.PlannedOnlyByOld:
		resources := lists.Map(gap.Resources, func(plan finding.FailedPlan) string { return plan.Resource })
		return text.Richf("Whether the new release can still plan %s.", allAsCode(resources))
	case finding.Unplanned:
		return text.Richf("Changes to the plans of %s.", text.Count(gap.Count, "resource"))
	}
	return Gap(gap)
}

// allAsCode lists names as code, as in "`a`, `b` and `c`". It leaves none out, since readers search a guide for the
// resources that they use.
func allAsCode(names []string) text.Rich { return text.List(lists.Map(names, text.AsCode), "and") }

// topicsInGuide has, for each topic of a probe, what users may meet where it was not determined.
var topicsInGuide = [finding.ProbeTopics]string{
	finding.OfUpgrade:     "state that no longer upgrades",
	finding.OfReplay:      "replacement by the upgrade itself",
	finding.OfReplacement: "edits that now force replacement",
	finding.OfDefaults:    "new defaults",
	finding.OfValues:      "values that are now refused",
}

// partlyProbed returns an upgrade guide's warning of what may have changed unseen, because the probe got no answer for
// some resources or attributes: "For some resources: new defaults. Read the plan before you apply." It is empty if
// every question was answered.
func partlyProbed(coverage finding.ProbeCoverage) text.Rich {
	var open []string
	for topic := range finding.ProbeTopics {
		if coverage.Determined[topic] < coverage.Asked[topic] {
			open = append(open, topicsInGuide[topic])
		}
	}
	if len(open) == 0 {
		return ""
	}
	return text.Richf("For some resources: %s. %s", text.List(open, "and"), readThePlan)
}
