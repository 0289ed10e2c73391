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

// within writes the whole report if that fits in the options' MaxBytes, and otherwise a shortened one.
func (l layout) within(options MarkdownOptions) string {
	findings, _ := markdownFindings(l.groups, options.All, math.MaxInt)
	whole := l.heading + strings.Join(l.opening, "") + findings + strings.Join(l.closing, "")
	if options.MaxBytes == 0 || len(whole) <= options.MaxBytes {
		return whole
	}
	return l.shortened(options)
}

// shortened writes the heading, the short ones among the other parts, the worst findings, and a notice that there is more.
func (l layout) shortened(options MarkdownOptions) string {
	if len(l.heading) > options.MaxBytes {
		return ""
	}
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

// shortParts joins those parts that each take no more than a quarter of the room that is left, so that none crowds out the findings.
func shortParts(parts []string, room int) string {
	var kept strings.Builder
	for _, part := range parts {
		if len(part) <= (room-kept.Len())/4 {
			kept.WriteString(part)
		}
	}
	return kept.String()
}

// markdownFindings writes the groups' items, each whole, until the next would not fit in room bytes.
// It closes any fold that it has opened, and counts the findings that it wrote.
func markdownFindings(groups []*group, all bool, room int) (markdown string, shown int) {
	var out strings.Builder
	openFold := ""
	for _, g := range groups {
		for i, it := range g.items {
			// A group's heading goes with its first item, so that a cut never leaves it alone.
			piece := "- " + strings.Join(it.inMarkdown(all), "\n  - ") + "\n"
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

// changeFold is the HTML that leads from one fold to another, each known by its summary. "" stands for none.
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
