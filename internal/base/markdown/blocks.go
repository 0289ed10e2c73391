package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Kind is what a block is.
type Kind int

// The kinds of block. Other is a quote, a table, a rule, code or a numbered list.
const (
	Paragraph Kind = iota
	Heading
	Item
	Comment
	Definition
	Other
)

// Block is the lines [Start, End) of something at the top level of a text, without the blank lines after it.
// Each item of a list with bullets is a block.
type Block struct {
	Kind       Kind
	Start, End int
}

var kinds = map[ast.NodeKind]Kind{
	ast.KindParagraph: Paragraph, ast.KindHeading: Heading, ast.KindListItem: Item, ast.KindHTMLBlock: Comment, ast.KindLinkReferenceDefinition: Definition,
}

// Blocks divides lines into blocks.
func Blocks(lines []string) []Block {
	d := parseForgiving(blocksOnly, Respaced(strings.Join(lines, "\n")))
	var blocks []Block
	add := func(node ast.Node) {
		kind, known := kinds[node.Kind()]
		if !known {
			kind = Other
		}
		if start := d.lineOf(node.Pos()); len(blocks) == 0 || start > blocks[len(blocks)-1].Start {
			blocks = append(blocks, Block{Kind: kind, Start: start})
		}
	}
	for node := d.root.FirstChild(); node != nil; node = node.NextSibling() {
		if list, ok := node.(*ast.List); ok && !list.IsOrdered() {
			for item := list.FirstChild(); item != nil; item = item.NextSibling() {
				add(item)
			}
		} else {
			add(node)
		}
	}
	end := len(lines)
	for i := range slices.Backward(blocks) {
		for end > blocks[i].Start+1 && strings.TrimSpace(lines[end-1]) == "" {
			end--
		}
		blocks[i].End, end = end, blocks[i].Start
	}
	return blocks
}

// LeadLines counts the lines of the paragraph that a text opens with. It is 0 where something else opens it.
func LeadLines(source string) int {
	if first := parse(withoutHTML, source).root.FirstChild(); first != nil && first.Kind() == ast.KindParagraph {
		return first.Lines().Len()
	}
	return 0
}
