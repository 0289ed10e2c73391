// Package markdown tells where things are in a Markdown text: its blocks, its code, and what it only quotes.
// goldmark does the reading. Texts have LF line ends, and lines are counted from 0.
package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// No parser lets a tag swallow the lines after it: in a note the tag is about to be escaped,
// and in a changelog an anchor often stands directly above a heading.
var (
	withoutHTML  = newParser(inlines)
	withComments = newParser(inlines, comments)
	blocksOnly   = newParser(nil, comments)

	comments = util.Prioritized(commentParser{parser.NewHTMLBlockParser()}, 900)
	inlines  = slices.DeleteFunc(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool { return p.Value == parser.NewRawHTMLParser() })
)

func newParser(inlines []util.PrioritizedValue, more ...util.PrioritizedValue) parser.Parser {
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool { return p.Value == parser.NewHTMLBlockParser() })
	return parser.NewParser(
		parser.WithBlockParsers(append(blocks, more...)...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		// On GitHub, a pipe in a table ends a code span.
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
	)
}

type commentParser struct{ parser.BlockParser }

func (p commentParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

type document struct {
	root   ast.Node
	source string
	lines  []string
	// starts are the offsets of the lines, and of the text's end.
	starts []int
}

func parse(with parser.Parser, source string) document {
	d := document{root: with.Parse(text.NewReader([]byte(source + "\n"))), source: source, lines: strings.Split(source, "\n"), starts: []int{0}}
	for i, line := range d.lines {
		d.starts = append(d.starts, min(d.starts[i]+len(line)+1, len(source)))
	}
	return d
}

// parseForgiving takes a code sample or a comment that is never closed for text, so that a slip does not hide all below it.
func parseForgiving(with parser.Parser, source string) document {
	d := parse(with, source)
	for last := d.root.LastChild(); last != nil && d.isLeftOpen(last); last = d.root.LastChild() {
		line := d.lineOf(last.Pos())
		d.lines[line] = strings.Repeat("x", len(d.lines[line]))
		d = parse(with, strings.Join(d.lines, "\n"))
	}
	return d
}

func (d document) isLeftOpen(node ast.Node) bool {
	switch node.Kind() {
	case ast.KindFencedCodeBlock:
		return !d.fence(node).Closed
	case ast.KindHTMLBlock:
		return !strings.Contains(strings.Join(d.lines[d.lineOf(node.Pos()):], "\n"), "-->")
	}
	return false
}

func (d document) lineOf(offset int) int {
	line, exact := slices.BinarySearch(d.starts[:len(d.lines)], offset)
	if !exact {
		line--
	}
	return max(line, 0)
}

func (d document) each(visit func(ast.Node)) {
	_ = ast.Walk(d.root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			visit(node)
		}
		return ast.WalkContinue, nil
	}) // The visitor has no error to give.
}

var oddBullet = regexp.MustCompile(`(?m)^([ \t]*(?:[*+-]|\d{1,9}[.)]))[\x{a0}\x{202f}]`)

// Respaced reads a no-break space after a bullet as the space that was meant.
func Respaced(source string) string { return oddBullet.ReplaceAllString(source, "$1 ") }
