package guide

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

// Into merges the guide into the content of an earlier guide's file, which may be empty, and returns the new content.
// The generated parts are brought up to date. What people added, edited or moved stays as it is, and what they deleted
// stays out. The remarks tell the user what to check. To protect a published guide, it refuses to replace text in a
// file that was written for another range of releases, unless g.Replaces is set.
func (g *Guide) Into(name string, earlier []byte) (merged []byte, remarks []string, err error) {
	file, err := edit.Parse(earlier)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := file.CheckConflicts(name); err != nil {
		return nil, nil, err
	}

	frontMatter, content := cutFrontMatter(file.Text())
	if frontMatter == "" && g.AddsFrontMatter {
		frontMatter = g.frontMatter()
	}

	lines, recorded := cutRecord(strings.Split(content, "\n"))
	generated := newPage()
	freshText := g.writeOn(generated)
	if isTemplate(name) {
		freshText = escapeForTemplate(freshText)
	}
	fresh := parseBlocks(strings.Split(freshText, "\n"), func(string) bool { return true })
	m := newMerger(lines, recorded.ids, fresh)
	m.followRewording(g.Verdict.Findings, generated.formerWords)
	if m.hasObsoleteIDs() && !g.Replaces {
		if err := g.requireSameSpan(name, recorded); err != nil {
			return nil, nil, err
		}
	}

	m.addNewBlocks()
	body := joinBlocks(m.withoutObsoleteBlocks())
	if frontMatter != "" {
		body = frontMatter + "\n\n" + body
	}

	written, err := edit.Parse([]byte(body + "\n\n" + recordLine(g.span, fresh) + "\n"))
	if err != nil {
		return nil, nil, err
	}
	written.SaveLike(file)
	return written.Bytes(), lists.WithoutRepeats(m.remarks), nil
}

// merger brings the blocks of a file up to date. It is a three-way merge, of which the common ancestor is known only by its IDs.
type merger struct {
	// fresh is the blocks that this run generates.
	fresh []*block
	// isFresh has their IDs, and isRecorded has those of the blocks that the last run generated.
	isFresh, isRecorded map[string]bool

	// top is an empty block above the file's first. The blocks are linked, so that adding one does not move the rest.
	top *block
	// inFile has the file's generated blocks by their IDs.
	inFile map[string]*block

	// remarks may hold one several times.
	remarks []string
}

// newMerger prepares to update a guide's file, whose lines are given, with the blocks that this run generates (fresh).
// isRecorded has the IDs that the file's last line lists, of the blocks that the last run wrote. The file is parsed
// into a linked list of blocks, in which those with an ID from either run count as generated, and the rest as written
// by people.
func newMerger(lines []string, isRecorded map[string]bool, fresh []*block) *merger {
	m := &merger{
		fresh:      fresh,
		isFresh:    map[string]bool{},
		isRecorded: maps.Clone(isRecorded),
		top:        &block{},
		inFile:     map[string]*block{},
	}
	for _, b := range fresh {
		m.isFresh[b.id] = true
	}

	last := m.top
	for _, b := range parseBlocks(lines, func(id string) bool { return m.isRecorded[id] || m.isFresh[id] }) {
		m.insertAfter(last, b)
		last = b
	}
	return m
}

// insertAfter links a block into the list of a guide's blocks, directly after previous. A block that relbot generated
// is also indexed by its ID.
func (m *merger) insertAfter(previous, b *block) {
	b.next = previous.next
	previous.next = b
	if b.isGenerated() {
		m.inFile[b.id] = b
	}
}

// blocks returns the blocks of the guide that is being updated, in their current order. m.top is a dummy head of the
// linked list.
func (m *merger) blocks() []*block {
	var blocks []*block
	for b := m.top.next; b != nil; b = b.next {
		blocks = append(blocks, b)
	}
	return blocks
}

// isObsolete reports whether an ID is that of a block which the last run wrote into the guide and this run no longer
// generates, so that the update should remove it.
func (m *merger) isObsolete(id string) bool { return m.isRecorded[id] && !m.isFresh[id] }

// hasObsoleteIDs reports whether the last run wrote any block into the guide that this run no longer generates. If not,
// the update only adds text, and can lose nothing.
func (m *merger) hasObsoleteIDs() bool {
	for id := range m.isRecorded {
		if m.isObsolete(id) {
			return true
		}
	}
	return false
}

// remarkf adds a sentence for the user about something in the updated guide that they should check.
func (m *merger) remarkf(format string, args ...any) {
	m.remarks = append(m.remarks, fmt.Sprintf(format, args...))
}

// addNewBlocks inserts into a guide's file the blocks that this run generates (m.fresh) and the last run did not. Each
// goes after the block that precedes it in the generated guide. A block that the last run recorded but the file lacks
// is not added again, since a person has edited or deleted it. Nor is a new block whose heading they have edited or
// deleted.
func (m *merger) addNewBlocks() {
	previous := m.top
	for _, b := range m.fresh {
		switch {
		case m.inFile[b.id] != nil:
			previous = m.inFile[b.id]
		case m.isRecorded[b.id]:
			// A person has edited or deleted it.
		case b.isTitle() && m.isTitleEditedOrDeleted():
			// A person has edited or deleted the title for an earlier version number.
		case b.heading != nil && !b.opensSection() && m.inFile[b.heading.id] == nil:
			m.remarkf("The section %s was edited or deleted by hand, so what is new in it is left out.", b.heading.headingText())
		default:
			m.insertAfter(m.blockToInsertAfter(b, previous), b)
			previous = b
		}
	}
}

// isTitleEditedOrDeleted reports whether relbot has written this guide before, and its generated title is no longer in
// the file. A person has then edited or deleted the title, so an update must not add a new one.
func (m *merger) isTitleEditedOrDeleted() bool {
	isGeneratedTitle := func(b *block) bool { return b.isTitle() && b.isGenerated() }
	return len(m.isRecorded) > 0 && !slices.ContainsFunc(m.blocks(), isGeneratedTitle)
}

// blockToInsertAfter returns the block of a guide's file after which to insert the new block b. previous is the block
// that precedes b in the generated guide. The position keeps hand-written text next to the blocks that it was written
// for: a new heading, for example, goes at the end of the previous section, below anything that people added there.
func (m *merger) blockToInsertAfter(b, previous *block) *block {
	if b.opensSection() {
		return lastBefore(previous, (*block).opensSection)
	}

	endOfHandWritten := lastBefore(previous, (*block).isGenerated)
	following := endOfHandWritten.next
	switch {
	case following != nil && m.isObsolete(following.id) && !following.opensSection():
		// The new block most likely replaces the obsolete one, so it takes that one's place.
		return following
	case previous == m.top:
		// What people put at the top of the file stays there.
		return endOfHandWritten
	}
	return previous
}

// lastBefore walks down a guide's blocks from start, and returns the one just before the first for which isEnd is true,
// or the last block if there is none. It finds the end of a section, or of a run of hand-written blocks.
func lastBefore(start *block, isEnd func(*block) bool) *block {
	last := start
	for last.next != nil && !isEnd(last.next) {
		last = last.next
	}
	return last
}

// withoutObsoleteBlocks lists the file's blocks, less those that are no longer generated.
// A heading under which a person has written stays, so that their words do not end up in the section above.
func (m *merger) withoutObsoleteBlocks() []*block {
	blocks := m.blocks()

	isWrittenUnder := map[*block]bool{}
	for _, b := range blocks {
		if !b.isGenerated() && b.heading != nil && m.isObsolete(b.heading.id) {
			isWrittenUnder[b.heading] = true
			m.remarkf("The section %s is no longer generated. What was added to it is kept.", b.heading.headingText())
		}
	}
	return lists.Reject(blocks, func(b *block) bool { return m.isObsolete(b.id) && !isWrittenUnder[b] })
}
