package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/base/jsonschema"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// WriteJSON writes a value as indented JSON that is safe in a workflow log. The same value always gives the same bytes.
func WriteJSON[T any](w io.Writer, value T) error {
	out := bufio.NewWriter(w)
	err := json.MarshalWrite(&inertJSON{to: out}, value,
		json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return errors.Join(err, out.WriteByte('\n'), out.Flush())
}

// inertJSON escapes the bracket of "##[", which the Actions runner obeys anywhere in a line.
type inertJSON struct {
	to *bufio.Writer
	// hashes counts the # signs that end what has been written, since a write may stop in the middle of "##[".
	hashes int
}

// Write passes JSON on, but writes the bracket in "##[" as \u005b. The GitHub Actions runner obeys "##[" anywhere in a
// log line as a command, and a schema's text must not be able to issue one. The sequence can only occur inside a JSON
// string, where the escape means the same.
func (w *inertJSON) Write(data []byte) (int, error) {
	done := 0
	for i, char := range data {
		if char == '[' && w.hashes >= 2 {
			fmt.Fprintf(w.to, `%s\u005b`, data[done:i])
			done = i + 1
		}

		if char == '#' {
			w.hashes++
		} else {
			w.hashes = 0
		}
	}

	_, err := w.to.Write(data[done:])
	return len(data), err
}

// JSONSchema returns the JSON Schema of the report that --format json writes. It allows unknown fields and rules, since
// later releases may add some.
func JSONSchema() *jsonschema.Schema {
	choices := map[reflect.Type][]string{
		reflect.TypeFor[finding.Severity](): jsonschema.Names(finding.Severities()...),
		reflect.TypeFor[versioning.Bump]():  jsonschema.Names(versioning.Bumps()...),
		reflect.TypeFor[schema.Direction](): jsonschema.Names(schema.NoDirection, schema.Input, schema.Output, schema.Both),
	}
	describer := jsonschema.Describer{Tag: "json", Choices: func(t reflect.Type) []string { return choices[t] }}
	return describer.Document("schemadiff report", reflect.TypeFor[JSON]())
}
