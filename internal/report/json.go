package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/base/jsonschema"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// WriteJSON writes a value as indented JSON that is safe in a workflow log. The same value always gives the same bytes.
func WriteJSON[T any](w io.Writer, value T) error {
	out := bufio.NewWriter(w)
	err := json.MarshalWrite(&inertJSON{to: out}, value, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return errors.Join(err, out.WriteByte('\n'), out.Flush())
}

// inertJSON escapes the bracket of "##[", which the Actions runner obeys anywhere in a line.
type inertJSON struct {
	to     *bufio.Writer
	hashes int
}

func (w *inertJSON) Write(data []byte) (int, error) {
	done := 0
	for i, char := range data {
		if char == '[' && w.hashes >= 2 {
			fmt.Fprintf(w.to, `%s\u005b`, data[done:i])
			done = i + 1
		}
		if w.hashes++; char != '#' {
			w.hashes = 0
		}
	}
	_, err := w.to.Write(data[done:])
	return len(data), err
}

// ReadJSON opens a saved report. Its summary and bump are worked out again from its findings.
func ReadJSON(file source.File) (policy.Verdict, error) {
	documents, err := document.Parse(file, document.RootOnly)
	if err != nil {
		return policy.Verdict{}, err
	}
	if len(documents) != 1 || !documents[0].Get("formatVersion").Exists() || !documents[0].Get("findings").Exists() {
		return policy.Verdict{}, fmt.Errorf("%s: this is not a report from schemadiff --format json", file.Name)
	}
	root := documents[0]
	var verdict policy.Verdict
	if err := document.Decode(root.Value, &verdict); err != nil {
		return policy.Verdict{}, err
	}
	if verdict.FormatVersion != policy.FormatVersion {
		return policy.Verdict{}, root.Get("formatVersion").Errorf("the report's formatVersion is %d, and this release reads %d", verdict.FormatVersion, policy.FormatVersion)
	}
	for i, finding := range verdict.Findings {
		if !slices.Contains(diff.Severities(), finding.Severity) {
			return policy.Verdict{}, root.Get("findings").Open().Members[i].Errorf("%q is not a severity", finding.Severity)
		}
	}
	counted := policy.NewVerdict(verdict.Title, diff.Result{Findings: verdict.Findings})
	verdict.Findings, verdict.Summary, verdict.Causes = counted.Findings, counted.Summary, counted.Causes
	// Before 1.0 the gate asks for less than the findings alone would, and a scan asks for nothing.
	if verdict.Release == nil && !verdict.Inspection || !slices.Contains(versioning.Bumps(), verdict.Bump) {
		verdict.Bump = counted.Bump
	}
	return verdict, nil
}

// JSONSchema describes the JSON report. It is open, since later releases may add fields and rules.
func JSONSchema() *jsonschema.Schema {
	choices := map[reflect.Type][]string{
		reflect.TypeFor[diff.Severity]():    jsonschema.Names(diff.Severities()...),
		reflect.TypeFor[versioning.Bump]():  jsonschema.Names(versioning.Bumps()...),
		reflect.TypeFor[schema.Direction](): jsonschema.Names(schema.NoDirection, schema.Input, schema.Output, schema.Both),
	}
	describer := jsonschema.Describer{Tag: "json", Choices: func(t reflect.Type) []string { return choices[t] }}
	return describer.Document("schemadiff report", reflect.TypeFor[policy.Verdict]())
}
