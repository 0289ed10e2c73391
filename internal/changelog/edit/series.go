package edit

import (
	"slices"
	"strings"
)

// Introduction returns the text above a file's first release, such as its front matter and its title, for a new file of
// the same series to open with. It ends before a second heading, or a link within the page such as "[v1.2.0](#v120)".
// Those would be about this file's own releases, as a table of contents is.
func (f *File) Introduction() string {
	end := len(f.lines)
	if sections := f.Sections(); len(sections) > 0 {
		end = sections[0].start
	}

	headings := 0
	for i, l := range f.lines[:end] {
		if strings.HasPrefix(l.text, "#") {
			headings++
		}
		if headings > 1 || strings.Contains(l.text, "](#") {
			end = i
			break
		}
	}
	return joinLines(f.lines[:f.endOfText(0, end)])
}

// Remove takes a section out of the file, with the blank lines below it, so that it can be moved into another.
func (f *File) Remove(section Section) {
	end := section.end
	for end < len(f.lines) && f.lines[end].blank() {
		end++
	}
	f.lines = slices.Delete(f.lines, section.start, end)
	f.parsed = nil
}
