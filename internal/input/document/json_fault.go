package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// jsonMistake is a mistake that people often make in JSON, as an error words it.
type jsonMistake string

const (
	cutShort      jsonMistake = "the JSON is cut short"
	mergeConflict jsonMistake = "it holds an unresolved merge conflict"
	slashComment  jsonMistake = "invalid JSON: a comment starts here, and JSON has none; remove it"
	hashComment   jsonMistake = "invalid JSON: a # comment starts here, and JSON has none; remove it"
	trailingComma jsonMistake = "invalid JSON: a comma follows the last item; remove it"
	wrongQuotes   jsonMistake = `invalid JSON: text goes between straight double quotes (")`
)

// jsonSyntaxError is an error of JSON's syntax. Its mistake is empty when it is none of the common ones.
type jsonSyntaxError struct {
	error
	mistake jsonMistake
}

// Unwrap gives the error that holds the file and the place.
func (e jsonSyntaxError) Unwrap() error { return e.error }

// commaBeforeBracket matches a comma with only a closing bracket after it, as at the end of "[1, ]".
var commaBeforeBracket = lazyregexp.New(`^,\s*[}\]]`)

// mistakePatterns tell each common mistake by the text at which the JSON stops being valid.
var mistakePatterns = []struct {
	mistake jsonMistake
	pattern *lazyregexp.Regexp
}{
	{mergeConflict, lazyregexp.New(`^(?:<{7}|={7}|>{7})`)},
	{slashComment, lazyregexp.New(`^/[/*]`)},
	{hashComment, lazyregexp.New(`^#`)},
	{trailingComma, commaBeforeBracket},
	{wrongQuotes, lazyregexp.New(`^[“”‘’]`)},
}

// TooDeep is the cause that an error gives for JSON or YAML that nests too deeply.
var TooDeep = fmt.Sprintf("it exceeds the limit of %d levels of nesting", source.MaxDepth)

// syntaxError says where and why a file that could not be indexed is not valid JSON. The JSON library finds the place.
// A common mistake, such as a comment or a trailing comma, is named in plain words.
func (f *file) syntaxError() error {
	err := firstDecoderError(f.data)
	// If the library finds no fault, it has read something like "1true" as two values.
	offset := len(f.data)
	reason := errors.New("two values have nothing between them")
	var syntax *jsontext.SyntacticError
	if errors.As(err, &syntax) {
		offset = min(int(syntax.ByteOffset), len(f.data))
		reason = syntax.Err
	}

	if at := tooDeepAt(f.data[:offset], source.MaxDepth); at >= 0 {
		return f.errorAt(at, TooDeep)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return jsonSyntaxError{error: f.errorAt(len(f.data), string(cutShort)), mistake: cutShort}
	}

	offset = backToTrailingComma(f.data, offset)
	for _, known := range mistakePatterns {
		if known.pattern.Match(f.data[offset:]) {
			return jsonSyntaxError{error: f.errorAt(offset, string(known.mistake)), mistake: known.mistake}
		}
	}
	return jsonSyntaxError{error: f.errorAt(offset, fmt.Sprintf("invalid JSON: %v", reason))}
}

// firstDecoderError returns the JSON library's error for the first invalid value in data, or io.EOF if all are valid.
// This package's faster scanner only detects bad syntax, so the library is used to find its place and reason.
func firstDecoderError(data []byte) error {
	// The decoder reads a bytes.Buffer in place, with no copy.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), lenientText)
	for {
		if _, err := decoder.ReadValue(); err != nil {
			return err
		}
	}
}

// backToTrailingComma takes the offset of a JSON syntax error, and returns the offset of the comma before it if that is
// a trailing comma, as in "[1, ]". Otherwise it returns offset. The JSON library may point at the bracket, but the
// message should point at the comma that has to be removed.
func backToTrailingComma(data []byte, offset int) int {
	previous := len(bytes.TrimRight(data[:offset], whitespace)) - 1
	if hasByteAt(data, previous, ',') && commaBeforeBracket.Match(data[previous:]) {
		return previous
	}
	return offset
}

// tooDeepAt is the offset of the first bracket at which JSON nests more than limit levels deep, or -1.
func tooDeepAt(data []byte, limit int) int {
	depth := 0
	for at := 0; at < len(data); at++ {
		switch data[at] {
		case '"':
			at = closingQuote(data, at)
		case '{', '[':
			depth++
			if depth > limit {
				return at
			}
		case '}', ']':
			depth--
		}
	}
	return -1
}
