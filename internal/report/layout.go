package report

import (
	"fmt"
	"math"
	"strings"
)

// layout is the parts of a Markdown report, in order. It can be cut to any size, since GitHub limits comments and summaries.
type layout struct {
	heading string
	opening []string
	groups  []*group
	closing []string

	// total counts the report's findings, and inHeading those that the heading tells of in place of the groups.
	total, inHeading int
}

// within returns the Markdown report, shortened if it would exceed options.MaxBytes, as it may for GitHub's limits on
// comments and summaries. A MaxBytes of 0 means no limit.
func (l layout) within(options MarkdownOptions) string {
	findings, _ := markdownFindings(l.groups, options.All, math.MaxInt)
	whole := l.heading + strings.Join(l.opening, "") + findings + strings.Join(l.closing, "")
	if options.MaxBytes == 0 || len(whole) <= options.MaxBytes {
		return whole
	}
	return l.shortened(options)
}

// shortened returns a Markdown report that has been cut to options.MaxBytes. It keeps the heading, those opening and
// closing parts that are short, as many of the worst findings as fit, and a notice that there is more. If not even the
// heading fits, it returns "".
func (l layout) shortened(options MarkdownOptions) string {
	if len(l.heading) > options.MaxBytes {
		return ""
	}
	// Room is reserved for the longer of the notice's two wordings: with findings left out, and without.
	longestNotice := max(len(l.notice(l.total-1, options.Overflow)), len(l.notice(l.total, options.Overflow)))
	room := options.MaxBytes - len(l.heading) - longestNotice
	if room < 0 {
		return l.heading
	}

	opening := shortParts(l.opening, room)
	room -= len(opening)
	closing := shortParts(l.closing, room)
	room -= len(closing)

	findings, shown := markdownFindings(l.groups, options.All, room)
	return l.heading + opening + findings + l.notice(l.inHeading+shown, options.Overflow) + closing
}

// notice is the paragraph that tells of a cut, with how many findings are still shown. overflow says where the rest is.
func (l layout) notice(shown int, overflow string) string {
	sentence := "This report was shortened."
	if shown < l.total {
		sentence = fmt.Sprintf("Showing %d of %d findings, worst first.", shown, l.total)
	}
	return "\n" + strings.TrimSpace(sentence+" "+overflow) + "\n"
}

// shortParts picks the opening or closing parts to keep in a report that has to be shortened, and joins them. A part is
// kept if it takes at most a quarter of the remaining room, in bytes, so that most of the room is left for findings.
func shortParts(parts []string, room int) string {
	var kept strings.Builder
	for _, part := range parts {
		if len(part) <= (room-kept.Len())/4 {
			kept.WriteString(part)
		}
	}
	return kept.String()
}

// markdownFindings renders the groups' causes as Markdown lists, and stops before the first cause that would not fit in
// room bytes. It closes any <details> section (a fold) that it has opened, so the result is valid wherever it stops.
// shown counts the findings that it wrote. With all set, each cause lists all its places.
func markdownFindings(groups []*group, all bool, room int) (markdown string, shown int) {
	var out strings.Builder
	openFold := ""
	for _, g := range groups {
		for i, it := range g.items {
			// A group's heading goes with its first item, so that a cut never leaves it alone.
			piece := it.asListItem(all)
			if i == 0 {
				piece = changeFold(openFold, g.fold) + g.markdownHeading() + piece
			}
			if out.Len()+len(piece)+len(closeDetails) > room {
				return out.String() + changeFold(openFold, ""), shown
			}

			out.WriteString(piece)
			openFold = g.fold
			shown += len(it.Findings)
		}
	}
	return out.String() + changeFold(openFold, ""), shown
}

// changeFold returns the HTML that closes one collapsed <details> section (a fold) and opens the next. from and to are
// their summary lines, and "" means outside any fold. If they are equal, the same fold goes on and nothing is needed.
func changeFold(from, to string) string {
	if from == to {
		return ""
	}

	var html string
	if from != "" {
		html += closeDetails
	}
	if to != "" {
		html += openDetails + to + "</summary>\n"
	}
	return html
}
