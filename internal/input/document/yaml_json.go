package document

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// jsonWriter writes a YAML document as JSON, with each key and item on the line that it had.
type jsonWriter struct {
	out  []byte
	line int
	// asKubernetes reads YAML 1.1, in which more words are booleans, and lets the last of two equal keys win.
	asKubernetes bool
	// merged holds the pairs of the mappings that merge others, which would take exponential time to work out anew.
	merged map[*yaml.Node][]yamlPair
}

func (w *jsonWriter) advanceTo(line int) {
	for ; w.line < line; w.line++ {
		w.out = append(w.out, '\n')
	}
}

func (w *jsonWriter) write(node *yaml.Node) {
	switch node = resolveAlias(node); node.Kind {
	case yaml.MappingNode:
		w.out = append(w.out, '{')
		for i, pair := range w.pairs(node) {
			if i > 0 {
				w.out = append(w.out, ',')
			}
			w.advanceTo(pair.key.Line)
			w.quote(pair.name)
			w.out = append(w.out, ':')
			w.write(pair.value)
		}
		w.out = append(w.out, '}')
	case yaml.SequenceNode:
		w.out = append(w.out, '[')
		for i, item := range node.Content {
			if i > 0 {
				w.out = append(w.out, ',')
			}
			w.advanceTo(item.Line)
			w.write(item)
		}
		w.out = append(w.out, ']')
	default:
		w.scalar(node)
	}
}

func (w *jsonWriter) scalar(node *yaml.Node) {
	var truth bool
	var whole int64
	var number float64
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		w.out = append(w.out, "null"...)
	case w.mayBeBoolean(node) && node.Decode(&truth) == nil:
		w.out = strconv.AppendBool(w.out, truth)
	case tag == "!!int" && node.Decode(&whole) == nil:
		w.out = strconv.AppendInt(w.out, whole, 10)
	case (tag == "!!float" || tag == "!!int") && node.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number):
		w.out = strconv.AppendFloat(w.out, number, 'g', -1, 64)
	default:
		w.quote(node.Value)
	}
}

// mayBeBoolean picks the scalars that are worth decoding as one. The library then takes on, off, yes, no, y and n too.
func (w *jsonWriter) mayBeBoolean(node *yaml.Node) bool {
	return node.ShortTag() == "!!bool" ||
		w.asKubernetes && node.Style == 0 && len(node.Value) > 0 && len(node.Value) <= len("off") && strings.ContainsRune("yYnNoO", rune(node.Value[0]))
}

// isManifest is false where a kind is repeated. That is two manifests with no "---" between them, and must stay an error.
func isManifest(top *yaml.Node) bool {
	keys := map[string]int{}
	for i := 0; top.Kind == yaml.MappingNode && i < len(top.Content); i += 2 {
		keys[top.Content[i].Value]++
	}
	return keys["apiVersion"] > 0 && keys["kind"] == 1
}

// name is a key as JSON has it.
func (w *jsonWriter) name(key *yaml.Node) string {
	if key = resolveAlias(key); !w.asKubernetes || key.ShortTag() == "!!str" && !w.mayBeBoolean(key) {
		return key.Value
	}
	spelt := jsonWriter{asKubernetes: true}
	if spelt.scalar(key); spelt.out[0] == '"' {
		return key.Value
	}
	return string(spelt.out)
}

func (w *jsonWriter) quote(text string) {
	w.out, _ = jsontext.AppendQuote(w.out, text) // Invalid UTF-8, the only error, is replaced.
}

func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

type yamlPair struct {
	name       string
	key, value *yaml.Node
}

// pairs lists a mapping's own pairs, and those that "<<" merges in.
func (w *jsonWriter) pairs(mapping *yaml.Node) []yamlPair {
	if known, ok := w.merged[mapping]; ok {
		return known
	}
	pairs, merges := make([]yamlPair, 0, len(mapping.Content)/2), false
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		others := []*yaml.Node{value}
		if target := resolveAlias(value); key.Tag != "!!merge" || target.Kind == yaml.ScalarNode {
			pairs = append(pairs, yamlPair{w.name(key), key, value})
			continue
		} else if target.Kind == yaml.SequenceNode {
			others = target.Content
		}
		var inherited []yamlPair
		for _, other := range slices.Backward(others) {
			inherited = append(inherited, w.pairs(resolveAlias(other))...)
		}
		// For Kubernetes a merge overrides the keys that stand before it.
		if merges = true; w.asKubernetes {
			pairs = append(pairs, inherited...)
		} else {
			pairs = append(inherited, pairs...)
		}
	}
	if merges || w.asKubernetes {
		pairs = lastOfEachName(pairs)
	}
	if merges {
		w.merged[mapping] = pairs
	}
	return pairs
}

func lastOfEachName(pairs []yamlPair) []yamlPair {
	last := make(map[string]int, len(pairs))
	for i, pair := range pairs {
		last[pair.name] = i
	}
	kept := pairs[:0]
	for i, pair := range pairs {
		if last[pair.name] == i {
			kept = append(kept, pair)
		}
	}
	return kept
}
