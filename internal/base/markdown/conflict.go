package markdown

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// ConflictMessage says what to do about a line that Conflict found.
const ConflictMessage = "this line marks a merge conflict; resolve it first"

// conflictMarker matches a line that opens or closes a merge conflict, such as "<<<<<<< HEAD".
var conflictMarker = lazyregexp.New(`(?m)^(<{7}|>{7})( [^>\s].*)?$`)

// Conflict returns the line, counted from 0, of the first merge conflict marker in a text, such as "<<<<<<< HEAD", so
// that a half-merged file can be refused. It looks inside code blocks too, since git leaves markers anywhere.
func Conflict(source string) (line int, found bool) {
	match := conflictMarker.FindStringIndex(source)
	if match == nil {
		return 0, false
	}
	return strings.Count(source[:match[0]], "\n"), true
}
