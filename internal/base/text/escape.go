// Package text words messages and keeps other people's text inert in
// terminals, workflow logs and Markdown.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Line makes untrusted text safe to print as one line of a terminal or a GitHub Actions log. Control and bidirectional
// characters become visible escapes. "##[" and a leading "::" get a backslash, since the Actions runner would take them
// for commands.
func Line(s string) string {
	s = strings.ReplaceAll(Visible(s), "##[", `##\[`)

	// The runner takes a line that begins with "::" for a command, however it is indented.
	content := strings.TrimLeftFunc(s, unicode.IsSpace)
	if strings.HasPrefix(content, "::") {
		indent := strings.TrimSuffix(s, content)
		return indent + `\` + content
	}
	return s
}

// Lines is Line for each line of s.
func Lines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// Visible replaces line breaks, other control characters and bidirectional marks with escapes such as \n, and invalid
// bytes with U+FFFD. Text from a schema or a commit then cannot add lines to a report, or control the terminal.
func Visible(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isHidden) {
		return s
	}
	var out strings.Builder
	for _, r := range strings.ToValidUTF8(s, "\uFFFD") {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case isHidden(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isHidden reports whether a character acts on the text around it, and is not shown itself:
// a control character, a mark of writing direction, or a line or paragraph separator.
func isHidden(r rune) bool {
	const firstDirectionMark = '\u061c' // Most text lies below it, and is spared the search.
	return unicode.IsControl(r) || r >= firstDirectionMark && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// plainPath matches a path that a shell needs no quotes for, and that does not begin with a dash.
var plainPath = lazyregexp.New(`^[\w.][\w./-]*$`)

// ShellPath quotes a relative path for use in a shell command. A plain path such as charts/app is returned as it is.
// Any other is single-quoted and gets "./" in front, so that a name such as "-x" is not taken for an option.
func ShellPath(file string) string {
	if plainPath.MatchString(file) {
		return file
	}
	return "'./" + strings.ReplaceAll(file, "'", `'\''`) + "'"
}
