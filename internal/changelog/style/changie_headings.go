package style

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// changie's formats may write a component's or a kind's heading in any way: in bold type, as a list item, or at the same
// level. Entries can be merged only under headings that nest, so for that time each such line gets one of these marks in
// front. The invisible character tells a mark from what a file had.
const (
	componentMark = "### \u2063"
	kindMark      = "#### \u2063"
)

// writeUnderChangiesHeadings adds a release to a changelog in changie's formats, with each new entry under its own
// component and kind. takeUnreleased makes the entries under Unreleased part of the release. It returns remarks for the
// user.
//
// changie's headings may be any text, such as "**Fixed**", but merging needs Markdown headings that nest. So each such
// line gets a temporary "### " or "#### " in front (a mark), both in the file and in the new entries, and the marks are
// removed after the merge.
func (s Style) writeUnderChangiesHeadings(file *edit.File, r changelog.Release, takeUnreleased bool) ([]string, error) {
	changieConfig := s.Changie.Reader.Changie
	components, kinds := changieConfig.HeadingLines()
	marking := *s.Changie
	marking.markOfLine = map[string]string{}
	for _, line := range components {
		marking.markOfLine[line] = componentMark
	}
	for _, line := range kinds {
		marking.markOfLine[line] = kindMark
	}
	s.Changie = &marking

	// With components, a "Fixed" under one of them must not be merged with a "Fixed" under none.
	file.KeepsNesting = len(components) > 0
	file.SetText(marking.withMarks(file.Text()))
	remarks, err := s.write(file, r, takeUnreleased)
	file.SetText(strings.NewReplacer(kindMark, "", componentMark, "").Replace(file.Text()))
	return remarks, err
}

// withMarks puts "### " or "#### " (a mark) in front of each line that is one of changie's headings, such as
// "**Fixed**". New entries can be merged into a changelog only under Markdown headings. c.markOfLine is set only while
// that is being done, so at other times the text is unchanged.
func (c *Changie) withMarks(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = c.markOfLine[strings.TrimRight(line, " ")] + line
	}
	return strings.Join(lines, "\n")
}

// cutFooter splits one of changie's version files into its entries and its footer, such as a list of contributors, so
// that new entries can be added above the footer.
//
// changie deletes the footer's own file when it writes the version's, so the footer can be found only by its position.
// The search goes up from the end, and stops at the last entry that came from one of the notes' fragments. The footer
// starts at the first line of prose that is below both that entry and all of changie's headings. If no such entry is
// found, there is no footer.
func (c *Changie) cutFooter(versionFile []byte, notes []note.Note) (entries, footer []byte) {
	// An entry is recognised by its fragment's last line. A fragment that is still waiting has no entry in the file yet.
	var lastLines []string
	for _, n := range notes {
		if n.Changie != nil && !n.Waiting {
			body := strings.TrimSpace(n.Changie.Body)
			lastLines = append(lastLines, strings.TrimSpace(body[strings.LastIndex(body, "\n")+1:]))
		}
	}
	componentHeadings, kindHeadings := c.Reader.Changie.HeadingLines()
	headings := slices.Concat(componentHeadings, kindHeadings)

	lines := strings.SplitAfter(string(versionFile), "\n")
	start := len(lines) // This is the footer's first line, as far as the search has come.
	for i, line := range slices.Backward(lines) {
		line = strings.TrimRight(line, " \r\n")
		if slices.ContainsFunc(lastLines, func(last string) bool { return last != "" && strings.Contains(line, last) }) {
			cut := len(strings.Join(lines[:start], ""))
			return versionFile[:cut], versionFile[cut:]
		}

		isBlankAboveFooter := line == "" && start == i+1
		isProse := edit.MayBeHeading(line) // It is neither blank, indented nor a list item, so no part of an entry.
		switch {
		case slices.Contains(headings, line):
			start = len(lines) // Whatever stands under this heading is entries.
		case isBlankAboveFooter, isProse:
			start = i
		}
	}
	return versionFile, nil
}
