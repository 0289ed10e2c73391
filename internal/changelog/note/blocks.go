package note

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
)

// Block is a fenced release-note block.
type Block struct {
	Type, Body string
	Line       int
	// Unclosed says that the block ran into the next one, or to the end of the text.
	Unclosed bool
}

var (
	blockStart = regexp.MustCompile("(?i)^\\s*(`{3,})\\s*release-?notes?(?:\\s*:(.*))?\\s*$")
	fenceAtEnd = regexp.MustCompile("\\s*`{3,}\\s*$")
)

// Blocks finds the release-note blocks in a text, and the numbers of the other lines that are not blank.
func Blocks(content string) (blocks []Block, stray []int) {
	lines := splitLines(content)
	for i := 0; i < len(lines); i++ {
		match := blockStart.FindStringSubmatch(lines[i])
		if match == nil {
			if strings.TrimSpace(lines[i]) != "" {
				stray = append(stray, i+1)
			}
			continue
		}
		block := Block{Type: strings.Trim(match[2], ": \t`"), Line: i + 1}
		if !fenceAtEnd.MatchString(match[2]) {
			end := i + 1
			for end < len(lines) && !blockStart.MatchString(lines[end]) {
				end++
			}
			body, used, closed := blockBody(lines[i+1:end], len(match[1]))
			block.Body, block.Unclosed = strings.TrimSpace(strings.Join(body, "\n")), !closed
			i += used
		}
		blocks = append(blocks, block)
	}
	return blocks, stray
}

// blockBody takes a block's lines up to its closing fence. Unlike in Markdown, a code sample in it
// may have a fence as long as its own, and its own may end a line of text.
func blockBody(lines []string, fence int) (body []string, used int, closed bool) {
	// Read by themselves, the lines have the block's closing fence for the opening of a sample.
	source := strings.Join(lines, "\n")
	fences, end := markdown.Fences(source), len(lines)
	for i, f := range fences {
		if f.Info == "" && f.Marker[0] == '`' && (!f.Closed || len(f.Marker) >= fence && !isSample(lines, f, fences[i+1:])) {
			end = f.Start
			break
		}
	}
	for i, line := range lines[:end] {
		inSample := slices.ContainsFunc(fences, func(f markdown.Fence) bool { return f.Start <= i && i < f.End })
		if !inSample && fenceAtEnd.MatchString(line) && strings.Count(line, "```") == 1 {
			return append(lines[:i:i], fenceAtEnd.ReplaceAllString(line, "")), i + 1, true
		}
	}
	if end < len(lines) {
		return lines[:end], end + 1, true
	}
	// One fence may have to close both a sample and the block.
	if last := len(fences) - 1; last >= 0 && fences[last].Closed && strings.TrimSpace(strings.Join(lines[fences[last].End:], "")) == "" {
		return lines[:fences[last].End-1], fences[last].End, true
	}
	return lines, len(lines), false
}

// isSample tells a code sample with no language from the end of the block: code fills it, and a fence is left to close the block.
func isSample(lines []string, f markdown.Fence, later []markdown.Fence) bool {
	hasText := func(line int) bool { return strings.TrimSpace(lines[line]) != "" }
	return hasText(f.Start+1) && hasText(f.End-2) && slices.ContainsFunc(later, func(next markdown.Fence) bool { return next.Info == "" && hasText(next.Start-1) })
}

// withoutExamples takes out the blocks that a text only shows, in a code sample.
func withoutExamples(source string) string {
	lines, inCode, fences := splitLines(source), markdown.CodeLines(source), markdown.Fences(source)
	for i, line := range lines {
		match := blockStart.FindStringSubmatch(line)
		if match == nil || !inCode[i] {
			continue
		}
		at := slices.IndexFunc(fences, func(f markdown.Fence) bool { return f.Start <= i && i < f.End })
		// A bare fence like the block's own is the end of an earlier block that held a sample.
		if at < 0 || !blockStart.MatchString(lines[fences[at].Start]) && fences[at].Start != i && (fences[at].Info != "" || fences[at].Marker != match[1]) {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

// Fragment is a note as a go-changelog block.
func Fragment(noteType, body string) string {
	fence := "```"
	for strings.Contains(body, fence) {
		fence += "`"
	}
	return fence + "release-note:" + noteType + "\n" + strings.TrimSpace(body) + "\n" + fence + "\n"
}
