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

// Block names a part of a Markdown document that a command keeps current. It lies between two marker comments.
type Block string

// The blocks. A document can hold one of each.
const (
	kindsBlock     Block = "schemadiff:k8s-matrix"
	supportedBlock Block = "schemadiff:k8s-supported"
	// SupportBlock holds the table of a project's releases.
	SupportBlock Block = "schemadiff:k8s-support"
)

// Block returns the name of the marker comments between which a Markdown document keeps this matrix. The plain list of
// supported versions (ListOnly) has other markers than the table of kinds, so a document can hold both.
func (m Matrix) Block() Block {
	if m.ListOnly {
		return supportedBlock
	}
	return kindsBlock
}

// Document is a Markdown file that has a block.
type Document struct {
	// head ends with the line of the opening marker, and tail begins with that of the closing one.
	head, tail string
	// Content is what is between those lines now.
	Content string
}

// ReadFile reads the Markdown file at path, which has to have the block. name is what errors call the file.
func (b Block) ReadFile(name, path string) (Document, error) {
	if atomicfile.IsStream(path) {
		return Document{}, fmt.Errorf("%s: it is not a regular file", name)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return Document{}, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	return b.Parse(name, string(content))
}

// IsIn reports whether a Markdown document has the block's opening marker, outside any example.
func (b Block) IsIn(document string) bool {
	opening, _ := b.markers()
	return strings.Contains(document, opening) && len(markerLines(document, opening)) > 0
}

// Parse finds the block in a Markdown document. name is what errors call the document.
func (b Block) Parse(name, document string) (Document, error) {
	decoded, err := source.Text([]byte(document))
	// Decoding UTF-8 removes at most a byte order mark. If more changed, the file has another encoding.
	byteOrderMark, isUTF8 := strings.CutSuffix(document, string(decoded))
	if err != nil || !isUTF8 || strings.ContainsRune(document, 0) {
		return Document{}, fmt.Errorf("%s: only a UTF-8 file can be updated", name)
	}

	body := string(decoded)
	openingLine, closingLine, err := b.findMarkers(name, body)
	if err != nil {
		return Document{}, err
	}
	lines := strings.SplitAfter(body, "\n")
	return Document{
		head:    byteOrderMark + strings.Join(lines[:openingLine+1], ""),
		Content: strings.Join(lines[openingLine+1:closingLine], ""),
		tail:    strings.Join(lines[closingLine:], ""),
	}, nil
}

// With returns the whole document with other Markdown in its block. Everything else, including line endings and a byte
// order mark, stays as it was.
func (d Document) With(markdown string) string {
	content := "\n" + markdown + "\n"
	if strings.HasSuffix(d.head, "\r\n") {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	return d.head + content + d.tail
}

// Changes returns the lines that putting some Markdown into the block removes ("- …") and adds ("+ …").
func (d Document) Changes(markdown string) []string {
	return changedLines(d.head+d.Content+d.tail, d.With(markdown))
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

// markers are the two comments between which a Markdown document keeps the block.
func (b Block) markers() (opening, closing string) {
	return "<!-- " + string(b) + " -->", "<!-- /" + string(b) + " -->"
}

// findMarkers gives the lines, counted from 0, of the two comments between which a Markdown document keeps the block.
// There has to be exactly one of each, in the right order.
func (b Block) findMarkers(name, document string) (openingLine, closingLine int, err error) {
	opening, closing := b.markers()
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
