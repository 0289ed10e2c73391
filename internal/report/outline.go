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

// isBreakingOrRisky reports whether the findings in this part of a report can harm users. Only for those does a report
// explain the effect and what to do.
func (l level) isBreakingOrRisky() bool { return l == levelBreaking || l == levelRisky }

// labelOf returns the word that a report prints before a finding's title: "Breaking", "Risky", "Waived" or "Safe", or
// "Defect" for a defect that is not waived.
func labelOf(f *finding.Finding) string {
	if f.IsOpenDefect() {
		return "Defect"
	}
	return string(levelOf(f))
}

// toneOf returns the severity whose colour a report's headline gets. If there is a gate, its decision counts: safe if it
// passed, and breaking if not. Otherwise the worst finding does.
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

// worded returns the headline and the detail lines that a report prints for this cause. With all set, they list every
// place and not only the first few.
func (it *item) worded(all bool) phrase.Item {
	return phrase.ItemOf(it.Cause, phrase.ItemOptions{All: all, NamesSchemas: it.namesSchemas})
}

// outline groups sorted findings for a report. There is one group for each rule at each level (breaking, risky,
// waived or safe), holding that rule's causes, and the most harmful groups come first. All the report formats for
// people share this order.
func outline(findings []finding.Finding) []*group {
	type levelAndRule struct {
		level level
		rule  finding.RuleID
		// What Kubernetes itself changed has an explanation of its own.
		isUpstream bool
	}
	causes := finding.Causes(findings)
	byRule := lists.Groups(causes, func(cause finding.Cause) levelAndRule {
		lead := cause.Lead()
		return levelAndRule{levelOf(lead), lead.Rule, lead.IsUpstream()}
	})

	severalSchemas := finding.Any(findings, func(f *finding.Finding) bool { return f.Schema != findings[0].Schema })
	groups := lists.Map(byRule, func(same []finding.Cause) *group { return newGroup(same, severalSchemas) })

	// In Markdown, all the safe groups share one collapsed section, and this is its summary line.
	safe := lists.Count(causes, func(cause finding.Cause) bool { return levelOf(cause.Lead()) == levelSafe })
	for _, g := range groups {
		if g.level == levelSafe {
			g.fold = text.Count(safe, "safe change")
		}
	}

	sortGroups(groups)
	return groups
}

// newGroup returns the part of a report that lists causes with the same rule and severity, under one title and
// explanation. namesSchemas has each cause name its schema, for a report that covers several.
func newGroup(causes []finding.Cause, namesSchemas bool) *group {
	// Causes of one rule can differ in harm, as renames with and without an alias do.
	slices.SortStableFunc(causes, func(a, b finding.Cause) int { return finding.CompareHarm(a.Lead(), b.Lead()) })

	leads := lists.Map(causes, finding.Cause.Lead)
	explained := leads
	if leads[0].IsHit() {
		// What to do about a hit also depends on where it stands, which differs within a cause.
		explained = slices.Concat(lists.Map(causes, func(cause finding.Cause) []*finding.Finding { return cause.Findings })...)
	}

	return &group{
		level:       levelOf(leads[0]),
		label:       labelOf(leads[0]),
		rule:        leads[0].Rule,
		Explanation: phrase.Explain(explained...),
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
