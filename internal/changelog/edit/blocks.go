package edit

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

type blockKind int

const (
	paragraph blockKind = iota
	heading
	item
	comment
	anchor
	definition
)

// block is the lines [start, end) of something at the top level of a changelog.
type block struct {
	kind       blockKind
	start, end int
}

var (
	tightHeading   = regexp.MustCompile(`^#{1,6}(\[|v?\d+\.\d)`)
	capitalLabel   = regexp.MustCompile(`^[A-Z][A-Z /&-]+:\s*$`)
	otherLabel     = regexp.MustCompile(`^(\*\*(\pL+[ /&-]*){1,4}(:\*\*|\*\*:?)|\p{Lu}(\pL+[ /&-]*){1,3}:|[A-Z][A-Z ]+)\s*$`)
	itemMarker     = regexp.MustCompile(`^ {0,3}[*+-]([\s\x{a0}\x{202f}]+|$)`)
	anchorLine     = regexp.MustCompile(`^<a (name|id)=[^<>]*>(</a>)?\s*$`)
	linkDefinition = regexp.MustCompile(`^\[([^\]]+)\]:\s*(\S+)`)
)

// loneLine tells the lines that stand by themselves in a changelog, although Markdown may run them into the text above.
func loneLine(lines []line, at int) (kind blockKind, isLone bool) {
	switch text := lines[at].text; {
	case text == "" || text[0] == ' ' || itemMarker.MatchString(text):
		return paragraph, false
	case anchorLine.MatchString(text):
		return anchor, true
	case linkDefinition.MatchString(text):
		return definition, true
	case tightHeading.MatchString(text), capitalLabel.MatchString(text):
		return heading, true
	case !otherLabel.MatchString(text):
		return paragraph, false
	}
	// "Improvements:" heads a list. "For example:" does not.
	_, namesKind := note.KindOfHeading(lines[at].text)
	for at++; at < len(lines) && lines[at].blank(); {
		at++
	}
	return heading, namesKind && at < len(lines) && itemMarker.MatchString(lines[at].text)
}

// blocksOf divides lines into blocks.
func blocksOf(lines []line) []block {
	texts, lone := textsOf(lines), map[int]blockKind{}
	for i := range lines {
		if kind, isLone := loneLine(lines, i); isLone {
			texts[i], lone[i] = "# "+texts[i], kind
		}
	}
	var blocks []block
	for _, found := range markdown.Blocks(texts) {
		b := block{paragraph, found.Start, found.End}
		switch kind, isLone := lone[b.start]; {
		case isLone:
			b.kind = kind
		case found.Kind == markdown.Heading && texts[b.start][0] != ' ' && b.end-b.start <= 2:
			b.kind = heading
		case found.Kind == markdown.Item:
			b.kind = item
		case found.Kind == markdown.Comment:
			b.kind = comment
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// content is a block's text without its list marker, comment marks or indentation.
func (b block) content(lines []line) string {
	texts := textsOf(lines[b.start:b.end])
	for i := range texts {
		texts[i] = strings.TrimSpace(texts[i])
	}
	text := strings.Join(texts, "\n")
	if b.kind == comment {
		text = strings.TrimSuffix(strings.TrimPrefix(text, "<!--"), "-->")
	}
	return strings.TrimSpace(itemMarker.ReplaceAllString(strings.TrimSpace(text), ""))
}

// title is a heading's words.
func (b block) title(lines []line) string { return strings.Trim(lines[b.start].text, "#*: \t") }

// level is a heading's depth. A label such as "**Fixed**" stands below every real heading.
func (b block) level(lines []line) int {
	const label = 7
	text := lines[b.start].text
	return cmp.Or(len(text)-len(strings.TrimLeft(text, "#")), label)
}

// bullet is an item's marker, with its indentation.
func (b block) bullet(lines []line) string {
	return strings.TrimRightFunc(itemMarker.FindString(lines[b.start].text), unicode.IsSpace)
}

// Entry is a list item, a paragraph or a comment, and the heading that it stands under.
type Entry struct {
	Heading, Text string
	// Trail has the titles of that heading and of those that it stands under in turn, such as a component's.
	Trail []string
	// Source is the lines as they are written.
	Source string
	// Hidden says that the text is in a comment, and Item that it is in a list.
	Hidden, Item bool
}

// Entries divides a section's body into entries.
func Entries(body string) []Entry {
	lines := splitLines(body)
	var entries []Entry
	groups := groupsOf(lines)
	trails := trailsOf(groups, lines)
	for i, g := range groups {
		for _, b := range g.blocks {
			entries = append(entries, Entry{Heading: g.title, Trail: trails[i], Text: b.content(lines), Source: join(lines[b.start:b.end]), Hidden: b.kind == comment, Item: b.kind == item})
		}
	}
	return entries
}

// trailsOf gives each group's title, with the titles of the larger headings above it. A heading that is
// directly followed by another counts as one of those too, since components and kinds may share a level.
func trailsOf(groups []group, lines []line) [][]string {
	trails := make([][]string, len(groups))
	var open []group
	var lastEmpty []string
	for i, g := range groups {
		if g.heading == nil {
			continue
		}
		for len(open) > 0 && open[len(open)-1].heading.level(lines) >= g.heading.level(lines) {
			open = open[:len(open)-1]
		}
		open = append(open, g)

		var titles []string
		for _, outer := range open {
			titles = append(titles, outer.title)
		}
		trails[i] = lists.Union(lastEmpty, titles...)
		if len(g.blocks) == 0 {
			lastEmpty = []string{g.title}
		}
	}
	return trails
}

// Part is a block of a section as it is written, for those who copy its form.
type Part struct {
	// Title is set for a heading, and Bullet for a list item.
	Title, Bullet string
	// Text is an item's without its bullet, and otherwise the lines as they are.
	Text string
	// Gap counts the blank lines above it.
	Gap int
}

// Parts lists what follows a section's heading.
func (s Section) Parts() []Part {
	var parts []Part
	end := 0
	for _, b := range blocksOf(s.body) {
		part := Part{Text: strings.TrimRight(join(s.body[b.start:b.end]), " \t"), Gap: b.start - end}
		switch end = b.end; b.kind {
		case heading:
			part.Title = b.title(s.body)
		case item:
			part.Bullet, part.Text = b.bullet(s.body), b.content(s.body)
		}
		parts = append(parts, part)
	}
	return parts
}
