package document

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"

	"github.com/go-json-experiment/json/jsontext"
)

// This file checks JSON's syntax by hand, because a schema is mostly descriptions and indentation, and these functions
// pass over those eight bytes at a time. Against jsontext's decoder, that saves 18% of the time of the benchmark
// "Pulumi, a dozen inputs removed" (docs/benchmarks.md).
//
// They only say where valid JSON ends. jsontext says what is wrong with the rest, and a fuzzer holds the two together.

// invalid is the offset that the scanner gives for the end of something that is not valid JSON.
const invalid = -1

const (
	// eachByte times a character is a uint64 that holds that character in each of its eight bytes.
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// skipSpace is the offset of the first byte, from at on, that is not JSON's white space.
// It passes over indentation eight spaces at a time.
func skipSpace(data []byte, at int) int {
	for at < len(data) && data[at] <= ' ' {
		char := data[at]
		if char != ' ' && char != '\n' && char != '\t' && char != '\r' {
			break
		}
		at++

		for ; at+8 <= len(data); at += 8 {
			// The XOR turns each space into a zero byte, so the lowest bit that is left is in the first other byte.
			nonSpaces := binary.LittleEndian.Uint64(data[at:]) ^ (' ' * eachByte)
			if nonSpaces != 0 {
				at += bits.TrailingZeros64(nonSpaces) / 8
				break
			}
		}
	}
	return at
}

// skipPlainText returns the offset of the first quote, backslash or control character from at on, or len(data). Those
// are the only bytes in a JSON string that need checking. Most of a schema is long descriptions, so it tests eight
// bytes at once, as one uint64. eachByte repeats a character in all eight.
func skipPlainText(data []byte, at int) int {
	for ; at+8 <= len(data); at += 8 {
		eightBytes := binary.LittleEndian.Uint64(data[at:])
		// A subtraction sets the high bit of the first byte that is less than what is taken from it.
		// To find one character that way, an XOR first turns it into zero, which alone is less than 1.
		quotes := (eightBytes ^ ('"' * eachByte)) - eachByte
		backslashes := (eightBytes ^ ('\\' * eachByte)) - eachByte
		controls := eightBytes - ' '*eachByte
		// A byte that had its high bit already is part of a non-ASCII character, and does not count.
		found := (quotes | backslashes | controls) &^ eightBytes & highBits
		if found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}

	for at < len(data) && data[at] != '"' && data[at] != '\\' && data[at] >= ' ' {
		at++
	}
	return at
}

// scanString checks the syntax of the JSON string at offset start. It returns the offset after its closing quote, or
// invalid (-1).
func scanString(data []byte, start int) int {
	if !hasByteAt(data, start, '"') {
		return invalid
	}

	at := start + 1
	for {
		at = skipPlainText(data, at)
		if hasByteAt(data, at, '"') {
			return at + 1
		}
		if !hasByteAt(data, at, '\\') || !isValidEscape(data[at+1:]) {
			return invalid
		}
		at += len(`\n`) // The four digits of a \u are passed over as plain text.
	}
}

// isValidEscape reports whether the text after a backslash begins with an escape that JSON has, such as n or u00e9.
func isValidEscape(afterBackslash []byte) bool {
	if len(afterBackslash) == 0 {
		return false
	}
	switch afterBackslash[0] {
	case 'n', '"', '\\', '/', 'b', 'f', 'r', 't':
		return true
	case 'u':
		digits := afterBackslash[1:min(len("u00e9"), len(afterBackslash))]
		var code [2]byte
		decoded, _ := hex.Decode(code[:], digits) // A fault leaves it short.
		return decoded == len(code)
	}
	return false
}

// scanValue checks the syntax of the JSON value at offset start, which may nest maxDepth levels deep. It returns the
// offset after the value, or invalid (-1). start may itself be invalid, so that a caller can pass on an earlier result
// unchecked.
func (f *file) scanValue(start, maxDepth int) int {
	data := f.data
	if start == invalid || start == len(data) {
		return invalid
	}
	switch data[start] {
	case '"':
		return scanString(data, start)
	case '{':
		return f.scanContainer(start, '}', maxDepth)
	case '[':
		return f.scanContainer(start, ']', maxDepth)
	}
	return scanLiteral(data, start)
}

// scanContainer checks the syntax of the JSON object or list at offset start. closing is the bracket that must end it,
// '}' or ']'. It returns the offset after that bracket, or invalid (-1) for bad syntax or more than maxDepth levels of
// nesting.
func (f *file) scanContainer(start int, closing byte, maxDepth int) int {
	if maxDepth == 0 {
		return invalid
	}

	data := f.data
	isObject := closing == '}'
	at := skipSpace(data, start+1)
	hasMore := !hasByteAt(data, at, closing)
	for hasMore {
		if isObject {
			keyEnd := scanString(data, at)
			at = afterColon(data, keyEnd)
		}
		itemEnd := f.scanValue(at, maxDepth-1)
		at, hasMore = afterItem(data, itemEnd)
	}

	if !hasByteAt(data, at, closing) {
		return invalid
	}
	f.noteIfLarge(start, at+1)
	return at + 1
}

// scanLiteral checks the syntax of the JSON number, true, false or null at offset start. It returns the offset after
// it, or invalid (-1).
func scanLiteral(data []byte, start int) int {
	end := literalEnd(data, start)
	literal := data[start:end]
	// Booleans are the most common literals in a schema, so they are tested before the slower call to the library.
	if string(literal) == "true" || string(literal) == "false" || jsontext.Value(literal).IsValid() {
		return end
	}
	return invalid
}

// afterColon skips the colon and white space after a JSON key that ends at keyEnd, and returns the offset of the
// member's value. It returns invalid (-1) if there is no colon, or if keyEnd is invalid.
func afterColon(data []byte, keyEnd int) int {
	if keyEnd == invalid {
		return invalid
	}
	colon := skipSpace(data, keyEnd)
	if !hasByteAt(data, colon, ':') {
		return invalid
	}
	return skipSpace(data, colon+1)
}

// afterItem looks at what follows an item of a list or an object. After a comma, it gives the offset of the next item
// and true. Otherwise it gives the offset at which the closing bracket has to be, and false.
func afterItem(data []byte, itemEnd int) (at int, hasMore bool) {
	if itemEnd == invalid {
		return invalid, false
	}
	at = skipSpace(data, itemEnd)
	if hasByteAt(data, at, ',') {
		return skipSpace(data, at+1), true
	}
	return at, false
}
