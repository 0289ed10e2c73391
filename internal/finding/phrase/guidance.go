package phrase

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Explanation is what a report says once of all the findings of one rule.
type Explanation struct {
	Title string
	// Effect says what happens to users, and ToDo what the report's reader can do about it.
	Effect, ToDo text.Rich
}

// Explain returns the title, effect and advice that a report prints once for findings that all have the same rule. The
// advice is for users if the findings are hits in their files, and otherwise for maintainers.
func Explain(findings ...*finding.Finding) Explanation {
	first := findings[0]
	guidance := guidanceByFacts(findings...)
	explanation := Explanation{Title: guidance.Title, Effect: text.Marked(guidance.Effect)}

	// A deprecation prepares users for a removal, unless the removal strands data that is already stored.
	allowsWarning := first.Rule.Is(finding.Removal) && !first.Rule.Is(finding.AboutStorage) && !first.IsUpstream()
	wereDeprecated := lists.All(findings, func(f *finding.Finding) bool { return f.Change.WasDeprecated })
	switch {
	case first.IsHit():
		explanation.ToDo = remedyOfHits(findings)
	case allowsWarning && wereDeprecated:
		explanation.ToDo = "Users have been warned. Hold the change for the next major version."
	default:
		explanation.ToDo = text.Marked(guidance.Advice)
	}
	return explanation
}

// ExplainRule returns the title, effect and advice for findings of one rule, in the terms of their format, but without
// regard to their facts. SARIF needs that, since it describes each rule once for all its results, in this run and in
// later ones. Hits get the advice for users, and other findings that for maintainers.
func ExplainRule(findings ...*finding.Finding) Explanation {
	guidance := guidanceOn(findings...)
	toDo := guidance.Advice
	if findings[0].IsHit() {
		toDo = guidance.Remedy
	}
	return Explanation{Title: guidance.Title, Effect: text.Marked(guidance.Effect), ToDo: text.Marked(toDo)}
}

// Sentences is the effect, and then what to do.
func (e Explanation) Sentences() text.Rich {
	if e.Effect == "" || e.ToDo == "" {
		return e.Effect + e.ToDo
	}
	return e.Effect + " " + e.ToDo
}

// guidanceOn is the texts of the findings' rule, in the terms of their format if they all have one.
func guidanceOn(findings ...*finding.Finding) finding.Guidance {
	return findings[0].Rule.Row().GuidanceIn(formatOf(findings))
}

// remedy is what users have to do about a finding.
func remedy(f *finding.Finding) text.Rich {
	if f.Rule == finding.ResourceRemoved && f.Subject.Kind != schema.KindResource {
		// Only a resource is kept in state. A data source or an action goes as a function does.
		return text.Marked(finding.FunctionRemoved.Row().Remedy)
	}
	return text.Marked(guidanceByFacts(f).Remedy)
}

// remedyOfHits returns what a user has to do about some hits of one rule. That is usually the rule's own remedy. But a
// downloaded Terraform module has to be upgraded and not edited, and a manifest whose apiVersion is no longer served
// needs another one.
func remedyOfHits(hits []*finding.Finding) text.Rich {
	const (
		upgradeModule = "What is under `.terraform/modules` is someone else's module, which `--fix` does not edit. " +
			"Upgrade that module to a release that supports the new provider."
		changeAPIVersion = "Change `apiVersion` to a version that the new release serves, and run this again, since its fields may differ."
	)
	usual := remedy(hits[0])
	namesLostVersion := slices.ContainsFunc(hits, isOnLostVersion)
	isVersionDropped := hits[0].Rule.Row().Admission.Outcome == finding.VersionDropped
	hasOtherVersion := func(hit *finding.Finding) bool { return hit.Change.Replacement != "" }

	switch {
	case lists.All(hits, (*finding.Finding).IsInInstalledModule):
		return text.Marked(upgradeModule)
	case slices.ContainsFunc(hits, (*finding.Finding).IsInInstalledModule):
		return usual + " " + text.Marked(upgradeModule)
	case namesLostVersion && isVersionDropped:
		// The CRD no longer has the version at all, so the objects that a cluster stores in it need the remedy too.
		return text.Marked(changeAPIVersion) + " " + usual
	case namesLostVersion && lists.All(hits, hasOtherVersion):
		return text.Marked(changeAPIVersion)
	}
	return usual
}

// isOnLostVersion reports whether a hit is on a manifest whose apiVersion the new release does not serve.
func isOnLostVersion(hit *finding.Finding) bool {
	outcome := hit.Rule.Row().Admission.Outcome
	return hit.Hit.Use == finding.Declares && (outcome == finding.VersionDropped || outcome == finding.VersionUnserved)
}

// Upgrading is what a changelog or a guide knows of a finding, beyond the finding itself.
type Upgrading struct {
	// Warning is the finding's deprecation message, as Markdown.
	Warning string
	// Successor is a new subject or field that may take the place of what the finding removes.
	Successor string
}

// ToDo returns the advice that a changelog or a guide gives users about a finding, in Markdown. It prefers the schema's
// deprecation message, then a likely successor, and then the rule's remedy or effect. It returns "" if the finding's
// sentence already names a replacement, for a deprecation without a message, and for a Kubernetes status field that was
// not removed, since users do not write those.
func ToDo(f *finding.Finding, known Upgrading) string {
	isOnlyWarning := f.Rule.Is(finding.Deprecation) && f.Severity != finding.Breaking
	isWrittenByController := f.Status && !f.Rule.Is(finding.Removal)
	advice := remedy(f)

	switch {
	case f.Change.Replacement != "", isWrittenByController, isOnlyWarning && known.Warning == "":
		return ""
	case isOnlyWarning:
		return WithFullStop(known.Warning)
	case known.Warning != "":
		// The message was written before the removal, so it is quoted as a thing of the past.
		return "Its deprecation said: " + WithFullStop(known.Warning)
	case known.Successor != "":
		return "The new " + text.Code(known.Successor) + " may take its place."
	case advice == "" && f.Severity == finding.Safe:
		return ""
	case advice == "":
		return Explain(f).Effect.Markdown()
	case f.IsWaived() && f.Severity == finding.Breaking:
		// The release does not count as breaking, so it cannot ask something of everyone.
		sentence := advice.Markdown()
		return "If this affects you, " + strings.ToLower(sentence[:1]) + sentence[1:]
	}
	return advice.Markdown()
}
