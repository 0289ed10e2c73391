package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// byteRange is the bytes [start, end) of a text.
type byteRange struct{ start, end int }

// codeRanges returns the byte ranges of all code spans and code blocks, with their backticks and fences, in order.
// Callers use them to leave code alone when they escape or search the prose.
func (d document) codeRanges() []byteRange {
	var ranges []byteRange
	d.walk(func(node ast.Node) {
		switch node.Kind() {
		case ast.KindFencedCodeBlock:
			fence := d.fence(node)
			ranges = append(ranges, byteRange{d.lineStarts[fence.Start], d.lineStarts[fence.End]})
		case ast.KindCodeBlock:
			ranges = append(ranges, d.indentedCodeRange(node))
		case ast.KindCodeSpan:
			ranges = append(ranges, d.codeSpanRange(node))
		}
	})
	return ranges
}

// indentedCodeRange is where an indented code block is, including the indentation of its first line.
func (d document) indentedCodeRange(node ast.Node) byteRange {
	first := node.Lines().At(0)
	last := node.Lines().At(node.Lines().Len() - 1)
	return byteRange{d.lineStarts[d.lineOf(first.Start)], min(last.Stop, len(d.source))}
}

// codeSpanRange is where a code span is, from its opening backticks to the end of its closing ones.
func (d document) codeSpanRange(node ast.Node) byteRange {
	start := node.Pos()
	afterBackticks := strings.TrimLeft(d.source[start:], "`")
	backticks := d.source[start : len(d.source)-len(afterBackticks)]

	contentEnd := start + 1
	if last, ok := node.LastChild().(*ast.Text); ok {
		contentEnd = last.Segment.Stop
	}
	closing := contentEnd + strings.Index(d.source[contentEnd:], backticks)
	return byteRange{start, closing + len(backticks)}
}

// tagAtMargin matches a line break before what looks like an HTML tag, as in "\n  <div" or "\n> </p".
var tagAtMargin = lazyregexp.New(`\n[ >]*(<[A-Za-z/!?])`)

// SealSpans rewrites code spans that run over several lines, so that they still render as code. A renderer takes a tag
// such as <div> at the start of a line for HTML, even inside a span, so such a line is joined to the one above.
func SealSpans(source string) string {
	doc := parse(withoutHTML, source)

	var out strings.Builder
	copied := 0
	doc.walk(func(node ast.Node) {
		if node.Kind() != ast.KindCodeSpan || node.Pos() < copied {
			return
		}
		span := doc.codeSpanRange(node)
		out.WriteString(source[copied:span.start])
		out.WriteString(tagAtMargin.ReplaceAllString(source[span.start:span.end], " $1"))
		copied = span.end
	})
	return out.String() + source[copied:]
}

// OutsideCode applies rewrite to the prose of a Markdown text, and copies its code spans and code blocks unchanged. It
// lets a note's HTML and @mentions be escaped without damage to its examples.
func OutsideCode(source string, rewrite func(string) string) string {
	var out strings.Builder
	copied := 0
	for _, code := range parse(withoutHTML, source).codeRanges() {
		start := max(code.start, copied)
		out.WriteString(rewrite(source[copied:start]))
		out.WriteString(source[start:code.end])
		copied = code.end
	}
	return out.String() + rewrite(source[copied:])
}

// CodeLines reports for each line of a text whether it begins inside a code block or a code span, so that callers do
// not mistake an example for a heading or a release note.
func CodeLines(source string) []bool {
	doc := parseForgiving(withoutHTML, source)

	inCode := make([]bool, len(doc.lines))
	for _, code := range doc.codeRanges() {
		for line := doc.lineOf(code.start); line < len(doc.lines) && doc.lineStarts[line] < code.end; line++ {
			if doc.lineStarts[line] >= code.start {
				inCode[line] = true
			}
		}
	}
	return inCode
}
