package changelog

import (
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Draft is some missing notes, written for their author to paste. Package draft makes one in the repository's form.
type Draft struct {
	// Advice says where the text goes.
	Advice text.Rich
	Parts  []DraftPart
	// Language is how a Markdown code block calls the text's syntax.
	Language string
	// ShowsPaths says that the parts are files of their own, which the advice does not name.
	ShowsPaths bool
}

// DraftPart is text to add to a file or, if Path is empty, to the pull request's description.
type DraftPart struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Text is the draft for a terminal or a log.
func (d Draft) Text() string {
	out := text.Line(d.Advice.String()) + "\n"
	for _, part := range d.Parts {
		if d.ShowsPaths {
			out += "\n" + text.Line(part.Path) + ":\n"
		}
		out += "\n" + text.Lines(part.Text)
	}
	return out
}

// Markdown is the draft for a comment or a job's summary.
func (d Draft) Markdown() string {
	out := d.Advice.Markdown() + "\n"
	for _, part := range d.Parts {
		if d.ShowsPaths {
			out += "\n" + text.Code(part.Path) + "\n"
		}
		out += "\n" + text.Fenced(d.Language, part.Text)
	}
	return out
}
