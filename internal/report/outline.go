package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Headline is the verdict and the bump in a sentence or two, as plain text.
func Headline(verdict policy.Verdict) string {
	defects := len(verdict.OpenDefects())
	switch {
	case verdict.Inspection:
		return tally(verdict) + "."
	case defects > 0:
		// A bump would suggest that some version is enough.
		return fmt.Sprintf("%s. No version may ship with %s.", tally(verdict), text.Count(defects, "defect"))
	case verdict.Bump == versioning.BumpNone:
		return tally(verdict) + ". No version bump is needed."
	}
	return fmt.Sprintf("%s. This needs a %s version bump.", tally(verdict), verdict.Bump)
}

// tally counts the causes in words, and their places where those are more.
func tally(verdict policy.Verdict) string {
	noun := "change"
	if verdict.Inspection && verdict.Impact == nil {
		noun = "finding"
	}
	var places policy.Summary
	for _, cause := range finding.Causes(verdict.Findings) {
		places.Add(cause.Lead(), len(cause.Findings))
	}
	in := func(causes, places int) string {
		if places > causes {
			return fmt.Sprintf(" in %d places", places)
		}
		return ""
	}
	causes, headline := verdict.Causes, "No breaking "+noun+"s"
	if causes.Breaking > 0 {
		headline = text.Count(causes.Breaking, "breaking "+noun) + in(causes.Breaking, places.Breaking)
	}
	for _, other := range []struct {
		count int
		label string
	}{{causes.Risky, "risky" + in(causes.Risky, places.Risky)}, {causes.Safe, "safe"}, {causes.Waived, "waived" + in(causes.Waived, places.Waived)}} {
		if other.count > 0 {
			headline += fmt.Sprintf(", %d %s", other.count, other.label)
		}
	}
	switch {
	case verdict.Impact != nil:
		return impactTally(verdict, headline)
	case verdict.Unseen != "" && len(verdict.Findings) == 0:
		return "No changes in the schema, but " + string(verdict.Unseen) + " were not seen"
	case verdict.Unseen != "":
		return headline + "; " + string(verdict.Unseen) + " were not seen"
	case len(verdict.Findings) == 0:
		return "No " + noun + "s"
	}
	return headline
}

func impactTally(verdict policy.Verdict, counted string) string {
	headline := "In these files: " + strings.ToLower(counted)
	switch {
	case len(verdict.Findings) > 0:
	case verdict.Incomplete:
		headline = "No change hits the files that could be read"
	default:
		headline = "No change hits these files"
	}
	if verdict.Unseen != "" {
		headline += "; " + string(verdict.Unseen) + " were not seen"
	}
	return headline
}

// releaseFacts are the gate's details, one sentence each.
func releaseFacts(release *policy.Release) []text.Rich {
	facts := slices.Clone(release.Failures)
	facts = append(facts, text.Richf("Baseline: %s (%s).", cmp.Or(release.Baseline, "none"), release.BaselineReason))
	switch {
	case release.Planned:
		facts = append(facts, text.Richf("Next version: %s, as the config plans.", release.NextVersion))
	case release.Passed && release.Version != "" && release.Version != release.NextVersion:
		facts = append(facts, text.Richf("The least version that the changes allow: %s.", release.NextVersion))
	case release.NextVersion != "":
		facts = append(facts, text.Richf("Next version: %s.", release.NextVersion))
	}
	return facts
}

// offer is a way to accept what fails a run: a sentence, and config text to paste.
type offer struct {
	Lead   text.Rich
	Config string
}

// isLong reports whether config text would bury the report, as the waiver for an edit in hundreds of places does.
func isLong(config string) bool {
	const mostLines = 150
	return strings.Count(config, "\n") > mostLines
}

// inPlaceOfWaivers is what a report says of waivers where it has no room for them.
func inPlaceOfWaivers(verdict policy.Verdict) text.Rich {
	if verdict.Impact != nil {
		return "An uncertain place that is not hit can be waived."
	}
	return waiveWithCare
}

const waiveWithCare = "Waive only what is really harmless, since it then ships in any release."

// offers puts the plan first, since a waiver also takes a break out of the version and the notes.
func offers(verdict policy.Verdict) []offer {
	plan := offer{text.Richf("If these breaks are meant, plan the release that takes them in `%s`. They then pass, and stay breaking:", config.File), verdict.SuggestedPlan}
	waivers := offer{text.Richf("To accept these changes, add this to `%s` and give the reasons:", config.File), verdict.SuggestedWaivers}
	if verdict.Impact != nil {
		waivers.Lead = text.Richf("If an uncertain place is not hit, add its waiver to `%s` and give the reason:", config.File)
	}
	if plan.Config != "" {
		waivers.Lead = waiveWithCare + " Add this there, and give the reasons:"
	}
	return slices.DeleteFunc([]offer{plan, lowering(verdict), waivers}, func(o offer) bool { return o.Config == "" })
}

// lowering offers the one line that accepts all findings of a rule that some teams cannot keep to.
func lowering(verdict policy.Verdict) offer {
	for i := range verdict.Findings {
		f := &verdict.Findings[i]
		if rule := f.Rule.Row(); verdict.SuggestedWaivers != "" && verdict.Impact == nil && rule.Lenience != "" && policy.FailOnBreaking.Catches(f) {
			return offer{text.Richf("%s To have them reported as risky, add this line under `\"rules\"` in `%s`:", rule.Lenience, config.File), "  " + string(rule.ID) + ": risky\n"}
		}
	}
	return offer{}
}

// level is a part of the report: a severity, or the waived findings.
type level string

const (
	levelBreaking level = "Breaking"
	levelRisky    level = "Risky"
	levelWaived   level = "Waived"
	levelSafe     level = "Safe"
)

func levelOf(f *finding.Finding) level {
	switch {
	case f.IsWaived():
		return levelWaived
	case f.Severity == finding.Breaking:
		return levelBreaking
	case f.Severity == finding.Risky:
		return levelRisky
	}
	return levelSafe
}

const defectLabel = "Defect"

// labelOf is the word that heads a finding: its level or, for a breaking change that no version takes, "Defect".
func labelOf(f *finding.Finding) string {
	if f.IsOpenDefect() {
		return defectLabel
	}
	return string(levelOf(f))
}

// toneOf is the level whose colour a report opens in.
func toneOf(verdict policy.Verdict) level {
	switch release := verdict.Release; {
	case release != nil && release.Passed:
		return levelSafe
	case release != nil, verdict.Summary.Breaking > 0:
		return levelBreaking
	case verdict.Summary.Risky > 0:
		return levelRisky
	}
	return levelSafe
}

// fingerprint identifies a finding from one run to the next, whatever its wording and its line.
func fingerprint(f *finding.Finding) string {
	identity := []string{f.Schema, string(f.Rule), string(f.Subject.Kind), f.Subject.Name, f.Path.String()}
	if f.IsHit() {
		identity = append(identity, f.File, f.Hit.Address, string(f.Hit.Use))
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(identity, "\x00"))))
}

// group is the causes of one rule at one level.
type group struct {
	level level
	// label heads the group. It is the level's name, or "Defect".
	label string
	rule  finding.RuleID
	phrase.Explanation
	items []*item

	// fold, unless empty, is the summary of the fold that the group is in.
	fold string
	// explained says that the rule's effect has been told already.
	explained bool
}

// lead is the finding that stands for the group's first cause.
func (g *group) lead() *finding.Finding { return g.items[0].Lead() }

// item is one cause.
type item struct {
	finding.Cause
	// namesSchemas is set in a report whose findings are in several schemas.
	namesSchemas bool
}

// worded is the item's sentences. all has them list every place.
func (it *item) worded(all bool) phrase.Item {
	return phrase.ItemOf(it.Cause, phrase.ItemOptions{All: all, NamesSchemas: it.namesSchemas})
}

// outline arranges sorted findings as people read them: a group for each rule at each level, with what hurts most first.
func outline(findings []finding.Finding) []*group {
	type levelAndRule struct {
		level level
		rule  finding.RuleID
	}
	causes := finding.Causes(findings)
	byRule := lists.Groups(causes, func(cause finding.Cause) levelAndRule {
		return levelAndRule{levelOf(cause.Lead()), cause.Lead().Rule}
	})

	severalSchemas := finding.Any(findings, func(f *finding.Finding) bool { return f.Schema != findings[0].Schema })
	groups := lists.Map(byRule, func(same []finding.Cause) *group { return newGroup(same, severalSchemas) })

	// All the safe groups share one fold.
	safe := lists.Count(causes, func(cause finding.Cause) bool { return levelOf(cause.Lead()) == levelSafe })
	for _, g := range groups {
		if g.level == levelSafe {
			g.fold = text.Count(safe, "safe change")
		}
	}

	sortGroups(groups)
	return groups
}

// newGroup makes a group of causes that have one rule and one level.
func newGroup(causes []finding.Cause, namesSchemas bool) *group {
	leads := lists.Map(causes, finding.Cause.Lead)
	return &group{
		level:       levelOf(leads[0]),
		label:       labelOf(leads[0]),
		rule:        leads[0].Rule,
		Explanation: phrase.Explain(leads...),
		items:       lists.Map(causes, func(cause finding.Cause) *item { return &item{cause, namesSchemas} }),
	}
}

// sortGroups orders groups by level, then by their harm, and last as the rule table lists their rules.
func sortGroups(groups []*group) {
	levels := []level{levelBreaking, levelRisky, levelWaived, levelSafe}
	rules := finding.RuleNames()
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(
			cmp.Compare(slices.Index(levels, a.level), slices.Index(levels, b.level)),
			finding.CompareHarm(a.lead(), b.lead()),
			cmp.Compare(slices.Index(rules, string(a.rule)), slices.Index(rules, string(b.rule))),
		)
	})
}

// notChecked has a sentence of plain text for each of a verdict's gaps.
func notChecked(verdict policy.Verdict) []string {
	return lists.Map(phrase.Gaps(verdict.Gaps), text.Rich.String)
}
