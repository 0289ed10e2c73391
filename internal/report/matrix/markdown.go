package matrix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

// Markdown is the matrix without a heading, so that it fits under one of the reader's own.
func (m Matrix) Markdown() string {
	if m.ListOnly {
		return k8sversions.SupportedList(m.releaseSet())
	}

	paragraphs := []string{m.markdownTable(m.Rows)}
	if legend := m.legend(); len(legend) > 0 {
		paragraphs = append(paragraphs, markdownLegend(legend))
	}
	paragraphs = append(paragraphs, lists.Map(m.Notes, func(note text.Rich) string { return note.Markdown() + "\n" })...)

	if len(m.Lacks) > 0 {
		summary := fmt.Sprintf("<details><summary>%s (%d)</summary>\n", lacksHeading, len(m.Lacks))
		paragraphs = append(paragraphs, summary, m.markdownTable(m.Lacks), "</details>\n")
	}
	return strings.Join(paragraphs, "\n")
}

// markdownLegend returns the line under a Markdown table that gives the meaning of each emoji in its cells.
func markdownLegend(marks []mark) string {
	return strings.Join(lists.Map(marks, func(m mark) string { return m.emoji + " " + m.Meaning }), " · ") + "\n"
}

// markdownTable is rows as a Markdown table, with names as code, and states as emoji in centred columns.
func (m Matrix) markdownTable(rows []Row) string {
	if len(rows) == 0 {
		return noRows + "\n"
	}

	grid := m.grid(rows, text.CodeCell, text.Markdown, func(m mark) string { return m.emoji })
	// The star of a planned release is not to start emphasis.
	grid[0] = lists.Map(grid[0], func(heading string) string { return strings.ReplaceAll(heading, "*", `\*`) })
	alignments := slices.Concat(
		slices.Repeat([]string{"---"}, len(m.nameHeadings())),
		slices.Repeat([]string{":-:"}, len(m.Releases)),
		[]string{"---"},
	)
	return text.MarkdownTable(grid, alignments)
}
