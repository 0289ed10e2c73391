package document

import "bytes"

// EqualBut reports whether two JSON values are the same byte for byte, except for the strings whose paths mayDiffer
// accepts. It lets a comparison skip a resource in which only descriptions changed, without decoding it. A path is the
// keys that lead to a string, as they are written, with nil for an item of a list.
func EqualBut(first, second Value, mayDiffer func(path [][]byte) bool) bool {
	a, b := first.Raw, second.Raw
	path := make([][]byte, 0, 8)
	// Only a is walked. Everything before these two offsets is known to match.
	matchedInA, matchedInB := 0, 0

	for at := 0; at < len(a); at++ {
		switch a[at] {
		case '\n': // Indentation is passed over in one step, for speed.
			at = skipSpace(a, at) - 1
		case '{', '[':
			path = append(path, nil)
		case '}', ']':
			path = path[:len(path)-1]
		case '"':
			end := closingQuote(a, at)
			isKey := hasByteAt(a, skipSpace(a, end+1), ':')
			if isKey {
				path[len(path)-1] = a[at+1 : end]
			} else if mayDiffer(path) {
				// The two must match up to the opening quote. Then each side skips its own string.
				throughQuote := a[matchedInA : at+1]
				if !bytes.HasPrefix(b[matchedInB:], throughQuote) {
					return false
				}
				quoteInB := matchedInB + len(throughQuote) - 1
				matchedInA = end + 1
				matchedInB = closingQuote(b, quoteInB) + 1
			}
			at = end
		}
	}
	return bytes.Equal(a[matchedInA:], b[matchedInB:])
}
