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

// YAMLPairs lists the pairs that "<<" merges into a mapping from YAMLDocuments, and then the mapping's own.
// So of two pairs with the same key, the later one wins.
//
// check is called with the mapping and with everything that is merged into it, as it is written: an alias is not
// resolved. An error from it ends the reading.
func YAMLPairs(mapping *yaml.Node, check func(node *yaml.Node) error) ([]YAMLPair, error) {
	return mergeReader{order: ownKeysWin, check: check}.appendPairs(nil, mapping)
}

// appendPairs appends a mapping's pairs to pairs, with each "<<" replaced by the pairs that it merges in.
// A key may be listed more than once, and then the last pair wins.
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

// appendMerged appends the pairs that the value of a "<<" brings in. That value is one mapping, or a list of them.
// In a list the first mapping wins, so its pairs come last.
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

// weakestFirst orders the pairs of one mapping so that each overrides those before it. For Kubernetes that is the
// order in which they are written. By YAML's specification the merges come first, and the first of them wins.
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
