package changelog

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
)

// Headline is the outcome of the check in a sentence or two, as plain text.
func (r Result) Headline() string {
	var sentences []string
	switch {
	case len(r.Unnamed) > 0:
		unnamed := len(finding.Causes(r.Unnamed))
		all := text.Count(r.BreakingCauses, "breaking change")
		sentences = append(sentences, fmt.Sprintf("A breaking-change note is missing for %d of %s.", unnamed, all))
	case r.Breaking > 0:
		sentences = append(sentences, fmt.Sprintf("The notes name every breaking change (%d).", r.BreakingCauses))
	case len(r.Problems) == 0 && r.Uncompared:
		sentences = append(sentences, "The notes are well formed. No schemas were compared.")
	case len(r.Problems) == 0:
		sentences = append(sentences, "The notes are well formed, and no breaking change needs one.")
	}

	if len(r.Problems) > 0 {
		sentences = append(sentences, "The notes have "+text.Count(len(r.Problems), "fault")+".")
	}
	return strings.Join(sentences, " ")
}

// Text is the outcome of the check for a terminal or a log: the headline, the faults in the notes,
// a line for each cause that lacks a note, and a draft of the missing notes.
func (r Result) Text() string {
	paragraphs := []string{r.Headline() + "\n"}
	if len(r.Problems) > 0 {
		paragraphs = append(paragraphs, indentedLines(lists.Map(r.Problems, note.Problem.String)))
	}

	if len(r.Unnamed) > 0 {
		causes := indentedLines(lists.Map(finding.Causes(r.Unnamed), causeAsText))
		paragraphs = append(paragraphs, causes, r.Draft.Text())
	}
	return strings.Join(paragraphs, "\n")
}

// indentedLines writes each item on an indented line of its own. The items may hold text from notes and schemas, so
// anything that a terminal or a CI log would interpret, such as a control character, is escaped.
func indentedLines(items []string) string {
	var lines strings.Builder
	for _, item := range items {
		lines.WriteString(text.Line("  "+item) + "\n")
	}
	return lines.String()
}

// causeAsText is the line for a cause that lacks a note: "(acme) acme:index:Queue: input size was removed (and 2 more places)".
// It opens with the schema's name only where the findings have one.
func causeAsText(cause finding.Cause) string {
	lead := cause.Lead()
	subject := lead.Whole().Address(finding.AsInChangelog)
	if lead.Schema != "" {
		subject = "(" + lead.Schema + ") " + subject
	}
	return subject + ": " + phrase.Message(lead) + countOfOtherPlaces(cause)
}

// Markdown is the outcome of the check for a comment or a job's summary. It has the same parts as Text, and no heading.
func (r Result) Markdown() string {
	paragraphs := []string{r.Headline() + "\n"}
	items := append(r.ProblemsInMarkdown(), lists.Map(finding.Causes(r.Unnamed), causeAsMarkdown)...)
	if len(items) > 0 {
		paragraphs = append(paragraphs, "- "+strings.Join(items, "\n- ")+"\n")
	}

	if len(r.Missing) > 0 {
		paragraphs = append(paragraphs, r.Draft.Markdown())
	}
	return strings.Join(paragraphs, "\n")
}

// ProblemsInMarkdown has a line of Markdown for each fault in the notes, which opens with the fault's file and line.
func (r Result) ProblemsInMarkdown() []string {
	return lists.Map(r.Problems, func(problem note.Problem) string {
		return text.Code(problem.Place()) + ": " + text.Markdown(problem.Message)
	})
}

// causeAsMarkdown is the list item, without its bullet, for a cause that lacks a note: its subject, and what changed there.
func causeAsMarkdown(cause finding.Cause) string {
	lead := cause.Lead()
	subject := text.Code(lead.Whole().Address(finding.AsInChangelog))
	return subject + ": " + phrase.WordsOf(lead).Sentence().Markdown() + countOfOtherPlaces(cause)
}

// countOfOtherPlaces returns a suffix such as " (and 2 more places)" for a report's line about a cause. The line itself
// names only one of the cause's places. The suffix is "" if there are no others.
func countOfOtherPlaces(cause finding.Cause) string {
	others := mention.CountPlaces(cause.Findings) - 1
	if others == 0 {
		return ""
	}
	return " (and " + text.Count(others, phrase.MorePlace) + ")"
}
