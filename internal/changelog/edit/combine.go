package edit

import (
	"cmp"
	"slices"
	"strings"
)

// change puts lines in place of a file's lines [from, to). Where the two are equal, it only inserts.
type change struct {
	from, to int
	lines    []line
}

// isInsertion reports whether a change only adds lines: the range of lines that it replaces is empty.
func (c change) isInsertion() bool { return c.from == c.to }

// changesBetween lists the changes that turn base into edited, in order, for a three-way merge. Each replaces one run
// of base's lines. In the diff, ' ' marks a line that was kept, '+' an added one and '-' a deleted one.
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

// Combine makes a three-way merge of two edited versions of base, such as relbot's new changelog and the one that
// people edited in the release pull request. ok is false if they conflict. Unlike git's merge, it accepts edits of
// neighbouring lines, such as a new entry below one that was reworded.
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

// interleaveChanges is a step of a three-way merge: it sorts the changes that two edited versions made to one file by
// line. Two changes of exactly the same lines are combined into one, and ok is false if they conflict.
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
		changes[last].lines, ok = combineAtSameLines(changes[last], c)
		if !ok {
			return nil, false
		}
	}
	return changes, true
}

// applyChanges returns the lines of base with the changes of a three-way merge applied, which must be sorted by line.
// ok is false if two of them replace the same line, which is a conflict. An insertion among lines that another change
// replaces goes after the replacement.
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

// combineAtSameLines merges two changes that both versions in a three-way merge made at the same lines, and ok is false
// if they conflict. Two replacements have to be identical. If one of two insertions has all of the other's lines, it is
// taken alone. Otherwise both are kept, unless they share some text, such as a new heading, which would then appear
// twice.
func combineAtSameLines(first, second change) (lines []line, ok bool) {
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
		// The second continues the list above, so it must come before the first one's blank line, which ends that list.
		return slices.Concat(second.lines, first.lines), true
	default:
		return slices.Concat(first.lines, second.lines), true
	}
}

// MayBeHeading reports whether a line is neither empty, indented nor a list item. It is a rough test, which needs no
// parsing, for a line that is not part of an entry, such as a heading or a label like "BUG FIXES:".
func MayBeHeading(line string) bool {
	opensLine := func(start string) bool { return strings.HasPrefix(line, start) }
	return line != "" && !slices.ContainsFunc([]string{" ", "\t", "- ", "* ", "+ "}, opensLine)
}

func (l line) mayBeHeading() bool { return MayBeHeading(l.text) }

// addsUnderRemovedHeading reports whether, in a three-way merge of f, the changes of one version (adding) put entries
// under a heading that those of the other (removing) delete. That is a conflict, since the entries would end up under
// the wrong heading.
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
