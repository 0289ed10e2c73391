package report

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// A fold is GitHub's collapsed section. Its summary follows openDetails.
const (
	openDetails  = "\n<details><summary>"
	closeDetails = "\n</details>\n"
)

// Fold wraps Markdown in a collapsed <details> section with the given summary line. It returns "" for empty Markdown. The
// summary is not escaped, so it must not hold text from a schema or a user.
func Fold(summary, markdown string) string {
	if markdown == "" {
		return ""
	}
	return openDetails + summary + "</summary>\n\n" + markdown + closeDetails
}

// Listed is lines of Markdown as a list under a bold heading, in about maxBytes. In a long list, all but the first few are folded.
func Listed(heading string, lines []string, maxBytes int) string {
	const shown = 3
	if len(lines) == 0 {
		return ""
	}

	heading = "\n**" + heading + "**\n"
	// A fold for one line would take as much room as the line.
	if len(lines) <= shown+1 {
		return heading + Bullets(lines, maxBytes)
	}
	rest := lines[shown:]
	return heading + Bullets(lines[:shown], maxBytes/2) + Fold(fmt.Sprintf("%d more", len(rest)), Bullets(rest, maxBytes/2))
}

// Bullets lists the lines of Markdown that fit in maxBytes, and counts the rest. One long line does not hide those after it.
func Bullets(lines []string, maxBytes int) string {
	const countOfRest = "- And %d more.\n"
	room := maxBytes - 2*len(countOfRest) // That leaves space for a count of any size.

	var list strings.Builder
	leftOut := 0
	for _, line := range lines {
		item := "- " + line + "\n"
		if list.Len()+len(item) <= room {
			list.WriteString(item)
		} else {
			leftOut++
		}
	}

	if leftOut > 0 {
		fmt.Fprintf(&list, countOfRest, leftOut)
	}
	return list.String()
}

// paragraph is a sentence as a paragraph of Markdown, or nothing for none.
func paragraph(sentence text.Rich) string {
	if sentence == "" {
		return ""
	}
	return "\n" + sentence.Markdown() + "\n"
}
