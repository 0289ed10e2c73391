package document

import (
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Aliases may make a file maxExpansion times as large, and a small one freeExpansion bytes larger still.
const (
	maxExpansion  = 100
	freeExpansion = 1 << 20
)

// extent is the size and depth of a node once its aliases are expanded.
type extent struct{ bytes, depth int }

// yamlMeter applies the limits on size and depth to the documents of a file before anything is expanded.
// A few lines of aliases of aliases could otherwise fill all memory.
type yamlMeter struct {
	fileName string
	// limit is the number of bytes that the file may expand to, and remaining what its earlier documents have left.
	limit, remaining int
	// anchors holds the extent of each anchored node, and the zero extent for one that is still being measured.
	anchors map[*yaml.Node]extent
}

// newYAMLMeter returns a meter that limits how far the aliases in a YAML file may expand, since a few lines of nested
// aliases could fill all memory. The limit is in proportion to the file's own size.
func newYAMLMeter(from source.File) *yamlMeter {
	limit := int(min(freeExpansion+maxExpansion*int64(len(from.Data)), source.MaxBytes))
	return &yamlMeter{fileName: from.Name, limit: limit, remaining: limit}
}

// measureDocument works out the size of a YAML document with its aliases expanded, and subtracts it from the bytes that
// the file may still expand to. It fails if the document is too large or too deep to expand safely.
func (m *yamlMeter) measureDocument(top *yaml.Node) (measuredDocument, error) {
	m.anchors = map[*yaml.Node]extent{}
	size, err := m.measure(top, 0)
	m.remaining -= size.bytes
	return measuredDocument{top: top, expandedBytes: size.bytes}, err
}

// measure works out how large and how deep a node would be with its aliases expanded, without expanding them.
// level is the node's own depth in the document. It fails as soon as either limit is passed.
func (m *yamlMeter) measure(node *yaml.Node, level int) (extent, error) {
	if node.Kind == yaml.AliasNode {
		return m.measureAlias(node, level)
	}
	if node.Anchor != "" {
		m.anchors[node] = extent{} // The zero extent marks it as being measured, so that an alias inside it is caught.
	}

	size := extent{bytes: len(node.Value) + len(`"",`)} // In JSON, a value may get quotes and a comma.
	for _, child := range node.Content {
		childSize, err := m.measure(child, level+1)
		if err != nil {
			return extent{}, err
		}
		size.bytes += childSize.bytes
		size.depth = max(size.depth, childSize.depth+1)

		if size.bytes > m.remaining {
			return extent{}, m.tooLargeFault(child.Line)
		}
		if level+size.depth > source.MaxDepth {
			return extent{}, &YAMLFault{File: m.fileName, Line: child.Line, Cause: TooDeep}
		}
	}

	if node.Anchor != "" {
		m.anchors[node] = size
	}
	return size, nil
}

// measureAlias returns the expanded size and depth of the node that a YAML alias refers to. Each such node is measured
// only once. It refuses an alias inside its own anchor, as in "&a [*a]", which would expand for ever.
func (m *yamlMeter) measureAlias(alias *yaml.Node, level int) (extent, error) {
	size, isKnown := m.anchors[alias.Alias]
	if !isKnown {
		return m.measure(alias.Alias, level)
	}

	isBeingMeasured := size == extent{}
	if isBeingMeasured {
		cause := fmt.Sprintf("the YAML alias *%s is inside its own anchor", alias.Value)
		return extent{}, &YAMLFault{File: m.fileName, Line: alias.Line, Cause: cause}
	}
	return size, nil
}

// tooLargeFault is the error for a file whose aliases expand past the limit at the given line.
// It names whichever limit applied: the one for all files, or the one in proportion to this file.
func (m *yamlMeter) tooLargeFault(line int) *YAMLFault {
	excess := fmt.Sprintf("it exceeds the limit of %d times its own size", maxExpansion)
	if m.limit == source.MaxBytes {
		excess = source.ErrTooLarge.Error()
	}
	cause := "with its YAML aliases expanded, " + excess
	return &YAMLFault{File: m.fileName, Line: line, Cause: cause, expandsTooFar: true}
}

// ExpandsTooFar reports whether an error says that a file's YAML aliases expand past the limit on size.
func ExpandsTooFar(err error) bool {
	var fault *YAMLFault
	return errors.As(err, &fault) && fault.expandsTooFar
}
