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

// CutLeadingFence splits a line that starts with three or more backticks into those and what follows them.
// Unlike in CommonMark, the line may be indented by any amount, and may hold more backticks.
func CutLeadingFence(line string) (marker, rest string, found bool) {
	line = strings.TrimLeft(line, asciiSpaces)
	if !strings.HasPrefix(line, shortestFence) {
		return "", "", false
	}
	rest = strings.TrimLeft(line, "`")
	return line[:len(line)-len(rest)], rest, true
}

// CutTrailingFence returns the text before the three or more backticks that end a line: "Fix it" for "Fix it ```".
// In CommonMark, a closing fence needs a line of its own.
func CutTrailingFence(line string) (before string, found bool) {
	line = strings.TrimRight(line, asciiSpaces)
	if !strings.HasSuffix(line, shortestFence) {
		return "", false
	}
	return strings.TrimRight(strings.TrimRight(line, "`"), asciiSpaces), true
}

// FindLooseBlock finds the first text that stands between "```language" and the next "```", and the offset of
// its opening backticks. Unlike in CommonMark, either fence may share its line with other text.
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

// MarkerAround returns the shortest fence of backticks that nothing in content can close.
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
