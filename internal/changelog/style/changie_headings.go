package style

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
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
