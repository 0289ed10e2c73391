package document

import (
	"bytes"
	"strings"
)

// The functions in this file find where something ends in JSON whose syntax has already been checked.

// whitespace is the characters that JSON allows between its tokens.
const whitespace = " \t\r\n"

// hasByteAt reports whether data[at] is char. It is false for an offset outside data, even a negative one.
func hasByteAt(data []byte, at int, char byte) bool {
	return uint(at) < uint(len(data)) && data[at] == char
}

// endOfPart is the offset just after the JSON value that begins at start. Both count from the beginning of v.
func (v Value) endOfPart(start int) int {
	switch v.Raw[start] {
	case '"':
		return closingQuote(v.Raw, start) + 1
	case '{', '[':
		if end, isLarge := v.file.largeEnds[v.offset+start]; isLarge {
			return end - v.offset
		}
		return closingBracket(v.Raw, start) + 1
	}
	return literalEnd(v.Raw, start)
}

// closingBracket is the offset of the bracket that closes the object or list opened at start. The JSON must be valid.
func closingBracket(data []byte, start int) int {
	depth := 0
	for at := start; ; at++ {
		switch data[at] {
		case '"':
			at = closingQuote(data, at)
		case '\n': // Indentation is passed over in one step, for speed.
			at = skipSpace(data, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return at
			}
		}
	}
}

// closingQuote is the offset of the quote that closes the JSON string opened at start, or len(data) if none does.
func closingQuote(data []byte, start int) int {
	for at := start + 1; ; at++ {
		distance := bytes.IndexByte(data[at:], '"')
		if distance < 0 {
			return len(data)
		}
		at += distance

		// An odd number of backslashes escapes the quote. An even number only escape one another.
		backslashes := 0
		for data[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}

// literalEnd is the offset just after the number, true, false or null that begins at the given offset:
// that of the next white space or punctuation.
func literalEnd(data []byte, at int) int {
	for at < len(data) && data[at] > ' ' && strings.IndexByte(`,}]{["`, data[at]) < 0 {
		at++
	}
	return at
}
