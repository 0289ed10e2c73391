package edit

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const contextLines = 3

type diffLine struct {
	mark byte
	line line
}

// Unified is the change from before to after as a unified diff, or "" when there is none.
// Nil stands for a file that does not exist.
func Unified(path string, before, after *File) string {
	oldName, oldLines := before.side("a/" + path)
	newName, newLines := after.side("b/" + path)
	lines := diffLines(oldLines, newLines)
	var out strings.Builder
	oldSeen, newSeen := 0, 0
	for i := 0; i < len(lines); {
		end := hunkEnd(lines, i)
		if end == i {
			i, oldSeen, newSeen = i+1, oldSeen+1, newSeen+1
			continue
		}
		body, oldCount, newCount := hunk(lines[i:end])
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n%s", oldSeen+min(oldCount, 1), oldCount, newSeen+min(newCount, 1), newCount, body)
		i, oldSeen, newSeen = end, oldSeen+oldCount, newSeen+newCount
	}
	if out.Len() == 0 {
		return ""
	}
	return "--- " + oldName + "\n+++ " + newName + "\n" + out.String()
}

func (f *File) side(name string) (string, []line) {
	if f == nil {
		return "/dev/null", nil
	}
	return name, f.withBOM()
}

func (f *File) withBOM() []line {
	if f.bom == "" {
		return f.lines
	}
	if len(f.lines) == 0 {
		return []line{{text: f.bom}}
	}
	return append([]line{{f.bom + f.lines[0].text, f.lines[0].eol}}, f.lines[1:]...)
}

// hunkEnd is the end of the run of lines from start that are near a change.
func hunkEnd(lines []diffLine, start int) int {
	nearChange := func(at int) bool {
		for _, l := range lines[max(0, at-contextLines):min(len(lines), at+contextLines+1)] {
			if l.mark != ' ' {
				return true
			}
		}
		return false
	}
	for start < len(lines) && nearChange(start) {
		start++
	}
	return start
}

func hunk(lines []diffLine) (body string, oldCount, newCount int) {
	var out strings.Builder
	for _, l := range lines {
		if l.mark != '+' {
			oldCount++
		}
		if l.mark != '-' {
			newCount++
		}
		out.WriteString(string(l.mark) + l.line.text)
		switch l.line.eol {
		case "":
			out.WriteString("\n\\ No newline at end of file\n")
		case "\r":
			out.WriteString("\n")
		default:
			out.WriteString(l.line.eol)
		}
	}
	return out.String(), oldCount, newCount
}

// diffLines compares lines by giving each distinct one a rune, past the surrogates.
func diffLines(before, after []line) []diffLine {
	const firstRune = 0x10000
	runes := map[line]rune{}
	encode := func(lines []line) []rune {
		encoded := make([]rune, len(lines))
		for i, l := range lines {
			if runes[l] == 0 {
				runes[l] = firstRune + rune(len(runes))
			}
			encoded[i] = runes[l]
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // Without a deadline the diff is minimal, and always the same.
	var lines []diffLine
	for _, run := range differ.DiffMainRunes(encode(before), encode(after), false) {
		for range utf8.RuneCountInString(run.Text) {
			switch run.Type {
			case diffmatchpatch.DiffEqual:
				lines, before, after = append(lines, diffLine{' ', before[0]}), before[1:], after[1:]
			case diffmatchpatch.DiffDelete:
				lines, before = append(lines, diffLine{'-', before[0]}), before[1:]
			case diffmatchpatch.DiffInsert:
				lines, after = append(lines, diffLine{'+', after[0]}), after[1:]
			}
		}
	}
	return lines
}
