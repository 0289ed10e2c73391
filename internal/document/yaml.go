package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/source"
)

// parseYAML rewrites each document as JSON with the same line numbers, and indexes that.
// On an error it also returns the documents that came before.
func parseYAML(from source.File, descend Descend) ([]Node, error) {
	var documents []Node
	decoder := yaml.NewDecoder(bytes.NewReader(from.Data))
	for room := source.MaxBytes; ; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, YAMLError(from.Name+lineOfBadText(from.Data, err), err)
		}
		if len(root.Content) == 0 || root.Content[0].ShortTag() == "!!null" {
			continue
		}
		top := root.Content[0]
		size, err := (&yamlMeter{name: from.Name, room: room, anchors: map[*yaml.Node]extent{}}).measure(top, 0)
		if err != nil {
			return documents, err
		}
		room -= size.bytes
		writer := jsonWriter{out: make([]byte, 0, min(size.bytes, len(from.Data))), line: top.Line, asKubernetes: isManifest(top), merged: map[*yaml.Node][]yamlPair{}}
		writer.write(top)
		indexed, err := index(&file{name: from.Name, path: from.Path, data: writer.out, firstLine: top.Line, fromYAML: true}, descend)
		if err != nil {
			return documents, err
		}
		documents = append(documents, indexed...)
	}
}

// lineOfBadText is ":LINE" for the errors that the parser gives no line: those on the first, and bytes that are not text.
func lineOfBadText(data []byte, err error) string {
	switch cause := err.Error(); {
	case strings.HasPrefix(cause, "yaml: found character"), strings.HasPrefix(cause, "yaml: mapping values"):
		return ":1"
	case strings.Contains(cause, "UTF-8"), strings.Contains(cause, "control characters"):
		at := bytes.IndexFunc(data, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) })
		return ":" + strconv.Itoa(1+bytes.Count(data[:max(at, 0)], []byte("\n")))
	}
	return ""
}

var yamlErrorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// YAMLFault is the line, or 0, and the cause of an error of the YAML parser.
func YAMLFault(err error) (line int, cause string) {
	cause = err.Error()
	if match := yamlErrorLine.FindStringSubmatch(cause); match != nil {
		line, _ = strconv.Atoi(match[1])
		cause = cause[len(match[0]):]
	}
	if strings.Contains(cause, "exceeded max depth") {
		return line, tooDeep
	}
	return line, "neither JSON nor valid YAML: " + cause
}

// YAMLError rewords the YAML parser's error so that it begins with the file and the line.
func YAMLError(name string, err error) error {
	line, cause := YAMLFault(err)
	if line > 0 {
		name += ":" + strconv.Itoa(line)
	}
	return fmt.Errorf("%s: %s", name, cause)
}

// extent is the size and depth of a node once its aliases are expanded.
type extent struct{ bytes, depth int }

// yamlMeter applies the limits before anything is expanded.
type yamlMeter struct {
	name string
	room int
	// anchors holds the zero extent for an anchor that is still being measured.
	anchors map[*yaml.Node]extent
}

func (m *yamlMeter) measure(node *yaml.Node, level int) (extent, error) {
	if node.Kind == yaml.AliasNode {
		size, known := m.anchors[node.Alias]
		switch {
		case !known:
			return m.measure(node.Alias, level)
		case size.bytes == 0:
			return extent{}, fmt.Errorf("%s:%d: the YAML alias *%s is inside its own anchor", m.name, node.Line, node.Value)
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
			return extent{}, fmt.Errorf("%s:%d: with its YAML aliases expanded, %w", m.name, child.Line, source.ErrTooLarge)
		}
		if level+size.depth > source.MaxDepth {
			return extent{}, fmt.Errorf("%s:%d: %s", m.name, child.Line, tooDeep)
		}
	}
	if node.Anchor != "" {
		m.anchors[node] = size
	}
	return size, nil
}
