package edit

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// group is a heading and the blocks under it. The first group of a section has no heading.
type group struct {
	heading *block
	title   string
	// parent is the title of the larger heading that it stands under, such as a component's, or "".
	parent string
	blocks []block
}

// groupsOf divides a section's body into groups, each a heading such as "### Fixed" and the blocks below it. The first
// group has no heading and holds what stands above the first one, even if that is nothing. A group under a larger
// heading, such as "#### Fixed" under "### Queues", gets that heading's title as its parent.
func groupsOf(lines []line) []group {
	groups := []group{{}}
	outerTitle, outerLevel := "", 0
	for _, b := range blocksOf(lines) {
		if b.kind != heading {
			current := &groups[len(groups)-1]
			current.blocks = append(current.blocks, b)
			continue
		}

		g := group{heading: &b, title: b.title(lines)}
		level := b.level(lines)
		if outerLevel > 0 && level > outerLevel {
			g.parent = outerTitle
		} else {
			outerTitle = g.title
			outerLevel = level
		}
		groups = append(groups, g)
	}
	return groups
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

// Entries divides a section's body into its list items, paragraphs and comments, each with its headings.
func Entries(body string) []Entry {
	lines := splitLines(body)
	groups := groupsOf(lines)
	trails := headingTrails(groups, lines)

	var entries []Entry
	for i, g := range groups {
		for _, b := range g.blocks {
			entries = append(entries, Entry{
				Heading: g.title,
				Trail:   trails[i],
				Text:    b.content(lines),
				Source:  joinLines(lines[b.start:b.end]),
				Hidden:  b.kind == comment,
				Item:    b.kind == item,
			})
		}
	}
	return entries
}

// headingTrails returns, for each group of a section, the titles of the headings that it is nested under and then its
// own, such as ["Queues", "Bug fixes"]. They tell apart entries with the same words in different parts of a product.
// Some changelogs give both headings the same level, so the latest heading that was directly followed by another also
// counts as an outer one.
func headingTrails(groups []group, lines []line) [][]string {
	trails := make([][]string, len(groups))
	var enclosing []group
	var lastEmptyTitle []string
	for i, g := range groups {
		if g.heading == nil {
			continue
		}

		// A heading ends those of its own level and below.
		level := g.heading.level(lines)
		for len(enclosing) > 0 && enclosing[len(enclosing)-1].heading.level(lines) >= level {
			enclosing = enclosing[:len(enclosing)-1]
		}
		enclosing = append(enclosing, g)

		titles := lists.Map(enclosing, func(outer group) string { return outer.title })
		trails[i] = lists.Union(lastEmptyTitle, titles...)
		if len(g.blocks) == 0 {
			lastEmptyTitle = []string{g.title}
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

// Parts lists the headings, list items and other blocks that follow a section's heading, as they are written.
// A new section can copy its bullets and its spacing from them.
func (s Section) Parts() []Part {
	var parts []Part
	previousEnd := 0
	for _, b := range blocksOf(s.body) {
		part := Part{
			Text: strings.TrimRight(joinLines(s.body[b.start:b.end]), " \t"),
			Gap:  b.start - previousEnd,
		}
		switch b.kind {
		case heading:
			part.Title = b.title(s.body)
		case item:
			part.Bullet = b.bullet(s.body)
			part.Text = b.content(s.body)
		}
		parts = append(parts, part)
		previousEnd = b.end
	}
	return parts
}
