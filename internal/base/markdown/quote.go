package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Unquoted returns a Markdown text without its HTML comments, blockquotes and <details> elements. A pull request's
// description may quote a template or another project's release notes there, and those must not be read as its own
// notes. Code stays, and so do all line breaks, so that line numbers are unchanged.
func Unquoted(source string) string {
	doc := parseForgiving(withComments, source)
	// A tag in code is only an example, and quotes nothing.
	withoutCode := zeroed(source, doc.codeRanges())

	quoted := slices.Concat(doc.blockquoteLines(), htmlQuotes(withoutCode))
	return strings.ReplaceAll(string(zeroed(source, quoted)), "\x00", "")
}

// blockquoteLines returns the byte ranges of the lines that are quoted with ">", so that quoted text in a pull
// request's description is not read as a release note. Markdown also counts an unmarked line directly below a quote as
// part of it. Such a line is left out here, since it is usually the author's reply.
func (d document) blockquoteLines() []byteRange {
	const indentAndBullets = " \t*+-" // A quote may be inside a list item, as in "- > text".
	hasQuoteMark := func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, indentAndBullets), ">") }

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
var commentOrQuoteTag = lazyregexp.New(`(?is)<!--.*?-->|<(/?)(?:details|blockquote)\b[^<>]*>`)

// htmlQuotes returns the byte ranges of a text's HTML comments, and of its <details> and <blockquote> elements. Bots
// put other projects' release notes in those, which must not be read as this project's. A tag that is never closed is
// ignored.
func htmlQuotes(text []byte) []byteRange {
	var ranges []byteRange
	var openTags []int
	for _, match := range commentOrQuoteTag.FindAllSubmatchIndex(text, -1) {
		start, end := match[0], match[1]
		slashStart, slashEnd := match[2], match[3] // These bound the optional "/" of a tag, and are -1 for a comment.
		isComment := slashStart < 0
		isClosingTag := slashEnd > slashStart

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

// zeroed returns a copy of a text in which the given ranges are overwritten with zero bytes, except for line breaks.
// That hides those parts from a search, while every offset and line number stays valid for the original.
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
