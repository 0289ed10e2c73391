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

// skipPlainText passes over the ordinary characters of a JSON string, eight at a time.
// It gives the offset of the first quote, backslash or control character from at on, or len(data).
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

// scanString checks the JSON string that begins at start. It gives the offset after its closing quote, or invalid.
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

// scanValue checks the JSON value that begins at start, and may nest maxDepth levels deep.
// It gives the offset after the value, or invalid. start may be invalid itself, so that calls can be chained.
func scanValue(data []byte, start, maxDepth int) int {
	if start == invalid || start == len(data) {
		return invalid
	}
	switch data[start] {
	case '"':
		return scanString(data, start)
	case '{':
		return scanContainer(data, start, '}', maxDepth)
	case '[':
		return scanContainer(data, start, ']', maxDepth)
	}
	return scanLiteral(data, start)
}

// scanContainer checks the JSON object or list that begins at start, and has to end with the bracket closing.
// It gives the offset after that bracket, or invalid.
func scanContainer(data []byte, start int, closing byte, maxDepth int) int {
	if maxDepth == 0 {
		return invalid
	}

	isObject := closing == '}'
	at := skipSpace(data, start+1)
	hasMore := !hasByteAt(data, at, closing)
	for hasMore {
		if isObject {
			keyEnd := scanString(data, at)
			at = afterColon(data, keyEnd)
		}
		itemEnd := scanValue(data, at, maxDepth-1)
		at, hasMore = afterItem(data, itemEnd)
	}

	if !hasByteAt(data, at, closing) {
		return invalid
	}
	return at + 1
}

// scanLiteral checks the number, true, false or null that begins at start. It gives the offset after it, or invalid.
func scanLiteral(data []byte, start int) int {
	end := literalEnd(data, start)
	literal := data[start:end]
	// The two commonest are spared the call into the library.
	if string(literal) == "true" || string(literal) == "false" || jsontext.Value(literal).IsValid() {
		return end
	}
	return invalid
}

// afterColon is the offset of the value of an object's member, whose key ends at keyEnd.
// It is invalid if keyEnd is, or if no colon follows the key.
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
