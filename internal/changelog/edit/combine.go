package edit

import (
	"cmp"
	"slices"
)

// change puts lines in place of a file's lines from one index up to another. Where the two are equal, it only inserts.
type change struct {
	from, to int
	lines    []line
}

func changesFrom(base, other *File) (changes []change) {
	at, open := 0, false
	for _, l := range diffLines(base.lines, other.lines) {
		if l.mark != ' ' && !open {
			changes = append(changes, change{from: at, to: at})
		}
		switch open = l.mark != ' '; l.mark {
		case '+':
			changes[len(changes)-1].lines = append(changes[len(changes)-1].lines, l.line)
		case '-':
			changes[len(changes)-1].to++
			at++
		default:
			at++
		}
	}
	return changes
}

// Combine makes both sides' edits of base, and fails if they rewrite one line differently. Unlike git's
// merge it takes edits of neighbouring lines, such as a new entry below one that was reworded.
func Combine(base, ours, theirs *File) (combined *File, ok bool) {
	changes := slices.Concat(changesFrom(base, ours), changesFrom(base, theirs))
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	combined = &File{eol: ours.eol, bom: ours.bom, encoding: ours.encoding}
	at := 0
	for i := 0; i < len(changes); i++ {
		c := changes[i]
		if i+1 < len(changes) && changes[i+1].from == c.from && changes[i+1].to == c.to && (c.from == c.to || slices.Equal(c.lines, changes[i+1].lines)) {
			i++
			c.lines = union(c.lines, changes[i].lines)
		}
		if c.from < at && c.to > c.from {
			return nil, false
		}
		combined.lines = slices.Concat(combined.lines, base.lines[at:max(at, c.from)], c.lines)
		at = max(at, c.to)
	}
	combined.lines = append(combined.lines, base.lines[at:]...)
	for i := range len(combined.lines) - 1 {
		combined.lines[i].eol = cmp.Or(combined.lines[i].eol, combined.eol)
	}
	return combined, true
}

// union has the lines of both, and those that they share once.
func union(ours, theirs []line) (lines []line) {
	for _, l := range diffLines(ours, theirs) {
		lines = append(lines, l.line)
	}
	return lines
}
