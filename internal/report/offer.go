package report

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// offer is a way to accept what fails a run: a sentence, and config text to paste.
type offer struct {
	Lead   text.Rich
	Config string
}

const waiveWithCare = "Waive only what is really harmless, since it then ships in any release."

// offers returns the config snippets that a report suggests for accepting its failures: planning a major release,
// lowering a rule to risky, and waivers. Those that do not apply are left out. Waivers come last as the least desirable,
// since a waived break no longer counts for the version or the notes.
func offers(verdict policy.Verdict) []offer {
	all := []offer{planOffer(verdict), loweringOffer(verdict), waiversOffer(verdict)}
	return lists.Filter(all, func(o offer) bool { return o.Config != "" })
}

// planOffer returns the suggestion to set release.next in the config, so that intended breaks pass until that release.
// Its Config is empty if that would not help.
func planOffer(verdict policy.Verdict) offer {
	const lead = "If these breaks are meant, plan the release that takes them in `%s`. They then pass, and stay breaking:"
	return offer{Lead: text.Richf(lead, config.File), Config: verdict.SuggestedPlan}
}

// loweringOffer returns the suggestion to lower a rule from breaking to risky in the config. It is made only if the run
// fails on a rule that has a Lenience: a sentence that says why some providers cannot avoid such changes, as a bridged
// provider cannot avoid optional outputs. Otherwise, and in a report on a user's files, the result is empty.
func loweringOffer(verdict policy.Verdict) offer {
	if verdict.SuggestedWaivers == "" || verdict.Impact != nil {
		return offer{}
	}

	const lead = "%s To have them reported as risky, add this line under `\"rules\"` in `%s`:"
	for i := range verdict.Findings {
		f := &verdict.Findings[i]
		if lenience := f.Rule.Row().Lenience; lenience != "" && policy.FailOnBreaking.Catches(f) {
			return offer{Lead: text.Richf(lead, lenience, config.File), Config: "  " + string(f.Rule) + ": risky\n"}
		}
	}
	return offer{}
}

// waiversOffer returns the suggested waivers to paste into the config, with a sentence that introduces them. If the
// report also suggests planning a release, which is the better way, that sentence warns against waiving lightly. In a
// report on a user's files, waivers are for uncertain hits.
func waiversOffer(verdict policy.Verdict) offer {
	waivers := offer{Config: verdict.SuggestedWaivers}
	switch {
	case verdict.SuggestedPlan != "":
		waivers.Lead = waiveWithCare + " Add this there, and give the reasons:"
	case verdict.Impact != nil:
		waivers.Lead = text.Richf("If an uncertain place is not hit, add its waiver to `%s` and give the reason:", config.File)
	default:
		waivers.Lead = text.Richf("To accept these changes, add this to `%s` and give the reasons:", config.File)
	}
	return waivers
}

// isLong reports whether config text would bury the report, as the waiver for an edit in hundreds of places does.
func isLong(configText string) bool {
	const mostLines = 150
	return strings.Count(configText, "\n") > mostLines
}

// inPlaceOfWaivers returns the advice on waivers that a report prints when the suggested ones are too long to show. A
// report on a user's files (Impact) has its own advice, since there a waiver dismisses an uncertain hit.
func inPlaceOfWaivers(verdict policy.Verdict) text.Rich {
	if verdict.Impact != nil {
		return "An uncertain place that is not hit can be waived."
	}
	return waiveWithCare
}
