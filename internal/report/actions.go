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

// The Actions runner reads a line such as "::error file=a.json,line=3::message" as a workflow command.
// These escape the characters that have a meaning in its message, and in the value of a property.
var (
	commandMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

var commandLevels = map[level]string{levelBreaking: "error", levelRisky: "warning", levelWaived: "notice"}

// Annotations is the verdict as lines for a GitHub Actions log, with a workflow command for
// each cause that is not safe. The runner shows the first ten of a level, so the worst come first.
func Annotations(verdict policy.Verdict) string {
	w := &textWriter{}
	w.opening(verdict)

	for _, cause := range Annotated(verdict.Findings) {
		if levelOf(cause.Lead()) != levelSafe {
			w.WriteString(annotationCommand(cause))
		}
	}
	for _, warning := range verdict.Warnings {
		fmt.Fprintf(w, "::warning::%s\n", commandMessage.Replace(text.Line(warning.String())))
	}

	w.list(noColor, "Not checked", notChecked(verdict))
	if verdict.Conclusion != "" {
		w.line(noColor, "%s", verdict.Conclusion)
	}
	return w.String()
}

// annotationCommand returns the workflow command, such as "::error file=a.json,line=3,title=…::message", that makes
// GitHub Actions show a cause as an annotation. A cause without a file is shown on the run and not on a line.
func annotationCommand(cause finding.Cause) string {
	f := cause.Lead()

	properties := "title=" + commandProperty.Replace(text.Line(AnnotationTitle(f)))
	if f.File != "" {
		file := commandProperty.Replace(text.Line(f.File))
		properties = fmt.Sprintf("file=%s,line=%d,%s", file, max(f.Line, 1), properties)
	}
	return fmt.Sprintf("::%s %s::%s\n", commandLevels[levelOf(f)], properties, commandMessage.Replace(AnnotationMessage(cause)))
}

// Annotated lists what gets an annotation on a line of a file: each cause once or, in a user's files, each of its hits.
// GitHub shows only the first few, so the most harmful come first.
func Annotated(findings []finding.Finding) []finding.Cause {
	var shown []finding.Cause
	for _, cause := range finding.Causes(findings) {
		if !cause.Lead().IsHit() {
			shown = append(shown, cause)
			continue
		}
		for _, hit := range cause.Findings {
			shown = append(shown, finding.Cause{Findings: []*finding.Finding{hit}})
		}
	}

	slices.SortStableFunc(shown, func(a, b finding.Cause) int { return finding.CompareHarm(a.Lead(), b.Lead()) })
	return shown
}

// AnnotationTitle returns the title of a finding's GitHub annotation: its severity, its rule's title, and its
// rule's ID in parentheses.
func AnnotationTitle(f *finding.Finding) string {
	return fmt.Sprintf("%s: %s (%s)", labelOf(f), phrase.Explain(f).Title, f.Rule)
}

// AnnotationMessage returns the body of a cause's GitHub annotation: what changed and, for a breaking or risky
// cause, its effect and what to do. It is plain text, escaped so that names from a schema cannot act as terminal
// escapes or workflow commands.
func AnnotationMessage(cause finding.Cause) string {
	return messageOf(cause.Lead(), phrase.ItemOf(cause, phrase.ItemOptions{}))
}

// messageOf writes an item as the body of an annotation or a SARIF result. The refused object comes last, since GitHub
// cuts the end off a long message.
func messageOf(lead *finding.Finding, item phrase.Item) string {
	sentences := append([]text.Rich{item.Headline}, item.Details...)
	if levelOf(lead).isBreakingOrRisky() {
		sentences = append(sentences, phrase.Explain(lead).Sentences())
	}
	lines := append(text.Strings(sentences), item.Counterexample.Lines()...)
	return strings.Join(lists.Map(lines, text.Line), "\n")
}
