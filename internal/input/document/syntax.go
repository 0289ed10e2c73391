package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Parse checks the syntax of a JSON or YAML file, and returns a Node for each document in it, without decoding any
// values. A Node lists the members of the top-level object, and of the nested objects that descend selects. An empty
// file has no documents.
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

// parseJSON is Parse for a file that has to be JSON.
func parseJSON(from source.File, descend Descend) ([]Node, error) {
	return index(&file{name: from.Name, path: from.Path, data: from.Data, firstLine: 1}, descend)
}

// UnmarshalJSON fills target from the raw bytes of a file that has to be one JSON value.
func UnmarshalJSON[T any](name string, raw []byte, target *T) error {
	from, err := source.NewFile(name, name, raw)
	if err != nil {
		return err
	}
	err = json.Unmarshal(from.Data, target)
	if err == nil {
		return nil
	}

	// For a fault of syntax, this package's error is the better one: it has the line and the column.
	if _, syntaxErr := parseJSON(from, RootOnly); syntaxErr != nil {
		return syntaxErr
	}
	return fmt.Errorf("%s: %w", name, err)
}

// jsonOpening matches how JSON begins: with "[", or with "{" and then a quote, "}" or nothing. So it matches {"a": 1}
// and not YAML's {a: 1}. It also takes comments and curly quotes, which JSON lacks, so that an error can name them.
var jsonOpening = lazyregexp.New(`^(?:[ \t\r\n]|//.*\n|/\*(?s:.*?)\*/)*(?:\[|\{[ \t\r\n]*(?:["“‘}]|/[/*]|$))`)

// looksLikeJSON decides which parser a file goes to first. YAML may open with a brace too, so the first key settles it:
// {"a": 1} is JSON, and {a: 1} is YAML. JSON that opens with a // comment still counts as JSON, so that the error can
// name the comment as the mistake. data must not be blank.
func looksLikeJSON(data []byte) bool {
	first := bytes.TrimLeft(data, whitespace)[0]
	opensValueOrComment := first == '{' || first == '[' || first == '/'
	return opensValueOrComment && jsonOpening.Match(data)
}

// isYAMLAfterAll decides whether to retry as YAML a file that begins like JSON, but failed to parse with jsonErr. YAML
// may begin that way too, as in {"a": 1, b: 2}. But much broken JSON is also valid YAML with another meaning, and then
// the mistake should be reported. So it takes a clear sign of YAML: a "---" separator, a YAML file extension, a #
// comment or an unquoted key.
func isYAMLAfterAll(from source.File, jsonErr error) bool {
	var syntax jsonSyntaxError
	isSyntaxError := errors.As(jsonErr, &syntax)
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(from.Path), ".gz"))

	switch {
	case syntax.mistake == slashComment, syntax.mistake == wrongQuotes:
		return false
	case bytes.Contains(from.Data, []byte("\n---")): // These are JSON documents in a YAML stream.
		return true
	case !isSyntaxError, syntax.mistake == cutShort, extension == ".json":
		return false
	case extension == ".yaml", extension == ".yml", syntax.mistake == hashComment:
		return true
	case syntax.mistake != "": // This is another well-known JSON mistake, such as a trailing comma.
		return false
	}

	for top, err := range YAMLDocuments(from) {
		if err == nil && hasUnquotedKey(top) {
			return true
		}
	}
	return false
}

// hasUnquotedKey reports whether a YAML node holds, at any depth, a key without quotes that has a value, as in {a: 1}.
// That shows that a file which begins like JSON was meant as YAML. A stray word in broken JSON, such as the b in {"a":
// 1, b}, is a key to YAML too, but has no value and so does not count.
func hasUnquotedKey(node *yaml.Node) bool {
	if node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			key, value := pair[0], pair[1]
			isUnquoted := key.Style == 0
			lacksValue := value.Tag == "!!null" && value.Value == ""
			if isUnquoted && !lacksValue {
				return true
			}
		}
	}
	return slices.ContainsFunc(node.Content, hasUnquotedKey)
}
