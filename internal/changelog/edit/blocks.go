package edit

import (
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// blockKind is what a block is to a changelog. Whatever has no other kind, such as code or a table, is a paragraph.
type blockKind int

const (
	paragraph blockKind = iota
	heading
	item
	comment
	// anchor is a line such as <a name="1.2.0"></a>.
	anchor
	// definition is a line such as "[1.2.0]: URL".
	definition
)

// block is the lines [start, end) of something at the top level of a changelog.
type block struct {
	kind       blockKind
	start, end int
}

var (
	// tightHeading matches a release's heading that lacks the space after its marks: "##1.2.0" or "##[Unreleased]".
	tightHeading = lazyregexp.New(`^#{1,6}(\[|v?\d+\.\d)`)
	// capitalLabel matches a label in capitals that serves as a heading, such as "BUG FIXES:".
	capitalLabel = lazyregexp.New(`^[A-Z][A-Z /&-]+:\s*$`)
	// otherLabel matches a few words that may serve as a heading: "**Bug fixes**", "Bug fixes:" or "BUG FIXES".
	otherLabel = lazyregexp.New(
		`^(\*\*(\pL+[ /&-]*){1,4}(:\*\*|\*\*:?)|\p{Lu}(\pL+[ /&-]*){1,3}:|[A-Z][A-Z ]+)\s*$`)
	// itemMarker matches a list item's bullet, with the spaces around it. Those after it may be no-break spaces.
	itemMarker = lazyregexp.New(`^ {0,3}[*+-]([\s\x{a0}\x{202f}]+|$)`)
	// anchorLine matches a line that is only an anchor, such as <a name="1.2.0"></a>.
	anchorLine = lazyregexp.New(`^<a (name|id)=[^<>]*>(</a>)?\s*$`)
	// linkDefinition matches a line such as "[1.2.0]: https://a.example", and captures the label and the address.
	linkDefinition = lazyregexp.New(`^\[([^\]]+)\]:\s*(\S+)`)
)

// standaloneKind reports whether the line at an index counts as a block by itself in a changelog, and which kind: an
// HTML anchor, a link definition, or an informal heading such as "##1.2.0" or "BUG FIXES:". Changelogs often have such
// lines, which a Markdown parser would take as part of the paragraph or list item above.
func standaloneKind(lines []line, at int) (kind blockKind, isStandalone bool) {
	text := lines[at].text
	switch {
	case text == "" || text[0] == ' ' || itemMarker.MatchString(text):
		return paragraph, false
	case anchorLine.MatchString(text):
		return anchor, true
	case linkDefinition.MatchString(text):
		return definition, true
	case tightHeading.MatchString(text), capitalLabel.MatchString(text):
		return heading, true
	case otherLabel.MatchString(text) && labelHeadsList(text, lines[at+1:]):
		return heading, true
	default:
		return paragraph, false
	}
}

// labelHeadsList reports whether a short line serves as a heading: it names a kind of change,
// and the next text below it is a list item. "Improvements:" heads a list. "For example:" does not.
func labelHeadsList(label string, below []line) bool {
	if _, namesKind := note.KindOfHeading(label); !namesKind {
		return false
	}
	next, found := firstNonBlank(below)
	return found && itemMarker.MatchString(next.text)
}

// firstNonBlank returns the first of the lines that is not blank, and whether there is one.
func firstNonBlank(lines []line) (line, bool) {
	for _, l := range lines {
		if !l.blank() {
			return l, true
		}
	}
	return line{}, false
}

// blocksOf divides a changelog's lines into blocks, such as headings and list items. It follows Markdown, except that
// lines such as "BUG FIXES:" and link definitions are blocks by themselves. To make the Markdown parser split there, it
// is given a copy in which those lines start with "# ".
func blocksOf(lines []line) []block {
	texts := textsOf(lines)
	standalone := map[int]blockKind{}
	for i := range lines {
		if kind, ok := standaloneKind(lines, i); ok {
			standalone[i] = kind
			texts[i] = "# " + texts[i]
		}
	}

	var blocks []block
	for _, parsed := range markdown.Blocks(texts) {
		kind, isStandalone := standalone[parsed.Start]
		if !isStandalone {
			kind = kindOfMarkdownBlock(parsed, texts[parsed.Start])
		}
		blocks = append(blocks, block{kind: kind, start: parsed.Start, end: parsed.End})
	}
	return blocks
}

// kindOfMarkdownBlock classifies a parsed Markdown block as a changelog's heading, list item, comment or paragraph. A
// heading counts only if it is not indented, and is at most two lines: its text and an underline. Markdown also takes a
// longer paragraph above "---" for a heading, but its author meant a horizontal rule.
func kindOfMarkdownBlock(parsed markdown.Block, firstLine string) blockKind {
	switch {
	case parsed.Kind == markdown.Heading && firstLine[0] != ' ' && parsed.End-parsed.Start <= 2:
		return heading
	case parsed.Kind == markdown.Item:
		return item
	case parsed.Kind == markdown.Comment:
		return comment
	default:
		return paragraph
	}
}

// content returns a block's text without its list marker, comment marks or indentation. Entries are compared by this
// text, so that one is not added again because it has another bullet, or because someone commented it out.
func (b block) content(lines []line) string {
	texts := textsOf(lines[b.start:b.end])
	for i := range texts {
		texts[i] = strings.TrimSpace(texts[i])
	}
	text := strings.Join(texts, "\n")

	if b.kind == comment {
		text = strings.TrimPrefix(text, "<!--")
		text = strings.TrimSuffix(text, "-->")
	}
	text = itemMarker.ReplaceAllString(strings.TrimSpace(text), "")
	return strings.TrimSpace(text)
}

// title is a heading's words: "Fixed" for "### Fixed" or "**Fixed:**".
func (b block) title(lines []line) string { return strings.Trim(lines[b.start].text, "#*: \t") }

// level returns a heading's depth: 3 for "### Fixed". A heading without "#" signs, such as "**Fixed**", gets 7, which
// is deeper than any of Markdown's six levels.
func (b block) level(lines []line) int {
	const labelLevel = 7
	text := lines[b.start].text
	marks := len(text) - len(strings.TrimLeft(text, "#"))
	if marks == 0 {
		return labelLevel
	}
	return marks
}

// bullet is a list item's marker, such as "*", with its indentation.
func (b block) bullet(lines []line) string {
	return strings.TrimRightFunc(itemMarker.FindString(lines[b.start].text), unicode.IsSpace)
}
