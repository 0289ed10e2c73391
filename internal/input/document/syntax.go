package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Parse checks a file's syntax and indexes each document in it, in one pass.
func Parse(from source.File, descend Descend) ([]Node, error) {
	if len(bytes.TrimSpace(from.Data)) == 0 {
		return nil, nil
	}
	if !looksLikeJSON(from.Data) {
		return parseYAML(from, descend)
	}
	documents, err := parseJSON(from, descend)
	if err != nil && isYAMLAfterAll(from, err) {
		return parseYAML(from, descend)
	}
	return documents, err
}

func parseJSON(from source.File, descend Descend) ([]Node, error) {
	return index(&file{name: from.Name, path: from.Path, data: from.Data, firstLine: 1}, descend)
}

// UnmarshalJSON fills target from the raw bytes of a file that has to be one JSON value.
func UnmarshalJSON[T any](name string, raw []byte, target *T) error {
	from, err := source.NewFile(name, name, raw)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(from.Data, target); err != nil {
		_, worded := parseJSON(from, RootOnly)
		return cmp.Or(worded, fmt.Errorf("%s: %w", name, err))
	}
	return nil
}

// jsonOpening takes in comments that JSON does not have, so that they are named as such.
var jsonOpening = regexp.MustCompile(`^(?:[ \t\r\n]|//.*\n|/\*(?s:.*?)\*/)*(?:\[|\{[ \t\r\n]*(?:["“‘}]|/[/*]|$))`)

// looksLikeJSON tells JSON from YAML, whose flow style may also open with a brace.
func looksLikeJSON(data []byte) bool {
	return strings.IndexByte("{[/", bytes.TrimLeft(data, whitespace)[0]) >= 0 && jsonOpening.Match(data)
}

// isYAMLAfterAll decides for a file that opens as JSON and is not. Much broken JSON is valid YAML
// with another meaning, so it takes the file's name, or something that no writer of JSON puts in.
func isYAMLAfterAll(from source.File, err error) bool {
	var broken jsonFault
	isSyntax, ending := errors.As(err, &broken), path.Ext(strings.TrimSuffix(strings.ToLower(from.Path), ".gz"))
	switch {
	case broken.slip == slashComment, broken.slip == wrongQuotes:
		return false
	case bytes.Contains(from.Data, []byte("\n---")): // JSON documents in a YAML stream.
		return true
	case !isSyntax, broken.slip == cutShort, ending == ".json":
		return false
	case ending == ".yaml", ending == ".yml", broken.slip == hashComment:
		return true
	case broken.slip != "":
		return false
	}
	for top, err := range YAMLDocuments(from) {
		if err == nil && hasBareKey(top) {
			return true
		}
	}
	return false
}

func hasBareKey(node *yaml.Node) bool {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Style == 0 && node.Content[i+1].Value+node.Content[i+1].Tag != "!!null" {
			return true
		}
	}
	return slices.ContainsFunc(node.Content, hasBareKey)
}

// slip is a mistake that people make in JSON, as an error words it.
type slip string

const (
	cutShort      slip = "the JSON is cut short"
	mergeConflict slip = "it holds an unresolved merge conflict"
	slashComment  slip = "invalid JSON: a comment starts here, and JSON has none; remove it"
	hashComment   slip = "invalid JSON: a # comment starts here, and JSON has none; remove it"
	trailingComma slip = "invalid JSON: a comma follows the last item; remove it"
	wrongQuotes   slip = `invalid JSON: text goes between straight double quotes (")`
)

// jsonFault is an error of JSON's syntax. Its slip is empty when the mistake is none of those.
type jsonFault struct {
	error
	slip slip
}

var lastComma = regexp.MustCompile(`^,\s*[}\]]`)

var slips = []struct {
	slip    slip
	pattern *regexp.Regexp
}{
	{mergeConflict, regexp.MustCompile(`^(?:<{7}|={7}|>{7})`)},
	{slashComment, regexp.MustCompile(`^/[/*]`)},
	{hashComment, regexp.MustCompile(`^#`)},
	{trailingComma, lastComma},
	{wrongQuotes, regexp.MustCompile(`^[“”‘’]`)},
}

// syntaxError has the library find the fault in a file that could not be indexed.
func (f *file) syntaxError() (err error) {
	// A bytes.Buffer is read in place.
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(f.data), jsontext.AllowDuplicateNames(true), lenientText); err == nil; {
		_, err = decoder.ReadValue()
	}
	offset, syntax := len(f.data), &jsontext.SyntacticError{Err: errors.New("two values have nothing between them")}
	if errors.As(err, &syntax) {
		offset = min(int(syntax.ByteOffset), offset)
	}
	if at := tooDeepAt(f.data[:offset], source.MaxDepth); at >= 0 {
		return f.errorAt(at, tooDeep)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return jsonFault{f.errorAt(len(f.data), string(cutShort)), cutShort}
	}
	// Inside a value that it skips, the decoder stops after the comma.
	if before := bytes.TrimRight(f.data[:offset], whitespace); bytes.HasSuffix(before, []byte(",")) && lastComma.Match(f.data[len(before)-1:]) {
		offset = len(before) - 1
	}
	for _, known := range slips {
		if known.pattern.Match(f.data[offset:]) {
			return jsonFault{f.errorAt(offset, string(known.slip)), known.slip}
		}
	}
	return jsonFault{error: f.errorAt(offset, fmt.Sprintf("invalid JSON: %v", syntax.Err))}
}
