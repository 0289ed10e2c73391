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

// writeUnderChangiesHeadings is Write for changie's formats. It puts each new entry under its own component and kind.
func (s Style) writeUnderChangiesHeadings(file *edit.File, r changelog.Release, takeUnreleased bool) ([]string, error) {
	components, kinds := s.Changie.Reader.Changie.HeadingLines()
	marking := *s.Changie
	marking.markOfLine = map[string]string{}
	for _, line := range components {
		marking.markOfLine[line] = componentMark
	}
	for _, line := range kinds {
		marking.markOfLine[line] = kindMark
	}
	s.Changie = &marking

	file.KeepsNesting = len(components) > 0
	file.SetText(marking.withMarks(file.Text()))
	remarks, err := s.write(file, r, takeUnreleased)
	file.SetText(strings.NewReplacer(kindMark, "", componentMark, "").Replace(file.Text()))
	return remarks, err
}

// withMarks puts its mark before each line of a text that is one of changie's headings. It changes nothing unless
// entries are being merged.
func (c *Changie) withMarks(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = c.markOfLine[strings.TrimRight(line, " ")] + line
	}
	return strings.Join(lines, "\n")
}

// cutFooter splits a version's file above its footer, so that new headings do not go below that. The footer's own file is
// gone by then. So it is what follows the last entry that is known to be a fragment's, from the first line that is neither
// part of a list nor one of changie's headings.
func (c *Changie) cutFooter(versionFile []byte, notes []note.Note) (entries, footer []byte) {
	var lastLines []string
	for _, n := range notes {
		if n.Changie != nil && !n.Waiting {
			body := strings.TrimSpace(n.Changie.Body)
			lastLines = append(lastLines, strings.TrimSpace(body[strings.LastIndex(body, "\n")+1:]))
		}
	}
	headings := slices.Concat(c.Reader.Changie.HeadingLines())

	lines := strings.SplitAfter(string(versionFile), "\n")
	start := len(lines)
	for i, line := range slices.Backward(lines) {
		line = strings.TrimRight(line, " \r\n")
		if slices.ContainsFunc(lastLines, func(last string) bool { return last != "" && strings.Contains(line, last) }) {
			cut := len(strings.Join(lines[:start], ""))
			return versionFile[:cut], versionFile[cut:]
		}

		isBlankAboveFooter := line == "" && start == i+1
		switch {
		case slices.Contains(headings, line):
			start = len(lines) // Whatever stands under this heading is entries.
		case isBlankAboveFooter, edit.MayBeHeading(line):
			start = i
		}
	}
	return versionFile, nil
}
