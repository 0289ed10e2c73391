package report

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func severityOf(rule diff.Rule) string {
	if rule.Input == rule.Output {
		return string(rule.Input)
	}
	return fmt.Sprintf("input %s, output %s", rule.Input, rule.Output)
}

func formatsOf(rule diff.Rule) string {
	names := make([]string, len(rule.Formats))
	for i, format := range rule.Formats {
		names[i] = string(format)
	}
	return strings.Join(names, ", ")
}

// RuleList is the rule table as aligned text.
func RuleList(rules []diff.Rule) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tSEVERITY\tFORMATS\tCHANGE")
	for _, rule := range rules {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", rule.ID, severityOf(rule), formatsOf(rule), rule.Title)
	}
	table.Flush()
	return out.String()
}

// RuleRecord is a rule as JSON.
type RuleRecord struct {
	ID      diff.RuleID     `json:"id"`
	Title   string          `json:"title"`
	Formats []schema.Format `json:"formats"`
	Input   diff.Severity   `json:"input"`
	Output  diff.Severity   `json:"output"`
	Effect  string          `json:"effect"`
	Advice  string          `json:"advice"`
}

// RuleRecords is the rule table for WriteJSON.
func RuleRecords(rules []diff.Rule) []RuleRecord {
	records := make([]RuleRecord, len(rules))
	for i, rule := range rules {
		records[i] = RuleRecord{rule.ID, rule.Title, rule.Formats, rule.Input, rule.Output, rule.Effect, rule.Advice}
	}
	return records
}

// Explanation is one rule as text.
func Explanation(rule diff.Rule) string {
	explanation := fmt.Sprintf("%s: %s\n\nSeverity: %s\nFormats:  %s\nEffect:   %s\n", rule.ID, rule.Title, severityOf(rule), formatsOf(rule), rule.Effect)
	if rule.Advice != "" {
		explanation += "To do:    " + rule.Advice + "\n"
	}
	return explanation
}

// RuleReference is the rule table as the Markdown of docs/rules.md.
func RuleReference(rules []diff.Rule) string {
	var out strings.Builder
	out.WriteString("# Rules\n\nThis page is the output of `schemadiff rules --format markdown`. " +
		"[Comparing schemas](diff.md) explains severities and directions.\n")
	for _, rule := range rules {
		fmt.Fprintf(&out, "\n## %s\n\n%s: **%s** (%s).\n\n%s\n", rule.ID, rule.Title, severityOf(rule), formatsOf(rule), strings.TrimSpace(rule.Effect+" "+rule.Advice))
	}
	return out.String()
}
