package document

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// parseYAML is Parse for a YAML file. It rewrites each document as JSON with the same line numbers, so that later steps
// need to handle only JSON. On an error it also returns the documents that came before.
func parseYAML(from source.File, descend Descend) ([]Node, error) {
	var documents []Node
	for measured, err := range measuredDocuments(from) {
		if err != nil {
			return documents, err
		}

		converted := &file{
			name:      from.Name,
			path:      from.Path,
			data:      yamlToJSON(measured.top, min(measured.expandedBytes, len(from.Data))),
			firstLine: measured.top.Line,
			fromYAML:  true,
		}
		indexed, err := index(converted, descend)
		if err != nil {
			return documents, err
		}
		documents = append(documents, indexed...)
	}
	return documents, nil
}

// YAMLDocuments parses a YAML file, and yields the top node of each document that is not empty. It refuses a document
// that nests too deeply, or whose aliases expand too far or in a circle, so callers can follow aliases safely. An error
// is a *YAMLFault, and ends the sequence.
func YAMLDocuments(from source.File) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		for measured, err := range measuredDocuments(from) {
			if !yield(measured.top, err) {
				return
			}
		}
	}
}

// UnmarshalYAML fills target from the first document in a file's raw bytes.
func UnmarshalYAML[T any](name string, raw []byte, target *T) error {
	from, err := source.NewFile(name, name, raw)
	if err != nil {
		return err
	}
	for top, err := range YAMLDocuments(from) {
		if err != nil {
			return err
		}
		return DecodeYAML(name, top, target)
	}
	return nil
}

// EncodeYAML writes a value or a node as a YAML document, indented by two spaces.
func EncodeYAML[T any](value T) (string, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(value)
	return out.String(), err
}

// DecodeYAML decodes a YAML node, such as one from YAMLDocuments, into target. An error is a *YAMLFault that gives name
// as the file.
func DecodeYAML[T any](name string, node *yaml.Node, target *T) error {
	if err := node.Decode(target); err != nil {
		return libraryFault(name, err)
	}
	return nil
}

// measuredDocument is a YAML document with the size that it has once its aliases are expanded.
type measuredDocument struct {
	top           *yaml.Node
	expandedBytes int
}

// measuredDocuments parses a YAML file, and yields each document that is not empty, with the size that it will have
// once its aliases are expanded. It refuses one that is too large or too deep, since a few lines of nested aliases
// could fill all memory. An error ends the sequence.
func measuredDocuments(from source.File) iter.Seq2[measuredDocument, error] {
	return func(yield func(measuredDocument, error) bool) {
		if err := refuseMergeConflict(from); err != nil {
			yield(measuredDocument{}, err)
			return
		}

		meter := newYAMLMeter(from)
		decoder := yaml.NewDecoder(bytes.NewReader(withAcceptedVersion(from.Data)))
		for {
			var root yaml.Node
			err := decoder.Decode(&root)
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(measuredDocument{}, syntaxFault(from, err))
				return
			}
			isEmpty := len(root.Content) == 0 || root.Content[0].ShortTag() == "!!null"
			if isEmpty {
				continue
			}

			measured, err := meter.measureDocument(root.Content[0])
			if !yield(measured, err) || err != nil {
				return
			}
		}
	}
}

// yaml12Directive matches the line "%YAML 1.2". Its group is all but the last digit.
var yaml12Directive = lazyregexp.New(`(?m)^(%YAML[ \t]+1\.)2\b`)

// withAcceptedVersion rewrites the directive "%YAML 1.2" as "%YAML 1.1".
// The YAML library refuses the former, although it reads YAML 1.2.
func withAcceptedVersion(data []byte) []byte {
	if !bytes.Contains(data, []byte("%YAML")) {
		return data
	}
	return yaml12Directive.ReplaceAll(data, []byte("${1}1"))
}

// resolveAlias is the anchored node that an alias such as *base stands for. Any other node stands for itself.
func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
