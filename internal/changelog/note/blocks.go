package note

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
)

// Block is a fenced release-note block, as go-changelog writes it:
//
//	```release-note:bug
//	Fix a crash
//	```
type Block struct {
	Type, Body string
	// Line is that of the opening fence, counted from 1.
	Line int
	// Unclosed says that the block ran into the next one, or to the end of the text.
	Unclosed bool
}

// blockOpener is the line that opens a release-note block.
type blockOpener struct {
	// marker is the fence's backticks.
	marker   string
	noteType string
	// closesItself says that the closing fence is on the same line, as in ```release-note:none```.
	closesItself bool
}

// releaseNoteInfo matches what follows a block's opening backticks, such as "release-note:bug",
// "release-notes" or "releasenote: Bug", and captures all that follows the colon.
var releaseNoteInfo = lazyregexp.New(`(?i)^\s*release-?notes?(?:\s*:(.*))?\s*$`)

// parseBlockOpener reads a line such as "```release-note:bug". It reports false for one that opens no such block.
func parseBlockOpener(line string) (blockOpener, bool) {
	marker, info, isFence := markdown.CutLeadingFence(line)
	if !isFence {
		return blockOpener{}, false
	}
	match := releaseNoteInfo.FindStringSubmatch(info)
	if match == nil {
		return blockOpener{}, false
	}

	afterColon := match[1]
	_, closesItself := markdown.CutTrailingFence(afterColon)
	return blockOpener{marker: marker, noteType: strings.Trim(afterColon, ": \t`"), closesItself: closesItself}, true
}

// opensBlock reports whether a line opens a release-note block.
func opensBlock(line string) bool {
	_, opens := parseBlockOpener(line)
	return opens
}

// Blocks finds the release-note blocks in a fragment or a pull request's description. stray holds the line numbers,
// counted from 1, of the non-blank lines outside any block, so that callers can warn of text that would be lost.
//
// go-changelog, whose format this is, does not parse Markdown, so real fragments have blocks that are not valid
// Markdown. To read those too, a line such as "```release-note:bug" opens a block wherever it stands, and ends one that
// was left open.
func Blocks(content string) (blocks []Block, stray []int) {
	lines := splitLines(content)
	for i := 0; i < len(lines); i++ {
		opener, opens := parseBlockOpener(lines[i])
		if !opens {
			if !isBlank(lines[i]) {
				stray = append(stray, i+1)
			}
			continue
		}

		block := Block{Type: opener.noteType, Line: i + 1}
		if !opener.closesItself {
			body := readBlockBody(upToNextBlock(lines[i+1:]), opener)
			block.Body = strings.TrimSpace(strings.Join(body.lines, "\n"))
			block.Unclosed = !body.closed
			i += body.consumed
		}
		blocks = append(blocks, block)
	}
	return blocks, stray
}

// isBlank reports whether a line is empty or holds only white space.
func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// upToNextBlock returns the lines above the first that opens a release-note block, or all of them if none does. It keeps
// a block that lacks its closing fence from swallowing the next one.
func upToNextBlock(lines []string) []string {
	next := slices.IndexFunc(lines, opensBlock)
	if next < 0 {
		return lines
	}
	return lines[:next]
}

// blockBody is what a release-note block holds.
type blockBody struct {
	lines []string
	// consumed counts the lines that belong to the block after its opening fence, with the closing fence.
	consumed int
	closed   bool
}

// readBlockBody reads the content of a release-note block, given the lines after its opening fence. It also returns how
// many lines the block takes, and whether it is closed. It accepts two things that Markdown does not, because real
// fragments have them: a code sample whose fence is as long as the block's own, and a closing fence at the end of a line
// of text.
func readBlockBody(lines []string, opener blockOpener) blockBody {
	fences := markdown.Fences(strings.Join(lines, "\n"))
	end := closingFenceLine(lines, fences, opener)

	// A fence at the end of a line of text closes the block earlier: "Fix it ```".
	for i, line := range lines[:end] {
		lastText, endsInFence := markdown.CutTrailingFence(line)
		_, inSample := markdown.FenceAt(fences, i)
		if endsInFence && !inSample && markdown.CountBacktickFences(line) == 1 {
			return blockBody{lines: slices.Concat(lines[:i], []string{lastText}), consumed: i + 1, closed: true}
		}
	}
	if end < len(lines) {
		return blockBody{lines: lines[:end], consumed: end + 1, closed: true}
	}

	// If the block ends in a code sample, one fence may have to close both.
	if len(fences) > 0 {
		sample := fences[len(fences)-1]
		if sample.Closed && lists.All(lines[sample.End:], isBlank) {
			return blockBody{lines: lines[:sample.End-1], consumed: sample.End, closed: true}
		}
	}
	return blockBody{lines: lines, consumed: len(lines)}
}

// closingFenceLine returns the index of the line of backticks that closes a release-note block, or len(lines) if there
// is none. lines are those after the block's opening fence, and fences are the code blocks that a Markdown parser finds
// in them.
//
// The parser has not seen the opening fence, so it takes the closing one for the start of a code block with no language.
// The answer is therefore the start of the first such code block that is not a real code sample inside the note.
func closingFenceLine(lines []string, fences []markdown.Fence, opener blockOpener) int {
	for i, fence := range fences {
		isBareBackticks := fence.Info == "" && fence.Marker[0] == '`'
		if !isBareBackticks {
			continue
		}
		if !fence.Closed {
			return fence.Start
		}
		if len(fence.Marker) >= len(opener.marker) && !isCodeSample(lines, fence, fences[i+1:]) {
			return fence.Start
		}
	}
	return len(lines)
}

// isCodeSample guesses whether a fenced code block with no language is a code sample inside a release note. The
// alternative is that its first fence really closes the release-note block. It counts as a sample if its first and last
// lines are not blank, and if one of the later fences could close the release-note block instead: one with no language,
// directly below some text.
func isCodeSample(lines []string, fence markdown.Fence, later []markdown.Fence) bool {
	// Start is the line of the opening fence, and End the line after the closing one.
	firstInside, lastInside := lines[fence.Start+1], lines[fence.End-2]
	if isBlank(firstInside) || isBlank(lastInside) {
		return false
	}
	return slices.ContainsFunc(later, func(next markdown.Fence) bool {
		return next.Info == "" && !isBlank(lines[next.Start-1])
	})
}

// withoutExampleBlocks blanks the opening line of each release-note block that a text only shows inside
// a code sample, as a pull request template does to explain the format. Such a block then gives no note.
func withoutExampleBlocks(source string) string {
	lines := splitLines(source)
	inCode := markdown.CodeLines(source)
	fences := markdown.Fences(source)

	for i, line := range lines {
		opener, opens := parseBlockOpener(line)
		if opens && inCode[i] && isExampleBlock(lines, fences, i, opener) {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

// isExampleBlock reports whether the release-note block that opens at lines[index] is only an example, shown inside
// other code as in a pull request template. An example must not become a note. The caller has found that Markdown treats
// the line as code, and fences are the text's fenced code blocks.
//
// The block is real if the enclosing fence is its own, is an earlier release-note block that was left open, or is an
// earlier block's closing fence that Markdown mistook for an opening one.
func isExampleBlock(lines []string, fences []markdown.Fence, index int, opener blockOpener) bool {
	around, isFenced := markdown.FenceAt(fences, index)
	if !isFenced {
		return true // It is in indented code, or in a code span.
	}
	if around.Start == index || opensBlock(lines[around.Start]) {
		return false
	}

	// A bare fence like the block's own opens nothing: it is the end of an earlier block that held a sample.
	endsEarlierBlock := around.Info == "" && around.Marker == opener.marker
	return !endsEarlierBlock
}

// Fragment writes a note as a go-changelog block, with a fence that nothing in the body can close.
func Fragment(noteType, body string) string {
	fence := markdown.MarkerAround(body)
	return fence + "release-note:" + noteType + "\n" + strings.TrimSpace(body) + "\n" + fence + "\n"
}
