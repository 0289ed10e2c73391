package document

import (
	"bytes"
	"sync"
)

// lineBlock is the distance in bytes between the offsets whose line numbers a file remembers.
const lineBlock = 16 << 10

// largeBytes is the size from which a file remembers where an object or a list ends.
const largeBytes = 16 << 10

// file is JSON text whose lines are those of the file that it came from.
type file struct {
	// name stands for the file in errors, and path in findings.
	name, path string
	data       []byte
	// firstLine is the number that the first line of data has in the user's file.
	firstLine int
	// fromYAML says that data was rewritten from YAML, so its columns are not the user's.
	fromYAML bool
	// largeEnds gives the end of each large object and list by its start. Without it, the way down to a field of a CRD
	// would pass over nearly the whole file once for each level.
	largeEnds map[int]int

	countLines sync.Once
	// linesBefore holds the number of line breaks before each block of lineBlock bytes.
	linesBefore []int
}

// line is the number of the line that holds the byte at offset. The first call counts the lines of the whole file,
// block by block, so that each later one has to look at a single block only.
func (f *file) line(offset int) int {
	f.countLines.Do(func() {
		lines := 0
		for start := 0; start <= len(f.data); start += lineBlock {
			f.linesBefore = append(f.linesBefore, lines)
			end := min(start+lineBlock, len(f.data))
			lines += bytes.Count(f.data[start:end], []byte("\n"))
		}
	})

	block := offset / lineBlock
	linesInBlock := bytes.Count(f.data[block*lineBlock:offset], []byte("\n"))
	return f.firstLine + f.linesBefore[block] + linesInBlock
}

// errorAt makes an error such as "schema.json:12:5: cause" for the byte at offset. For YAML it names no column.
func (f *file) errorAt(offset int, cause string) error {
	offset = min(offset, len(f.data))
	err := &placeError{fileName: f.name, line: f.line(offset), cause: cause}
	if !f.fromYAML {
		err.column = offset - bytes.LastIndexByte(f.data[:offset], '\n')
	}
	return err
}

// valueBetween is the value that takes up the bytes [start, end) of the file.
func (f *file) valueBetween(start, end int) Value {
	return Value{Raw: f.data[start:end], file: f, offset: start}
}

// noteIfLarge remembers the offsets at which a large JSON object or list starts and ends, so that later lookups can
// skip it without scanning it again. Only the check of the file's syntax calls it.
func (f *file) noteIfLarge(start, end int) {
	if end-start < largeBytes {
		return
	}
	if f.largeEnds == nil {
		f.largeEnds = map[int]int{}
	}
	f.largeEnds[start] = end
}
