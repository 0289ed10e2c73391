package edit

import (
	"cmp"
	"regexp"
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

// Combine makes two sides' edits of base, and fails where it would have to choose between them. Unlike
// git's merge it takes edits of neighbouring lines, such as a new entry below one that was reworded.
func Combine(base, first, second *File) (combined *File, ok bool) {
	byFirst, bySecond := changesFrom(base, first), changesFrom(base, second)
	if base.orphans(byFirst, bySecond) || base.orphans(bySecond, byFirst) {
		return nil, false
	}
	changes := slices.Concat(byFirst, bySecond)
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	combined = &File{eol: first.eol, bom: first.bom, encoding: first.encoding}
	at := 0
	for i := 0; i < len(changes); i++ {
		c := changes[i]
		if i+1 < len(changes) && changes[i+1].from == c.from && changes[i+1].to == c.to {
			i++
			if c.lines, ok = c.alongside(changes[i]); !ok {
				return nil, false
			}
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

// alongside is what two changes of one place come to.
func (c change) alongside(other change) (lines []line, ok bool) {
	marks := map[byte]bool{}
	shareText := false
	for _, l := range diffLines(c.lines, other.lines) {
		marks[l.mark], shareText = true, shareText || l.mark == ' ' && !l.line.blank()
	}
	switch {
	case c.from != c.to:
		return c.lines, slices.Equal(c.lines, other.lines)
	case !marks['+']:
		return c.lines, true
	case !marks['-']:
		return other.lines, true
	case c.lines[0].blank() && !other.lines[0].blank():
		// The other goes on with the list above, which the blank line ends.
		return slices.Concat(other.lines, c.lines), !shareText
	}
	return slices.Concat(c.lines, other.lines), !shareText
}

var inList = regexp.MustCompile(`^(\s|[-*+] |$)`)

// heads reports whether a line can head a list: a heading, or a label such as "BUG FIXES:".
func (l line) heads() bool { return !inList.MatchString(l.text) }

// orphans reports whether one side adds entries under a heading that the other takes away.
func (f *File) orphans(adding, removing []change) bool {
	return slices.ContainsFunc(adding, func(added change) bool {
		if first := slices.IndexFunc(added.lines, func(l line) bool { return !l.blank() }); first < 0 || added.lines[first].heads() {
			return false
		}
		heading := added.from - 1
		for heading >= 0 && !f.lines[heading].heads() {
			heading--
		}
		return slices.ContainsFunc(removing, func(c change) bool {
			return c.from <= heading && heading < c.to && !slices.ContainsFunc(c.lines, line.heads)
		})
	})
}
