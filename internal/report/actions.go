package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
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
		f := cause.Lead()
		command, ok := commandLevels[levelOf(f)]
		if !ok {
			continue
		}
		properties := ""
		if f.File != "" {
			properties = fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(text.Line(f.File)), max(f.Line, 1))
		}
		fmt.Fprintf(w, "::%s %stitle=%s::%s\n", command, properties,
			commandProperty.Replace(text.Line(AnnotationTitle(f))), commandMessage.Replace(AnnotationMessage(cause)))
	}
	for _, warning := range verdict.Warnings {
		fmt.Fprintf(w, "::warning::%s\n", commandMessage.Replace(text.Line(warning.String())))
	}
	w.list("", "Not checked", notChecked(verdict))
	if verdict.Conclusion != "" {
		w.line("", "%s", verdict.Conclusion)
	}
	return w.String()
}

// Annotated lists what is shown on a line: each cause once or, in a user's files, each of its hits.
// GitHub shows only the first few, so what hurts most comes first.
func Annotated(findings []finding.Finding) []finding.Cause {
	var shown []finding.Cause
	for _, cause := range finding.Causes(findings) {
		if !cause.Lead().IsHit() {
			shown = append(shown, cause)
			continue
		}
		for hit := range slices.Chunk(cause.Findings, 1) {
			shown = append(shown, finding.Cause{Findings: hit})
		}
	}

	slices.SortStableFunc(shown, func(a, b finding.Cause) int { return finding.CompareHarm(a.Lead(), b.Lead()) })
	return shown
}

// AnnotationTitle heads a finding that is shown on its line.
func AnnotationTitle(f *finding.Finding) string {
	return fmt.Sprintf("%s: %s (%s)", labelOf(f), phrase.Explain(f).Title, f.Rule)
}

// AnnotationMessage is a cause on its own, with its effect and what to do, as inert lines of plain text.
func AnnotationMessage(cause finding.Cause) string {
	item := phrase.ItemOf(cause, phrase.ItemOptions{})
	lines := append([]text.Rich{item.Headline}, item.Details...)
	if at := levelOf(cause.Lead()); at == levelBreaking || at == levelRisky {
		lines = append(lines, phrase.Explain(cause.Lead()).Sentences())
	}
	inert := lists.Map(lines, func(line text.Rich) string { return text.Line(line.String()) })
	return strings.Join(inert, "\n")
}
