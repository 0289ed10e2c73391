// Package edit adds releases to a CHANGELOG.md. It inserts lines and keeps every byte of
// the others, except for two placeholders that a release fills in: the word
// "Unreleased" in that version's heading, and the start of the Unreleased compare link.
package edit

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// File is a changelog, as lines.
type File struct {
	lines []line
	// eol ends new lines. It is the one that most old lines have.
	eol      string
	bom      string
	encoding encoding.Encoding
}

type line struct{ text, eol string }

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

const bom = "\uFEFF"

// Parse reads a changelog. It refuses one that it could not write back byte for byte.
func Parse(raw []byte) (*File, error) {
	f := &File{encoding: encodingOf(raw)}
	decoded, err := f.encoding.NewDecoder().Bytes(raw)
	if err != nil {
		return nil, err
	}
	content, hasBOM := strings.CutPrefix(string(decoded), bom)
	if hasBOM {
		f.bom = bom
	}
	f.lines = splitLines(content)
	f.eol = commonEOL(f.lines)
	if strings.Contains(content, "\x00") || !bytes.Equal(f.Bytes(), raw) {
		return nil, errors.New("it is not text, or its UTF-16 is damaged")
	}
	return f, nil
}

func encodingOf(raw []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte{0xff, 0xfe}), len(raw) >= 2 && raw[0] != 0 && raw[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(raw, []byte{0xfe, 0xff}), len(raw) >= 2 && raw[0] == 0 && raw[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

var lineEnd = regexp.MustCompile(`\r\n|\n|\r`)

func splitLines(content string) []line {
	var lines []line
	done := 0
	for _, end := range lineEnd.FindAllStringIndex(content, -1) {
		lines, done = append(lines, line{content[done:end[0]], content[end[0]:end[1]]}), end[1]
	}
	if done < len(content) {
		lines = append(lines, line{text: content[done:]})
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

// Clone is a copy that later edits leave alone.
func (f *File) Clone() *File {
	clone := *f
	clone.lines = slices.Clone(f.lines)
	return &clone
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
	f.lines = slices.Insert(f.lines, at, added...)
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
