package matrix

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

// terminalText is the matrix as plain text: its title, its tables, and then its legend and notes.
func (m Matrix) terminalText(color bool) string {
	if m.ListOnly {
		return m.Title + "\n" + k8sversions.SupportedList(m.releaseSet())
	}

	paragraphs := []string{text.Line(m.Title) + "\n", m.textTable(m.Rows, color)}
	if len(m.Lacks) > 0 {
		heading := fmt.Sprintf("%s (%d)\n", lacksHeading, len(m.Lacks))
		paragraphs = append(paragraphs, heading, m.textTable(m.Lacks, color))
	}

	legend := lists.Map(m.legend(), func(m mark) string { return m.Word + " = " + m.Meaning })
	notes := lists.Map(text.Strings(m.Notes), text.Line)
	footer := strings.TrimSpace(strings.Join(legend, ", ") + "\n" + strings.Join(notes, "\n"))
	if footer != "" {
		paragraphs = append(paragraphs, footer+"\n")
	}
	return strings.Join(paragraphs, "\n")
}

// textTable is rows as a table with aligned columns, for a terminal.
func (m Matrix) textTable(rows []Row, color bool) string {
	if len(rows) == 0 {
		return noRows + "\n"
	}

	plain := m.grid(rows, text.Line, text.Line, func(m mark) string { return m.Word })
	shown := plain
	if color {
		shown = m.grid(rows, text.Line, text.Line, mark.coloredWord)
	}
	return aligned(plain, shown)
}

// aligned lays out the cells of shown in columns. plain has the same cells without colours, and tells their widths. It
// pads the cells by itself, because text/tabwriter would count the colour codes.
func aligned(plain, shown [][]string) string {
	widths := columnWidths(plain)

	var table strings.Builder
	for i, cells := range shown {
		var line strings.Builder
		for column, cell := range cells {
			padding := widths[column] - utf8.RuneCountInString(plain[i][column])
			line.WriteString(cell + strings.Repeat(" ", padding) + "  ")
		}
		table.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return table.String()
}

// coloredWord is the word for a state, between the escape codes that colour it on a terminal.
func (m mark) coloredWord() string { return "\x1b[" + m.ansi + "m" + m.Word + "\x1b[0m" }

// columnWidths gives, for each column of a grid, the number of characters in its longest cell.
func columnWidths(grid [][]string) []int {
	widths := make([]int, len(grid[0]))
	for _, cells := range grid {
		for column, cell := range cells {
			widths[column] = max(widths[column], utf8.RuneCountInString(cell))
		}
	}
	return widths
}
