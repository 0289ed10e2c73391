package text

import (
	"regexp"
	"strings"
)

// Code is s as a Markdown code span. It is not fit for a table cell: see CodeCell.
func Code(s string) string {
	s = strings.ReplaceAll(Visible(s), "##[", "##\u200b[")
	if s == "" {
		return "` `"
	}
	longest, run := 0, 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	if longest > 0 || s[0] == ' ' && s[len(s)-1] == ' ' {
		s = " " + s + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + s + fence
}

// CodeCell is Code for a table cell, where a pipe ends the cell even inside a code span.
func CodeCell(s string) string {
	return strings.ReplaceAll(Code(s), "|", `\|`)
}

var (
	markdownPunctuation = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
		"&", "&amp;", "<", "&lt;", ">", "&gt;",
		// A zero-width space stops mentions, issue references and autolinks; a backslash does not.
		"@", "@&#8203;", "#", `\#&#8203;`, "://", ":&#8203;//", "::", ":&#8203;:",
	)
	markdownAutolink   = regexp.MustCompile(`(?i)\b(?:(www)(\.\w)|(gh)(-\d))`)
	markdownBlockStart = regexp.MustCompile(`^(\d*)([-+=.)])`)
)

// Markdown is s as literal text on one line of Markdown, table cells included.
func Markdown(s string) string {
	return escapeBlockStart(inlineMarkdown(strings.TrimSpace(Visible(s))))
}

// escapeBlockStart keeps a line from opening a list or underlining a heading, as one that begins with "-" or "1." would.
func escapeBlockStart(line string) string { return markdownBlockStart.ReplaceAllString(line, `$1\$2`) }

// inlineMarkdown escapes text that does not begin a line.
func inlineMarkdown(s string) string {
	return markdownAutolink.ReplaceAllString(markdownPunctuation.Replace(s), "$1$3&#8203;$2$4")
}

// Fenced is s as a fenced code block that nothing in s can close.
func Fenced(language, s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + language + "\n" + Lines(strings.TrimRight(s, "\n")) + "\n" + fence + "\n"
}
