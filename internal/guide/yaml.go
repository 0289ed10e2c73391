package guide

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// yamlEntry is one key of a YAML mapping, with its value.
type yamlEntry struct {
	key   string
	value *yaml.Node
}

// asPulumiYAML writes the sketch as a Pulumi YAML program that declares the resource or calls
// the function, with an output for each value that is read. A provider's config is written as a stack's file.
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

// pulumiDeclaration is the part of a Pulumi YAML program that calls the sketch's function, or declares its resource.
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
	return yamlObject("resources", yamlObject(placeholder, resource...))
}

// pulumiOutput is an output of a program that reads the field at the end of a way: "count: ${example.retries[0].count}".
func pulumiOutput(read way) yamlEntry {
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

// asManifest writes the sketch as a Kubernetes manifest. That opens with its apiVersion, its kind and
// its name, whatever the sketch sets, and has no status, which is for a controller to write.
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

// metadataBesidesName lists what the sketch sets in a Kubernetes object's metadata, less the name, which every manifest has anyway.
func (s *sketch) metadataBesidesName() []yamlEntry {
	entries := s.yamlEntries(finding.PathOf("metadata"))
	return lists.Reject(entries, func(entry yamlEntry) bool { return entry.key == "name" })
}

// yamlEntries lists the fields that are set in the object at a path, with their values.
func (s *sketch) yamlEntries(path finding.Path) []yamlEntry {
	return lists.Map(s.setFieldsIn(path), func(field *schema.Field) yamlEntry {
		return yamlEntry{field.Name, s.yamlValue(path.Child(field.Name), field.Type, 0)}
	})
}

// yamlValue is a value of a type for the field at a path. A list or a map gets
// one item, and depth counts those around the value, since a named list may hold itself.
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

// yamlOfJSON is a JSON value as YAML. It keeps the quotes of a string, except those of the placeholder.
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
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(yamlMapping(entries...)) // The nodes that this file makes always encode.
	return out.String()
}
