package text

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Rich is text that knows which of its parts are code, such as names and values. String gives it as plain
// text, and Markdown gives it with code spans. Rich texts are joined with +, and a constant is one without code.
//
// The code stands between pairs of a byte that UTF-8 never holds, so convert with Plain and String, and not with a cast.
type Rich string

const codeMark = "\xff"

// Plain converts s to a Rich in which nothing is code. It replaces the byte that Rich uses to mark code, should s hold
// it.
func Plain(s string) Rich { return Rich(strings.ReplaceAll(s, codeMark, "\uFFFD")) }

// AsCode is s as a rich text that is all code.
func AsCode(s string) Rich { return codeMark + Plain(s) + codeMark }

// Marked converts a sentence with code between backticks, such as "Set `release.next`.", to a Rich. Use it only for the
// program's own text, since a stray backtick in a user's text would be taken for the start of code.
func Marked(sentence string) Rich { return Rich(strings.ReplaceAll(sentence, "`", codeMark)) }

// Richf formats like fmt.Sprintf. What the format puts between backticks is code, and an argument
// that is Rich keeps its own code. A backtick in an argument is only text.
//
//	Richf("The module `%s` was not followed.", source)
func Richf(format string, args ...any) Rich {
	marked := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Rich:
			marked[i] = string(arg)
		case string:
			marked[i] = string(Plain(arg))
		case error:
			marked[i] = string(Plain(arg.Error()))
		case fmt.Stringer:
			marked[i] = string(Plain(arg.String()))
		default:
			marked[i] = arg
		}
	}
	return Rich(fmt.Sprintf(string(Marked(format)), marked...))
}

// String returns the plain text, without the marks around its code.
func (r Rich) String() string { return strings.ReplaceAll(string(r), codeMark, "") }

// Parts splits the text into prose (at even indexes) and code (at odd ones). "Set `size` now" gives "Set ", "size" and
// " now". The first part is empty if the text begins with code.
func (r Rich) Parts() []string { return strings.Split(string(r), codeMark) }

// Code lists the parts that are code.
func (r Rich) Code() []string {
	var code []string
	for i, part := range r.Parts() {
		if isCode := i%2 == 1; isCode {
			code = append(code, part)
		}
	}
	return code
}

// FromParts is the inverse of Rich.Parts: it joins parts that are prose (at even indexes) and code (at odd ones). It
// restores a Rich from a saved JSON report.
func FromParts(parts []string) Rich {
	var joined strings.Builder
	for i, part := range parts {
		if isCode := i%2 == 1; isCode {
			joined.WriteString(string(AsCode(part)))
		} else {
			joined.WriteString(string(Plain(part)))
		}
	}
	return Rich(joined.String())
}

// Capitalised is the text with its first letter in upper case, unless that letter is code.
func (r Rich) Capitalised() Rich {
	if strings.HasPrefix(string(r), codeMark) {
		return r
	}
	return Rich(Capitalised(string(r)))
}

// Markdown is the text as one line of Markdown, in which the code is in code spans and all else is literal.
func (r Rich) Markdown() string {
	parts := Rich(strings.TrimSpace(string(r))).Parts()

	var out strings.Builder
	for i, part := range parts {
		isCode := i%2 == 1
		switch {
		case isCode:
			out.WriteString(Code(part))
		case i == 0:
			out.WriteString(escapeBlockStart(inlineMarkdown(Visible(part))))
		case part == "" && i < len(parts)-1:
			// Two code spans that touched would read as one.
			out.WriteString(" ")
		default:
			out.WriteString(inlineMarkdown(Visible(part)))
		}
	}
	return out.String()
}

// MarshalText encodes the text for JSON as a plain string, without the marks around its code.
func (r Rich) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads plain text.
func (r *Rich) UnmarshalText(plain []byte) error {
	*r = Plain(string(plain))
	return nil
}

// Strings is each of the texts as plain text.
func Strings(texts []Rich) []string { return lists.Map(texts, Rich.String) }

// JoinRich is strings.Join for rich texts.
func JoinRich(texts []Rich, separator Rich) Rich { return Rich(join(texts, string(separator))) }

// EachAsCode lists the names as code.
func EachAsCode(names []string) []Rich {
	return lists.Map(names, AsCode)
}

// SomeAsCode lists the first few names as code, and counts the rest: "a, b and 3 more".
func SomeAsCode(names []string, shown int) Rich {
	listed := EachAsCode(names[:min(shown, len(names))])
	if more := len(names) - shown; more > 0 {
		listed = append(listed, Richf("%d more", more))
	}
	return List(listed, "and")
}
