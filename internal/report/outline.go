package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/text"
)

// Headline is the verdict and the bump in a sentence or two, as plain text.
func Headline(verdict policy.Verdict) string {
	counts := verdict.Summary
	noun := "change"
	if verdict.Inspection {
		noun = "finding"
	}
	headline := "No breaking " + noun + "s"
	if counts.Breaking > 0 {
		headline = text.Count(counts.Breaking, "breaking "+noun)
	}
	for _, other := range []struct {
		count int
		label string
	}{{counts.Risky, "risky"}, {counts.Safe, "safe"}, {counts.Waived, "waived"}} {
		if other.count > 0 {
			headline += fmt.Sprintf(", %d %s", other.count, other.label)
		}
	}
	if len(verdict.Findings) == 0 {
		headline = "No " + noun + "s"
	}
	switch {
	case verdict.Inspection:
		return headline + "."
	case verdict.Bump == policy.BumpNone:
		return headline + ". No version bump is needed."
	}
	return fmt.Sprintf("%s. This needs a %s version bump.", headline, verdict.Bump)
}

// releaseFacts are the gate's details, one sentence each.
func releaseFacts(release *policy.Release) []string {
	facts := slices.Clone(release.Failures)
	facts = append(facts, fmt.Sprintf("Baseline: %s (%s).", cmp.Or(release.Baseline, "none"), release.BaselineReason))
	if release.NextVersion != "" {
		facts = append(facts, "Next version: "+release.NextVersion+".")
	}
	return facts
}

// level is a part of the report: a severity, or the waived findings.
type level string

const (
	levelBreaking level = "Breaking"
	levelRisky    level = "Risky"
	levelWaived   level = "Waived"
	levelSafe     level = "Safe"
)

func levelOf(finding *diff.Finding) level {
	switch {
	case finding.Waived:
		return levelWaived
	case finding.Severity == diff.Breaking:
		return levelBreaking
	case finding.Severity == diff.Risky:
		return levelRisky
	}
	return levelSafe
}

// group is the findings of one rule at one level.
type group struct {
	level level
	rule  diff.Rule
	count int
	items []*item
}

// item is one change, in one place or in many.
type item struct{ findings []*diff.Finding }

// outline arranges findings as people read them: worst first, then by rule, with like changes merged.
func outline(findings []diff.Finding) []*group {
	type groupKey struct {
		level level
		rule  diff.RuleID
	}
	type itemKey struct {
		groupKey
		schema, name, what, before, after, waiver string
	}
	var groups []*group
	groupsByKey, items := map[groupKey]*group{}, map[itemKey]*item{}
	for i := range findings {
		finding := &findings[i]
		key := itemKey{groupKey: groupKey{levelOf(finding), finding.Rule}, schema: finding.Schema, waiver: finding.WaiverReason}
		g := groupsByKey[key.groupKey]
		if g == nil {
			g = &group{level: key.level, rule: ruleOf(finding.Rule)}
			groups, groupsByKey[key.groupKey] = append(groups, g), g
		}
		if !g.rule.OneItem {
			_, _, key.what = split(finding)
			key.name, key.before, key.after = cmp.Or(leaf(finding.Path), finding.Subject), finding.Before, finding.After
		}
		if items[key] == nil {
			items[key] = &item{}
			g.items = append(g.items, items[key])
		}
		items[key].findings = append(items[key].findings, finding)
		g.count++
	}
	levels, rules := []level{levelBreaking, levelRisky, levelWaived, levelSafe}, diff.RuleNames()
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(
			cmp.Compare(slices.Index(levels, a.level), slices.Index(levels, b.level)),
			cmp.Compare(slices.Index(rules, string(a.rule.ID)), slices.Index(rules, string(b.rule.ID))),
		)
	})
	return groups
}

// ruleOf looks a rule up. A saved report may name one from a later release.
func ruleOf(id diff.RuleID) diff.Rule {
	if rule, ok := diff.LookupRule(id); ok {
		return rule
	}
	return diff.Rule{ID: id, Title: "Other changes"}
}

func leaf(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// split takes a message apart: "input", "size", "was removed". One of another form is all "what".
func split(finding *diff.Finding) (noun, name, what string) {
	name = cmp.Or(finding.Path, finding.Subject)
	if noun, what, ok := strings.Cut(finding.Message, " "+name+" "); ok {
		return noun, name, what
	}
	return "", "", finding.Message
}

// style marks up the pieces of an item for one format. Each function also makes its text inert.
type style struct{ name, prose func(string) string }

// placesShown is how many places of one change, or users of a shared type, are listed.
const placesShown = 5

// lines words an item: the change, then lines of detail.
func (it *item) lines(rule diff.Rule, s style, all bool) (headline string, details []string) {
	first := it.findings[0]
	noun, name, what := split(first)
	where := ""
	switch {
	case len(it.findings) > 1 && rule.OneItem:
		noun, name, what = "", "", text.Count(len(it.findings), "field")
	case len(it.findings) > 1 && name != "":
		name, what = cmp.Or(leaf(first.Path), name), fmt.Sprintf("%s, in %d places", what, len(it.findings))
	case len(it.findings) == 1 && (first.Path != "" || !strings.Contains(first.Message, first.Subject)):
		where = s.name(address(first)) + ": "
	}
	if first.Schema != "" {
		where = s.prose("("+first.Schema+")") + " " + where
	}
	if headline = where + s.prose(what); name != "" {
		headline = where + s.prose(noun) + " " + s.name(name) + " " + s.prose(what)
	}
	if len(it.findings) > 1 {
		details = append(details, "In "+listed(it.places(), s, all))
	} else if len(first.UsedBy) > 0 {
		details = append(details, "Used by "+listed(first.UsedBy, s, all))
	}
	before, after := aroundTheEdit(first.Before, first.After)
	for _, detail := range []struct{ label, text string }{{"Before: ", before}, {"After:  ", after}} {
		if detail.text != "" {
			details = append(details, detail.label+s.name(detail.text))
		}
	}
	if first.WaiverReason != "" {
		details = append(details, "Reason: "+s.prose(first.WaiverReason))
	}
	return headline, details
}

func (it *item) places() []string {
	places := make([]string, len(it.findings))
	for i, finding := range it.findings {
		if places[i] = address(finding); finding.Path != leaf(finding.Path) || ruleOf(finding.Rule).OneItem {
			places[i] += "." + finding.Path
		}
	}
	return places
}

// addressPrefixes tell apart Terraform's subjects of one name, much as a configuration does.
var addressPrefixes = map[schema.SubjectKind]string{
	schema.KindDataSource: "data.", schema.KindEphemeralResource: "ephemeral.", schema.KindListResource: "list.",
	schema.KindAction: "action.", schema.KindIdentity: "identity.", schema.KindProvider: "provider.",
}

func address(finding *diff.Finding) string {
	if strings.Contains(finding.Subject, ":") {
		return finding.Subject
	}
	return addressPrefixes[finding.SubjectKind] + finding.Subject
}

func listed(names []string, s style, all bool) string {
	var shown []string
	for i, name := range names {
		if i == placesShown && !all {
			shown = append(shown, fmt.Sprintf("%d more", len(names)-placesShown))
			break
		}
		shown = append(shown, s.name(name))
	}
	return text.List(shown, "and")
}

// aroundTheEdit puts two texts on one line each, and cuts the long runs that they share.
func aroundTheEdit(before, after string) (string, string) {
	const context, longest = 40, 600
	before, after = strings.Join(strings.Fields(before), " "), strings.Join(strings.Fields(after), " ")
	cut := func(s string, keep int) string {
		if runes := []rune(s); len(runes) > 3*keep {
			return string(runes[:keep]) + " … " + string(runes[len(runes)-keep:])
		}
		return s
	}
	if before == "" || after == "" || len(before)+len(after) > 10*longest {
		return cut(before, longest/3), cut(after, longest/3)
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // A deadline would let the same input give different bytes.
	var was, is strings.Builder
	for _, run := range differ.DiffCleanupSemantic(differ.DiffMain(before, after, false)) {
		switch run.Type {
		case diffmatchpatch.DiffEqual:
			was.WriteString(cut(run.Text, context))
			is.WriteString(cut(run.Text, context))
		case diffmatchpatch.DiffDelete:
			was.WriteString(run.Text)
		case diffmatchpatch.DiffInsert:
			is.WriteString(run.Text)
		}
	}
	return was.String(), is.String()
}
