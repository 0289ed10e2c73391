package document

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// YAMLPair is a key of a YAML mapping with its value.
type YAMLPair struct {
	Key, Value *yaml.Node
	// jsonName is the key as JSON has it. Only the writer of JSON sets it.
	jsonName string
}

// mergeOrder says whether the keys that "<<" merges into a mapping override the mapping's own.
type mergeOrder int

const (
	// ownKeysWin is the rule of YAML's specification.
	ownKeysWin mergeOrder = iota
	// laterKeysWin is how Kubernetes reads a manifest: a merge overrides the keys that stand before it.
	laterKeysWin
)

// mergeReader expands YAML's merge key, "<<". It has no limit of its own on how far merges of merges multiply,
// since YAMLDocuments has refused a document whose aliases expand too far.
type mergeReader struct {
	order mergeOrder
	// check, when it is not nil, may refuse a node whose pairs are about to be read. The node may be an alias.
	check func(node *yaml.Node) error
}

// YAMLPairs returns the keys and values of a YAML mapping, with merges ("<<: *base") expanded. The merged pairs come
// first and the mapping's own last, so of two with the same key the later one wins. The mapping must come from
// YAMLDocuments, which refuses circular aliases.
//
// check lets the caller reject a node, such as a merged value that is not a mapping. It is called with the mapping and
// with each node that is merged in, before any alias is resolved. Its first error is returned.
func YAMLPairs(mapping *yaml.Node, check func(node *yaml.Node) error) ([]YAMLPair, error) {
	return mergeReader{order: ownKeysWin, check: check}.appendPairs(nil, mapping)
}

// appendPairs appends the keys and values of a YAML mapping to pairs, with each merge ("<<: *base") replaced by the
// pairs that it brings in. A key may be listed more than once, and then the last pair wins. The only errors are those
// of r.check, an optional test that the caller applies to each mapping.
func (r mergeReader) appendPairs(pairs []YAMLPair, mapping *yaml.Node) ([]YAMLPair, error) {
	if r.check != nil {
		if err := r.check(mapping); err != nil {
			return nil, err
		}
	}

	for _, pair := range r.weakestFirst(writtenPairs(resolveAlias(mapping))) {
		if pair.hasMergeKey() {
			var err error
			pairs, err = r.appendMerged(pairs, pair.Value)
			if err != nil {
				return nil, err
			}
		}
		// With a scalar for its value, "<<" has merged nothing, and counts as an ordinary key.
		if !pair.isMerge() {
			pairs = append(pairs, pair)
		}
	}
	return pairs, nil
}

// appendMerged appends the keys and values that a YAML merge brings in. value is what follows "<<": one mapping, or a
// list such as [*a, *b]. In a list the first mapping wins, and later pairs override earlier ones, so the list is read
// backwards.
func (r mergeReader) appendMerged(pairs []YAMLPair, value *yaml.Node) ([]YAMLPair, error) {
	mappings := []*yaml.Node{value}
	if list := resolveAlias(value); list.Kind == yaml.SequenceNode {
		mappings = list.Content
	}

	for _, mapping := range slices.Backward(mappings) {
		var err error
		pairs, err = r.appendPairs(pairs, mapping)
		if err != nil {
			return nil, err
		}
	}
	return pairs, nil
}

// weakestFirst orders the pairs of one YAML mapping so that each overrides those before it. Kubernetes (laterKeysWin)
// keeps the order in which they are written. In standard YAML, a mapping's own keys override its merges ("<<: *base")
// and an earlier merge overrides a later one, so the merges go first, in reverse.
func (r mergeReader) weakestFirst(written []YAMLPair) []YAMLPair {
	if r.order == laterKeysWin || !slices.ContainsFunc(written, YAMLPair.isMerge) {
		return written
	}
	merges := lists.Filter(written, YAMLPair.isMerge)
	slices.Reverse(merges)
	return append(merges, lists.Reject(written, YAMLPair.isMerge)...)
}

// writtenPairs lists a mapping's pairs as they stand in the file, with "<<" as one of them.
func writtenPairs(mapping *yaml.Node) []YAMLPair {
	pairs := make([]YAMLPair, 0, len(mapping.Content)/2)
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		pairs = append(pairs, YAMLPair{Key: mapping.Content[i], Value: mapping.Content[i+1]})
	}
	return pairs
}

// hasMergeKey reports whether the pair's key is "<<", without quotes.
func (p YAMLPair) hasMergeKey() bool { return p.Key.Tag == "!!merge" }

// isMerge reports whether the pair merges other mappings into its own, as "<<: *base" does.
func (p YAMLPair) isMerge() bool {
	return p.hasMergeKey() && resolveAlias(p.Value).Kind != yaml.ScalarNode
}
