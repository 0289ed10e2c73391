package edit

import (
	"cmp"
	"regexp"
	"slices"
)

// change puts lines in place of a file's lines [from, to). Where the two are equal, it only inserts.
type change struct {
	from, to int
	lines    []line
}

func (c change) isInsertion() bool { return c.from == c.to }

// changesBetween lists the changes that turn base into edited, in order. Each is one run of differing lines.
func changesBetween(base, edited *File) []change {
	var changes []change
	baseIndex := 0
	inChange := false
	for _, l := range diffLines(base.lines, edited.lines) {
		if l.mark == ' ' {
			baseIndex++
			inChange = false
			continue
		}

		if !inChange {
			changes = append(changes, change{from: baseIndex, to: baseIndex})
			inChange = true
		}
		current := &changes[len(changes)-1]
		if l.mark == '+' {
			current.lines = append(current.lines, l.line)
		} else {
			baseIndex++
			current.to = baseIndex
		}
	}
	return changes
}

// Combine makes a three-way merge of two sides' edits of base, and fails where it would have to choose between them.
// Unlike git's merge it takes edits of neighbouring lines, such as a new entry below one that was reworded.
func Combine(base, first, second *File) (combined *File, ok bool) {
	byFirst := changesBetween(base, first)
	bySecond := changesBetween(base, second)
	if base.addsUnderRemovedHeading(byFirst, bySecond) || base.addsUnderRemovedHeading(bySecond, byFirst) {
		return nil, false
	}

	changes, ok := interleaveChanges(byFirst, bySecond)
	if !ok {
		return nil, false
	}
	lines, ok := applyChanges(base.lines, changes)
	if !ok {
		return nil, false
	}

	// A line that ended its side's file without a line end may no longer be the last.
	for i := range len(lines) - 1 {
		if lines[i].eol == "" {
			lines[i].eol = first.eol
		}
	}
	return &File{lines: lines, eol: first.eol, bom: first.bom, encoding: first.encoding}, true
}

// interleaveChanges puts two sides' changes of one file into the order of its lines.
// Where both change exactly the same place, it makes one change of the two, and fails if they conflict.
func interleaveChanges(byFirst, bySecond []change) (changes []change, ok bool) {
	all := slices.Concat(byFirst, bySecond)
	slices.SortStableFunc(all, func(a, b change) int { return cmp.Or(a.from-b.from, a.to-b.to) })

	for _, c := range all {
		last := len(changes) - 1
		isSamePlace := last >= 0 && changes[last].from == c.from && changes[last].to == c.to
		if !isSamePlace {
			changes = append(changes, c)
			continue
		}
		changes[last].lines, ok = combineAtOnePlace(changes[last], c)
		if !ok {
			return nil, false
		}
	}
	return changes, true
}

// applyChanges returns the lines of base with some changes, which are in order. It fails if two of them replace
// the same line. An insertion among lines that another change replaces goes after the replacement.
func applyChanges(base []line, changes []change) (lines []line, ok bool) {
	usedUpTo := 0
	for _, c := range changes {
		if c.from < usedUpTo && !c.isInsertion() {
			return nil, false
		}
		if c.from > usedUpTo {
			lines = append(lines, base[usedUpTo:c.from]...)
		}
		lines = append(lines, c.lines...)
		usedUpTo = max(usedUpTo, c.to)
	}
	return append(lines, base[usedUpTo:]...), true
}

// combineAtOnePlace returns the lines for a place that both sides have changed. Two replacements have to be the same.
// Of two insertions, one that holds all of the other's lines stands for both. Otherwise both are kept,
// unless they share some text, such as a new heading, which would then appear twice.
func combineAtOnePlace(first, second change) (lines []line, ok bool) {
	if !first.isInsertion() {
		return first.lines, slices.Equal(first.lines, second.lines)
	}

	diff := diffLines(first.lines, second.lines)
	firstHasMore := slices.ContainsFunc(diff, func(l diffLine) bool { return l.mark == '-' })
	secondHasMore := slices.ContainsFunc(diff, func(l diffLine) bool { return l.mark == '+' })
	shareText := slices.ContainsFunc(diff, func(l diffLine) bool { return l.mark == ' ' && !l.line.blank() })
	switch {
	case !secondHasMore:
		return first.lines, true
	case !firstHasMore:
		return second.lines, true
	case shareText:
		return nil, false
	case first.lines[0].blank() && !second.lines[0].blank():
		// The second goes on with the list above, which the first one's blank line ends.
		return slices.Concat(second.lines, first.lines), true
	default:
		return slices.Concat(first.lines, second.lines), true
	}
}

// partOfList matches a line that can be part of a list: an item's first line, an indented line or an empty one.
var partOfList = regexp.MustCompile(`^(\s|[-*+] |$)`)

// mayBeHeading reports whether a line stands at the margin and is no list item. Without parsing the file,
// that is the test for a line that can head a list: a heading, or a label such as "BUG FIXES:".
func (l line) mayBeHeading() bool { return !partOfList.MatchString(l.text) }

// addsUnderRemovedHeading reports whether one side's changes of the file add entries under a heading
// that the other side's take away. Combined, those entries would end up under the wrong heading.
func (f *File) addsUnderRemovedHeading(adding, removing []change) bool {
	for _, added := range adding {
		firstText, hasText := firstNonBlank(added.lines)
		if !hasText || firstText.mayBeHeading() {
			continue // It adds no entries, or brings its own heading.
		}

		headingAt := added.from - 1
		for headingAt >= 0 && !f.lines[headingAt].mayBeHeading() {
			headingAt--
		}
		for _, c := range removing {
			replacesHeading := c.from <= headingAt && headingAt < c.to
			if replacesHeading && !slices.ContainsFunc(c.lines, line.mayBeHeading) {
				return true
			}
		}
	}
	return false
}
