// Package report writes a verdict for people and for programs.
package report

import (
	"io"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// Format is a value of --format.
type Format string

// The formats.
const (
	FormatText     Format = "text"
	FormatMarkdown Format = "markdown"
	FormatJSON     Format = "json"
	FormatSARIF    Format = "sarif"
	FormatActions  Format = "actions"
	FormatHTML     Format = "html"
)

// FormatNames lists the values of --format.
func FormatNames() []string {
	formats := []Format{FormatText, FormatMarkdown, FormatJSON, FormatSARIF, FormatActions, FormatHTML}
	return lists.Map(formats, func(format Format) string { return string(format) })
}

// ParseFormat reads the value of --format.
func ParseFormat(name string) (Format, error) {
	return text.OneOf[Format]("--format", name, FormatNames()...)
}

// IsAnchored reports whether GitHub shows the format's findings on their lines, so that they need Anchors.
func (f Format) IsAnchored() bool { return f == FormatSARIF || f == FormatActions }

// Options adjust the formats that people read.
type Options struct {
	Color bool
	// All lists the safe changes in text, and every place of each change.
	All bool
}

// Write writes a verdict in a format.
func Write(w io.Writer, format Format, verdict policy.Verdict, options Options) error {
	var report string
	switch format {
	case FormatJSON:
		return WriteJSON(w, JSONOf(verdict))
	case FormatSARIF:
		return WriteJSON(w, sarifLogOf(verdict))
	case FormatHTML:
		return writeHTML(w, verdict)
	case FormatMarkdown:
		report = Markdown(verdict, MarkdownOptions{All: options.All})
	case FormatActions:
		report = Annotations(verdict)
	case FormatText:
		report = plainText(verdict, options)
	}
	_, err := io.WriteString(w, report)
	return err
}
