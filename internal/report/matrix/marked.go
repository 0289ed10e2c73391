package matrix

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	goldtext "github.com/yuin/goldmark/text"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Update lists the lines that the Markdown file at path must lose ("-") and gain ("+") to hold
// the matrix. With write it also makes the change, whole or not at all. Errors call the file name.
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

func changedLines(before, after string) []string {
	differ := diffmatchpatch.New()
	was, is, lines := differ.DiffLinesToChars(before, after)
	signs := map[diffmatchpatch.Operation]string{diffmatchpatch.DiffDelete: "- ", diffmatchpatch.DiffInsert: "+ "}
	var changes []string
	for _, run := range differ.DiffCharsToLines(differ.DiffMain(was, is, false), lines) {
		for line := range strings.Lines(run.Text) {
			if run.Type != diffmatchpatch.DiffEqual {
				changes = append(changes, signs[run.Type]+strings.TrimRight(line, "\r\n"))
			}
		}
	}
	return changes
}

// markers are the two comments between which a document keeps the matrix.
func (m Matrix) markers() (opening, closing string) {
	name := "schemadiff:k8s-matrix"
	if m.ListOnly {
		name = "schemadiff:k8s-supported"
	}
	return "<!-- " + name + " -->", "<!-- /" + name + " -->"
}

// Into gives a Markdown document with the matrix between its markers, and every other byte as it was.
func (m Matrix) Into(name, document string) (string, error) {
	opening, closing := m.markers()
	body, err := source.Text([]byte(document))
	if err != nil || !strings.HasSuffix(document, string(body)) || strings.ContainsRune(document, 0) {
		return "", fmt.Errorf("%s: only a UTF-8 file can be updated", name)
	}
	opens, closes := markerLines(document, string(body), opening), markerLines(document, string(body), closing)
	at := func(offset int) string { return fmt.Sprintf("%s:%d", name, 1+strings.Count(document[:offset], "\n")) }
	switch {
	case len(opens) == 0:
		return "", fmt.Errorf("%s: put the line %s where the table belongs, and the line %s after it", name, opening, closing)
	case len(opens) > 1:
		return "", fmt.Errorf("%s: this is a second %s", at(opens[1]), opening)
	case len(closes) > 1:
		return "", fmt.Errorf("%s: this is a second %s", at(closes[1]), closing)
	case len(closes) == 0 || closes[0] < opens[0]:
		return "", fmt.Errorf("%s: no line %s follows this marker", at(opens[0]), closing)
	}
	start := opens[0] + strings.IndexByte(document[opens[0]:], '\n') + 1
	content := "\n" + m.Markdown() + "\n"
	if strings.HasSuffix(document[:start], "\r\n") {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	return document[:start] + content + document[closes[0]:], nil
}

// markerLines gives the offsets of the lines that hold only marker. Those in code blocks are examples.
// body is the document less its byte order mark.
func markerLines(document, body, marker string) []int {
	var offsets []int
	_ = ast.Walk(goldmark.DefaultParser().Parse(goldtext.NewReader([]byte(body))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Kind() != ast.KindHTMLBlock {
			return ast.WalkContinue, nil
		}
		for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
			start := strings.LastIndexByte(body[:line.Start], '\n') + 1
			if strings.TrimSpace(body[start:line.Stop]) == marker {
				offsets = append(offsets, len(document)-len(body)+start)
			}
		}
		return ast.WalkContinue, nil
	}) // The visitor has no error to give.
	return offsets
}
