// Package markdown tells where things are in a Markdown text: its blocks, its code, and what it only quotes.
// goldmark does the reading. Texts have LF line ends, and lines are counted from 0.
package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// In CommonMark, an HTML tag at the start of a line swallows the lines after it. These three parsers do not let it:
// in a note the tag is about to be escaped, and in a changelog an anchor often stands directly above a heading.
var (
	withoutHTML  = newParser(inlineParsers)
	withComments = newParser(inlineParsers, commentBlocks)
	blocksOnly   = newParser(nil, commentBlocks)

	commentBlocks = util.Prioritized(commentParser{parser.NewHTMLBlockParser()}, 900)
	inlineParsers = lists.Reject(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewRawHTMLParser()
	})
)

// withHTML reads blocks exactly as CommonMark does, HTML blocks included.
var withHTML = parser.NewParser(
	parser.WithBlockParsers(parser.DefaultBlockParsers()...),
	parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
)

// newParser makes a goldmark parser for tables, the given inline syntax, extraBlocks, and every standard block except
// HTML. HTML is left out because a tag at the start of a line, such as an anchor above a changelog's heading, would
// swallow the lines after it.
func newParser(inlines []util.PrioritizedValue, extraBlocks ...util.PrioritizedValue) parser.Parser {
	blocks := lists.Reject(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser()
	})
	return parser.NewParser(
		parser.WithBlockParsers(append(blocks, extraBlocks...)...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		// Tables matter because on GitHub, a pipe in a table ends a code span.
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
	)
}

// commentParser is goldmark's parser of HTML blocks, limited to comments.
type commentParser struct{ parser.BlockParser }

// Open starts an HTML block only at a line that begins with "<!--", so that other tags stay ordinary text.
func (p commentParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if !bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// document is a Markdown text with its syntax tree.
type document struct {
	root   ast.Node
	source string
	lines  []string
	// lineStarts holds the offset of each line, and then that of the text's end.
	lineStarts []int
}

// parse builds the syntax tree of a text, and notes where each line starts, since goldmark gives only byte offsets.
func parse(with parser.Parser, source string) document {
	lines := strings.Split(source, "\n")
	lineStarts := []int{0}
	for i, line := range lines {
		nextStart := lineStarts[i] + len(line) + len("\n")
		lineStarts = append(lineStarts, min(nextStart, len(source)))
	}

	root := with.Parse(text.NewReader([]byte(source + "\n")))
	return document{root: root, source: source, lines: lines, lineStarts: lineStarts}
}

// parseForgiving is parse, except that a code block or a comment that is never closed counts as ordinary text.
// Otherwise one forgotten fence would hide everything below it.
func parseForgiving(with parser.Parser, source string) document {
	doc := parse(with, source)
	for {
		last := doc.root.LastChild()
		if last == nil || !doc.isUnclosed(last) {
			return doc
		}

		// Letters of the same length take the place of the opening line, so that all offsets stay true.
		opening := doc.lineOf(last.Pos())
		doc.lines[opening] = strings.Repeat("x", len(doc.lines[opening]))
		doc = parse(with, strings.Join(doc.lines, "\n"))
	}
}

// isUnclosed reports whether node is a code block with no closing fence, or a comment with no "-->". Such a block would
// swallow the rest of the text, so parseForgiving reads it as prose instead.
func (d document) isUnclosed(node ast.Node) bool {
	switch node.Kind() {
	case ast.KindFencedCodeBlock:
		return !d.fence(node).Closed
	case ast.KindHTMLBlock:
		rest := strings.Join(d.lines[d.lineOf(node.Pos()):], "\n")
		return !strings.Contains(rest, "-->")
	}
	return false
}

// lineOf is the number of the line that holds the byte at offset.
func (d document) lineOf(offset int) int {
	line, isLineStart := slices.BinarySearch(d.lineStarts[:len(d.lines)], offset)
	if !isLineStart {
		line--
	}
	return max(line, 0)
}

// walk visits every node of the syntax tree, in the order of the text.
func (d document) walk(visit func(ast.Node)) {
	_ = ast.Walk(d.root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			visit(node)
		}
		return ast.WalkContinue, nil
	}) // The visitor has no error to give.
}

// bulletWithNoBreakSpace matches a list marker such as "-" or "1." that is followed by a no-break space.
var bulletWithNoBreakSpace = lazyregexp.New(`(?m)^([ \t]*(?:[*+-]|\d{1,9}[.)]))[\x{a0}\x{202f}]`)

// Respaced replaces a no-break space after a bullet with the plain space that was meant.
// Markdown would not take the line for a list item.
func Respaced(source string) string { return bulletWithNoBreakSpace.ReplaceAllString(source, "$1 ") }
