package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Unquoted is what the writer of a text says in their own voice: the text without its comments, its quotes and its
// folded details. Code stays, and so do all line breaks, so that line numbers still hold.
func Unquoted(source string) string {
	doc := parseForgiving(withComments, source)
	// A tag in code is only an example, and quotes nothing.
	withoutCode := zeroed(source, doc.codeRanges())

	quoted := slices.Concat(doc.blockquoteLines(), htmlQuotes(withoutCode))
	return strings.ReplaceAll(string(zeroed(source, quoted)), "\x00", "")
}

// blockquoteLines lists where the lines of blockquotes are. A line with no ">" that only runs on from a quote
// is left out: Markdown counts it to the quote, but it is the writer's own.
func (d document) blockquoteLines() []byteRange {
	hasQuoteMark := func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t*+-"), ">") }

	var ranges []byteRange
	d.walk(func(node ast.Node) {
		if node.Kind() != ast.KindBlockquote {
			return
		}
		for line := d.lineOf(node.Pos()); line < len(d.lines) && hasQuoteMark(d.lines[line]); line++ {
			ranges = append(ranges, byteRange{d.lineStarts[line], d.lineStarts[line+1]})
		}
	})
	return ranges
}

// commentOrQuoteTag matches a whole comment, or a tag such as <details open> or </blockquote>.
// Its group is the slash of a closing tag, is empty for an opening one, and takes no part in a comment.
var commentOrQuoteTag = regexp.MustCompile(`(?is)<!--.*?-->|<(/?)(?:details|blockquote)\b[^<>]*>`)

// htmlQuotes lists where the comments of a text are, and the <details> and <blockquote> elements,
// in which bots fold other projects' release notes. A tag that is never closed quotes nothing.
func htmlQuotes(text []byte) []byteRange {
	var ranges []byteRange
	var openTags []int
	for _, match := range commentOrQuoteTag.FindAllSubmatchIndex(text, -1) {
		start, end := match[0], match[1]
		isComment := match[2] < 0
		isClosingTag := match[3] > match[2]

		switch {
		case isComment:
			ranges = append(ranges, byteRange{start, end})
		case !isClosingTag:
			openTags = append(openTags, start)
		case len(openTags) > 0:
			innermost := len(openTags) - 1
			ranges = append(ranges, byteRange{openTags[innermost], end})
			openTags = openTags[:innermost]
		}
	}
	return ranges
}

// zeroed is a copy of a text with zero bytes in the given ranges. Line breaks and all offsets stay as they are.
func zeroed(source string, ranges []byteRange) []byte {
	text := []byte(source)
	for _, r := range ranges {
		for i := r.start; i < r.end; i++ {
			if text[i] != '\n' {
				text[i] = 0
			}
		}
	}
	return text
}
