package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Rank gives a heading's position among a style's headings, or -1. Headings of one rank mean the same.
type Rank func(title string) int

// repeatedItems says what becomes of a new list item whose text the section already has.
type repeatedItems int

const (
	skipRepeatedItems repeatedItems = iota
	addRepeatedItems
)

// Merge adds to a version's section the list items and paragraphs of body that it lacks, each under its heading. rank
// gives the order of headings, for placing new ones. A nil version means the Unreleased section. It does nothing if the
// section does not exist, so call Open first.
func (f *File) Merge(version *semver.Version, body string, rank Rank) {
	f.merge(version, body, rank, skipRepeatedItems)
}

// Add is like Merge, but adds every list item of body, even if the section has one with the same text. It is for a
// caller that knows that the items are missing, and that any such text is another change's, under another heading.
func (f *File) Add(version *semver.Version, body string, rank Rank) {
	f.merge(version, body, rank, addRepeatedItems)
}

// merge inserts the headings, list items and paragraphs of body that a version's section lacks.
// It first works out where each group of them goes, and then inserts from the bottom, so that the indexes stay valid.
func (f *File) merge(version *semver.Version, body string, rank Rank, repeated repeatedItems) {
	section, ok := f.Section(version)
	if !ok {
		return
	}
	m := newMerger(section.body, splitLines(body), rank, repeated)
	m.keepsNesting = f.KeepsNesting

	var insertions []insertion
	for _, g := range groupsOf(m.newLines) {
		if in, needed := m.insertionFor(g); needed {
			insertions = append(insertions, in)
		}
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.kind, b.kind))
	})

	for _, in := range slices.Backward(insertions) {
		if in.kind == continuesList {
			f.insert(section.bodyStart+in.at, in.texts)
		} else {
			f.insertApart(section.bodyStart+in.at, in.texts)
		}
	}
}

// insertion is lines to put at an index of a section's body.
type insertion struct {
	at    int
	kind  insertionKind
	texts []string
}

// insertionKind says how new lines relate to those above them. Insertions at one index
// are written in the order of their kinds, so that the end of a list comes before any new heading.
type insertionKind int

const (
	continuesList insertionKind = iota
	continuesGroup
	// opensSubgroup is for a new heading under one that the section has.
	opensSubgroup
	opensGroup
)

// merger works out where the blocks of a new text go in the body of an existing section.
type merger struct {
	oldLines, newLines []line
	oldGroups          []group
	// isPresent has the content of each block that need not be added again.
	isPresent map[string]bool
	rank      Rank
	// keepsNesting is the file's KeepsNesting.
	keepsNesting bool
}

// newMerger prepares to merge new lines into the old lines of a section's body, by noting what those already hold.
func newMerger(oldLines, newLines []line, rank Rank, repeated repeatedItems) merger {
	isPresent := map[string]bool{}
	for _, b := range blocksOf(oldLines) {
		if b.kind != item || repeated == skipRepeatedItems {
			isPresent[b.content(oldLines)] = true
		}
	}
	return merger{oldLines: oldLines, newLines: newLines, oldGroups: groupsOf(oldLines), isPresent: isPresent, rank: rank}
}

// insertionFor works out what the section lacks of one group of the new text, and where that goes. If the section has
// the group's heading, new items go on with the last list under it. If not, the heading is inserted with them.
func (m merger) insertionFor(g group) (in insertion, needed bool) {
	existing, hasHeading := m.matchingGroup(g)
	missing := lists.Filter(g.blocks, func(b block) bool {
		// Under a new heading, a tag such as </details> is needed again.
		closesNewGroup := !hasHeading && strings.HasPrefix(m.newLines[b.start].text, "</")
		return closesNewGroup || !m.isPresent[b.content(m.newLines)]
	})

	// A heading that comes with no blocks, such as a component's, is still added.
	isBareNewHeading := !hasHeading && len(g.blocks) == 0
	if len(missing) == 0 && !isBareNewHeading {
		return insertion{}, false
	}
	if !hasHeading {
		texts := m.textsOfNewBlocks(slices.Insert(missing, 0, *g.heading), "")
		kind := opensGroup
		if slices.ContainsFunc(m.oldGroups[1:], func(old group) bool { return strings.EqualFold(old.title, g.parent) }) {
			kind = opensSubgroup
		}
		return insertion{at: m.indexForHeading(g), kind: kind, texts: texts}, true
	}

	if lastItem, hasList := existing.lastItem(); hasList && missing[0].kind == item {
		texts := m.textsOfNewBlocks(missing, lastItem.bullet(m.oldLines))
		return insertion{at: lastItem.end, kind: continuesList, texts: texts}, true
	}
	return insertion{at: m.endOfGroup(existing), kind: continuesGroup, texts: m.textsOfNewBlocks(missing, "")}, true
}

// lastItem returns the last list item under a heading of a section, after which new items are added, and whether there
// is one.
func (g group) lastItem() (block, bool) {
	for _, b := range slices.Backward(g.blocks) {
		if b.kind == item {
			return b, true
		}
	}
	return block{}, false
}

// matchingGroup finds the heading of the existing section under which the entries of a new group belong: the one with
// the same title, or else one of the same rank, which means the same, as "Fixed" and "Bug fixes" do. Headings under
// different parent headings, such as "Queues" and "Topics", do not match. Text above the first heading matches the
// section's first group, which has no heading either.
func (m merger) matchingGroup(g group) (group, bool) {
	if g.heading == nil {
		return m.oldGroups[0], true
	}
	candidates := lists.Filter(m.oldGroups[1:], func(old group) bool {
		eitherHasNone := old.parent == "" || g.parent == ""
		return strings.EqualFold(old.parent, g.parent) || (eitherHasNone && !m.keepsNesting)
	})

	for _, old := range candidates {
		if strings.EqualFold(old.title, g.title) {
			return old, true
		}
	}
	for _, old := range candidates {
		if rank := m.rank(g.title); rank >= 0 && m.rank(old.title) == rank {
			return old, true
		}
	}
	return group{}, false
}

// indexForHeading returns the index of the line, in an existing section's body, at which to insert a new heading with
// its entries. To keep the style's order, that is before the first heading of the same depth that has a higher rank, or
// else at the end, as it is for a heading that the style does not know (rank -1). A subheading stays under its parent
// heading, such as "Queues". If the parent is new too, the subheading goes where the parent does.
func (m merger) indexForHeading(g group) int {
	neighbours := m.oldGroups
	if g.parent != "" {
		neighbours = lists.Filter(m.oldGroups, func(old group) bool {
			outerTitle := cmp.Or(old.parent, old.title)
			return strings.EqualFold(outerTitle, g.parent)
		})
	}
	if len(neighbours) == 0 {
		return m.indexForHeading(group{title: g.parent})
	}

	// The first neighbour is the section's introduction, which always exists, or the parent heading. It stays first.
	rank := m.rank(g.title)
	preceding := neighbours[0]
	for _, old := range neighbours[1:] {
		isSameDepth := (old.parent == "") == (g.parent == "")
		if rank >= 0 && m.rank(old.title) > rank && isSameDepth {
			break
		}
		isUnderNone := g.parent == "" && g.heading != nil
		if m.keepsNesting && isUnderNone && old.heading.level(m.oldLines) < g.heading.level(m.newLines) {
			break // Below the larger heading, it would seem to belong to that.
		}
		preceding = old
	}
	return m.endOfGroup(preceding)
}

// endOfGroup returns the index of the line, in an existing section's body, just past a heading and the entries under
// it, where new lines can be inserted. A "**Full Changelog**" link has to stay last in the section, so it does not
// count as part of the group.
func (m merger) endOfGroup(g group) int {
	for _, b := range slices.Backward(g.blocks) {
		if !strings.HasPrefix(m.oldLines[b.start].text, "**Full Changelog**") {
			return b.end
		}
	}
	if g.heading != nil {
		return g.heading.end
	}
	return 0
}

// textsOfNewBlocks returns the lines to insert into a section for some blocks, such as list items, of the text that is
// being merged in. Blank lines between the blocks are kept. Unless bullet is "", it replaces each item's own bullet, to
// match the list that they join.
func (m merger) textsOfNewBlocks(blocks []block, bullet string) []string {
	var texts []string
	for i, b := range blocks {
		if i > 0 && m.needsBlankBetween(blocks[i-1], b) {
			texts = append(texts, "")
		}

		blockTexts := textsOf(m.newLines[b.start:b.end])
		if b.kind == item && bullet != "" {
			own := b.bullet(m.newLines)
			marker := bullet
			if len(own) != len(bullet) {
				marker = strings.TrimSpace(bullet) // With more indentation, the item's further lines would fall out of it.
			}
			blockTexts[0] = marker + strings.TrimPrefix(blockTexts[0], own)
		}
		texts = append(texts, blockTexts...)
	}
	return texts
}

// needsBlankBetween reports whether to put a blank line between two blocks that are being inserted into a section. It
// does if the lower one had a blank line above it in the text that they come from. Blocks between the two may have been
// left out as duplicates, so it also does if the upper one is a heading that had a blank line below it.
func (m merger) needsBlankBetween(above, below block) bool {
	if m.newLines[below.start-1].blank() {
		return true
	}
	return above.kind == heading && m.newLines[above.end].blank()
}
