package tffix

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
)

// span is the bytes of a file from start up to end.
type span struct{ start, end int }

// spanOf converts one of HCL's ranges.
func spanOf(r hcl.Range) span { return span{start: r.Start.Byte, end: r.End.Byte} }

// contains reports whether a byte lies in the span.
func (s span) contains(offset int) bool { return s.start <= offset && offset < s.end }

// edit replaces a span by other text. One whose span is empty inserts the text before the byte at which it starts.
type edit struct {
	span
	text string
}

// insertAt returns the edit that puts text before a byte.
func insertAt(offset int, text string) edit { return edit{span{offset, offset}, text} }

// compareEdits orders edits by where they start, and an insertion before a replacement at the same byte.
func compareEdits(a, b edit) int {
	return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
}

// Edited is a file with its new text.
type Edited struct {
	// Path is that of the file as it was given.
	Path          string
	Before, After []byte
	edits         []lineEdit
}

// lines is a range of lines, with both its ends.
type lines struct{ first, last int }

// lineEdit says which lines of the old text an edit touches, and which lines of the new text take their place.
type lineEdit struct {
	old, new lines
	// movedTo, unless it is zero, has the text that the edit takes away. That begins after the first of its old lines.
	movedTo lines
}

// LinesAfter returns the first and the last of the lines in the new text that a line of the old text may have become.
// --fix looks there to see whether a hit on that line is gone.
func (e Edited) LinesAfter(line int) (first, last int) {
	endsAt := func(edit lineEdit, line int) int { return cmp.Compare(edit.old.last, line) }
	next, _ := slices.BinarySearchFunc(e.edits, line, endsAt)

	// The edits that end above the line only shift it. Those that touch it replace it, or move it elsewhere.
	shift := 0
	if next > 0 {
		shift = e.edits[next-1].new.last - e.edits[next-1].old.last
	}
	first, last = line+shift, line+shift
	for _, touching := range e.edits[next:] {
		if touching.old.first > line {
			break
		}
		// An edit that moves a block away also takes the line break before it. So its first line is the one above the
		// block, which stays where it is.
		movesBlock := touching.movedTo != (lines{})
		isLineAboveBlock := line == touching.old.first
		if movesBlock && !isLineAboveBlock {
			return touching.movedTo.first, touching.movedTo.last
		}
		// The edits are in order, so the range starts with the first that touches the line, and ends with the last.
		first, last = min(first, touching.new.first), touching.new.last
	}
	return first, last
}

// editor makes the edits of one file.
type editor struct {
	*fixer
	file *tfconfig.File
	// isAddressInModule has the addresses of the blocks in the file's module.
	isAddressInModule map[string]bool
	// newline ends the lines that are added, as the file's own are ended.
	newline string
	// level is one level of the file's indentation.
	level string
	// isFormatted reports whether "terraform fmt" would leave the file as it is.
	isFormatted func() bool
	// referenceEdits are sorted. They are made in whatever text is copied, wherever that ends up.
	referenceEdits []edit
	// movedTo has, for each span that is taken away, where the edit begins that has its text.
	movedTo map[span]int
	// comments has the spans of the file's comments, once they have been asked for.
	comments []span
}

// newEditor returns the editor of a file, which follows the file's own line endings and indentation. isAddressInModule
// has the addresses of all the blocks in the file's module, such as "acme_queue.jobs".
func newEditor(f *fixer, file *tfconfig.File, isAddressInModule map[string]bool) *editor {
	e := &editor{fixer: f, file: file, isAddressInModule: isAddressInModule, newline: "\n", level: "  "}
	e.movedTo = map[span]int{} // Edits that move text will note here where each removed span has gone.
	if bytes.Contains(file.Data, []byte("\r\n")) {
		e.newline = "\r\n"
	}
	if match := firstIndentation.FindSubmatch(file.Data); match != nil {
		e.level = string(match[1])
	}
	e.isFormatted = sync.OnceValue(func() bool { return bytes.Equal(hclwrite.Format(file.Data), file.Data) })
	return e
}

// firstIndentation captures the indentation of the line after one that opens a block.
var firstIndentation = lazyregexp.New(`(?m)^\w.*\{\r?\n([ \t]+)\S`)

// source returns a span of the file as it is.
func (e *editor) source(s span) string { return string(e.file.Data[s.start:s.end]) }

// copy returns the text of a span, with the given edits made in it, and also those that mend the references inside it.
func (e *editor) copy(s span, edits []edit) string {
	return e.apply(s, e.withReferenceEdits(s, edits))
}

// apply returns a span of the file after some edits, which are in order and do not overlap.
func (e *editor) apply(s span, edits []edit) string {
	var copied strings.Builder
	done := s.start
	for _, next := range edits {
		copied.Write(e.file.Data[done:next.start])
		copied.WriteString(next.text)
		done = next.end
	}
	copied.Write(e.file.Data[done:s.end])
	return copied.String()
}

// withReferenceEdits returns the given edits in order, together with those that mend the references which start in a
// span. It leaves out an edit that lies inside another, whose text was copied with that edit already made.
func (e *editor) withReferenceEdits(s span, edits []edit) []edit {
	startsAt := func(reference edit, offset int) int { return cmp.Compare(reference.start, offset) }
	first, _ := slices.BinarySearchFunc(e.referenceEdits, s.start, startsAt)
	end, _ := slices.BinarySearchFunc(e.referenceEdits, s.end, startsAt)

	all := slices.Concat(edits, e.referenceEdits[first:end])
	slices.SortStableFunc(all, compareEdits)

	var outermost []edit
	done := s.start
	for _, next := range all {
		if next.start >= done {
			outermost = append(outermost, next)
			done = next.end
		}
	}
	return outermost
}

// editedFile returns the whole file after the given edits and e.referenceEdits. It also records, for LinesAfter, which
// new lines take the place of each edit's old ones.
func (e *editor) editedFile(edits []edit) Edited {
	whole := span{end: len(e.file.Data)}
	allEdits := e.withReferenceEdits(whole, edits)
	result := Edited{Path: e.file.Path, Before: e.file.Data, After: []byte(e.apply(whole, allEdits))}

	newLinesAt := map[int]lines{}
	oldLine, newLine, done := 1, 1, 0
	for _, next := range allEdits {
		between := strings.Count(e.source(span{done, next.start}), "\n")
		oldLine += between
		newLine += between

		touched := lineEdit{
			old: lines{oldLine, oldLine + strings.Count(e.source(next.span), "\n")},
			new: lines{newLine, newLine + strings.Count(next.text, "\n")},
		}
		// When several blocks become one attribute, the later ones are removed, and their text moves into the edit of
		// the first. target is where that edit starts. It is earlier in the file, so its new lines are known by now.
		if target, isMoved := e.movedTo[next.span]; isMoved {
			touched.movedTo = newLinesAt[target]
		} else {
			newLinesAt[next.start] = touched.new
		}
		result.edits = append(result.edits, touched)
		oldLine, newLine, done = touched.old.last, touched.new.last, next.end
	}
	return result
}
