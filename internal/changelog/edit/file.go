// Package edit adds releases to a CHANGELOG.md. In doing so it inserts lines and keeps every byte of
// the others, except for two placeholders that a release fills in: the word that
// stands for the date in that version's heading, and the start of the Unreleased compare link.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// File is a changelog, as lines.
type File struct {
	lines []line
	// eol ends new lines. It is the one that most old lines have.
	eol      string
	bom      string
	encoding encoding.Encoding
	// parsed is the blocks of the lines, and nil until they are needed.
	parsed []block
}

func (f *File) blocks() []block {
	if f.parsed == nil {
		f.parsed = blocksOf(f.lines)
	}
	return f.parsed
}

type line struct{ text, eol string }

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

// savedAs lists the ways in which source.Text takes a file to be saved.
var savedAs = []File{
	{encoding: encoding.Nop},
	{encoding: encoding.Nop, bom: bom},
	{encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), bom: bom},
	{encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), bom: bom},
}

const bom = "\uFEFF"

// Parse reads a changelog. It refuses one that it could not write back byte for byte.
func Parse(raw []byte) (*File, error) {
	content, err := source.Text(raw)
	if err != nil {
		return nil, err
	}
	lines := splitLines(string(content))
	for _, f := range savedAs {
		if f.lines, f.eol = lines, commonEOL(lines); bytes.IndexByte(content, 0) < 0 && bytes.Equal(f.Bytes(), raw) {
			return &f, nil
		}
	}
	return nil, errors.New("it is not text, or its UTF-16 is damaged")
}

func splitLines(content string) []line {
	var lines []line
	for content != "" {
		end := strings.IndexAny(content, "\r\n")
		if end < 0 {
			return append(lines, line{text: content})
		}
		eol := content[end : end+1]
		if strings.HasPrefix(content[end:], "\r\n") {
			eol = "\r\n"
		}
		lines, content = append(lines, line{content[:end], eol}), content[end+len(eol):]
	}
	return lines
}

func commonEOL(lines []line) string {
	counts, best := map[string]int{}, "\n"
	for _, l := range lines {
		if counts[l.eol]++; l.eol != "" && counts[l.eol] > counts[best] {
			best = l.eol
		}
	}
	return best
}

// Bytes is the file in its own encoding.
func (f *File) Bytes() []byte {
	content := []byte(f.bom)
	for _, l := range f.lines {
		content = append(append(content, l.text...), l.eol...)
	}
	// Neither encoder can fail: one copies bytes, and the other replaces what it cannot encode.
	encoded, _ := f.encoding.NewEncoder().Bytes(content)
	return encoded
}

// SaveLike gives the file another's encoding and byte order mark, and its line ends if those are not LF.
func (f *File) SaveLike(other *File) {
	f.encoding, f.bom, f.eol = other.encoding, other.bom, other.eol
	for i, l := range f.lines {
		if l.eol == "\n" {
			f.lines[i].eol = other.eol
		}
	}
}

// Clone is a copy that later edits leave alone.
func (f *File) Clone() *File {
	clone := *f
	clone.lines = slices.Clone(f.lines)
	return &clone
}

// Text is the file's lines, with LF between them.
func (f *File) Text() string { return join(f.lines) }

// CheckConflicts refuses a file that holds the markers of a merge conflict. The error calls it name.
func (f *File) CheckConflicts(name string) error {
	if line, found := markdown.Conflict(f.Text()); found {
		return fmt.Errorf("%s:%d: %s", name, line+1, markdown.ConflictMessage)
	}
	return nil
}

// IsEmpty reports whether the file holds no text.
func (f *File) IsEmpty() bool { return f.afterText(0, len(f.lines)) == 0 }

// afterText is the index past the last line in [start, end) that is not blank, or start.
func (f *File) afterText(start, end int) int {
	for end > start && f.lines[end-1].blank() {
		end--
	}
	return end
}

func (f *File) insert(at int, texts []string) {
	added := make([]line, len(texts))
	for i, text := range texts {
		added[i] = line{text, f.eol}
	}
	if at > 0 && f.lines[at-1].eol == "" {
		f.lines[at-1].eol = f.eol
	}
	// In a file of mixed line ends, a lone CR and a following LF would read as one.
	if at > 0 && f.lines[at-1].eol == "\r" && added[0] == (line{eol: "\n"}) {
		added[0].eol = "\r\n"
	}
	if last := len(added) - 1; at < len(f.lines) && added[last].eol == "\r" && f.lines[at] == (line{eol: "\n"}) {
		added[last].eol = "\r\n"
	}
	f.lines, f.parsed = slices.Insert(f.lines, at, added...), nil
}

// insertApart inserts lines with a blank line between them and the text on each side.
func (f *File) insertApart(at int, texts []string) {
	if at > 0 && !f.lines[at-1].blank() {
		texts = append([]string{""}, texts...)
	}
	if at < len(f.lines) && !f.lines[at].blank() {
		texts = append(texts, "")
	}
	f.insert(at, texts)
}

// SetText gives the file an edited form of its Text, which has to have as many lines. Each keeps its line end.
func (f *File) SetText(edited string) {
	texts := strings.Split(edited, "\n")
	for i := range f.lines {
		f.lines[i].text = texts[i]
	}
	f.parsed = nil
}

// RewriteFrame replaces the lines that name a version's section, and not its entries: its heading, its links, and the definitions of the releases' links.
func (f *File) RewriteFrame(section Section, replace func(line string) string) {
	footer := f.footer()
	for i, l := range f.lines {
		if i >= footer && definesReleaseLink(l.text) || i >= section.start && (i < section.bodyStart || i < section.end && l.heads() && strings.Contains(l.text, "://")) {
			f.lines[i].text = replace(l.text)
		}
	}
	f.parsed = nil
}

// Append adds text at the end of the file.
func (f *File) Append(text string) {
	f.insertApart(len(f.lines), textsOf(splitLines(text)))
}

func textsOf(lines []line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return texts
}

func join(lines []line) string { return strings.Join(textsOf(lines), "\n") }

// FirstNotIn finds the first line of text that another state of the file lacks, or has elsewhere, and counts from 1.
// The entries of the pending section may move, and its heading may go.
func (f *File) FirstNotIn(other *File) (number int, found bool) {
	texts := textsOf(other.lines)
	for i := range texts {
		texts[i] = strings.TrimSpace(texts[i])
	}
	pending, _ := f.Section(nil)
	rest := texts
	for i, l := range f.lines {
		text := strings.TrimSpace(l.text)
		switch at := slices.Index(rest, text); {
		case text == "", i >= pending.start && i < pending.bodyStart:
		case i >= pending.bodyStart && i < pending.end:
			if !slices.Contains(texts, text) {
				return i + 1, true
			}
		case at < 0:
			return i + 1, true
		default:
			rest = rest[at+1:]
		}
	}
	return 0, false
}
