package guide

import (
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// yamlEntry is one key of a YAML mapping, with its value.
type yamlEntry struct {
	key   string
	value *yaml.Node
}

// asPulumiYAML renders an example for the guide as a Pulumi YAML program that declares the resource or calls the
// function, with an output for each value that it reads. An example of a provider's config is rendered as a stack's
// config file instead.
func (s *sketch) asPulumiYAML() string {
	inputs := s.yamlEntries(finding.Path{})
	if s.role == schema.Config {
		for i := range inputs {
			inputs[i].key = s.side.Package.Name + ":" + inputs[i].key
		}
		return encodeYAML(yamlObject("config", inputs...))
	}

	program := []yamlEntry{s.pulumiDeclaration(inputs)}
	var outputs []yamlEntry
	for _, read := range s.reads {
		outputs = append(outputs, pulumiOutput(read))
	}
	if len(outputs) > 0 {
		program = append(program, yamlObject("outputs", outputs...))
	}
	return encodeYAML(program...)
}

// pulumiDeclaration returns the top-level entry of an example's Pulumi YAML program that uses its subject with the
// given inputs: "variables" with a call for a function, or else "resources".
func (s *sketch) pulumiDeclaration(inputs []yamlEntry) yamlEntry {
	if s.key.Kind == schema.KindFunction {
		call := []yamlEntry{{"function", yamlString(s.key.Name)}}
		if len(inputs) > 0 {
			call = append(call, yamlObject("arguments", inputs...))
		}
		return yamlObject("variables", yamlObject(placeholder, yamlObject("fn::invoke", call...)))
	}

	resource := []yamlEntry{{"type", yamlString(s.key.Name)}}
	if len(inputs) > 0 {
		resource = append(resource, yamlObject("properties", inputs...))
	}
	if s.alias != "" {
		byType := yamlMapping(yamlEntry{"type", yamlString(s.alias)})
		aliases := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{byType}}
		resource = append(resource, yamlObject("options", yamlEntry{"aliases", aliases}))
	}
	return yamlObject("resources", yamlObject(placeholder, resource...))
}

// pulumiOutput returns an output of an example's Pulumi YAML program that reads a field:
// "count: ${example.retries[0].count}". read lists the fields from the resource down to that one. One element is
// selected from each list or map on the way.
func pulumiOutput(read fieldChain) yamlEntry {
	expression := placeholder
	last := len(read) - 1
	for _, field := range read[:last] {
		expression += "." + field.Name
		for t := field.Type; t.Elem != nil; t = t.Elem {
			if t.Shape == schema.Map {
				expression += ".key"
			} else {
				expression += "[0]"
			}
		}
	}

	name := read[last].Name
	return yamlEntry{name, yamlString("${" + expression + "." + name + "}")}
}

// asManifest renders an example for the guide as a Kubernetes manifest. It always starts with apiVersion, kind and
// metadata.name. It never has a status, which is for a controller to write.
func (s *sketch) asManifest() string {
	metadata := []yamlEntry{{"name", yamlString(placeholder)}}
	var rest []yamlEntry
	for _, entry := range s.yamlEntries(finding.Path{}) {
		switch entry.key {
		case "apiVersion", "kind", "status":
		case "metadata":
			metadata = append(metadata, s.metadataBesidesName()...)
		default:
			rest = append(rest, entry)
		}
	}

	opening := []yamlEntry{
		{"apiVersion", yamlString(s.key.APIVersion())},
		{"kind", yamlString(s.key.ShortName())},
		yamlObject("metadata", metadata...),
	}
	return encodeYAML(append(opening, rest...)...)
}

// metadataBesidesName returns the entries that an example sets in a Kubernetes object's metadata, except the name,
// which the caller writes into every manifest.
func (s *sketch) metadataBesidesName() []yamlEntry {
	entries := s.yamlEntries(finding.PathOf("metadata"))
	return lists.Reject(entries, func(entry yamlEntry) bool { return entry.key == "name" })
}

// yamlEntries returns the fields that an example sets in the object at a path, as YAML keys with their values.
func (s *sketch) yamlEntries(path finding.Path) []yamlEntry {
	return lists.Map(s.setFieldsIn(path), func(field *schema.Field) yamlEntry {
		return yamlEntry{field.Name, s.yamlValue(path.Child(field.Name), field.Type, 0)}
	})
}

// yamlValue returns the YAML value that an example gives the field at a path, which has the declared type. A list or a
// map gets one item. depth counts the lists and maps entered so far, and is limited because a named list type may
// contain itself.
func (s *sketch) yamlValue(path finding.Path, declared *schema.Type, depth int) *yaml.Node {
	const deepest = 4

	t := s.side.shownType(declared)
	switch {
	case t.IsSequence() && depth < deepest:
		return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{s.yamlValue(path, t.Elem, depth+1)}}
	case t.Shape == schema.Map && depth < deepest:
		return yamlMapping(yamlEntry{"key", s.yamlValue(path, t.Elem, depth+1)})
	case t.Shape == schema.Object:
		return yamlMapping(s.yamlEntries(path)...)
	case t.Shape == schema.Opaque:
		// Such a value, a resource or an asset for example, comes from elsewhere in the program.
		return yamlString("${" + path.Leaf() + "}")
	}
	return yamlOfJSON(s.valueAt(path))
}

// yamlOfJSON converts a JSON value for an example to YAML. A string keeps its quotes, except the placeholder "example",
// which reads better without. The placeholder also stands in for a value that cannot be parsed.
func yamlOfJSON(value string) *yaml.Node {
	if value == strconv.Quote(placeholder) {
		return yamlString(placeholder)
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(value), &document); err != nil {
		return yamlString(placeholder)
	}
	return document.Content[0]
}

// yamlString is a string that is written in quotes only if YAML would take it for something else.
func yamlString(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

// yamlQuoted is a string that is always written in double quotes.
func yamlQuoted(value string) *yaml.Node {
	node := yamlString(value)
	node.Style = yaml.DoubleQuotedStyle
	return node
}

// yamlMapping is a mapping that keeps the order of its entries.
func yamlMapping(entries ...yamlEntry) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, entry := range entries {
		mapping.Content = append(mapping.Content, yamlString(entry.key), entry.value)
	}
	return mapping
}

// yamlObject is an entry whose value is a mapping of further entries.
func yamlObject(key string, entries ...yamlEntry) yamlEntry {
	return yamlEntry{key, yamlMapping(entries...)}
}

// encodeYAML writes a document with the given entries at its top level, indented by two spaces.
func encodeYAML(entries ...yamlEntry) string {
	encoded, _ := document.EncodeYAML(yamlMapping(entries...)) // The nodes that this file makes always encode.
	return encoded
}
