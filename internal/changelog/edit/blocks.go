package edit

import (
	"regexp"
	"strings"
)

type blockKind int

const (
	paragraph blockKind = iota
	heading
	item
	comment
)

// block is the lines [start, end) of a heading, a list item, a comment, or other text.
type block struct {
	kind       blockKind
	start, end int
}

var (
	hashHeading    = regexp.MustCompile(`^#{1,6}(\s|\[|v?\d+\.\d)`)
	capitalHeading = regexp.MustCompile(`^[A-Z][A-Z /&-]+:\s*$`)
	underline      = regexp.MustCompile(`^(={3,}|-{3,})\s*$`)
	itemMarker     = regexp.MustCompile(`^[*+-](\s|$)`)
	fenceStart     = regexp.MustCompile("^(`{3,})[^`]*$|^(~{3,})")
	linkDefinition = regexp.MustCompile(`^\[([^\]]+)\]:\s*(\S+)`)
)

// blocksOf divides lines into blocks. Only what starts in the first column starts one.
func blocksOf(lines []line) []block {
	var blocks []block
	for i := 0; i < len(lines); i++ {
		if !lines[i].blank() {
			b := blockAt(lines, i)
			blocks, i = append(blocks, b), b.end-1
		}
	}
	return blocks
}

func blockAt(lines []line, start int) block {
	text := lines[start].text
	if end := endOfVerbatim(lines, start); end > 0 {
		if strings.HasPrefix(text, "<!--") {
			return block{comment, start, end}
		}
		return block{paragraph, start, end}
	}
	switch {
	case hashHeading.MatchString(text), capitalHeading.MatchString(text):
		return block{heading, start, start + 1}
	case itemMarker.MatchString(text):
		return block{item, start, endOfText(lines, start, true)}
	case linkDefinition.MatchString(text):
		return block{paragraph, start, start + 1}
	case isUnderlined(lines, start):
		return block{heading, start, start + 2}
	}
	return block{paragraph, start, endOfText(lines, start, false)}
}

func isUnderlined(lines []line, at int) bool {
	return at+1 < len(lines) && underline.MatchString(lines[at+1].text) && (at == 0 || lines[at-1].blank())
}

// endOfVerbatim is the end of the code sample or comment that starts at a line, or 0. One that
// is never closed counts as none, so that a slip does not hide every release below it.
func endOfVerbatim(lines []line, start int) int {
	if strings.HasPrefix(lines[start].text, "<!--") {
		for i := start; i < len(lines); i++ {
			if strings.Contains(lines[i].text, "-->") {
				return i + 1
			}
		}
	}
	if match := fenceStart.FindStringSubmatch(lines[start].text); match != nil {
		fence := match[1] + match[2]
		for i := start + 1; i < len(lines); i++ {
			// An indented fence belongs to a list item.
			if text := lines[i].text; strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]+" \t") == "" {
				return i + 1
			}
		}
	}
	return 0
}

// endOfText is where a paragraph ends, or a list item, which goes on past blank lines while it is indented.
func endOfText(lines []line, start int, isItem bool) int {
	end := start + 1
	for i := end; i < len(lines); i++ {
		switch text := lines[i].text; {
		case lines[i].blank():
			continue
		case isItem && (text[0] == ' ' || text[0] == '\t'):
		case i > end, startsBlock(text):
			return end
		}
		end = i + 1
	}
	return end
}

func startsBlock(text string) bool {
	return hashHeading.MatchString(text) || capitalHeading.MatchString(text) || itemMarker.MatchString(text) ||
		fenceStart.MatchString(text) || linkDefinition.MatchString(text) || strings.HasPrefix(text, "<!--")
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
func (b block) title(lines []line) string { return strings.Trim(lines[b.start].text, "#: \t") }

// Entry is a list item, a paragraph or a comment, and the heading that it stands under.
type Entry struct {
	Heading, Text string
	// Hidden says that the text is in a comment, and Item that it is in a list.
	Hidden, Item bool
}

// Entries divides a section's body into entries.
func Entries(body string) []Entry {
	lines := splitLines(body)
	var entries []Entry
	under := ""
	for _, b := range blocksOf(lines) {
		if b.kind == heading {
			under = b.title(lines)
		} else {
			entries = append(entries, Entry{Heading: under, Text: b.content(lines), Hidden: b.kind == comment, Item: b.kind == item})
		}
	}
	return entries
}
