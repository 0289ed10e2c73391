package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// parseYAML rewrites each document as JSON with the same line numbers, and indexes that.
// On an error it also returns the documents that came before.
func parseYAML(from source.File, descend Descend) ([]Node, error) {
	var documents []Node
	meter := newYAMLMeter(from)
	for top, err := range meter.documents() {
		if err != nil {
			return documents, err
		}
		writer := jsonWriter{out: make([]byte, 0, min(meter.last, len(from.Data))), line: top.Line, asKubernetes: isManifest(top), merged: map[*yaml.Node][]yamlPair{}}
		writer.write(top)
		indexed, err := index(&file{name: from.Name, path: from.Path, data: writer.out, firstLine: top.Line, fromYAML: true}, descend)
		if err != nil {
			return documents, err
		}
		documents = append(documents, indexed...)
	}
	return documents, nil
}

// YAMLDocuments gives the documents of a file that are not empty, each within the limits
// and with no alias that holds itself. An error is a *YAMLFault, and comes last.
func YAMLDocuments(from source.File) iter.Seq2[*yaml.Node, error] {
	return newYAMLMeter(from).documents()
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

// DecodeYAML has the library fill target from one of YAMLDocuments. An error is a *YAMLFault.
func DecodeYAML[T any](name string, node *yaml.Node, target *T) error {
	if err := node.Decode(target); err != nil {
		return faultOf(name, err)
	}
	return nil
}

// Aliases may make a file maxExpansion times as large, and a small one freeExpansion bytes larger still.
const (
	maxExpansion  = 100
	freeExpansion = 1 << 20
)

// extent is the size and depth of a node once its aliases are expanded.
type extent struct{ bytes, depth int }

// yamlMeter applies the limits before anything is expanded.
type yamlMeter struct {
	from source.File
	// room is what is left of the limit, and last the size of the latest document.
	limit, room, last int
	// anchors holds the zero extent for an anchor that is still being measured.
	anchors map[*yaml.Node]extent
}

func newYAMLMeter(from source.File) *yamlMeter {
	limit := int(min(freeExpansion+maxExpansion*int64(len(from.Data)), source.MaxBytes))
	return &yamlMeter{from: from, limit: limit, room: limit}
}

// laterVersion is a directive that the library refuses, although it reads YAML 1.2.
var laterVersion = regexp.MustCompile(`(?m)^(%YAML[ \t]+1\.)2\b`)

func (m *yamlMeter) documents() iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		if err := conflictIn(m.from); err != nil {
			yield(nil, err)
			return
		}
		data := m.from.Data
		if bytes.Contains(data, []byte("%YAML")) {
			data = laterVersion.ReplaceAll(data, []byte("${1}1"))
		}
		for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
			var root yaml.Node
			if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(nil, syntaxFault(m.from, err))
				return
			}
			if len(root.Content) == 0 || root.Content[0].ShortTag() == "!!null" {
				continue
			}
			m.anchors = map[*yaml.Node]extent{}
			size, err := m.measure(root.Content[0], 0)
			m.room, m.last = m.room-size.bytes, size.bytes
			if !yield(root.Content[0], err) || err != nil {
				return
			}
		}
	}
}

func (m *yamlMeter) measure(node *yaml.Node, level int) (extent, error) {
	if node.Kind == yaml.AliasNode {
		size, known := m.anchors[node.Alias]
		switch {
		case !known:
			return m.measure(node.Alias, level)
		case size.bytes == 0:
			return extent{}, &YAMLFault{File: m.from.Name, Line: node.Line, Cause: fmt.Sprintf("the YAML alias *%s is inside its own anchor", node.Value)}
		}
		return size, nil
	}
	if node.Anchor != "" {
		m.anchors[node] = extent{}
	}
	size := extent{bytes: len(node.Value) + len(`"",`)}
	for _, child := range node.Content {
		inner, err := m.measure(child, level+1)
		if err != nil {
			return extent{}, err
		}
		size = extent{bytes: size.bytes + inner.bytes, depth: max(size.depth, inner.depth+1)}
		if size.bytes > m.room {
			return extent{}, &YAMLFault{File: m.from.Name, Line: child.Line, Cause: "with its YAML aliases expanded, " + m.excess(), isExcess: true}
		}
		if level+size.depth > source.MaxDepth {
			return extent{}, &YAMLFault{File: m.from.Name, Line: child.Line, Cause: tooDeep}
		}
	}
	if node.Anchor != "" {
		m.anchors[node] = size
	}
	return size, nil
}

// ExpandsTooFar reports whether an error is that of the limit on aliases.
func ExpandsTooFar(err error) bool {
	fault := (*YAMLFault)(nil)
	return errors.As(err, &fault) && fault.isExcess
}

func (m *yamlMeter) excess() string {
	if m.limit == source.MaxBytes {
		return source.ErrTooLarge.Error()
	}
	return fmt.Sprintf("it exceeds the limit of %d times its own size", maxExpansion)
}
