package tffix

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// New text is put together as if it began in the first column. It is indented as a whole when it is put in its place.

// lineStart returns the offset at which the line with a byte begins.
func (e *editor) lineStart(offset int) int {
	return bytes.LastIndexByte(e.file.Data[:offset], '\n') + 1
}

// lineEnd returns the offset at which the line with a byte ends, before its line break.
func (e *editor) lineEnd(offset int) int {
	length := bytes.IndexAny(e.file.Data[offset:], "\r\n")
	if length < 0 {
		return len(e.file.Data)
	}
	return offset + length
}

// indentationAt returns the leading spaces and tabs of the line that holds the byte at offset.
func (e *editor) indentationAt(offset int) string {
	line := e.file.Data[e.lineStart(offset):offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// textToMove returns the edited text of a span that is to move elsewhere. It makes the given edits, and also those of
// e.referenceEdits that lie in the span, such as the rename of a field that the code reads. It takes the indentation of
// the span's first line off the others, so that replaceIndented can indent them for their new place.
func (e *editor) textToMove(s span, edits []edit) string {
	return reindent(e.copy(s, edits), e.indentationAt(s.start), "")
}

// replaceIndented returns the edit that replaces a span by new text, indented like the line on which the span begins.
func (e *editor) replaceIndented(s span, text string) edit {
	return edit{s, reindent(text, "", e.indentationAt(s.start))}
}

// replaceFormatted returns the edit that replaces a span by whole attributes or blocks, indented like the span's first
// line. If the file is laid out as "terraform fmt" would have it, the new text is formatted so too.
func (e *editor) replaceFormatted(s span, text string) edit {
	if e.isFormatted() {
		text = strings.TrimSuffix(string(hclwrite.Format([]byte(text+e.newline))), e.newline)
	}
	return e.replaceIndented(s, text)
}

// replaceWithBlocks returns the edit that replaces an attribute's span by the text of blocks. If the attribute starts
// its line, the blocks take its place, formatted like the file. A block on one line, such as "retry { rule = { … } }",
// can hold no blocks. So there the edit also breaks the line after "retry {" and before the last "}".
func (e *editor) replaceWithBlocks(s span, blocks string) edit {
	before := strings.TrimRight(e.source(span{e.lineStart(s.start), s.start}), " \t")
	if !strings.Contains(before, "{") {
		return e.replaceFormatted(s, blocks)
	}

	withSpaces := span{e.lineStart(s.start) + len(before), e.skipSpaces(s.end)}
	// The outer braces are in the file already, so this only indents the blocks and adds a line break on each side.
	onOwnLines := e.enclose("", []string{blocks}, "")
	return e.replaceIndented(withSpaces, onOwnLines)
}

// enclose puts some parts between an opening and a closing line, each indented on a line of its own.
func (e *editor) enclose(opening string, parts []string, closing string) string {
	lines := []string{opening}
	for _, part := range parts {
		if part != "" {
			part = e.level + reindent(part, "", e.level)
		}
		lines = append(lines, part)
	}
	return strings.Join(append(lines, closing), e.newline)
}

// reindent replaces one indentation by another at the start of each line of some code but the first. It leaves empty
// lines alone, and those of heredocs and block comments, whose spaces are a part of their text.
func reindent(code, from, to string) string {
	if from == to || !strings.Contains(code, "\n") {
		return code
	}

	tokens, _ := hclsyntax.LexConfig([]byte(code), "", hcl.InitialPos) // It is made of tokens that have been parsed.
	var result strings.Builder
	done, heredocs := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOHeredoc:
			heredocs++
		case hclsyntax.TokenCHeredoc:
			heredocs--
		}

		next := token.Range.End.Byte
		isBeforeText := next < len(code) && code[next] != '\n' && code[next] != '\r'
		if heredocs == 0 && bytes.HasSuffix(token.Bytes, []byte("\n")) && isBeforeText && strings.HasPrefix(code[next:], from) {
			result.WriteString(code[done:next])
			result.WriteString(to)
			done = next + len(from)
		}
	}
	return result.String() + code[done:]
}

// commentsIn returns the spans of the comments that begin in a span, without their line breaks.
func (e *editor) commentsIn(s span) []span {
	if e.comments == nil {
		e.comments = []span{}
		tokens, _ := hclsyntax.LexConfig(e.file.Data, "", hcl.InitialPos) // The file has been parsed.
		for _, token := range tokens {
			if token.Type == hclsyntax.TokenComment {
				start := token.Range.Start.Byte
				e.comments = append(e.comments, span{start, start + len(bytes.TrimRight(token.Bytes, "\r\n"))})
			}
		}
	}

	startsAt := func(comment span, offset int) int { return cmp.Compare(comment.start, offset) }
	first, _ := slices.BinarySearchFunc(e.comments, s.start, startsAt)
	end, _ := slices.BinarySearchFunc(e.comments, s.end, startsAt)
	return e.comments[first:end]
}

// commentsBetween returns the text of the comments in a span that lie in none of the parts that are copied from it.
// Whoever rewrites the span has to write them somewhere.
func (e *editor) commentsBetween(whole span, copied ...span) []string {
	var texts []string
	for _, comment := range e.commentsIn(whole) {
		if !slices.ContainsFunc(copied, func(part span) bool { return part.contains(comment.start) }) {
			texts = append(texts, e.source(comment))
		}
	}
	return texts
}

// withCommentsAbove extends a span that begins a line over the lines of comments directly above it.
func (e *editor) withCommentsAbove(s span) span {
	for _, comment := range slices.Backward(e.commentsIn(span{end: s.start})) {
		between := e.source(span{comment.end, s.start})
		isAdjacent := strings.TrimSpace(between) == "" && strings.Count(between, "\n") <= 1
		followsCode := strings.TrimSpace(e.source(span{e.lineStart(comment.start), comment.start})) != ""
		if !isAdjacent || followsCode {
			break
		}
		s.start = comment.start
	}
	return s
}

// withCommentsSince extends a span back over all the comments between an earlier offset and its start, even across
// empty lines. If any code stands in that stretch, it returns the span as it is.
func (e *editor) withCommentsSince(offset int, s span) span {
	comments := e.commentsIn(span{offset, s.start})
	for _, next := range append(slices.Clip(comments), s) {
		if strings.TrimSpace(e.source(span{offset, next.start})) != "" {
			return s
		}
		offset = next.end
	}
	if len(comments) > 0 {
		s.start = comments[0].start
	}
	return s
}

// withCommentsAfter extends a span that ends a line over the comments on the rest of that line.
func (e *editor) withCommentsAfter(s span) span {
	for _, comment := range e.commentsIn(span{s.end, e.lineEnd(s.end)}) {
		s.end = comment.end
	}
	return s
}

// removal returns the edit that deletes the lines that a span stands on alone, with any empty lines above them.
func (e *editor) removal(s span) edit {
	before := bytes.TrimRight(e.file.Data[:s.start], " \t\r\n")
	// lineEnd stops before the line break. So the break after the earlier code goes, and the one after the span stays.
	endOfEarlierLine := e.lineEnd(len(before))
	start := min(endOfEarlierLine, s.start) // The earlier code may be on the span's own line.
	return edit{span: span{start, e.lineEnd(s.end)}}
}
