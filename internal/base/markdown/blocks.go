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

// Blocks divides the lines of a Markdown text into its top-level blocks, such as headings, paragraphs and bulleted
// items, in order. It lets a changelog or a guide be edited block by block, with all other lines left as they are.
func Blocks(lines []string) []Block {
	doc := parseForgiving(blocksOnly, Respaced(strings.Join(lines, "\n")))

	var blocks []Block
	for _, node := range doc.blockNodes() {
		start := doc.lineOf(node.Pos())
		if len(blocks) == 0 || start > blocks[len(blocks)-1].Start {
			blocks = append(blocks, Block{Kind: kindOf(node), Start: start})
		}
	}

	// A block ends where the next one starts, less the blank lines between them.
	end := len(lines)
	for i, block := range slices.Backward(blocks) {
		for end > block.Start+1 && strings.TrimSpace(lines[end-1]) == "" {
			end--
		}
		blocks[i].End = end
		end = block.Start
	}
	return blocks
}

// blockNodes lists the nodes at the top level of the text, with each bulleted list replaced by its items, since each
// item of a changelog is an entry that is handled separately.
func (d document) blockNodes() []ast.Node {
	var nodes []ast.Node
	for node := d.root.FirstChild(); node != nil; node = node.NextSibling() {
		list, isList := node.(*ast.List)
		if !isList || list.IsOrdered() {
			nodes = append(nodes, node)
			continue
		}
		for item := list.FirstChild(); item != nil; item = item.NextSibling() {
			nodes = append(nodes, item)
		}
	}
	return nodes
}

// kindOf translates goldmark's kind of a block into this package's.
func kindOf(node ast.Node) Kind {
	switch node.Kind() {
	case ast.KindParagraph:
		return Paragraph
	case ast.KindHeading:
		return Heading
	case ast.KindListItem:
		return Item
	case ast.KindHTMLBlock: // Blocks parses no HTML but comments.
		return Comment
	case ast.KindLinkReferenceDefinition:
		return Definition
	}
	return Other
}

// LeadLines returns the number of lines in the paragraph that a text begins with, or 0 if it begins with something
// else, such as a list. It separates a changelog entry's first paragraph from the details below.
func LeadLines(source string) int {
	first := parse(withoutHTML, source).root.FirstChild()
	if first == nil || first.Kind() != ast.KindParagraph {
		return 0
	}
	return first.Lines().Len()
}

// HTMLLines lists the numbers of the lines that are in HTML blocks, such as a line that holds only a comment.
// HTML that a code block shows as an example is not among them.
func HTMLLines(source string) []int {
	doc := parse(withHTML, source)

	var numbers []int
	doc.walk(func(node ast.Node) {
		if node.Kind() != ast.KindHTMLBlock {
			return
		}
		for i := range node.Lines().Len() {
			numbers = append(numbers, doc.lineOf(node.Lines().At(i).Start))
		}
	})
	return numbers
}
