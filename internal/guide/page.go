package guide

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// The levels of the headings below the title.
const (
	chapterLevel = 2
	sectionLevel = 3
)

// page collects the Markdown that stands below a guide's table of contents, and makes that table as it goes.
type page struct {
	body, contents strings.Builder
	// anchors counts the headings so far that would have each anchor.
	anchors map[string]int
	// formerWords has, by a block's text, what an earlier relbot wrote for the same thing, where that differs.
	formerWords map[string]string
}

// newPage returns an empty page to write a guide's Markdown into. The anchor "contents" is counted as used from the
// start, since the heading of the table of contents has it.
func newPage() *page {
	return &page{anchors: map[string]int{"contents": 1}, formerWords: map[string]string{}}
}

// addHeading adds a heading and its line in the table of contents. It returns a Markdown link to the heading.
func (p *page) addHeading(level int, title string) (link string) {
	link = "[" + title + "](#" + p.newAnchor(title) + ")"
	indent := strings.Repeat("  ", level-chapterLevel)
	p.contents.WriteString(indent + "- " + link + "\n")

	p.addLines(strings.Repeat("#", level) + " " + title)
	return link
}

// notInAnchors matches what GitHub leaves out of a heading's anchor: entities and punctuation.
var notInAnchors = lazyregexp.New(`&#?\w+;|[^\pL\pN _-]`)

// anchorOf returns the anchor that GitHub gives a heading, for links within the guide: "bug-fixes" for "Bug fixes". It
// does not add the number that a repeated heading gets.
func anchorOf(title string) string {
	kept := notInAnchors.ReplaceAllString(strings.ToLower(title), "")
	return strings.ReplaceAll(kept, " ", "-")
}

// newAnchor is the anchor that GitHub gives the next heading with this title. One that is taken gets a number: "queue-1".
func (p *page) newAnchor(title string) string {
	anchor := anchorOf(title)
	earlier := p.anchors[anchor]
	p.anchors[anchor]++
	if earlier == 0 {
		return anchor
	}
	return fmt.Sprintf("%s-%d", anchor, earlier)
}

// addLines adds a paragraph, a code sample or the items of a list, after a blank line. With no lines it adds nothing.
func (p *page) addLines(lines ...string) {
	if len(lines) == 0 {
		return
	}
	joined := strings.Join(lines, "\n")
	p.body.WriteString("\n" + strings.TrimRight(joined, "\n") + "\n")
}

// noteFormerWords records that an earlier version of relbot wrote a block of Markdown as former. An update of a guide
// from that version can then tell that the two are the same block.
func (p *page) noteFormerWords(block, former string) {
	if former != block {
		p.formerWords[block] = former
	}
}
