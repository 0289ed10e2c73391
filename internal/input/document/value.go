// Package document reads JSON and YAML as JSON values that know their place in a file.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lineBlock is the distance between the offsets whose line a file remembers.
const lineBlock = 16 << 10

// file is JSON text whose lines are those of the file that it came from.
type file struct {
	name, path string
	data       []byte
	firstLine  int
	// fromYAML says that columns are not the user's.
	fromYAML bool

	countLines  sync.Once
	linesBefore []int
}

func (f *file) line(offset int) int {
	f.countLines.Do(func() {
		lines := 0
		for start := 0; start <= len(f.data); start += lineBlock {
			f.linesBefore = append(f.linesBefore, lines)
			lines += bytes.Count(f.data[start:min(start+lineBlock, len(f.data))], []byte("\n"))
		}
	})
	block := offset / lineBlock
	return f.firstLine + f.linesBefore[block] + bytes.Count(f.data[block*lineBlock:offset], []byte("\n"))
}

func (f *file) errorAt(offset int, cause string) error {
	offset = min(offset, len(f.data))
	if f.fromYAML {
		return fmt.Errorf("%s:%d: %s", f.name, f.line(offset), cause)
	}
	column := offset - bytes.LastIndexByte(f.data[:offset], '\n')
	return fmt.Errorf("%s:%d:%d: %s", f.name, f.line(offset), column, cause)
}

// Value is a piece of valid JSON that has not been decoded. The zero Value is an absent one.
type Value struct {
	Raw    []byte
	file   *file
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
	if len(v.Raw) > 1 && v.Raw[0] == '"' && bytes.IndexByte(v.Raw, '\\') < 0 {
		return string(v.Raw[1 : len(v.Raw)-1])
	}
	text, err := jsontext.AppendUnquote(nil, v.Raw)
	if err != nil {
		return ""
	}
	return string(text)
}

// Position is the path of the value's file, and its line there.
func (v Value) Position() (path string, line int) {
	if v.file == nil {
		return "", 0
	}
	return v.file.path, v.file.line(v.offset)
}

// Errorf makes an error that begins with the value's file and place.
func (v Value) Errorf(format string, args ...any) error {
	return v.file.errorAt(v.offset, fmt.Sprintf(format, args...))
}

// Decode unmarshals a value into target. It leaves target alone when the value is absent.
func Decode[T any](v Value, target *T) error {
	if !v.Exists() {
		return nil
	}
	return v.explain(json.Unmarshal(v.Raw, target, lenientText))
}

// lenientText lets through the stray Latin-1 bytes that descriptions sometimes hold.
var lenientText = jsontext.AllowInvalidUTF8(true)

// explain rewords a decoder's error in the terms of the user's file.
func (v Value) explain(err error) error {
	var syntax *jsontext.SyntacticError
	var meaning *json.SemanticError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &syntax) && errors.Is(err, jsontext.ErrDuplicateName):
		return v.file.errorAt(v.offset+int(syntax.ByteOffset), fmt.Sprintf("the key %q appears twice", syntax.JSONPointer.LastToken()))
	case errors.As(err, &meaning):
		place := strings.ReplaceAll(strings.TrimPrefix(string(meaning.JSONPointer), "/"), "/", ".")
		if place == "" {
			place = "this value"
		}
		cause := fmt.Sprintf("%s must be %s", place, describeType(meaning.GoType))
		if meaning.Err != nil {
			cause = fmt.Sprintf("%s is not valid: %v", place, meaning.Err)
		}
		return v.file.errorAt(v.offset+int(meaning.ByteOffset), cause)
	}
	return v.Errorf("%v", err)
}

func describeType(t reflect.Type) string {
	if t == nil {
		return "of another type"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describeType(t.Elem())
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	}
	return "a number"
}

// Canonical writes JSON text so that equal values give equal strings, whatever their spelling.
func Canonical(raw []byte) string {
	value := jsontext.Value(bytes.Clone(raw))
	if err := value.Canonicalize(lenientText, jsontext.CanonicalizeRawInts(false)); err != nil {
		return string(raw)
	}
	return string(value)
}

// Encode is the canonical JSON of something that was decoded from JSON.
func Encode[T any](decoded T) string {
	raw, err := json.Marshal(decoded, lenientText)
	if err != nil {
		return fmt.Sprint(decoded)
	}
	return Canonical(raw)
}

// References lists the text of every "$ref" in the value, without decoding it.
func (v Value) References() []string {
	var references []string
	for rest := v.Raw; ; {
		// The search starts at the dollar, which is far rarer than a quote.
		at := bytes.Index(rest, []byte(`$ref"`))
		if at < 0 {
			return references
		}
		isKey := at > 1 && rest[at-1] == '"' && rest[at-2] != '\\'
		rest = bytes.TrimLeft(rest[at+len(`$ref"`):], whitespace)
		if !isKey || rest[0] != ':' {
			continue
		}
		if rest = bytes.TrimLeft(rest[1:], whitespace); rest[0] == '"' {
			references = append(references, Value{Raw: rest[:stringEnd(rest, 0)+1]}.Text())
		}
	}
}

const whitespace = " \t\r\n"

// stringEnd is the index of the quote that closes the string opened at start, or len(data).
func stringEnd(data []byte, start int) int {
	for end := start + 1; ; end++ {
		next := bytes.IndexByte(data[end:], '"')
		if next < 0 {
			return len(data)
		}
		end += next
		escapes := 0
		for data[end-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return end
		}
	}
}
