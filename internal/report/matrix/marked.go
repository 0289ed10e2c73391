package matrix

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Update brings the matrix in the Markdown file at path up to date, and returns the lines that this removes ("- …") and
// adds ("+ …"). Unless write is set, the file is left alone, so that a caller can check whether it is current. name is
// what errors call the file.
func (m Matrix) Update(name, path string, write bool) ([]string, error) {
	if atomicfile.IsStream(path) {
		return nil, fmt.Errorf("%s: it is not a regular file", name)
	}
	before, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}

	after, err := m.Into(name, string(before))
	if err != nil || after == string(before) {
		return nil, err
	}
	if write {
		if err := atomicfile.Write(path, []byte(after)); err != nil {
			return nil, err
		}
	}
	return changedLines(string(before), after), nil
}

// changedLines lists the lines that one text loses, each after "- ", and gains, each after "+ ", to become another.
func changedLines(before, after string) []string {
	differ := diffmatchpatch.New()
	// The library compares characters, so each distinct line is given one.
	oldChars, newChars, lines := differ.DiffLinesToChars(before, after)
	runs := differ.DiffCharsToLines(differ.DiffMain(oldChars, newChars, false), lines)

	var changes []string
	for _, run := range runs {
		if run.Type == diffmatchpatch.DiffEqual {
			continue
		}
		sign := "+ "
		if run.Type == diffmatchpatch.DiffDelete {
			sign = "- "
		}
		for line := range strings.Lines(run.Text) {
			changes = append(changes, sign+strings.TrimRight(line, "\r\n"))
		}
	}
	return changes
}

// markers are the two comments between which a Markdown document keeps the matrix.
func (m Matrix) markers() (opening, closing string) {
	name := "schemadiff:k8s-matrix"
	if m.ListOnly {
		name = "schemadiff:k8s-supported"
	}
	return "<!-- " + name + " -->", "<!-- /" + name + " -->"
}

// Into returns a Markdown document with the text between its two marker comments replaced by the matrix. Everything else,
// including line endings and a byte order mark, stays as it was. name is what errors call the document.
func (m Matrix) Into(name, document string) (string, error) {
	decoded, err := source.Text([]byte(document))
	// Decoding UTF-8 removes at most a byte order mark. If more changed, the file has another encoding.
	byteOrderMark, isUTF8 := strings.CutSuffix(document, string(decoded))
	if err != nil || !isUTF8 || strings.ContainsRune(document, 0) {
		return "", fmt.Errorf("%s: only a UTF-8 file can be updated", name)
	}

	body := string(decoded)
	openingLine, closingLine, err := m.findMarkers(name, body)
	if err != nil {
		return "", err
	}
	lines := strings.SplitAfter(body, "\n")
	head := strings.Join(lines[:openingLine+1], "")
	tail := strings.Join(lines[closingLine:], "")

	content := "\n" + m.Markdown() + "\n"
	if strings.HasSuffix(head, "\r\n") {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	return byteOrderMark + head + content + tail, nil
}

// findMarkers gives the lines, counted from 0, of the two comments between which a Markdown document keeps the matrix.
// There has to be exactly one of each, in the right order.
func (m Matrix) findMarkers(name, document string) (openingLine, closingLine int, err error) {
	opening, closing := m.markers()
	openings := markerLines(document, opening)
	closings := markerLines(document, closing)

	switch {
	case len(openings) == 0:
		const advice = "%s: put the line %s where the table belongs, and the line %s after it"
		return 0, 0, fmt.Errorf(advice, name, opening, closing)
	case len(openings) > 1:
		return 0, 0, fmt.Errorf("%s:%d: this is a second %s", name, openings[1]+1, opening)
	case len(closings) > 1:
		return 0, 0, fmt.Errorf("%s:%d: this is a second %s", name, closings[1]+1, closing)
	case len(closings) == 0 || closings[0] < openings[0]:
		return 0, 0, fmt.Errorf("%s:%d: no line %s follows this marker", name, openings[0]+1, closing)
	}
	return openings[0], closings[0], nil
}

// markerLines lists the lines of a Markdown document, counted from 0, that hold only the comment marker.
// A marker in a code block is an example, and does not count.
func markerLines(document, marker string) []int {
	lines := strings.Split(document, "\n")
	return lists.Filter(markdown.HTMLLines(document), func(number int) bool {
		return strings.TrimSpace(lines[number]) == marker
	})
}
