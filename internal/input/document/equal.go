package document

import "bytes"

// EqualBut reports whether two values are written alike, but for the strings at the places that mayDiffer accepts.
// A place is its keys as they are written, with nil for an item of a list.
func EqualBut(first, second Value, mayDiffer func(path [][]byte) bool) bool {
	a, b := first.Raw, second.Raw
	path := make([][]byte, 0, 8)
	// The bytes of a before done have their counterparts before done+shift in b.
	done, shift := 0, 0
	for at := 0; at < len(a); at++ {
		switch a[at] {
		case '\n':
			at = skipSpace(a, at) - 1
		case '{', '[':
			path = append(path, nil)
		case '}', ']':
			path = path[:len(path)-1]
		case '"':
			end := stringEnd(a, at) + 1
			if holds(a, skipSpace(a, end), ':') {
				path[len(path)-1] = a[at+1 : end-1]
			} else if mayDiffer(path) {
				if !bytes.HasPrefix(b[done+shift:], a[done:at+1]) {
					return false
				}
				done, shift = end, stringEnd(b, at+shift)+1-end
			}
			at = end - 1
		}
	}
	return bytes.Equal(a[done:], b[done+shift:])
}
