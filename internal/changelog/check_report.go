package changelog

import (
	"fmt"
	"math"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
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
	for i := range r.Unnamed {
		out += text.Line("  "+placeOf(&r.Unnamed[i])+": "+r.Unnamed[i].Message) + "\n"
	}
	return out + "\nAdd this to " + text.Line(r.DraftPath) + ", or run: relbot changelog new\n\n" + text.Lines(r.Draft)
}

// Markdown is the outcome for a comment, with no heading, in at most maxBytes unless that is 0.
func (r Result) Markdown(maxBytes int) string {
	const shortened = "\nThis list was shortened. `relbot changelog check` prints all of it.\n"
	var pieces []string
	for _, problem := range r.Problems {
		place := strings.TrimSuffix(problem.String(), ": "+problem.Message)
		pieces = append(pieces, "- "+text.Code(place)+": "+text.Prose(problem.Message)+"\n")
	}
	for i := range r.Unnamed {
		pieces = append(pieces, "- "+text.Code(subjectOf(&r.Unnamed[i]).address())+": "+text.Prose(r.Unnamed[i].Message)+"\n")
	}
	if r.Draft != "" {
		pieces = append(pieces, "\nAdd this to "+text.Code(r.DraftPath)+" or to the pull request's description:\n\n"+text.Fenced("text", r.Draft))
	}
	out := r.Headline() + "\n"
	if len(pieces) > 0 {
		out += "\n"
	}
	if maxBytes == 0 {
		maxBytes = math.MaxInt
	}
	if whole := out + strings.Join(pieces, ""); len(whole) <= maxBytes {
		return whole
	}
	if len(out)+len(shortened) > maxBytes {
		return ""
	}
	for _, piece := range pieces {
		if len(out)+len(piece)+len(shortened) > maxBytes {
			break
		}
		out += piece
	}
	return out + shortened
}
