// Package document reads JSON and YAML as JSON values that know their place in a file.
package document

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// Value is a piece of valid JSON that has not been decoded. The zero Value is an absent one.
type Value struct {
	Raw  []byte
	file *file
	// offset is where Raw starts in the file.
	offset int
}

// Exists reports whether the value is present and not null.
func (v Value) Exists() bool { return len(v.Raw) > 0 && v.Raw[0] != 'n' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return len(v.Raw) > 0 && v.Raw[0] == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return len(v.Raw) > 0 && v.Raw[0] == '[' }

// IsFromYAML reports whether the value was read as YAML, as any text is that does not look like JSON.
func (v Value) IsFromYAML() bool { return v.file != nil && v.file.fromYAML }

// Text is the value if it is a string, and otherwise "".
func (v Value) Text() string {
	isString := len(v.Raw) > 1 && v.Raw[0] == '"'
	if isString && !hasEscapes(v.Raw) {
		return string(v.Raw[1 : len(v.Raw)-1])
	}

	text, err := jsontext.AppendUnquote(nil, v.Raw)
	if err != nil {
		return ""
	}
	return string(text)
}

// unquoted is Text for a value that is known to be a string. Unless the string has escapes,
// the result is a part of the file, which spares a copy.
func (v Value) unquoted() []byte {
	if hasEscapes(v.Raw) {
		return []byte(v.Text())
	}
	return v.Raw[1 : len(v.Raw)-1]
}

// hasEscapes reports whether a JSON string, as it is written, holds an escape such as \n.
func hasEscapes(quoted []byte) bool { return bytes.IndexByte(quoted, '\\') >= 0 }

// Position is the path of the value's file, and its line there.
func (v Value) Position() (path string, line int) {
	if v.file == nil {
		return "", 0
	}
	return v.file.path, v.file.line(v.offset)
}

// end is the offset in the file just after the value.
func (v Value) end() int { return v.offset + len(v.Raw) }

// Errorf makes an error that begins with the value's file and place.
func (v Value) Errorf(format string, args ...any) error {
	return v.file.errorAt(v.offset, fmt.Sprintf(format, args...))
}

// References lists the text of every "$ref" in the value, such as "#/types/acme:index:Tag".
// It searches the bytes, which is much faster than decoding them.
func (v Value) References() []string {
	// The search starts at the dollar, which is far rarer than the opening quote.
	const keyEnding = `$ref"`

	var references []string
	rest := v.Raw
	for {
		at := bytes.Index(rest, []byte(keyEnding))
		if at < 0 {
			return references
		}

		// A description may mention $ref too, but there a quote before it is escaped.
		isWholeString := at > 1 && rest[at-1] == '"' && rest[at-2] != '\\'
		rest = bytes.TrimLeft(rest[at+len(keyEnding):], whitespace)
		isKey := isWholeString && rest[0] == ':'
		if !isKey {
			continue
		}

		rest = bytes.TrimLeft(rest[1:], whitespace)
		if rest[0] == '"' {
			target := Value{Raw: rest[:closingQuote(rest, 0)+1]}
			references = append(references, target.Text())
		}
	}
}
