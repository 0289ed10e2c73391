package changelog

import "github.com/schemarelease/schemarelease/internal/base/lazyregexp"

// A schema report that was published in a changelog or a release's notes is stored nowhere else, and has no marker.
// It is recognised by its headings, so these patterns have to match those that any release of this program has written.

// ReportHeading matches the first line of a published report, such as "### 2 breaking changes, 1 risky."
var ReportHeading = lazyregexp.New(`(?m)^### (No|\d+) (breaking )?changes?( in \d+ places| in the schema)?` +
	`(, \d+ \w+( in \d+ places)?)*([,;] .* were not (seen|checked))?\.$`)

// ruleHeading matches the title over one rule's findings in such a report. It opens with a severity, and ends with the rule's ID.
var ruleHeading = lazyregexp.New("^(Defect|Breaking|Risky|Waived): .*`\\)$")

// IsReportHeading reports whether a heading's title is that of a published schema report, or of a part of one.
// What stands under it was generated, and is not taken for something that a maintainer wrote.
func IsReportHeading(title string) bool {
	return ReportHeading.MatchString("### "+title) || ruleHeading.MatchString(title)
}
