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

// offers lists the ways to accept a verdict's failures. The plan comes first and the
// waivers last, since a waiver also takes a break out of the version and the notes.
func offers(verdict policy.Verdict) []offer {
	all := []offer{planOffer(verdict), loweringOffer(verdict), waiversOffer(verdict)}
	return lists.Filter(all, func(o offer) bool { return o.Config != "" })
}

// planOffer offers to plan the release that takes the breaks. It has no config where no plan would help.
func planOffer(verdict policy.Verdict) offer {
	const lead = "If these breaks are meant, plan the release that takes them in `%s`. They then pass, and stay breaking:"
	return offer{Lead: text.Richf(lead, config.File), Config: verdict.SuggestedPlan}
}

// loweringOffer offers to lower a rule to risky in the config, if the verdict has a break of a rule
// that some teams cannot keep to, as a bridged provider cannot for optional outputs. Otherwise it is empty.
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

// waiversOffer offers the suggested waivers. After the offer of a plan, it warns against taking them lightly.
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

// inPlaceOfWaivers is what a report says of waivers where it has no room for them.
func inPlaceOfWaivers(verdict policy.Verdict) text.Rich {
	if verdict.Impact != nil {
		return "An uncertain place that is not hit can be waived."
	}
	return waiveWithCare
}
