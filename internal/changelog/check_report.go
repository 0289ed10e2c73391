package changelog

import (
	"fmt"
	"sort"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/text"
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

func placeOf(f *diff.Finding) string {
	if f.Schema != "" {
		return "(" + f.Schema + ") " + subjectOf(f).address()
	}
	return subjectOf(f).address()
}

// elsewhere counts the places of a cause beside that of its lead.
func elsewhere(cause policy.Cause) string {
	if more := len(placesOf(cause.Findings)) - 1; more > 0 {
		return " (and " + text.Count(more, morePlace) + ")"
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
	for _, cause := range policy.Causes(r.Unnamed) {
		out += text.Line("  "+placeOf(cause.Lead())+": "+cause.Lead().Message+elsewhere(cause)) + "\n"
	}
	advice := "Add this to " + text.Line(r.DraftPath) + ", or run"
	if r.ForChangie {
		advice = "To write this as changie's fragments, run"
	}
	return out + "\n" + advice + ": relbot changelog new\n\n" + text.Lines(r.Draft)
}

// Markdown is the outcome for a comment, with no heading, in at most maxBytes unless that is 0.
// When it must be cut, most of the room goes to whole blocks of the draft.
func (r Result) Markdown(maxBytes int) string {
	const shortened = "\nThis was shortened. `relbot changelog check` prints all of it.\n"
	headline, items := r.Headline()+"\n", r.markdownItems()
	blocks, _ := note.Blocks(r.Draft)
	if whole := headline + strings.Join(items, "") + r.markdownDraft(blocks); maxBytes == 0 || len(whole) <= maxBytes {
		return whole
	}
	room := maxBytes - len(headline) - len(shortened)
	if room < 0 {
		return ""
	}
	list := ""
	for _, item := range items {
		if size := len(list) + len(item); size > room || len(blocks) > 0 && size > room/4 {
			break
		}
		list += item
	}
	fitting := sort.Search(len(blocks), func(i int) bool { return len(list)+len(r.markdownDraft(blocks[:i+1])) > room })
	return headline + list + r.markdownDraft(blocks[:fitting]) + shortened
}

// markdownItems lists the faults, then the unnamed breaks. The first item opens the list with a blank line.
func (r Result) markdownItems() []string {
	var items []string
	for _, problem := range r.Problems {
		items = append(items, "- "+text.Code(problem.Place())+": "+text.Prose(problem.Message)+"\n")
	}
	for _, cause := range policy.Causes(r.Unnamed) {
		items = append(items, "- "+text.Code(subjectOf(cause.Lead()).address())+": "+text.Prose(cause.Lead().Message)+elsewhere(cause)+"\n")
	}
	if len(items) > 0 {
		items[0] = "\n" + items[0]
	}
	return items
}

func (r Result) markdownDraft(blocks []note.Block) string {
	if len(blocks) == 0 {
		return ""
	}
	fragments := make([]string, len(blocks))
	for i, block := range blocks {
		fragments[i] = note.Fragment(block.Type, block.Body)
	}
	advice := "Add this to " + text.Code(r.DraftPath) + " or to"
	if r.ForChangie {
		advice = "Run `relbot changelog new`, or add this to"
	}
	return "\n" + advice + " the pull request's description:\n\n" + text.Fenced("text", strings.Join(fragments, "\n"))
}
