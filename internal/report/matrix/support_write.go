package matrix

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/release/support"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

const reasonsHeading = "What sets each range"

// Write writes the table in a format. Only text is coloured.
func (s Support) Write(w io.Writer, format Format, color bool) error {
	var err error
	switch format {
	case FormatJSON:
		err = report.WriteJSON(w, s.asJSON())
	case FormatCSV:
		err = csv.NewWriter(w).WriteAll(s.csvRecords())
	case FormatHTML:
		err = writePage(w, "support.html", s.page())
	case FormatMarkdown:
		const withLineNumbers = true // The reasons under the table then name a file's line too.
		_, err = io.WriteString(w, s.markdown(withLineNumbers))
	case FormatText:
		_, err = io.WriteString(w, s.terminalText(color))
	}
	return err
}

// cells returns the table of a project's releases as lines of cells, with the headings first. The columns are ranges of
// Kubernetes versions or, if the layout asks for a grid, single versions. showName formats a release's name, and
// showMark a symbol of the grid, for the output format.
func (s Support) cells(showName func(string) string, showMark func(mark) string) [][]string {
	columns := s.rangeColumns()
	headings := rangeHeadings(columns)
	cellsOf := func(row support.Row) []string { return rangeCells(row, columns) }
	if s.Layout.Grid {
		releases := s.gridReleases()
		headings = lists.Map(releases, kuberelease.Release.String)
		cellsOf = func(row support.Row) []string { return lists.Map(marksOf(row, releases), showMark) }
	}

	lines := [][]string{append([]string{"Release"}, headings...)}
	for _, row := range s.Rows {
		lines = append(lines, append([]string{showName(row.Name)}, cellsOf(row)...))
	}
	return lines
}

// terminalText returns the table of a project's releases for a terminal. Under it stand the grid's legend, what sets
// each range, and the warnings. color turns on ANSI colours in the grid.
func (s Support) terminalText(color bool) string {
	// The columns are aligned by the plain cells, since colour codes take no room on the screen.
	showName := text.Line // It makes a release's name safe to print on one line.
	plain := s.cells(showName, func(m mark) string { return m.Word })
	shown := plain
	if color {
		shown = s.cells(showName, mark.coloredWord)
	}
	paragraphs := []string{supportTitle + "\n", aligned(plain, shown)}

	if s.Layout.Grid {
		legend := lists.Map(s.legend(), func(m mark) string { return m.Word + " = " + m.Meaning + "\n" })
		paragraphs = append(paragraphs, strings.Join(legend, ""))
	}
	const withLineNumbers = true
	if explanations := s.explanations(withLineNumbers); len(explanations) > 0 {
		paragraphs = append(paragraphs, reasonsHeading+":\n"+textLines("  ", explanations))
	}
	paragraphs = append(paragraphs, textLines("Warning: ", s.Warnings())+textLines("", s.notes()))
	return strings.Join(paragraphs, "\n")
}

// textLines puts each sentence on a line of its own, after a prefix.
func textLines(prefix string, sentences []text.Rich) string {
	var lines strings.Builder
	for _, sentence := range sentences {
		escaped := text.Line(sentence.String()) // Line breaks and other control characters become visible escapes.
		lines.WriteString(prefix + escaped + "\n")
	}
	return lines.String()
}

// markdown returns the table of a project's releases in Markdown, followed by its warnings and by a collapsed list of
// what sets each range. It has no heading, so that it fits under one of the reader's own. withLineNumbers adds the line
// to each file that the list names.
func (s Support) markdown(withLineNumbers bool) string {
	cells := s.cells(text.CodeCell, func(m mark) string { return m.emoji })
	alignment := "---"
	if s.Layout.Grid {
		alignment = ":-:"
	}
	alignments := append([]string{"---"}, slices.Repeat([]string{alignment}, len(cells[0])-1)...)
	paragraphs := []string{text.MarkdownTable(cells, alignments)}

	if s.Layout.Grid {
		paragraphs = append(paragraphs, markdownLegend(s.legend()))
	}
	for _, sentence := range slices.Concat(s.Warnings(), s.notes()) {
		paragraphs = append(paragraphs, sentence.Markdown()+"\n")
	}
	if explanations := s.explanations(withLineNumbers); len(explanations) > 0 {
		items := lists.Map(explanations, func(sentence text.Rich) string { return "- " + sentence.Markdown() + "\n" })
		paragraphs = append(paragraphs, "<details><summary>"+reasonsHeading+"</summary>\n", strings.Join(items, ""), "</details>\n")
	}
	return strings.Join(paragraphs, "\n")
}

// csvRecords is the table as CSV, with a line of headings. A column for each release of the grid follows the ranges.
func (s Support) csvRecords() [][]string {
	asList := func(set kuberelease.Releases) string {
		list, _ := set.MarshalText() // It cannot fail.
		return string(list)
	}

	headings := []string{"name", "installsFrom", "installsTo", "declared", "tested", "builtWith", "reasons"}
	releases := s.gridReleases()
	records := [][]string{append(headings, lists.Map(releases, kuberelease.Release.String)...)}
	for _, row := range s.Rows {
		const withLineNumbers = true
		record := []string{
			row.Name, releaseOrBlank(row.From), releaseOrBlank(row.To),
			asList(row.Declared.Releases), asList(row.TestedReleases()), asList(row.BuiltWith.Releases),
			text.JoinRich(explanationsOf(row, withLineNumbers), " ").String(),
		}
		record = append(record, lists.Map(marksOf(row, releases), func(m mark) string { return m.State })...)
		records = append(records, lists.Map(record, spreadsheetText))
	}
	return records
}

// supportPage is the data that support.html shows. It has both the grid and the ranges.
type supportPage struct {
	Title           string
	Legend          []mark
	Warnings, Notes []text.Rich
	Columns         []kuberelease.Release
	Headings        []string
	Rows            []supportPageRow
}

// supportPageRow is one release on the page.
type supportPageRow struct {
	Name    string
	Marks   []mark
	Ranges  []string
	Reasons []text.Rich
}

// page returns the data for support.html.
func (s Support) page() supportPage {
	columns := s.rangeColumns()
	releases := s.gridReleases()
	rows := lists.Map(s.Rows, func(row support.Row) supportPageRow {
		const withLineNumbers = true
		reasons := explanationsOf(row, withLineNumbers)
		return supportPageRow{Name: row.Name, Marks: marksOf(row, releases), Ranges: rangeCells(row, columns), Reasons: reasons}
	})
	return supportPage{
		Title:    supportTitle,
		Legend:   s.legend(),
		Warnings: s.Warnings(),
		Notes:    s.notes(),
		Columns:  releases,
		Headings: rangeHeadings(columns),
		Rows:     rows,
	}
}
