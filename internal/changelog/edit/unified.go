package edit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// These match a hunk's header up to a range of lines that has no count, as both have in "@@ -1 +1 @@".
var (
	oldRangeWithoutCount = lazyregexp.New(`(?m)^(@@ -\d+) `)
	newRangeWithoutCount = lazyregexp.New(`(?m)^(@@ -\d+,\d+ \+\d+) `)
)

// Unified is the change from before to after as a unified diff, or "" when there is none.
// Nil stands for a file that does not exist.
func Unified(path string, before, after *File) string {
	oldName, oldLines := before.diffSide("a/" + path)
	newName, newLines := after.diffSide("b/" + path)
	// udiff could find the edits too, but it gives up on the fewest when there are many.
	oldText, edits := textEdits(diffLines(oldLines, newLines))
	// The only error is for edits that do not fit the text, and these were made from it.
	diff, _ := udiff.ToUnified(oldName, newName, oldText, edits, udiff.DefaultContextLines)

	// udiff leaves out a count of 1, and this program's diffs state every count.
	diff = oldRangeWithoutCount.ReplaceAllString(diff, "$1,1 ")
	return newRangeWithoutCount.ReplaceAllString(diff, "$1,1 ")
}

// diffSide gives the name and the lines that a file has as one side of a unified diff.
// Its byte order mark is part of the first line. A nil file is /dev/null, with no lines.
func (f *File) diffSide(name string) (shownName string, lines []line) {
	switch {
	case f == nil:
		return "/dev/null", nil
	case f.bom == "":
		return name, f.lines
	case len(f.lines) == 0:
		return name, []line{{text: f.bom}}
	}
	lines = slices.Clone(f.lines)
	lines[0].text = f.bom + lines[0].text
	return name, lines
}

// textEdits converts a diff of lines to the input of the library udiff, which prints unified diffs: the old text, and
// one edit of its bytes for each run of changed lines. '-' marks a deleted line and '+' an added one.
func textEdits(diff []diffLine) (oldText string, edits []udiff.Edit) {
	var old, inserted strings.Builder
	editStart := 0
	finishEdit := func() {
		if old.Len() > editStart || inserted.Len() > 0 {
			edits = append(edits, udiff.Edit{Start: editStart, End: old.Len(), New: inserted.String()})
		}
		inserted.Reset()
	}

	for _, l := range diff {
		switch l.mark {
		case '-':
			old.WriteString(l.line.inDiff())
		case '+':
			inserted.WriteString(l.line.inDiff())
		default:
			finishEdit()
			old.WriteString(l.line.inDiff())
			editStart = old.Len()
		}
	}
	finishEdit()
	return old.String(), edits
}

// inDiff is the line with its ending, as a unified diff shows it. A lone CR becomes LF, since it ends no line there.
func (l line) inDiff() string {
	if l.eol == "\r" {
		return l.text + "\n"
	}
	return l.text + l.eol
}

// diffLine is one line of a diff. Its mark is '-' if it was deleted, '+' if it was inserted, and ' ' if it was kept.
type diffLine struct {
	mark byte
	line line
}

// diffLines lists the lines of two versions of a file, marked with the fewest deletions and insertions
// that turn before into after.
func diffLines(before, after []line) []diffLine {
	// The library compares runes, so each distinct line is given one. They start past the surrogates, which are invalid.
	const firstRune = 0x10000
	runeOfLine := map[line]rune{}
	asRunes := func(lines []line) []rune {
		runes := make([]rune, len(lines))
		for i, l := range lines {
			if runeOfLine[l] == 0 {
				runeOfLine[l] = firstRune + rune(len(runeOfLine))
			}
			runes[i] = runeOfLine[l]
		}
		return runes
	}

	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // Without a deadline the diff is minimal, and always the same.
	runs := differ.DiffMainRunes(asRunes(before), asRunes(after), false)

	var diff []diffLine
	for _, run := range runs {
		for range utf8.RuneCountInString(run.Text) {
			switch run.Type {
			case diffmatchpatch.DiffEqual:
				diff = append(diff, diffLine{mark: ' ', line: before[0]})
				before, after = before[1:], after[1:]
			case diffmatchpatch.DiffDelete:
				diff = append(diff, diffLine{mark: '-', line: before[0]})
				before = before[1:]
			case diffmatchpatch.DiffInsert:
				diff = append(diff, diffLine{mark: '+', line: after[0]})
				after = after[1:]
			}
		}
	}
	return diff
}
