package guide

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

// A guide ends in a record of the blocks that were generated. Whatever else is in the file is a person's,
// so nobody has to keep to markers.
const (
	recordLead        = "<!-- schemarelease:guide "
	recordExplanation = " Edit freely. This line tells relbot guide which parts it wrote: "
)

// record is the last line of a guide, and the IDs of the blocks that it lists.
type record struct {
	line string
	ids  map[string]bool
}

var recordLine = regexp.MustCompile(`^<!-- schemarelease:guide [^>]*?:((?: [0-9a-f]+)*) *-->`)

// block is a heading, a paragraph, a list item, a code sample or a whole example.
type block struct {
	text string
	kind markdown.Kind
	// above is the block that this one stood directly under, with no blank line.
	above *block
	// id is empty for what a person wrote. heading is the generated one that the block stands under, or is.
	id      string
	heading *block
}

func (b *block) isTitle() bool { return b.kind == markdown.Heading && strings.HasPrefix(b.text, "# ") }

// withWholeExamples makes one block of each before and after, whose labels are the same everywhere.
func withWholeExamples(lines []string, found []markdown.Block) (joined []markdown.Block) {
	for ; len(found) > 0; found = found[1:] {
		b := found[0]
		if len(found) > 3 && lines[b.Start] == beforeLabel && lines[found[2].Start] == afterLabel {
			b.End, found = found[3].End, found[3:]
		}
		joined = append(joined, b)
	}
	return joined
}

// blocksOf divides a guide, and gives an ID to each block that isGenerated takes for one of its own.
func blocksOf(lines []string, isGenerated func(id string) bool) (blocks []*block) {
	var heading *block
	seen, end := map[string]int{}, -1
	for _, found := range withWholeExamples(lines, markdown.Blocks(lines)) {
		b := &block{text: strings.Join(lines[found.Start:found.End], "\n"), kind: found.Kind}
		if found.Start == end {
			b.above = blocks[len(blocks)-1]
		}
		// The title names the releases, which change, and so nothing stands under it.
		opens, identity := b.kind == markdown.Heading && !b.isTitle(), b.words()
		if !opens && heading != nil {
			identity = heading.id + identity
		}
		id := fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, identity, seen[identity])))
		if seen[identity]++; isGenerated(id) {
			b.id = id
		}
		if opens && b.id != "" {
			heading = b
		}
		b.heading, blocks, end = heading, append(blocks, b), found.End
	}
	return blocks
}

var bullet = regexp.MustCompile(`(?m)^ *[*+] `)

// words are a block's text, less what formatters change.
func (b *block) words() string {
	return strings.Join(strings.Fields(strings.NewReplacer("_", "*", `\`, "").Replace(bullet.ReplaceAllString(b.text, "- "))), " ")
}

// Into is an earlier guide with its generated parts brought up to date. What people added, edited
// or moved stays as it is, and what they deleted stays out. The remarks say what they should look at.
// It refuses the guide for another range.
func (g *Guide) Into(name string, earlier []byte) (merged []byte, remarks []string, err error) {
	file, err := edit.Parse(earlier)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := file.CheckConflicts(name); err != nil {
		return nil, nil, err
	}
	fresh := blocksOf(strings.Split(g.Markdown(), "\n"), func(string) bool { return true })
	lines, recorded := withoutRecord(strings.Split(file.Text(), "\n"))
	m := &merger{recorded: recorded.ids, isFresh: map[string]bool{}}
	lastLine := recordLead + g.span.inRecord() + recordExplanation
	for _, b := range fresh {
		m.isFresh[b.id] = true
		lastLine += b.id + " "
	}
	if err := g.requireSameSpan(name, recorded, m.isFresh); err != nil {
		return nil, nil, err
	}
	m.blocks = blocksOf(lines, func(id string) bool { return m.recorded[id] || m.isFresh[id] })
	m.addNew(fresh)
	m.dropStale()
	written, err := edit.Parse([]byte(joined(m.blocks) + "\n\n" + lastLine + "-->\n"))
	if err != nil {
		return nil, nil, err
	}
	written.SaveLike(file)
	return written.Bytes(), m.remarks, nil
}

func withoutRecord(lines []string) (rest []string, recorded record) {
	recorded.ids = map[string]bool{}
	for _, line := range lines {
		if match := recordLine.FindStringSubmatch(line); match != nil {
			recorded.line = match[0]
			for _, id := range strings.Fields(match[1]) {
				recorded.ids[id] = true
			}
			line = line[len(match[0]):]
		}
		rest = append(rest, line)
	}
	return rest, recorded
}

// merger edits a file's blocks.
type merger struct {
	blocks []*block
	// recorded has the IDs that the last run generated, and isFresh those that this one does.
	recorded, isFresh map[string]bool
	remarks           []string
}

// find is the place of a block that the file has. Most stand soon after the last one that was found.
func (m *merger) find(b *block, last int) int {
	isIt := func(other *block) bool { return other.id == b.id }
	if at := slices.IndexFunc(m.blocks[last+1:], isIt); at >= 0 {
		return last + 1 + at
	}
	return slices.IndexFunc(m.blocks, isIt)
}

func (m *merger) isStale(b *block) bool { return b.id != "" && !m.isFresh[b.id] }

func (m *merger) remark(format string, heading *block) {
	m.remarks = lists.Union(m.remarks, fmt.Sprintf(format, strings.TrimLeft(heading.text, "# ")))
}

// addNew puts each block that was not generated before after the one that it follows.
func (m *merger) addNew(fresh []*block) {
	last, has := -1, map[string]bool{}
	for _, b := range m.blocks {
		has[b.id] = true
	}
	for _, b := range fresh {
		switch {
		case has[b.id]:
			last = m.find(b, last)
		case m.recorded[b.id]:
		case b.heading != nil && b.heading != b && !has[b.heading.id]:
			m.remark("The section %s was edited or deleted by hand, so what is new in it is left out.", b.heading)
		case b.isTitle() && len(m.recorded) > 0 && !slices.ContainsFunc(m.blocks, func(old *block) bool { return old.isTitle() && old.id != "" }):
		default:
			last = m.placeFor(b, last)
			m.blocks, has[b.id] = slices.Insert(m.blocks, last, b), true
		}
	}
}

// placeFor is behind the stale block that a new one replaces or, for a heading, at the end of the section. last is where the one before it is.
func (m *merger) placeFor(b *block, last int) int {
	opens, end := b.heading == b, last+1
	for ; end < len(m.blocks); end++ {
		if old := m.blocks[end]; opens && old.heading == old || !opens && old.id != "" {
			break
		}
	}
	switch {
	case !opens && end < len(m.blocks) && m.isStale(m.blocks[end]) && m.blocks[end].heading != m.blocks[end]:
		return end + 1
	case opens || last < 0:
		return end // What people put at the top of the file stays there.
	}
	return last + 1
}

// dropStale takes out what is no longer generated, except a heading that a person has written under.
func (m *merger) dropStale() {
	isWrittenUnder := map[*block]bool{}
	for _, b := range m.blocks {
		if b.id == "" && b.heading != nil && m.isStale(b.heading) {
			isWrittenUnder[b.heading] = true
			m.remark("The section %s is no longer generated. What was added to it is kept.", b.heading)
		}
	}
	m.blocks = slices.DeleteFunc(m.blocks, func(b *block) bool { return m.isStale(b) && !isWrittenUnder[b] })
}

func joined(blocks []*block) string {
	var out strings.Builder
	for i, b := range blocks {
		switch {
		case i == 0:
		case b.above == blocks[i-1], b.kind == markdown.Item && blocks[i-1].kind == markdown.Item && (b.id != "" || b.above != nil):
			out.WriteString("\n")
		default:
			out.WriteString("\n\n")
		}
		out.WriteString(b.text)
	}
	return out.String()
}
