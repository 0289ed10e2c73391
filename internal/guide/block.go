package guide

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// block is the unit in which a guide's file is updated: a heading, a paragraph, a list item, a code sample or a whole example.
type block struct {
	text string
	kind markdown.Kind
	// id is that of a block which was generated and is unedited. It is empty for what a person wrote or edited.
	id string
	// repeats counts the earlier blocks with the same words under the same heading. It keeps their IDs apart.
	repeats int

	// heading is the generated heading that the block stands under, or the block itself if it is one.
	heading *block
	// above is the block that this one stood directly below, with no blank line between them.
	above *block
	// next is the block that follows this one while a file is being merged.
	next *block
}

// isGenerated reports whether a block of the guide is still as relbot wrote it, so that an update may replace or remove
// it. A block that a person wrote or edited has no ID.
func (b *block) isGenerated() bool { return b.id != "" }

// isTitle reports whether the block is a heading of the first level.
func (b *block) isTitle() bool { return b.kind == markdown.Heading && strings.HasPrefix(b.text, "# ") }

// opensSection reports whether a block is a heading that relbot generated, other than the guide's title. Each block
// points to the generated heading that it stands under, and such a heading points to itself.
func (b *block) opensSection() bool { return b.heading == b }

// headingText is a heading without the marks that give its level.
func (b *block) headingText() string { return strings.TrimLeft(b.text, "# ") }

// parseBlocks divides the lines of a guide into blocks, such as headings, paragraphs and list items, which are the
// units in which it is updated. It computes each block's ID, a hash of its text and its heading, and keeps it only if
// isGenerated says that relbot wrote a block with that ID. A block without an ID is therefore one that a person wrote
// or edited.
func parseBlocks(lines []string, isGenerated func(id string) bool) []*block {
	var blocks []*block
	var heading *block
	counts := map[string]int{}

	extents := joinExamples(lines, markdown.Blocks(lines))
	for i, extent := range extents {
		b := &block{text: strings.Join(lines[extent.Start:extent.End], "\n"), kind: extent.Kind}
		if i > 0 && extents[i-1].End == extent.Start {
			b.above = blocks[i-1]
		}

		// The title names the releases, which change from run to run, so nothing counts as standing under it.
		isHeading := b.kind == markdown.Heading && !b.isTitle()
		content := normalisedText(b.text)
		if !isHeading && heading != nil {
			content = heading.id + content
		}
		b.repeats = counts[content]
		counts[content]++

		if id := blockID(content, b.repeats); isGenerated(id) {
			b.id = id
		}
		if isHeading && b.isGenerated() {
			heading = b
		}
		b.heading = heading
		blocks = append(blocks, b)
	}
	return blocks
}

// blockID returns the short hash by which a guide's last line records a block that relbot wrote, so that a later run
// can tell it from what people wrote. content is the block's normalised text, preceded by its heading's ID unless it is
// a heading itself. repeats counts the earlier blocks with the same content. Published guides hold these IDs, so the
// formula must not change.
func blockID(content string, repeats int) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(content+strconv.Itoa(repeats))))
}

var (
	otherBullets      = lazyregexp.New(`(?m)^ *[*+] `)
	emphasisAndEscape = strings.NewReplacer("_", "*", `\`, "")
)

// normalisedText returns a block's text without the differences that Markdown formatters make: in bullets, emphasis
// marks, escapes and line breaks. Blocks are hashed in this form, so a guide that has only been through a formatter
// does not count as edited.
func normalisedText(markdown string) string {
	markdown = otherBullets.ReplaceAllString(markdown, "- ")
	markdown = emphasisAndEscape.Replace(markdown)
	return text.SingleSpaced(markdown)
}

// joinExamples merges the four Markdown blocks of each example in a guide into one: "Before:", its code, "After:" and
// its code. extents are the blocks' ranges of lines. An update then keeps or replaces an example as a whole, since half
// of one is of no use.
func joinExamples(lines []string, extents []markdown.Block) []markdown.Block {
	const blocksInExample = 4

	var joined []markdown.Block
	for len(extents) > 0 {
		length := 1
		if len(extents) >= blocksInExample && lines[extents[0].Start] == beforeLabel && lines[extents[2].Start] == afterLabel {
			length = blocksInExample
		}
		joined = append(joined, markdown.Block{Kind: extents[0].Kind, Start: extents[0].Start, End: extents[length-1].End})
		extents = extents[length:]
	}
	return joined
}

// joinBlocks is the text of a list of blocks, with no line break at its end.
func joinBlocks(blocks []*block) string {
	var out strings.Builder
	for i, b := range blocks {
		if i > 0 {
			out.WriteString(separator(blocks[i-1], b))
		}
		out.WriteString(b.text)
	}
	return out.String()
}

// separator returns the line breaks to write between two blocks of a guide. That is a blank line, unless the two were
// directly adjacent when they were parsed, or are items of one list. An item that a person wrote with a blank line
// above it keeps that line.
func separator(first, second *block) string {
	areItems := first.kind == markdown.Item && second.kind == markdown.Item
	wasSetApart := !second.isGenerated() && second.above == nil
	if second.above == first || areItems && !wasSetApart {
		return "\n"
	}
	return "\n\n"
}
