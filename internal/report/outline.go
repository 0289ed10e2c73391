package report

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// level is a part of the report: a severity, or the waived findings.
type level string

const (
	levelBreaking level = "Breaking"
	levelRisky    level = "Risky"
	levelWaived   level = "Waived"
	levelSafe     level = "Safe"
)

// levelOf is the part of a report that lists a finding.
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

// hurts reports whether the level is breaking or risky, so that a report says what happens and what to do.
func (l level) hurts() bool { return l == levelBreaking || l == levelRisky }

// labelOf is the word that heads a finding: its level or, for a breaking change that no version takes, "Defect".
func labelOf(f *finding.Finding) string {
	if f.IsOpenDefect() {
		return "Defect"
	}
	return string(levelOf(f))
}

// toneOf is the level whose colour a report opens in. A gate's decision counts for more than the findings do.
func toneOf(verdict policy.Verdict) level {
	gate := verdict.Release
	switch {
	case gate != nil && gate.Passed:
		return levelSafe
	case gate != nil, verdict.Summary.Breaking > 0:
		return levelBreaking
	case verdict.Summary.Risky > 0:
		return levelRisky
	}
	return levelSafe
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
