package markdown

import (
	"slices"
	"strings"
)

// This file finds fences by their backticks alone. Tools such as go-changelog do not parse Markdown,
// so they accept fences where CommonMark has none, and whoever reads their blocks has to do the same.
// Everyone else should call Fences.

const (
	// shortestFence is the least run of backticks that opens or closes a code block.
	shortestFence = "```"
	asciiSpaces   = " \t\n\f\r"
)

// CountBacktickFences counts the runs of three backticks in a text, wherever they stand.
// A text with none has no code block in backticks, which is far cheaper to learn this way than by parsing.
func CountBacktickFences(source string) int { return strings.Count(source, shortestFence) }

// CutLeadingFence splits a line such as "```release-note:bug" into its three or more backticks and the rest. It reads
// fences as loosely as tools such as go-changelog do: unlike in CommonMark, the line may be indented by any amount, and
// may hold more backticks.
func CutLeadingFence(line string) (marker, rest string, found bool) {
	line = strings.TrimLeft(line, asciiSpaces)
	if !strings.HasPrefix(line, shortestFence) {
		return "", "", false
	}
	rest = strings.TrimLeft(line, "`")
	return line[:len(line)-len(rest)], rest, true
}

// CutTrailingFence returns the text before the three or more backticks that end a line: "Fix it" for "Fix it ```".
// CommonMark wants a closing fence on a line of its own, but release notes that were written for other tools may end
// like this.
func CutTrailingFence(line string) (before string, found bool) {
	line = strings.TrimRight(line, asciiSpaces)
	if !strings.HasSuffix(line, shortestFence) {
		return "", false
	}
	return strings.TrimRight(strings.TrimRight(line, "`"), asciiSpaces), true
}

// FindLooseBlock returns the text between the first "```language" and the next "```", and the offset of its opening
// backticks. It reads blocks that were written for tools which do not parse Markdown, so either fence may share its
// line with other text.
func FindLooseBlock(source, language string) (content string, offset int, found bool) {
	opener := shortestFence + language
	rest := source
	for {
		_, after, hasOpener := strings.Cut(rest, opener)
		if !hasOpener || after == "" {
			return "", 0, false
		}
		if strings.IndexByte(asciiSpaces, after[0]) < 0 {
			// The language is only the start of a longer word.
			rest = after
			continue
		}

		content, _, found = strings.Cut(after[1:], shortestFence)
		if !found {
			return "", 0, false
		}
		return content, len(source) - len(after) - len(opener), true
	}
}

// MarkerAround returns the backticks with which to fence content as a code block: three, or more if content itself
// holds a run that would close the block early.
func MarkerAround(content string) string {
	marker := shortestFence
	for strings.Contains(content, marker) {
		marker += "`"
	}
	return marker
}

// FenceAt finds the code block that holds a line, which may be one of the block's own fences.
func FenceAt(fences []Fence, line int) (Fence, bool) {
	index := slices.IndexFunc(fences, func(f Fence) bool { return f.Start <= line && line < f.End })
	if index < 0 {
		return Fence{}, false
	}
	return fences[index], true
}
