package document

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenientText lets through the stray Latin-1 bytes that descriptions sometimes hold.
var lenientText = jsontext.AllowInvalidUTF8(true)

// Decode unmarshals a value into target. It leaves target alone when the value is absent.
func Decode[T any](v Value, target *T, options ...json.Options) error {
	if !v.Exists() {
		return nil
	}
	if err := json.Unmarshal(v.Raw, target, lenientText, json.JoinOptions(options...)); err != nil {
		return v.rewordDecodeError(err)
	}
	return nil
}

// rewordDecodeError turns the JSON library's error for this value, which speaks of Go types and byte offsets,
// into one that speaks of the user's file, such as "crd.yaml:3: list.1.name must be a string".
func (v Value) rewordDecodeError(err error) error {
	var syntax *jsontext.SyntacticError
	if errors.As(err, &syntax) && errors.Is(err, jsontext.ErrDuplicateName) {
		cause := fmt.Sprintf("the key %q appears twice", syntax.JSONPointer.LastToken())
		return v.file.errorAt(v.offset+int(syntax.ByteOffset), cause)
	}

	var mismatch *json.SemanticError
	if !errors.As(err, &mismatch) {
		return v.Errorf("%v", err)
	}
	dottedPath := strings.ReplaceAll(strings.TrimPrefix(string(mismatch.JSONPointer), "/"), "/", ".")
	if dottedPath == "" {
		dottedPath = "this value"
	}
	cause := fmt.Sprintf("%s must be %s", dottedPath, describeType(mismatch.GoType))
	if mismatch.Err != nil {
		cause = fmt.Sprintf("%s is not valid: %v", dottedPath, mismatch.Err)
	}
	return v.file.errorAt(v.offset+int(mismatch.ByteOffset), cause)
}

// describeType says which JSON a Go type takes, in words that can follow "must be" in an error.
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

// Canonical rewrites JSON text so that equal values give equal strings, whatever their spacing, order of keys
// or spelling of numbers. Text that cannot be rewritten is given as it is.
func Canonical(raw []byte) string {
	value := jsontext.Value(bytes.Clone(raw))
	if err := value.Canonicalize(lenientText, jsontext.CanonicalizeRawInts(false)); err != nil {
		return string(raw)
	}
	return string(value)
}

// Encode turns a decoded value back into JSON with normalised spacing, key order and numbers, so that values such as
// two defaults can be compared as strings. If it cannot be encoded, it is formatted with fmt.Sprint.
func Encode[T any](decoded T) string {
	raw, err := json.Marshal(decoded, lenientText)
	if err != nil {
		return fmt.Sprint(decoded)
	}
	return Canonical(raw)
}
