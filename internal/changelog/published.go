package changelog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/text"
)

// ReportHeading matches the first line of a published report.
var ReportHeading = regexp.MustCompile(`(?m)^### (No|\d+) (breaking )?changes?(, \d+ \w+)*\.$`)

var reportPart = regexp.MustCompile("^(Breaking|Risky|Waived): .*`\\)$")

// IsReportHeading reports whether a heading's words are those of a published report, or of a part of one.
func IsReportHeading(title string) bool {
	return ReportHeading.MatchString("### "+title) || reportPart.MatchString(title)
}

// PublishedReport is the schema report for the users of a release. It leaves out what is for
// maintainers before they release: the bump that is needed, the warnings, and how to avoid each break.
func PublishedReport(verdict policy.Verdict, options report.MarkdownOptions) string {
	verdict.Warnings, verdict.SuggestedWaivers, verdict.NotChecked = nil, "", nil
	verdict.Findings = slices.Clone(verdict.Findings)
	oneSchema := !slices.ContainsFunc(verdict.Findings, func(f diff.Finding) bool { return f.Schema != verdict.Findings[0].Schema })
	headline := report.Headline(verdict)
	counts, _, _ := strings.Cut(headline, ". ")
	rewordings := []string{text.Markdown(headline), text.Markdown(counts + ".")}
	seen := map[diff.RuleID]bool{}
	for i, f := range verdict.Findings {
		if oneSchema {
			verdict.Findings[i].Schema = ""
		}
		if rule, known := diff.LookupRule(f.Rule); known && !seen[f.Rule] {
			seen[f.Rule] = true
			rewordings = append(rewordings, "\n"+text.Prose(rule.Effect+" "+rule.Advice)+"\n", "\n"+text.Prose(rule.Effect)+"\n")
		}
	}
	return strings.NewReplacer(rewordings...).Replace(report.Markdown(verdict, options))
}
