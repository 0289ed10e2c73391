// Package edit reads and changes a changelog, or another text file, and keeps its encoding and its line ends.
// It divides a changelog into sections and entries, adds releases to it, makes a three-way merge of two edits,
// and prints an edit as a unified diff.
//
// To add a release is to insert lines. The others keep every byte, except that a last line gets a line end if text follows it,
// and that two placeholders are filled in: the word for the date in that version's heading, and the start of the Unreleased link.
// A caller can change existing lines too, but has to ask for that: see SetText, RewriteVersionLines, ReplaceLines,
// Remove, SaveLike and Combine.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// File is a changelog, as lines.
type File struct {
	// KeepsNesting makes a merge take a heading that stands under another, such as a component's, for a different one than
	// the same heading that stands under none.
	KeepsNesting bool

	lines []line
	// eol ends new lines. It is the one that most old lines have.
	eol string
	// bom is the byte order mark that the file starts with, or "".
	bom      string
	encoding encoding.Encoding
	// parsed is the blocks of the lines, and nil until they are needed.
	parsed []block
}

// blocks divides the file into its headings, list items and so on. It parses once, until an edit clears the result.
func (f *File) blocks() []block {
	if f.parsed == nil {
		f.parsed = blocksOf(f.lines)
	}
	return f.parsed
}

// line is a line's text and its line end. Only a file's last line may lack one.
type line struct{ text, eol string }

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

// savedAs lists the encodings that source.Text reads, each with or without its byte order mark.
var savedAs = []File{
	{encoding: encoding.Nop},
	{encoding: encoding.Nop, bom: bom},
	{encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), bom: bom},
	{encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), bom: bom},
}

const bom = "\uFEFF"

// Parse reads a changelog in UTF-8 or UTF-16. It finds the encoding by trying which one gives the same bytes back,
// and so refuses a file that it could not write back byte for byte.
func Parse(raw []byte) (*File, error) {
	content, err := source.Text(raw)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(content, 0) >= 0 {
		return nil, errNotText
	}

	lines := splitLines(string(content))
	eol := commonEOL(lines)
	for _, format := range savedAs {
		f := &File{lines: lines, eol: eol, bom: format.bom, encoding: format.encoding}
		if bytes.Equal(f.Bytes(), raw) {
			return f, nil
		}
	}
	return nil, errNotText
}

var errNotText = errors.New("it is not text, or its UTF-16 is damaged")

// splitLines divides a text into lines, each of which keeps its own line end: LF, CRLF or CR.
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
		lines = append(lines, line{text: content[:end], eol: eol})
		content = content[end+len(eol):]
	}
	return lines
}

// commonEOL is the line end that most of the lines have, or LF if none has any.
func commonEOL(lines []line) string {
	counts := map[string]int{}
	commonest := "\n"
	for _, l := range lines {
		if l.eol == "" {
			continue
		}
		counts[l.eol]++
		if counts[l.eol] > counts[commonest] {
			commonest = l.eol
		}
	}
	return commonest
}

// Bytes returns the file's content as it is to be saved: in its own encoding, with its byte order mark and line ends.
func (f *File) Bytes() []byte {
	content := []byte(f.bom)
	for _, l := range f.lines {
		content = append(content, l.text...)
		content = append(content, l.eol...)
	}
	// Neither encoder can fail: one copies bytes, and the other replaces what it cannot encode.
	encoded, _ := f.encoding.NewEncoder().Bytes(content)
	return encoded
}

// SaveLike makes a newly generated file look like the one that it replaces.
// It takes the other's encoding and byte order mark, and turns each LF into the other's usual line end.
func (f *File) SaveLike(other *File) {
	f.encoding = other.encoding
	f.bom = other.bom
	f.eol = other.eol
	for i, l := range f.lines {
		if l.eol == "\n" {
			f.lines[i].eol = other.eol
		}
	}
}

// Clone returns a copy of the file. Editing either one does not change the other.
func (f *File) Clone() *File {
	clone := *f
	clone.lines = slices.Clone(f.lines)
	return &clone
}

// Text is the file's lines, with LF between them.
func (f *File) Text() string { return joinLines(f.lines) }

// CheckConflicts returns an error if the file holds the markers of a merge conflict, since it is not safe to edit then.
// name is the file's name for the error message.
func (f *File) CheckConflicts(name string) error {
	if line, found := markdown.Conflict(f.Text()); found {
		return fmt.Errorf("%s:%d: %s", name, line+1, markdown.ConflictMessage)
	}
	return nil
}

// IsEmpty reports whether the file holds no text.
func (f *File) IsEmpty() bool { return f.endOfText(0, len(f.lines)) == 0 }

// endOfText is the index just past the last line in [start, end) that is not blank, or start if all are blank.
func (f *File) endOfText(start, end int) int {
	for end > start && f.lines[end-1].blank() {
		end--
	}
	return end
}

// insert puts one or more new lines, with the file's usual line end, before the line at an index.
// If that is the end of a file whose last line has no line end, that line gets one.
func (f *File) insert(at int, texts []string) {
	added := make([]line, len(texts))
	for i, text := range texts {
		added[i] = line{text: text, eol: f.eol}
	}
	if at > 0 && f.lines[at-1].eol == "" {
		f.lines[at-1].eol = f.eol
	}

	// In a file of mixed line ends, a new line takes CRLF where it would otherwise run into its neighbour.
	first := &added[0]
	last := &added[len(added)-1]
	if at > 0 && readAsOneLine(f.lines[at-1], *first) {
		first.eol = "\r\n"
	}
	if at < len(f.lines) && readAsOneLine(*last, f.lines[at]) {
		last.eol = "\r\n"
	}

	f.lines = slices.Insert(f.lines, at, added...)
	f.parsed = nil
}

// readAsOneLine reports whether two adjacent lines would become one when the file is saved and read again: the first
// ends in a lone CR, and the second is nothing but an LF, which together make a CRLF. An insertion into a file with
// mixed line ends has to avoid that.
func readAsOneLine(first, second line) bool {
	return first.eol == "\r" && second.text == "" && second.eol == "\n"
}

// insertApart inserts lines before the line at an index, with a blank line between them and the text on each side.
func (f *File) insertApart(at int, texts []string) {
	if at > 0 && !f.lines[at-1].blank() {
		texts = append([]string{""}, texts...)
	}
	if at < len(f.lines) && !f.lines[at].blank() {
		texts = append(texts, "")
	}
	f.insert(at, texts)
}

// SetText replaces the file's text with an edited result of Text, and keeps its line ends. Where the number of lines
// differs, the edit has to be one run of lines before the last, such as a table between two markers.
func (f *File) SetText(edited string) {
	texts := strings.Split(edited, "\n")

	firstChanged := 0
	for firstChanged < min(len(texts), len(f.lines))-1 && texts[firstChanged] == f.lines[firstChanged].text {
		firstChanged++
	}
	if added := len(texts) - len(f.lines); added < 0 {
		f.lines = slices.Delete(f.lines, firstChanged, firstChanged-added)
	} else if len(f.lines) > 0 {
		f.lines = slices.Insert(f.lines, firstChanged, slices.Repeat([]line{{eol: f.eol}}, added)...)
	}

	for i := range f.lines {
		f.lines[i].text = texts[i]
	}
	f.parsed = nil
}

// RewriteVersionLines applies replace to the lines that may name a section's version, so that an untagged release can
// be given another number. Those are its heading, lines in it such as "**Full Changelog**: URL", and the definitions of
// the releases' links at the end of the file. The section's entries are not changed.
func (f *File) RewriteVersionLines(section Section, replace func(line string) string) {
	footer := f.footerStart()
	for i, l := range f.lines {
		isLinkLine := section.bodyHas(i) && l.mayBeHeading() && strings.Contains(l.text, "://")
		isLinkDefinition := i >= footer && definesReleaseLink(l.text)
		if section.headHas(i) || isLinkLine || isLinkDefinition {
			f.lines[i].text = replace(l.text)
		}
	}
	f.parsed = nil
}

// InsertBelow puts text directly below the first line that is a marker, such as "<!-- next version -->". It does nothing
// if there is no such line.
func (f *File) InsertBelow(marker, text string) {
	at := slices.IndexFunc(f.lines, func(l line) bool { return strings.TrimSpace(l.text) == marker })
	if at >= 0 {
		f.insert(at+1, textsOf(splitLines(text)))
	}
}

// ReplaceLines replaces whole lines within one section. replacements maps a line's old text to its new one. It serves
// to update the lines that name a release's version, when that release is given another number.
func (f *File) ReplaceLines(section Section, replacements map[string]string) {
	for i := section.start; i < section.end; i++ {
		if replacement, found := replacements[f.lines[i].text]; found {
			f.lines[i].text = replacement
		}
	}
	f.parsed = nil
}

// Append adds text at the end of the file, after a blank line.
func (f *File) Append(text string) {
	f.insertApart(len(f.lines), textsOf(splitLines(text)))
}

// textsOf lists the lines without their line ends.
func textsOf(lines []line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return texts
}

// joinLines is the lines as one text, with LF between them whichever line ends they have.
func joinLines(lines []line) string { return strings.Join(textsOf(lines), "\n") }

// FirstNotIn checks that replacing the changelog with a regenerated one (other) would lose no text. It returns the
// number, from 1, of the first line that other lacks or has out of order. Blank lines and indentation are ignored. A
// release takes over the Unreleased section, so that section's entries may be anywhere in other, and its heading may be
// missing.
func (f *File) FirstNotIn(other *File) (number int, found bool) {
	otherTexts := lists.Map(textsOf(other.lines), strings.TrimSpace)
	unreleased, _ := f.Section(nil)

	unmatched := otherTexts
	for i, l := range f.lines {
		text := strings.TrimSpace(l.text)
		if text == "" || unreleased.headHas(i) {
			continue
		}
		if unreleased.bodyHas(i) {
			if !slices.Contains(otherTexts, text) {
				return i + 1, true
			}
			continue
		}

		at := slices.Index(unmatched, text)
		if at < 0 {
			return i + 1, true
		}
		unmatched = unmatched[at+1:]
	}
	return 0, false
}
