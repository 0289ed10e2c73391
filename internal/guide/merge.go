package guide

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

// Into merges the guide into the file of an earlier one, which may be empty, and returns the new content. The generated parts
// are brought up to date. What people added, edited or moved stays as it is, and what they deleted stays out.
// The remarks say what they should look at. It refuses a file that is the guide for another range, unless Replaces is set.
func (g *Guide) Into(name string, earlier []byte) (merged []byte, remarks []string, err error) {
	file, err := edit.Parse(earlier)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := file.CheckConflicts(name); err != nil {
		return nil, nil, err
	}

	lines, recorded := cutRecord(strings.Split(file.Text(), "\n"))
	fresh := parseBlocks(strings.Split(g.Markdown(), "\n"), func(string) bool { return true })
	m := newMerger(lines, recorded.ids, fresh)
	m.followRewording(g.Verdict.Findings)
	if m.hasObsoleteIDs() && !g.Replaces {
		if err := g.requireSameSpan(name, recorded); err != nil {
			return nil, nil, err
		}
	}

	m.addNewBlocks()
	body := joinBlocks(m.withoutObsoleteBlocks())

	written, err := edit.Parse([]byte(body + "\n\n" + recordLine(g.span, fresh) + "\n"))
	if err != nil {
		return nil, nil, err
	}
	written.SaveLike(file)
	return written.Bytes(), lists.Without(m.remarks, nil), nil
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

// newMerger prepares to merge fresh blocks into the lines of a file, whose record lists the given IDs.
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

// insertAfter adds a block to the file, directly after one that is in it.
func (m *merger) insertAfter(previous, b *block) {
	b.next = previous.next
	previous.next = b
	if b.isGenerated() {
		m.inFile[b.id] = b
	}
}

// blocks lists the file's blocks as they stand.
func (m *merger) blocks() []*block {
	var blocks []*block
	for b := m.top.next; b != nil; b = b.next {
		blocks = append(blocks, b)
	}
	return blocks
}

// isObsolete reports whether an ID is of a block that the last run generated, and this one does not.
func (m *merger) isObsolete(id string) bool { return m.isRecorded[id] && !m.isFresh[id] }

// hasObsoleteIDs reports whether the last run generated anything that this one does not. If not, the merge can lose nothing.
func (m *merger) hasObsoleteIDs() bool {
	for id := range m.isRecorded {
		if m.isObsolete(id) {
			return true
		}
	}
	return false
}

// remarkf notes something that people should look at.
func (m *merger) remarkf(format string, args ...any) {
	m.remarks = append(m.remarks, fmt.Sprintf(format, args...))
}

// addNewBlocks adds the blocks that no run has generated before, each after the generated block that it follows in the guide.
func (m *merger) addNewBlocks() {
	previous := m.top
	for _, b := range m.fresh {
		switch {
		case m.inFile[b.id] != nil:
			previous = m.inFile[b.id]
		case m.isRecorded[b.id]:
			// A person has edited or deleted it.
		case b.isTitle() && m.hasLostItsTitle():
			// A person has edited or deleted the title for an earlier version number.
		case b.heading != nil && !b.opensSection() && m.inFile[b.heading.id] == nil:
			m.remarkf("The section %s was edited or deleted by hand, so what is new in it is left out.", b.heading.headingText())
		default:
			m.insertAfter(m.placeFor(b, previous), b)
			previous = b
		}
	}
}

// hasLostItsTitle reports whether a run has written the file, and its generated title is no longer there.
func (m *merger) hasLostItsTitle() bool {
	isGeneratedTitle := func(b *block) bool { return b.isTitle() && b.isGenerated() }
	return len(m.isRecorded) > 0 && !slices.ContainsFunc(m.blocks(), isGeneratedTitle)
}

// placeFor is the block of the file after which a new one goes. previous is the one that it follows in the generated guide.
// The place is chosen so that what people wrote stays with the blocks that they wrote it for.
func (m *merger) placeFor(b, previous *block) *block {
	if b.opensSection() {
		return lastBefore(previous, (*block).opensSection)
	}

	endOfTheirs := lastBefore(previous, (*block).isGenerated)
	following := endOfTheirs.next
	switch {
	case following != nil && m.isObsolete(following.id) && !following.opensSection():
		// The new block most likely replaces the obsolete one, so it takes that one's place.
		return following
	case previous == m.top:
		// What people put at the top of the file stays there.
		return endOfTheirs
	}
	return previous
}

// lastBefore goes down the file from a block, and gives the last one before the next that isEnd accepts, or else the file's last.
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
