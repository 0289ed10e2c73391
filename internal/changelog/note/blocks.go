package note

import (
	"regexp"
	"strings"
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
	fenceLine  = regexp.MustCompile("^\\s*(`{3,})([^`]*)$")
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

// blockBody takes a block's lines up to its closing fence, passing over the fences of code samples.
func blockBody(lines []string, fence int) (body []string, used int, closed bool) {
	lastBare := -1
	for i := 0; i < len(lines); i++ {
		match := fenceLine.FindStringSubmatch(lines[i])
		if match == nil {
			if fenceAtEnd.MatchString(lines[i]) && strings.Count(lines[i], "```") == 1 {
				return append(lines[:i:i], fenceAtEnd.ReplaceAllString(lines[i], "")), i + 1, true
			}
			continue
		}
		bare := strings.TrimSpace(match[2]) == ""
		switch {
		case len(match[1]) < fence:
			if bare {
				lastBare = i
			}
		case bare && !opensSample(lines, i):
			return lines[:i], i + 1, true
		default:
			if end := nextFence(lines, i); end > 0 {
				i, lastBare = end, end
			}
		}
	}
	if lastBare >= 0 && strings.TrimSpace(strings.Join(lines[lastBare+1:], "")) == "" {
		return lines[:lastBare], lastBare + 1, true
	}
	return lines, len(lines), false
}

// opensSample tells a code sample with no language from the end of the block. Code
// follows it at once, and two more bare fences remain: the sample's end and the block's.
func opensSample(lines []string, at int) bool {
	if at+1 == len(lines) || strings.TrimSpace(lines[at+1]) == "" {
		return false
	}
	for range 2 {
		if at = nextFence(lines, at); at < 0 || strings.Trim(lines[at], "` \t") != "" {
			return false
		}
		// A fence after a blank line starts a sample of the text around the block.
		if strings.TrimSpace(lines[at-1]) == "" {
			return false
		}
	}
	return true
}

func nextFence(lines []string, after int) int {
	for i := after + 1; i < len(lines); i++ {
		if fenceLine.MatchString(lines[i]) {
			return i
		}
	}
	return -1
}

// Fragment is a note as a go-changelog block.
func Fragment(noteType, body string) string {
	fence := "```"
	for strings.Contains(body, fence) {
		fence += "`"
	}
	return fence + "release-note:" + noteType + "\n" + strings.TrimSpace(body) + "\n" + fence + "\n"
}
