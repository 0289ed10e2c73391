package document

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A schema is mostly descriptions and indentation, and passing over those a byte at a time was half of a large comparison.
// So these take eight at a time. They only say where valid JSON ends; the library says what is wrong with the rest.

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// skipSpace is the offset of the first byte from at on that is no white space.
func skipSpace(data []byte, at int) int {
	for at < len(data) && data[at] <= ' ' {
		if char := data[at]; char != ' ' && char != '\n' && char != '\t' && char != '\r' {
			break
		}
		for at++; at+8 <= len(data); at += 8 {
			if others := binary.LittleEndian.Uint64(data[at:]) ^ ' '*eachByte; others != 0 {
				at += bits.TrailingZeros64(others) / 8
				break
			}
		}
	}
	return at
}

// skipPlain is the offset of the first quote, backslash or control character from at on.
func skipPlain(data []byte, at int) int {
	for ; at+8 <= len(data); at += 8 {
		word := binary.LittleEndian.Uint64(data[at:])
		quotes, backslashes := word^'"'*eachByte, word^'\\'*eachByte
		// Each difference sets the high bit of the first byte that was less than what is taken from it.
		if found := ((quotes - eachByte) | (backslashes - eachByte) | (word - ' '*eachByte)) &^ word & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(data) && data[at] != '"' && data[at] != '\\' && data[at] >= ' ' {
		at++
	}
	return at
}

// invalid is the end of what is not valid JSON.
const invalid = -1

func holds(data []byte, at int, char byte) bool {
	return uint(at) < uint(len(data)) && data[at] == char
}

// scanString is the offset after the string at start.
func scanString(data []byte, start int) int {
	if !holds(data, start, '"') {
		return invalid
	}
	for at := start + 1; ; at += len(`\n`) {
		switch at = skipPlain(data, at); {
		case holds(data, at, '"'):
			return at + 1
		case !holds(data, at, '\\') || !isEscape(data[at+1:]):
			return invalid
		}
	}
}

func isEscape(rest []byte) bool {
	if len(rest) == 0 {
		return false
	}
	switch rest[0] {
	case 'n', '"', '\\', '/', 'b', 'f', 'r', 't':
		return true
	case 'u':
		var code [2]byte
		n, _ := hex.Decode(code[:], rest[1:min(5, len(rest))]) // A fault leaves it short.
		return n == len(code)
	}
	return false
}

// scanValue is the offset after the value at start, which may nest depth levels deep.
func scanValue(data []byte, start, depth int) int {
	switch {
	case start == invalid || start == len(data):
		return invalid
	case data[start] == '"':
		return scanString(data, start)
	case data[start] != '{' && data[start] != '[':
		return scanWord(data, start)
	case depth == 0:
		return invalid
	}
	at, closing := skipSpace(data, start+1), data[start]+'}'-'{'
	for more := !holds(data, at, closing); more; {
		if closing == '}' {
			at = afterColon(data, scanString(data, at))
		}
		at, more = afterItem(data, scanValue(data, at, depth-1))
	}
	if !holds(data, at, closing) {
		return invalid
	}
	return at + 1
}

// scanWord is the offset after a number, true, false or null.
func scanWord(data []byte, start int) int {
	end := wordEnd(data, start)
	if word := data[start:end]; string(word) == "true" || string(word) == "false" || jsontext.Value(word).IsValid() {
		return end
	}
	return invalid
}

func wordEnd(data []byte, at int) int {
	for at < len(data) && data[at] > ' ' && strings.IndexByte(`,}]{["`, data[at]) < 0 {
		at++
	}
	return at
}

// afterColon is the offset of the value whose key ends at keyEnd.
func afterColon(data []byte, keyEnd int) int {
	if keyEnd != invalid {
		if at := skipSpace(data, keyEnd); holds(data, at, ':') {
			return skipSpace(data, at+1)
		}
	}
	return invalid
}

// afterItem is the offset of the next item, if a comma says that there is more, and otherwise that of the closing bracket.
func afterItem(data []byte, itemEnd int) (at int, more bool) {
	if itemEnd == invalid {
		return invalid, false
	}
	if at = skipSpace(data, itemEnd); holds(data, at, ',') {
		return skipSpace(data, at+1), true
	}
	return at, false
}
