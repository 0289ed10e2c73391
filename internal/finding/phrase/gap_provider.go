package phrase

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// gapInSource returns the sentence for a gap in what a Terraform provider's Go source declares, such as its defaults.
// It returns "" for any other sort of gap, so that Gap tries the next function.
func gapInSource(gap finding.Gap) text.Rich {
	switch gap := gap.(type) {
	case finding.SourceCoverage:
		sentence := text.Richf("The source of %s gave the defaults and replacement of %d of %s.",
			text.AsCode(gap.Provider), gap.Compared, text.Count(gap.Attributes, "attribute"))
		if len(gap.Undeclared) > 0 {
			sentence += text.Richf(" It declares nothing that can be read for %s.", text.SomeAsCode(gap.Undeclared, itemsShown))
		}
		return sentence
	case finding.SourceUnread:
		return text.Richf("What the source of %s declares could not be read on the %s side: %s.",
			text.AsCode(gap.Provider), gap.Side, text.Marked(gap.Why))
	case finding.CodeNotRun:
		return text.Marked("State upgraders, `CustomizeDiff`, a provider's own plan modifiers, and validators other than lists of choices " +
			"were not run. `probe: true` in the config runs them.")
	case finding.OperationsUnseen:
		return "Neither a declaration nor a plan shows the formats of import IDs, timeouts that are set in code, or what Create, Read, Update and Delete do."
	}
	return ""
}

// gapInProbe returns the sentence for something that the probe of a Terraform provider could not determine. It returns
// "" for any other sort of gap, which another of the functions that Gap tries puts into words.
func gapInProbe(gap finding.Gap) text.Rich {
	switch gap := gap.(type) {
	case finding.ProbeCoverage:
		return probeCoverage(gap)
	case finding.Undetermined:
		return undetermined(gap)
	case finding.UpgradeDoubted:
		return text.Richf("The invented state of %s did not upgrade, which may be the probe's own doing. "+
			"Real values under `probe.seeds` can settle that.", text.SomeAsCode(gap.Resources, 5))
	case finding.PlannedOnlyByOld:
		return text.Richf("Only the old release planned %s. The cause may be an invented value, a missing configuration "+
			"or a fault in the new release.", text.Some(lists.Map(gap.Resources, failedPlan), 3))
	case finding.Unplanned:
		advice := text.Marked("A provider block under `probe.providers`")
		if gap.IsConfigured {
			advice = text.Marked("Values under `probe.seeds`")
		}
		return text.Richf("No plan could be had for %s. %s in the config may help.", text.Count(gap.Count, "resource"), advice)
	case finding.NotIsolated:
		return text.Richf("The provider could not be kept from the network, since %s. So it was not configured.", gap.Why)
	case finding.SeedUnused:
		return seedUnused(gap)
	}
	return ""
}

var probeTopics = [finding.ProbeTopics]string{
	finding.OfUpgrade:     "the state upgrade",
	finding.OfReplay:      "replacement by the upgrade",
	finding.OfReplacement: "what forces replacement",
	finding.OfDefaults:    "defaults",
	finding.OfValues:      "accepted values",
}

// topicsBeyondSource has the words for the topics of which a provider's declarations leave only a part to the probe.
var topicsBeyondSource = map[finding.ProbeTopic]string{
	finding.OfReplacement: "whether code such as CustomizeDiff adds a replacement",
	finding.OfDefaults:    "whether it adds a default",
}

// probeCoverage returns the sentence that says how many of its questions a probe got answered, as in "The probe of acme
// determined the state upgrade for 9 of 10 resources, replacement by the upgrade for 8 of 10, …". The first two questions
// count resources and the rest count attributes, and only the first of each sort spells the noun out.
func probeCoverage(coverage finding.ProbeCoverage) text.Rich {
	// IsBeyondSource says that the probe skipped what the provider's source had settled, so it may have asked nothing
	// on a topic, or only a narrower question.
	var parts []string
	for topic := range finding.ProbeTopics {
		if coverage.IsBeyondSource && coverage.Asked[topic] == 0 {
			continue
		}
		asked := strconv.Itoa(coverage.Asked[topic])
		switch topic {
		case finding.OfUpgrade:
			asked = text.Count(coverage.Asked[topic], "resource")
		case finding.OfReplacement:
			asked = text.Count(coverage.Asked[topic], "attribute")
		}
		what := probeTopics[topic]
		if coverage.IsBeyondSource {
			what = cmp.Or(topicsBeyondSource[topic], what)
		}
		parts = append(parts, fmt.Sprintf("%s for %d of %s", what, coverage.Determined[topic], asked))
	}

	sentence := text.Richf("The probe of %s determined %s.", text.AsCode(coverage.Provider), text.List(parts, "and"))
	if coverage.IsBeyondSource {
		sentence = text.Richf("Where the source leaves it open, the probe of %s determined %s.",
			text.AsCode(coverage.Provider), cmp.Or(text.List(parts, "and"), "nothing more"))
	}
	if coverage.HasDetails {
		sentence += text.Marked(" `--all` names the rest.")
	}
	return sentence
}

// undetermined returns the sentence for a question, such as what the defaults are, that a probe could not answer for one
// subject. It names the attributes concerned, if any, and the reason.
func undetermined(gap finding.Undetermined) text.Rich {
	const pathsShown = 30

	what := text.Plain(probeTopics[gap.Topic])
	if len(gap.Paths) > 0 {
		what += " for " + text.SomeAsCode(gap.Paths, pathsShown)
	}
	reason := strings.TrimSuffix(gap.Reason, ".")
	return text.Richf("Not determined in %s %s: %s (%s).", gap.Subject.Kind.Noun(), text.AsCode(gap.Subject.Name), what, reason)
}

// failedPlan names a resource that a probe could not plan, with the beginning of the provider's error.
func failedPlan(plan finding.FailedPlan) text.Rich {
	const longestError = 160
	return text.Richf("%s (%s)", text.AsCode(plan.Resource), text.Brief(plan.Error, longestError))
}

// seedUnused returns the sentence for an entry in the config's probe settings, such as sample values (a seed), that names
// a resource or provider which does not exist. It gives the file and line, and suggests the most similar valid name.
func seedUnused(gap finding.SeedUnused) text.Rich {
	place := fmt.Sprintf("%s:%d", gap.File, gap.Line)
	sentence := text.Richf("%s: the probe of %s has no %s %s",
		text.AsCode(place), text.AsCode(gap.Provider), gap.Subject.Kind.Noun(), text.AsCode(strconv.Quote(gap.Subject.Name)))
	if gap.Nearest != "" {
		sentence += "; the nearest is " + text.AsCode(strconv.Quote(gap.Nearest))
	}
	return sentence + "."
}
