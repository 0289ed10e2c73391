package text

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Code is s as a Markdown code span. It is not fit for a table cell: see CodeCell.
func Code(s string) string {
	// The Actions runner obeys "##[" anywhere in a log, so a zero-width space goes into it.
	s = strings.ReplaceAll(Visible(s), "##[", "##\u200b[")
	if s == "" {
		return "` `"
	}

	// Markdown takes one space off each end of a span that has both, which lets the code begin or end with a backtick.
	backticks := longestRunOfBackticks(s)
	if backticks > 0 || strings.HasPrefix(s, " ") && strings.HasSuffix(s, " ") {
		s = " " + s + " "
	}
	delimiter := strings.Repeat("`", backticks+1)
	return delimiter + s + delimiter
}

// longestRunOfBackticks returns the length of the longest run of backticks in s. A code span or fence around s needs a
// longer one.
func longestRunOfBackticks(s string) int {
	longest, run := 0, 0
	for i := range len(s) {
		if s[i] == '`' {
			run++
		} else {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// CodeCell is Code for a table cell, where a pipe ends the cell even inside a code span.
func CodeCell(s string) string {
	return strings.ReplaceAll(Code(s), "|", `\|`)
}

// MarkdownTable writes a Markdown table. Each of lines has the cells of one row, which are Markdown already, and the
// first has the headings. alignments is the row that goes under the headings, with "---" or ":-:", say, for each
// column.
func MarkdownTable(lines [][]string, alignments []string) string {
	rows := slices.Insert(slices.Clone(lines), 1, alignments)

	var table strings.Builder
	for _, cells := range rows {
		table.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	}
	return table.String()
}

var (
	markdownPunctuation = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
		"&", "&amp;", "<", "&lt;", ">", "&gt;",
		// A zero-width space stops mentions, issue references and autolinks; a backslash does not.
		"@", "@&#8203;", "#", `\#&#8203;`, "://", ":&#8203;//", "::", ":&#8203;:",
	)
	markdownAutolink = lazyregexp.New(`(?i)\b(?:(www)(\.\w)|(gh)(-\d))`)
	// A # that ends a word, as in C#, means nothing to Markdown, and reads better in a changelog without its escape.
	escapedSharp       = lazyregexp.New(`(\pL)\\#&#8203;([ ,.]|$)`)
	markdownBlockStart = lazyregexp.New(`^(\d*)([-+=.)])`)
)

// Markdown escapes s so that it renders literally, on one line of Markdown or in a table cell.
func Markdown(s string) string {
	return escapeBlockStart(inlineMarkdown(strings.TrimSpace(Visible(s))))
}

// escapeBlockStart keeps a line from opening a list or underlining a heading, as one that begins with "-" or "1." would.
func escapeBlockStart(line string) string { return markdownBlockStart.ReplaceAllString(line, `$1\$2`) }

// inlineMarkdown escapes text that does not begin a line, so that it makes no emphasis, link, mention or HTML.
func inlineMarkdown(s string) string {
	escaped := markdownAutolink.ReplaceAllString(markdownPunctuation.Replace(s), "$1$3&#8203;$2$4")
	if !strings.Contains(s, "#") {
		return escaped
	}
	return escapedSharp.ReplaceAllString(escaped, "$1#$2")
}

// Fenced is s as a fenced code block that nothing in s can close.
func Fenced(language, s string) string {
	fence := strings.Repeat("`", max(3, longestRunOfBackticks(s)+1))
	return fence + language + "\n" + Lines(strings.TrimRight(s, "\n")) + "\n" + fence + "\n"
}
