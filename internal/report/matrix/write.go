package matrix

import (
	"encoding/csv"
	"io"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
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
	formats := []Format{FormatText, FormatMarkdown, FormatJSON, FormatCSV, FormatHTML}
	return lists.Map(formats, func(format Format) string { return string(format) })
}

// ParseFormat reads the value of --format.
func ParseFormat(name string) (Format, error) {
	return text.OneOf[Format]("--format", name, FormatNames()...)
}

// Write writes the matrix in a format. Only text is coloured.
func (m Matrix) Write(w io.Writer, format Format, color bool) error {
	var err error
	switch format {
	case FormatJSON:
		err = report.WriteJSON(w, m)
	case FormatCSV:
		err = csv.NewWriter(w).WriteAll(m.csvRecords())
	case FormatHTML:
		err = m.writeHTML(w)
	case FormatMarkdown:
		_, err = io.WriteString(w, m.Markdown())
	case FormatText:
		_, err = io.WriteString(w, m.terminalText(color))
	}
	return err
}

// mark is how each format shows a state.
type mark struct {
	// State is the state's name in JSON and CSV, and its class in HTML.
	State string
	// Meaning is for the legend, Word for text, and Glyph for HTML.
	Meaning, Word, Glyph string
	// emoji is for Markdown, and ansi is the code of a terminal's colour.
	emoji, ansi string
}

var marks = []mark{
	{string(k8sversions.Served), "served", "yes", "✓", "✅", "32"},
	{string(k8sversions.Deprecated), "deprecated", "depr", "!", "⚠️", "33"},
	{string(k8sversions.Removed), "removed", "gone", "✕", "❌", "31"},
	{string(k8sversions.NotYetIntroduced), "not yet introduced", "-", "–", "–", "2"},
	{string(k8sversions.Unknown), "not known", "?", "?", "?", "2"},
}

// markOf finds the words and symbols that show a state, such as served or removed, in a cell of the matrix.
func markOf(state k8sversions.State) mark {
	return marks[slices.IndexFunc(marks, func(m mark) bool { return m.State == string(state) })]
}

// legend lists the marks that appear in the matrix, so that only those are explained under it.
func (m Matrix) legend() []mark {
	used := map[k8sversions.State]bool{}
	for _, row := range m.allRows() {
		for _, state := range row.States {
			used[state] = true
		}
	}
	return lists.Filter(marks, func(m mark) bool { return used[k8sversions.State(m.State)] })
}

const (
	lacksHeading = "Served kinds that the provider lacks"
	noRows       = "Nothing to show for these releases."
)

// nameHeadings are the headings of the columns that stand before the releases in text and Markdown.
func (m Matrix) nameHeadings() []string {
	if m.HasFields() {
		return []string{"Kind", "apiVersion", "Field"}
	}
	return []string{"Kind", "apiVersion"}
}

// grid lays rows out as the cells of a text or Markdown table, under a line of headings. Each line has the row's names,
// its state in each release, and its history. The three functions give the cells in the format's own way.
func (m Matrix) grid(rows []Row, showName, showHistory func(string) string, showState func(mark) string) [][]string {
	headings := slices.Concat(m.nameHeadings(), lists.Map(m.Releases, Column.Label), []string{"History"})

	grid := [][]string{headings}
	for _, row := range rows {
		cells := []string{showName(row.Kind), showName(row.APIVersion)}
		if m.HasFields() {
			cells = append(cells, showName(row.Field))
		}
		for _, column := range m.Releases {
			cells = append(cells, showState(markOf(row.States[column.Release])))
		}
		grid = append(grid, append(cells, showHistory(row.History)))
	}
	return grid
}
