package phrase

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

// manifestYAML rewrites an object in JSON as a manifest that kubectl reads as the same object. If that takes more than
// maxBytes, long strings and lists are cut first, and then the last lines. Comments say where.
func manifestYAML(object string, maxBytes int) (manifest string, isWhole bool) {
	root, err := readNode(jsontext.NewDecoder(strings.NewReader(object)))
	if err != nil {
		// Someone has edited a saved report. What it holds is shown as it is.
		return text.Brief(text.SingleSpaced(object), maxBytes), len(object) <= maxBytes
	}
	putHeadFirst(root)

	if whole := encodeNode(root); len(whole) <= maxBytes {
		return whole, true
	}
	shortenValues(root)
	return firstLines(encodeNode(root), maxBytes), false
}

// readNode reads the next JSON value as a YAML node, so that a refused object can be shown as a manifest. Unlike
// decoding into a map, that keeps the order of keys and the digits of numbers.
func readNode(decoder *jsontext.Decoder) (*yaml.Node, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}

	switch token.Kind() {
	case '{':
		return readMembers(decoder, yaml.MappingNode, '}')
	case '[':
		return readMembers(decoder, yaml.SequenceNode, ']')
	case '"':
		return stringNode(token.String()), nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}, nil
}

// readMembers reads the rest of a JSON object or array into a YAML node of the given kind, up to and including end, its
// closing bracket. Keys need no special care, since a YAML mapping holds its keys and values by turns, as JSON has
// them.
func readMembers(decoder *jsontext.Decoder, kind yaml.Kind, end jsontext.Kind) (*yaml.Node, error) {
	node := &yaml.Node{Kind: kind}
	for decoder.PeekKind() != end {
		member, err := readNode(decoder)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, member)
	}
	_, err := decoder.ReadToken()
	return node, err
}

var (
	// bareWord matches the strings that may stand without quotes, unless they are keywords.
	bareWord = lazyregexp.New(`^[A-Za-z][\w./-]*$`)
	// keyword matches the words that are no strings in YAML 1.1, which is what Kubernetes reads.
	keyword = lazyregexp.New(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// stringNode is a string that stays on one line, and that YAML cannot take for anything else.
func stringNode(value string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	if !bareWord.MatchString(value) || keyword.MatchString(value) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// putHeadFirst moves apiVersion, kind and metadata to the front of a manifest, where readers expect them. The other
// keys keep their order.
func putHeadFirst(root *yaml.Node) {
	if root.Kind != yaml.MappingNode {
		return
	}

	head := []string{"apiVersion", "kind", "metadata"}
	rank := func(pair []*yaml.Node) int {
		if at := slices.Index(head, pair[0].Value); at >= 0 {
			return at
		}
		return len(head)
	}
	// A mapping holds its keys and values by turns.
	pairs := slices.Collect(slices.Chunk(root.Content, 2))
	slices.SortStableFunc(pairs, func(a, b []*yaml.Node) int { return rank(a) - rank(b) })
	root.Content = slices.Concat(pairs...)
}

// encodeNode writes a YAML document, indented by two spaces.
func encodeNode(root *yaml.Node) string {
	encoded, _ := document.EncodeYAML(root) // The nodes that readNode makes always encode.

	// Reports break up "##[", which the Actions runner obeys, and that would change the string. It can only stand in
	// double quotes here, where an escape for the bracket means the same.
	return strings.ReplaceAll(encoded, "##[", `##\x5B`)
}

// shortenValues cuts the long strings, lists and maps in a YAML node and below it, so that a refused object fits in a
// report. It notes their real sizes in comments. A value is cut only if that saves more than half of it.
func shortenValues(node *yaml.Node) {
	const charactersKept, itemsKept, keysKept = 40, 2, 12
	const nodesPerKey = 2 // A mapping holds a node for each key, and one for its value.

	length := utf8.RuneCountInString(node.Value)
	keys := len(node.Content) / nodesPerKey
	switch {
	case length > 2*charactersKept:
		node.Value = text.Brief(node.Value, charactersKept)
		node.LineComment = fmt.Sprintf("%d characters in all", length)
	case node.Kind == yaml.SequenceNode && len(node.Content) > 2*itemsKept:
		node.Content[0].HeadComment = fmt.Sprintf("The first %d of %d items:", itemsKept, len(node.Content))
		node.Content = node.Content[:itemsKept]
	case node.Kind == yaml.MappingNode && keys > 2*keysKept:
		node.Content[0].HeadComment = fmt.Sprintf("The first %d of %d keys:", keysKept, keys)
		node.Content = node.Content[:nodesPerKey*keysKept]
	}

	for _, member := range node.Content {
		shortenValues(member)
	}
}

// firstLines returns the lines of a manifest that fit in about maxBytes, and a comment that counts the rest.
func firstLines(manifest string, maxBytes int) string {
	if len(manifest) <= maxBytes {
		return manifest
	}
	end := strings.LastIndexByte(manifest[:maxBytes], '\n') + 1
	return manifest[:end] + "# And " + text.Count(strings.Count(manifest[end:], "\n"), "more line") + "\n"
}
