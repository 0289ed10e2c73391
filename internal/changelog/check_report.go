package changelog

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
)

// Headline is the outcome in a sentence or two, as plain text.
func (r Result) Headline() string {
	var parts []string
	switch unnamed := len(r.Unnamed); {
	case unnamed > 0:
		parts = append(parts, fmt.Sprintf("A breaking-change note is missing for %d of %s.", unnamed, text.Count(r.Breaking, "breaking change")))
	case r.Breaking > 0:
		parts = append(parts, fmt.Sprintf("The notes name every breaking change (%d).", r.Breaking))
	case len(r.Problems) == 0 && r.Uncompared:
		parts = append(parts, "The notes are well formed. No schemas were compared.")
	case len(r.Problems) == 0:
		parts = append(parts, "The notes are well formed, and no breaking change needs one.")
	}
	if len(r.Problems) > 0 {
		parts = append(parts, "The notes have "+text.Count(len(r.Problems), "fault")+".")
	}
	return strings.Join(parts, " ")
}

func placeOf(f *finding.Finding) string {
	if f.Schema != "" {
		return "(" + f.Schema + ") " + f.Whole().Address(finding.AsInChangelog)
	}
	return f.Whole().Address(finding.AsInChangelog)
}

// elsewhere counts the places of a cause beside that of its lead.
func elsewhere(cause finding.Cause) string {
	if more := mention.CountPlaces(cause.Findings) - 1; more > 0 {
		return " (and " + text.Count(more, phrase.MorePlace) + ")"
	}
	return ""
}

// Text is the outcome for a terminal or a log.
func (r Result) Text() string {
	out := r.Headline() + "\n"
	if len(r.Problems) > 0 {
		out += "\n"
	}
	for _, problem := range r.Problems {
		out += text.Line("  "+problem.String()) + "\n"
	}
	if len(r.Unnamed) == 0 {
		return out
	}
	out += "\n"
	for _, cause := range finding.Causes(r.Unnamed) {
		out += text.Line("  "+placeOf(cause.Lead())+": "+phrase.Message(cause.Lead())+elsewhere(cause)) + "\n"
	}
	advice := "Add this to " + text.Line(r.DraftPath) + ", or run"
	if r.ForChangie {
		advice = "To write this as changie's fragments, run"
	}
	return out + "\n" + advice + ": relbot changelog new\n\n" + text.Lines(r.Draft)
}

// Markdown is the outcome, with no heading.
func (r Result) Markdown() string {
	items := r.ProblemsInMarkdown()
	for _, cause := range finding.Causes(r.Unnamed) {
		items = append(items, text.Code(cause.Lead().Whole().Address(finding.AsInChangelog))+": "+phrase.WordsOf(cause.Lead()).Sentence().Markdown()+elsewhere(cause))
	}
	out := r.Headline() + "\n"
	if len(items) > 0 {
		out += "\n- " + strings.Join(items, "\n- ") + "\n"
	}
	if r.Draft == "" {
		return out
	}
	advice := "Add this to " + text.Code(r.DraftPath) + " or to"
	if r.ForChangie {
		advice = "Run `relbot changelog new`, or add this to"
	}
	return out + "\n" + advice + " the pull request's description:\n\n" + text.Fenced("text", r.Draft)
}

// ProblemsInMarkdown has a line for each fault of the notes.
func (r Result) ProblemsInMarkdown() []string {
	lines := make([]string, len(r.Problems))
	for i, problem := range r.Problems {
		lines[i] = text.Code(problem.Place()) + ": " + text.Markdown(problem.Message)
	}
	return lines
}
