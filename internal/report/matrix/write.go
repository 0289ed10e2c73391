package matrix

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/report"
)

// Format is a value of --format.
type Format string

// The formats.
const (
	FormatText     Format = "text"
	FormatMarkdown Format = "markdown"
	FormatJSON     Format = "json"
	FormatCSV      Format = "csv"
	FormatHTML     Format = "html"
)

// FormatNames lists the values of --format.
func FormatNames() []string {
	return []string{string(FormatText), string(FormatMarkdown), string(FormatJSON), string(FormatCSV), string(FormatHTML)}
}

// ParseFormat reads the value of --format.
func ParseFormat(name string) (Format, error) {
	return text.OneOf[Format]("--format", name, FormatNames()...)
}

// Write writes the matrix. Only text is coloured.
func (m Matrix) Write(w io.Writer, format Format, color bool) (err error) {
	switch format {
	case FormatJSON:
		err = report.WriteJSON(w, m)
	case FormatCSV:
		err = csv.NewWriter(w).WriteAll(m.records())
	case FormatHTML:
		err = m.writeHTML(w)
	case FormatMarkdown:
		_, err = io.WriteString(w, m.Markdown())
	case FormatText:
		_, err = io.WriteString(w, m.text(color))
	}
	return err
}

// mark is how each format shows a state.
type mark struct {
	State                k8sversions.State
	Meaning, Word, Glyph string
	emoji, ansi          string
}

var marks = []mark{
	{k8sversions.Served, "served", "yes", "✓", "✅", "32"},
	{k8sversions.Deprecated, "deprecated", "depr", "!", "⚠️", "33"},
	{k8sversions.Removed, "removed", "gone", "✕", "❌", "31"},
	{k8sversions.NotYetIntroduced, "not yet introduced", "-", "–", "–", "2"},
	{k8sversions.Unknown, "not known", "?", "?", "?", "2"},
}

func markOf(state k8sversions.State) mark {
	return marks[slices.IndexFunc(marks, func(m mark) bool { return m.State == state })]
}

// legend is the marks that the matrix uses.
func (m Matrix) legend() []mark {
	used := map[k8sversions.State]bool{}
	for _, row := range slices.Concat(m.Rows, m.Lacks) {
		for _, state := range row.States {
			used[state] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return !used[m.State] })
}

const (
	lacksHeading = "Served kinds that the provider lacks"
	noRows       = "Nothing to show for these releases."
)

// grid is a heading line and a line for each row, with names and states as the two functions give them.
func (m Matrix) grid(rows []Row, name func(string) string, cell func(mark) string) [][]string {
	heading := []string{"Kind", "apiVersion"}
	if m.HasFields() {
		heading = append(heading, "Field")
	}
	for _, column := range m.Releases {
		heading = append(heading, column.Label())
	}
	grid := [][]string{append(heading, "History")}
	for _, row := range rows {
		line := []string{name(row.Kind), name(row.APIVersion)}
		if m.HasFields() {
			line = append(line, name(row.Field))
		}
		for _, column := range m.Releases {
			line = append(line, cell(markOf(row.States[column.Release])))
		}
		grid = append(grid, append(line, row.History))
	}
	return grid
}

func (m Matrix) text(color bool) string {
	if m.ListOnly {
		return m.Title + "\n" + k8sversions.SupportedList(m.releases())
	}
	parts := []string{text.Line(m.Title) + "\n", m.textTable(m.Rows, color)}
	if len(m.Lacks) > 0 {
		parts = append(parts, fmt.Sprintf("%s (%d)\n", lacksHeading, len(m.Lacks)), m.textTable(m.Lacks, color))
	}
	var legend []string
	for _, mark := range m.legend() {
		legend = append(legend, mark.Word+" = "+mark.Meaning)
	}
	if footer := strings.TrimSpace(strings.Join(legend, ", ") + "\n" + strings.Join(mapped(m.Notes, text.Line), "\n")); footer != "" {
		parts = append(parts, footer+"\n")
	}
	return strings.Join(parts, "\n")
}

// textTable pads by itself, because text/tabwriter would count the colour codes.
func (m Matrix) textTable(rows []Row, color bool) string {
	if len(rows) == 0 {
		return noRows + "\n"
	}
	grid := m.grid(rows, text.Line, func(m mark) string { return m.Word })
	history := len(grid[0]) - 1
	widths := make([]int, history)
	for _, line := range grid {
		for i, cell := range line[:history] {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var table strings.Builder
	for number, line := range grid {
		var padded strings.Builder
		for i, cell := range line[:history] {
			gap := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell)+2)
			if column := i - history + len(m.Releases); color && number > 0 && column >= 0 {
				cell = "\x1b[" + markOf(rows[number-1].States[m.Releases[column].Release]).ansi + "m" + cell + "\x1b[0m"
			}
			padded.WriteString(cell + gap)
		}
		table.WriteString(strings.TrimRight(padded.String()+text.Line(line[history]), " ") + "\n")
	}
	return table.String()
}

// Markdown is the matrix without a heading, so that it fits under one of the reader's own.
func (m Matrix) Markdown() string {
	if m.ListOnly {
		return k8sversions.SupportedList(m.releases())
	}
	parts := []string{m.markdownTable(m.Rows)}
	var legend []string
	for _, mark := range m.legend() {
		legend = append(legend, mark.emoji+" "+mark.Meaning)
	}
	if len(legend) > 0 {
		parts = append(parts, strings.Join(legend, " · ")+"\n")
	}
	for _, note := range m.Notes {
		if rest, isFootnote := strings.CutPrefix(note, "* "); isFootnote {
			parts = append(parts, `\* `+text.Prose(rest)+"\n")
		} else {
			parts = append(parts, text.Prose(note)+"\n")
		}
	}
	if len(m.Lacks) > 0 {
		parts = append(parts, fmt.Sprintf("<details><summary>%s (%d)</summary>\n", lacksHeading, len(m.Lacks)), m.markdownTable(m.Lacks), "</details>\n")
	}
	return strings.Join(parts, "\n")
}

func (m Matrix) markdownTable(rows []Row) string {
	if len(rows) == 0 {
		return noRows + "\n"
	}
	grid := m.grid(rows, text.CodeCell, func(m mark) string { return m.emoji })
	history := len(grid[0]) - 1
	for _, line := range grid[1:] {
		line[history] = text.Markdown(line[history])
	}
	grid[0] = mapped(grid[0], strings.NewReplacer("*", `\*`).Replace)
	rule := slices.Concat(slices.Repeat([]string{"---"}, history-len(m.Releases)), slices.Repeat([]string{":-:"}, len(m.Releases)), []string{"---"})
	var table strings.Builder
	for _, line := range slices.Insert(grid, 1, rule) {
		table.WriteString("| " + strings.Join(line, " | ") + " |\n")
	}
	return table.String()
}

// records has the same leading columns for every query, and then one for each release.
func (m Matrix) records() [][]string {
	if m.ListOnly {
		records := [][]string{{"release", "released", "endOfLife"}}
		for _, column := range slices.Backward(m.Releases) {
			records = append(records, []string{column.Release.String(), column.Released, column.EndOfLife})
		}
		return records
	}
	heading := []string{"apiVersion", "kind", "field", "resource", "introduced", "deprecated", "removed", "planned", "default", "replacement"}
	for _, column := range m.Releases {
		heading = append(heading, column.Label())
	}
	records := [][]string{heading}
	for _, row := range slices.Concat(m.Rows, m.Lacks) {
		record := []string{
			row.APIVersion, row.Kind, row.Field, strings.Join(row.Resources[:min(len(row.Resources), 1)], ""),
			orBlank(row.Introduced), orBlank(row.Deprecated), orBlank(row.Removed), strings.Join(row.Planned, " "), string(row.Default), row.Replacement,
		}
		for _, column := range m.Releases {
			record = append(record, string(row.States[column.Release]))
		}
		records = append(records, mapped(record, spreadsheetText))
	}
	return records
}

func orBlank(release k8sversions.Release) string {
	if release == 0 {
		return ""
	}
	return release.String()
}

// spreadsheetText keeps a spreadsheet from running a name as a formula.
func spreadsheetText(cell string) string {
	cell = text.Visible(cell)
	if trimmed := strings.TrimSpace(cell); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + cell
	}
	return cell
}

func mapped(items []string, change func(string) string) []string {
	changed := make([]string, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
