package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
)

var (
	commandMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	commandLevels   = map[level]string{levelBreaking: "error", levelRisky: "warning", levelWaived: "notice"}
)

// Annotations is the verdict as lines for a GitHub Actions log, with a workflow command for
// each cause that is not safe. The runner shows the first ten of a level, so the worst come first.
func Annotations(verdict policy.Verdict) string {
	w := &textWriter{}
	w.opening(verdict)
	for _, cause := range Annotated(verdict.Findings) {
		finding := cause.Lead()
		command, ok := commandLevels[levelOf(finding)]
		if !ok {
			continue
		}
		properties := ""
		if finding.File != "" {
			properties = fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(text.Line(finding.File)), max(finding.Line, 1))
		}
		fmt.Fprintf(w, "::%s %stitle=%s::%s\n", command, properties,
			commandProperty.Replace(text.Line(AnnotationTitle(*finding))), commandMessage.Replace(AnnotationMessage(cause)))
	}
	for _, warning := range verdict.Warnings {
		fmt.Fprintf(w, "::warning::%s\n", commandMessage.Replace(text.Line(warning)))
	}
	w.list("", "Not checked", verdict.NotChecked)
	if verdict.Conclusion != "" {
		w.line("", "%s", verdict.Conclusion)
	}
	return w.String()
}

// Annotated lists what is shown on a line: each cause once or, in a user's files, each of its hits.
func Annotated(findings []diff.Finding) []policy.Cause {
	var shown []policy.Cause
	for _, cause := range policy.Causes(findings) {
		if !cause.Lead().IsHit() {
			shown = append(shown, cause)
			continue
		}
		for hit := range slices.Chunk(cause.Findings, 1) {
			shown = append(shown, policy.Cause{Findings: hit})
		}
	}
	return shown
}

// AnnotationTitle heads a finding that is shown on its line.
func AnnotationTitle(finding diff.Finding) string {
	return fmt.Sprintf("%s: %s (%s)", labelOf(&finding), finding.Rule.Row().Title, finding.Rule)
}

// AnnotationMessage is a cause on its own, with its effect and what to do, as inert lines of plain text.
func AnnotationMessage(cause policy.Cause) string {
	rule := cause.Lead().Rule.Row()
	headline, details := (&item{Cause: cause}).lines(plain, false)
	lines := append([]string{headline}, details...)
	if at := levelOf(cause.Lead()); at == levelBreaking || at == levelRisky {
		lines = append(lines, strings.TrimSpace(rule.Effect+" "+rule.AdviceOn(cause.Lead())))
	}
	for i, line := range lines {
		lines[i] = text.Line(line)
	}
	return strings.Join(lines, "\n")
}
