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
	out []byte
	// line is the number in the YAML file of the line that is being written.
	line int
	// asKubernetes reads YAML 1.1, in which more words are booleans, and lets the last of two equal keys win.
	asKubernetes bool
}

// yamlToJSON rewrites a YAML document as JSON, with each key and item on the line that it had, so that findings and
// errors point into the user's file. A Kubernetes manifest is read as Kubernetes reads it.
func yamlToJSON(top *yaml.Node, sizeHint int) []byte {
	writer := jsonWriter{out: make([]byte, 0, sizeHint), line: top.Line, asKubernetes: isManifest(top)}
	writer.writeNode(top)
	return writer.out
}

// isManifest reports whether a YAML document is a Kubernetes object: one with an apiVersion and a kind. Such a document
// is read by Kubernetes' rules, which allow repeated keys. It is false if "kind" itself is repeated: that means two
// manifests with no "---" between them, which must be reported as an error.
func isManifest(top *yaml.Node) bool {
	if top.Kind != yaml.MappingNode {
		return false
	}
	keyCounts := map[string]int{}
	for i := 0; i < len(top.Content); i += 2 {
		keyCounts[top.Content[i].Value]++
	}
	return keyCounts["apiVersion"] > 0 && keyCounts["kind"] == 1
}

// advanceTo writes line breaks until the JSON output has reached the given line of the YAML file, so that line numbers
// in the JSON are those of the user's file.
func (w *jsonWriter) advanceTo(line int) {
	for w.line < line {
		w.out = append(w.out, '\n')
		w.line++
	}
}

// writeNode writes any YAML node as JSON. For an alias it writes what the alias stands for.
func (w *jsonWriter) writeNode(node *yaml.Node) {
	node = resolveAlias(node)
	switch node.Kind {
	case yaml.MappingNode:
		w.writeObject(node)
	case yaml.SequenceNode:
		w.writeList(node)
	default:
		w.writeScalar(node)
	}
}

// writeObject writes a YAML mapping as a JSON object, with each key on the line that it had.
func (w *jsonWriter) writeObject(mapping *yaml.Node) {
	w.out = append(w.out, '{')
	for i, pair := range w.membersOf(mapping) {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.advanceTo(pair.Key.Line)
		w.writeString(pair.jsonName)
		w.out = append(w.out, ':')
		w.writeNode(pair.Value)
	}
	w.out = append(w.out, '}')
}

// writeList writes a YAML sequence as a JSON list, with each item on the line that it had.
func (w *jsonWriter) writeList(sequence *yaml.Node) {
	w.out = append(w.out, '[')
	for i, item := range sequence.Content {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.advanceTo(item.Line)
		w.writeNode(item)
	}
	w.out = append(w.out, ']')
}

// writeScalar writes a YAML scalar as null, a boolean or a number if it is one, and otherwise as a string.
func (w *jsonWriter) writeScalar(node *yaml.Node) {
	if literal, ok := w.jsonLiteral(node); ok {
		w.out = append(w.out, literal...)
		return
	}
	w.writeString(node.Value)
}

// writeString writes text as a JSON string.
func (w *jsonWriter) writeString(text string) {
	w.out, _ = jsontext.AppendQuote(w.out, text) // Invalid UTF-8, the only error, is replaced.
}

// jsonLiteral is how JSON writes a YAML scalar that is null, a boolean or a number: "16" for 0x10, for example.
// It reports false for text, and for what JSON can hold only as text, such as a date or .inf.
func (w *jsonWriter) jsonLiteral(node *yaml.Node) (string, bool) {
	tag := node.ShortTag()
	if tag == "!!null" {
		return "null", true
	}
	if w.mayBeBoolean(node) {
		var truth bool
		if err := node.Decode(&truth); err == nil {
			return strconv.FormatBool(truth), true
		}
	}
	if tag == "!!int" {
		var whole int64
		if err := node.Decode(&whole); err == nil {
			return strconv.FormatInt(whole, 10), true
		}
	}
	if tag == "!!float" || tag == "!!int" {
		var number float64
		if err := node.Decode(&number); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return strconv.FormatFloat(number, 'g', -1, 64), true
		}
	}
	return "", false
}

// mayBeBoolean reports whether a YAML scalar is worth trying to decode as a boolean. Besides true and false, Kubernetes
// reads the unquoted words on, off, yes, no, y and n as booleans. So in a manifest, any short unquoted word with one of
// those initials is tried too.
func (w *jsonWriter) mayBeBoolean(node *yaml.Node) bool {
	if node.ShortTag() == "!!bool" {
		return true
	}
	isShortUnquotedWord := node.Style == 0 && node.Value != "" && len(node.Value) <= len("off")
	return w.asKubernetes && isShortUnquotedWord && strings.ContainsRune("yYnNoO", rune(node.Value[0]))
}

// jsonName is a YAML key as JSON has it. Kubernetes reads a key as it reads a value, and only then makes it text,
// so in a manifest the key on becomes "true", and 0x10 becomes "16".
func (w *jsonWriter) jsonName(key *yaml.Node) string {
	key = resolveAlias(key)
	if w.asKubernetes {
		if literal, ok := w.jsonLiteral(key); ok {
			return literal
		}
	}
	return key.Value
}

// membersOf returns the keys and values to write when a YAML mapping is converted to a JSON object, including those
// that a merge ("<<: *base") brings in. If a key occurs twice, the last one wins in a mapping with a merge, and in a
// Kubernetes manifest. Elsewhere both are kept, so that the repeated key is reported as an error.
func (w *jsonWriter) membersOf(mapping *yaml.Node) []YAMLPair {
	pairs := writtenPairs(mapping)
	hasMerge := slices.ContainsFunc(pairs, YAMLPair.isMerge)
	if hasMerge {
		reader := mergeReader{order: ownKeysWin}
		if w.asKubernetes {
			reader.order = laterKeysWin
		}
		pairs, _ = reader.appendPairs(nil, mapping) // Only a reader with a check function can fail.
	}

	for i, pair := range pairs {
		pairs[i].jsonName = w.jsonName(pair.Key)
	}
	if hasMerge || w.asKubernetes {
		return lastOfEachName(pairs)
	}
	return pairs
}

// lastOfEachName drops each pair that a later one with the same name overrides. It reuses the memory of pairs.
func lastOfEachName(pairs []YAMLPair) []YAMLPair {
	lastIndex := make(map[string]int, len(pairs))
	for i, pair := range pairs {
		lastIndex[pair.jsonName] = i
	}

	kept := pairs[:0]
	for i, pair := range pairs {
		if lastIndex[pair.jsonName] == i {
			kept = append(kept, pair)
		}
	}
	return kept
}
