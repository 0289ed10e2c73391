package guide

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/markdown"
	"github.com/schemarelease/schemarelease/internal/text"
)

// A guide ends in a record of the blocks that were generated. Whatever else is in the file is a person's,
// so nobody has to keep to markers.
const recordLead = "<!-- schemarelease:guide Edit freely. This line tells relbot guide which parts it wrote: "

var recordLine = regexp.MustCompile(`^<!-- schemarelease:guide [^>]*?:((?: [0-9a-f]+)*) *-->`)

// block is a heading, a paragraph, a list item or a code sample.
type block struct {
	text string
	kind markdown.Kind
	// isTight says that no blank line stands above it.
	isTight bool
	// id is empty for what a person wrote. heading is the generated one that the block stands under.
	id      string
	heading *block
}

// blocksOf divides a guide, and gives an ID to each block that isGenerated takes for one of its own.
func blocksOf(lines []string, isGenerated func(id string) bool) (blocks []*block) {
	var heading *block
	seen, end := map[string]int{}, -1
	for _, found := range markdown.Blocks(lines) {
		b := &block{text: strings.Join(lines[found.Start:found.End], "\n"), kind: found.Kind, isTight: found.Start == end, heading: heading}
		// The title names the releases, which change, and so nothing stands under it.
		opens := b.kind == markdown.Heading && strings.HasPrefix(b.text, "##")
		if opens {
			b.heading = nil
		}
		identity := b.words()
		if b.heading != nil {
			identity = b.heading.id + identity
		}
		id := fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, identity, seen[identity])))
		if seen[identity]++; isGenerated(id) {
			b.id = id
		}
		if opens && b.id != "" {
			heading, b.heading = b, b
		} else if opens {
			b.heading = heading
		}
		blocks, end = append(blocks, b), found.End
	}
	return blocks
}

var bullet = regexp.MustCompile(`(?m)^ *[*+] `)

// words are a block's text, less what formatters change.
func (b *block) words() string {
	return strings.Join(strings.Fields(strings.NewReplacer("_", "*", `\`, "").Replace(bullet.ReplaceAllString(b.text, "- "))), " ")
}

// Into is the guide with all that people have done to an earlier one: what they added or edited
// stays in its place, and what they deleted stays out. The remarks say what they should look at.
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
	isFresh, record := map[string]bool{}, recordLead
	for _, b := range fresh {
		isFresh[b.id], record = true, record+b.id+" "
	}
	old := blocksOf(lines, func(id string) bool { return recorded[id] || isFresh[id] })
	added, remarks := additions(old, isFresh, fresh[0].id)
	blocks, deleted := added[""], 0
	for _, b := range fresh {
		if isThere := slices.ContainsFunc(old, func(other *block) bool { return other.id == b.id }); isThere || !recorded[b.id] {
			blocks = append(append(blocks, b), added[b.id]...)
		} else {
			deleted++
		}
	}
	if deleted > 0 {
		remarks = append(remarks, "Left out, since it was edited or deleted by hand: "+text.Count(deleted, "generated part")+".")
	}
	written, err := edit.Parse([]byte(joined(blocks) + "\n\n" + record + "-->\n"))
	if err != nil {
		return nil, nil, err
	}
	written.SaveLike(file)
	return written.Bytes(), remarks, nil
}

func withoutRecord(lines []string) (rest []string, recorded map[string]bool) {
	recorded = map[string]bool{}
	for _, line := range lines {
		if match := recordLine.FindStringSubmatch(line); match != nil {
			for _, id := range strings.Fields(match[1]) {
				recorded[id] = true
			}
			line = line[len(match[0]):]
		}
		rest = append(rest, line)
	}
	return rest, recorded
}

// additions lists what people wrote by the generated block that it is to follow, and under "" what opens the file.
func additions(old []*block, isFresh map[string]bool, titleID string) (added map[string][]*block, remarks []string) {
	added = map[string][]*block{}
	anchor, kept := "", map[*block]bool{}
	for i, b := range old {
		switch {
		case isFresh[b.id]:
			anchor = b.id
		case b.id != "" && b.heading == nil && b.kind == markdown.Heading:
			anchor = titleID
		case b.id != "":
		default:
			if b.heading != nil && !isFresh[b.heading.id] && !kept[b.heading] {
				added[anchor], kept[b.heading] = append(added[anchor], b.heading), true
				remarks = append(remarks, fmt.Sprintf("The section %q is no longer generated. What was added to it is kept.", strings.TrimLeft(b.heading.text, "# ")))
			}
			b.isTight = b.isTight && (old[i-1].id == "" || isFresh[old[i-1].id] || b.kind == markdown.Item)
			added[anchor] = append(added[anchor], b)
		}
	}
	return added, remarks
}

func joined(blocks []*block) string {
	var out strings.Builder
	for i, b := range blocks {
		switch {
		case i == 0:
		case b.isTight && (b.id == "" || blocks[i-1].kind == markdown.Item), b.id != "" && b.kind == markdown.Item && blocks[i-1].kind == markdown.Item && blocks[i-1].id == "":
			out.WriteString("\n")
		default:
			out.WriteString("\n\n")
		}
		out.WriteString(b.text)
	}
	return out.String()
}
