package changelog

import "regexp"

// ReportHeading matches the first line of a published report.
var ReportHeading = regexp.MustCompile(`(?m)^### (No|\d+) (breaking )?changes?( in \d+ places| in the schema)?(, \d+ \w+( in \d+ places)?)*([,;] .* were not seen)?\.$`)

var reportPart = regexp.MustCompile("^(Defect|Breaking|Risky|Waived): .*`\\)$")

// IsReportHeading reports whether a heading's words are those of a published report, or of a part of one.
func IsReportHeading(title string) bool {
	return ReportHeading.MatchString("### "+title) || reportPart.MatchString(title)
}
