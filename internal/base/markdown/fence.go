package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Fence is a fenced code block on the lines [Start, End), at any depth.
type Fence struct {
	Start, End int
	// Marker is the backticks or tildes that open it, and Info what follows them.
	Marker, Info string
	// Closed says that it has a closing fence, which is then its last line.
	Closed bool
	// Nested says that it stands in a list or a quote, whose end closes it too.
	Nested bool
}

// Fences lists a text's fenced code blocks.
func Fences(source string) []Fence {
	doc := parse(withoutHTML, source)

	var fences []Fence
	doc.walk(func(node ast.Node) {
		if node.Kind() == ast.KindFencedCodeBlock {
			fences = append(fences, doc.fence(node))
		}
	})
	return fences
}

// openingFence splits the first line of a code block, such as "~~~yaml", into its marker and its info string.
var openingFence = lazyregexp.New("(`{3,}|~{3,})(.*)")

// fence describes the fenced code block at node. goldmark keeps only the lines between the fences,
// so the marker and the closing fence are read from the text.
func (d document) fence(node ast.Node) Fence {
	start := d.lineOf(node.Pos())
	opening := openingFence.FindStringSubmatch(d.lines[start])
	fence := Fence{
		Start:  start,
		End:    min(start+1+node.Lines().Len(), len(d.lines)),
		Marker: opening[1],
		Info:   strings.TrimSpace(opening[2]),
		Nested: node.Parent() != d.root,
	}

	// The line after the code closes it, unless the code ended with its list or quote and that line starts a new block.
	next := fence.End
	if next < len(d.lines) && !d.nextBlockStartsOn(node, next) && strings.Contains(d.lines[next], fence.Marker) {
		fence.Closed = true
		fence.End++
	}
	return fence
}

// nextBlockStartsOn reports whether the first block after node, at any level of nesting, starts on the given line. It
// is used to tell a code block's closing fence from the opening fence of the next block: code in a list item also ends
// where the item does, so a "```" on the next line need not belong to it.
func (d document) nextBlockStartsOn(node ast.Node, line int) bool {
	for ; node != nil; node = node.Parent() {
		if next := node.NextSibling(); next != nil {
			return d.lineOf(next.Pos()) == line
		}
	}
	return false
}
